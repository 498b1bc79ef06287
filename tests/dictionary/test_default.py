"""Finding an installed WordNet, and fetching one from a local server."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from conftest import refused, write_wordnet

import glossator
from glossator.dictionary import installed
from glossator.downloads import dictionaries as download


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    for name in ("GLOSSATOR_DICTIONARY", "NLTK_DATA", "WNSEARCHDIR", "WN_DATA_DIR", "APPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "GLOSSATOR_DOWNLOADS"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(installed, "SYSTEM_FOLDERS", [str(tmp_path / "system")])
    monkeypatch.setattr(installed, "NLTK_FOLDERS", [])


@pytest.fixture
def archive(tmp_path, monkeypatch):
    write_wordnet(tmp_path / "WordNet-3.0/dict")
    path = Path(shutil.make_archive(tmp_path / "wn", "gztar", tmp_path, "WordNet-3.0"))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        url, data = f"http://127.0.0.1:{server.server_port}/{path.name}", path.read_bytes()
        pinned = download.Archive(url, len(data), hashlib.sha256(data).hexdigest())
        monkeypatch.setitem(download.ARCHIVES, "wordnet", pinned)
        threading.Thread(target=server.serve_forever).start()
        yield path
        server.shutdown()


def first_id(command, *options):
    return command("define", "two *geese*", "--json", *options).json["glosses"][0]["id"]


def test_the_plain_dictionary_answers_with_no_download(command):
    outcome = command("define", "two *geese*", "--native", "de", "--json")
    best = outcome.json["glosses"][0]
    assert (best["id"], best["source"], best["translation"]) == ("goose.1", "plain", ["Gans"])
    assert best["hint"] == best["text"] and "bird" in best["hint"] and not outcome.err


@pytest.mark.parametrize("place", ["system", "home/nltk_data/corpora/wordnet", "zipped"])
def test_an_installed_wordnet_is_the_default(command, tmp_path, toy_model, place):
    folder = write_wordnet(tmp_path / place)
    if place == "zipped":
        shutil.make_archive(tmp_path / "home/nltk_data/corpora/wordnet", "zip", folder)
    assert first_id(command) == "goose%1:05:00::"
    # Nothing says that a user's own model is English.
    assert first_id(command, "--dictionary", "") is first_id(command, "--model", toy_model) is None


def test_a_download_becomes_the_default_and_is_not_fetched_twice(command, archive):
    steps = []
    folder = glossator.download("wordnet", progress=lambda *step: steps.append(step))
    assert ("Downloading bytes", *[archive.stat().st_size] * 2) in steps
    assert first_id(command) == "goose%1:05:00::"
    archive.unlink()
    assert command("download", "wordnet", "--json").json["folder"] == str(folder)


@pytest.mark.parametrize("fault", ["cut", "longer", "missing"])
def test_a_failed_download_leaves_nothing(command, archive, tmp_path, fault):
    data = archive.read_bytes()
    archive.write_bytes(data[:-9] if fault == "cut" else data * 999)
    if fault == "missing":
        archive.unlink()
    refused(command("download", "wordnet"), "be fetched" if fault == "missing" else "checksum")
    assert not list(tmp_path.glob("home/*"))
    refused(command("download", "webster"), "Choose from: wordnet")
