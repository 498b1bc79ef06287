"""Wiktionary, other languages and Kaikki's dump, from local copies and a local server."""

import gzip
import hashlib
import json
import random
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import truststore
from conftest import refused, write_wordnet
from msgspec import structs

import glossator
from glossator.dictionary import installed, sources
from glossator.dictionary.offence import label_of
from glossator.dictionary.types import ReadOptions
from glossator.downloads import dictionaries as download
from glossator.downloads import fetching, transfer
from glossator.files import hub

SENSE = {"sense": "(slang, countable) A tailor's iron.", "date": "", "examples": []}
ARTICLE = {"etymologies": [{"partsOfSpeech": [{"partOfSpeech": "Noun", "senses": [SENSE]}]}]}
PAGE = json.dumps({"goose": ARTICLE, "flatter": ARTICLE}).encode()
TAB = """# Toy\tspa
00000001-n\tlemma\thielo
00000002-n\tspa:lemma\thielo
00000002-n\tspa:lemma\tGAP!
00000003-n\tspa:lemma\tganso_común
00000003-n\tspa:def\t0\tun ave
00000099-n\tspa:lemma\tnada
""".encode()


def default(language):
    return sources.open_dictionary(None, ReadOptions(), language, True)


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    """Nothing is installed, and every address is of a local file that is missing."""
    for name in ("GLOSSATOR_DICTIONARY", "NLTK_DATA", "WNSEARCHDIR", "WN_DATA_DIR", "APPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "GLOSSATOR_DOWNLOADS"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(installed, "SYSTEM_FOLDERS", [str(tmp_path / "wordnet")])
    monkeypatch.setattr(installed, "NLTK_FOLDERS", [])
    monkeypatch.setattr(fetching, "fetch_multilingual", lambda *_: tmp_path)
    nowhere = (tmp_path / "nowhere").as_uri()
    for name, archive in download.ARCHIVES.items():
        monkeypatch.setitem(download.ARCHIVES, name, replace(archive, url=nowhere))
    for name in ("KAIKKI_URL", "OMW_URL"):
        monkeypatch.setattr(download, name, nowhere)


@pytest.fixture
def toy_wordnet(tmp_path):
    nouns = write_wordnet(tmp_path / "wordnet") / "data.noun"
    nouns.write_text("  1 WordNet 3.0 Copyright\n" + nouns.read_text())


@pytest.fixture
def archive(tmp_path, monkeypatch):
    (tmp_path / "top/api/g").mkdir(parents=True)
    (tmp_path / "top/api/g/go.json").write_bytes(PAGE)
    shutil.make_archive(tmp_path / "w", "gztar", tmp_path, "top")
    url, sha256 = (tmp_path / "w.tar.gz").as_uri(), hashlib.sha256(PAGE).hexdigest()
    monkeypatch.setitem(download.ARCHIVES, "wiktionary", download.Archive(url, 1 << 20, sha256))
    return tmp_path / "w.tar.gz"


def test_wordnet_and_wiktionary_become_one_default(command, toy_wordnet, archive):
    refused(command("define", "*goose*", "--dictionary", "wiktionary"), "download wiktionary")
    found = command("download", "--json").json
    assert [own["name"] for own in found["downloads"]] == ["wordnet", "wiktionary"]
    senses = {sense.source: sense.fallback for sense in default("en").senses("goose")}
    assert list(senses.items())[-1] == ("wiktionary", True) and senses["wordnet"] is False
    assert default("en").names == ["plain", "wordnet", "wiktionary"]
    given = "define", "flatter", "--dictionary", "wordnet", "--dictionary", "wiktionary"
    assert "flatter (noun): (slang, countable) a tailor's iron" in command(*given).out
    alone = sources.open_dictionary("wordnet", ReadOptions(), "en", True)
    assert [sense.id for sense in alone.senses("goose")] == ["goose%1:05:00::"]


def test_one_that_fails_leaves_the_other_and_one_line(command, archive):
    outcome = command("download")
    assert (outcome.code, outcome.err.count("\n")) == (0, 1)
    assert "wordnet is missing" in outcome.err and "glossator download wordnet" in outcome.err
    assert default("en").names == ["plain", "wiktionary"]
    refused(command("download", "wiktionary", "wordnet"), "wordnet is missing")


def test_only_an_archives_contents_are_pinned(command, archive, tmp_path):
    repacked = shutil.make_archive(tmp_path / "again", "xztar", tmp_path, "top")
    archive.write_bytes(archive.read_bytes()[:100])
    refused(command("download", "wiktionary"), "checksum")
    refused(command("download"), "wiktionary is missing")
    assert default("en").names == ["plain"]
    folder = glossator.download("wiktionary", url=(tmp_path / repacked).as_uri())
    (folder / "wiktionary.jsonl.gz").write_bytes(b"cut")
    refused(command("define", "goose"), "glossator download wiktionary")
    assert glossator.download("wiktionary", url=(tmp_path / repacked).as_uri()) == folder
    assert len(default("en").rows["wiktionary"]) == 2


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (tmp_path / "wns/toy").mkdir(parents=True)
    (tmp_path / "wns/toy/wn-data-spa.tab").write_bytes(TAB)
    (tmp_path / "wns/toy/LICENSE").write_text("free")
    pinned = ["toy/wn-data-spa.tab"], hashlib.sha256(TAB).hexdigest()
    monkeypatch.setitem(download.WORDNETS, "es", pinned)
    return tmp_path.as_uri()


def test_a_language_is_joined_to_english_synsets(toy_wordnet, mirror, tmp_path):
    assert (glossator.download("es", url=mirror) / "LICENSE-toy").read_text() == "free"
    spanish = default("es")
    floe, dessert = spanish.senses("hielo")
    assert (floe.id, floe.synset, floe.gloss) == ("hielo.00000002-n", "00000002-n", "floating ice")
    assert (floe.weight, dessert.weight, floe.hypernyms) == (5, 1, ("ice floe",))
    assert dict(floe.fields) == {"english": "raft, Ice floe"}
    assert label_of(structs.replace(floe, fields=(("english", "slur, insult"),))) == ""
    assert [sense.gloss for sense in spanish.senses("ganso común")] == ["un ave"]
    assert (len(spanish), spanish.gloss_languages, default("fr")) == (3, {"en", "es"}, None)
    assert len(glossator.read_dictionary(tmp_path / "wns/toy/wn-data-spa.tab")) == 3


def test_a_language_names_the_command_for_what_is_missing(command, mirror):
    refused(command("download", "es"), "glossator download es")
    refused(command("download", "es", "--url", mirror), "glossator download wordnet")
    refused(command("download", "es", "fr", "--url", mirror), "one name")
    refused(command("download", "--language", "es"), "is for kaikki")


def test_the_pinned_checksums_are_those_of_the_real_files(data):
    copies = (data / "downloads").resolve()
    for language in sources.LANGUAGES:
        folder = download.fetch_wordnets(language, (copies / "omw-data-v1.4").as_uri(), print)
        assert list(folder.glob("wn-*.tab"))
    url = (copies / "open-dictionary-8c59b17.tar.gz").as_uri()
    with gzip.open(download.fetch_wiktionary(url, lambda *_: None) / "wiktionary.jsonl.gz") as rows:
        assert sum(1 for _ in rows) == 441_580


class Dump(BaseHTTPRequestHandler):
    """Sends `each` bytes of what is asked and hangs up, and nothing past `stop`."""

    def do_GET(self):
        own = self.server
        asked = self.headers["Range"] if self.headers["If-Range"] == own.tag else None
        start = int(asked[6:-1]) if asked and own.ranges else 0
        own.starts.append(start)
        if start >= len(own.data):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        if own.sized:
            self.send_header("Content-Length", str(len(own.data) - start))
        self.send_header("ETag", own.tag)
        self.end_headers()
        return self.wfile.write(own.data[start : min(start + own.each, own.stop)])

    def log_message(self, *_):
        pass


def packed(gloss):
    chance = random.Random(0)
    lines = (
        {
            "word": f"w{number}",
            "lang_code": code,
            "senses": [{"glosses": [f"{gloss} {code}"]}],
            "translations": [{"lang_code": "es", "word": chance.randbytes(20).hex()}],
        }
        for number in range(50)
        for code in ("en", "es")
    )
    return gzip.compress("\n".join(map(json.dumps, [{"title": "es"}, *lines])).encode())


@pytest.fixture
def dump(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Dump) as server:
        server.data, server.tag, server.ranges, server.starts = packed("old"), '"1"', True, []
        server.each = server.stop = 1 << 20
        server.sized = True
        monkeypatch.setattr(download, "KAIKKI_URL", f"http://127.0.0.1:{server.server_port}/d.gz")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def glosses(language):
    return [sense.gloss for sense in default(language).senses("w49")]


def test_kaikki_goes_on_after_breaks_and_keeps_one_language(command, dump, tmp_path):
    dump.each, dump.stop = 500, 1200
    broken = command("download", "kaikki", "--language", "es")
    refused(broken, "glossator download kaikki --language es")
    assert "MB" in broken.err.splitlines()[0] and default("es") is None
    dump.stop, dump.starts = 1 << 20, []
    assert command("download", "kaikki", "--language", "es").code == 0
    assert dump.starts[:3] == [0, 1200, 1700]
    assert (glosses("es"), len(default("es")), default("en").names) == (["old es"], 50, ["plain"])
    assert not list(tmp_path.glob("home/*.gz"))


@pytest.mark.parametrize("change", ["a new dump", "no ranges"])
def test_kaikki_starts_over_when_it_cannot_go_on(command, dump, change):
    dump.stop = 900
    refused(command("download", "kaikki"), "broke off")
    dump.stop = 1 << 20
    if change == "a new dump":
        dump.data, dump.tag = packed("new"), '"2"'
    else:
        dump.ranges = False
    assert command("download", "kaikki").code == 0
    assert glosses("en") == ["new en" if dump.ranges else "old en"]


def test_kaikki_is_fetched_again_only_when_it_has_changed(command, dump):
    glossator.download("kaikki")
    glossator.download("kaikki")
    assert len(dump.starts) == 3
    dump.data, dump.tag = b"<html>gone</html>", '"2"'
    refused(command("download", "kaikki"), "is not Kaikki's dump")
    assert glosses("en") == ["old en"]
    dump.data, dump.tag = packed("new"), '"3"'
    refused(command("download", "kaikki", "--language", "fi"), "no words in 'fi'")
    glossator.download("kaikki")
    assert glosses("en") == ["new en"]


def test_a_finished_dump_of_no_stated_size_is_used_again(command, dump):
    dump.sized = False
    refused(command("download", "kaikki", "--language", "fi"), "no words in 'fi'")
    assert command("download", "kaikki", "--language", "es").code == 0
    assert (dump.starts[-1], glosses("es")) == (len(dump.data), ["old es"])


def test_a_languages_model_comes_from_its_mirror(toy_wordnet, mirror, monkeypatch):
    asked = []
    monkeypatch.setattr(fetching, "fetch_multilingual", lambda url, _: asked.append(url))
    glossator.download("es", url=mirror)
    assert asked == [mirror]


@pytest.mark.parametrize("place", ["", "toy/model", "toy/model/resolve/abc"])
def test_a_model_comes_from_a_folder(tmp_path, place):
    root = tmp_path / "a mirror"
    with pytest.raises(glossator.GlossatorError, match=r"lacks toy/model\. Put its a\.json"):
        hub.fetch_files("toy/model", "abc", ["a.json"], root.as_uri(), print)
    (root / place).mkdir(parents=True)
    (root / place / "a.json").write_text("{}")
    assert hub.fetch_files("toy/model", "abc", ["a.json"], root.as_uri(), print) == root / place


def test_the_systems_own_certificates_are_trusted(monkeypatch):
    monkeypatch.setattr(transfer, "urlopen", lambda request, timeout, context: context)
    context = transfer._open("https://127.0.0.1/", {})
    assert type(context) is truststore.SSLContext and context.check_hostname
