import json
import mimetypes
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import httpx
import pytest
from conftest import TOPICS, refused
from fastapi.testclient import TestClient
from serving import serving

import glossator
from glossator.camf.model import Model
from glossator.web.guard import MOST_BYTES
from glossator.web.server import application
from glossator.web.workbench import Workbench


@pytest.fixture(scope="module")
def options(toy, toy_model, glossary, tmp_path_factory):
    edits = tmp_path_factory.mktemp("edits")
    return (
        "--model",
        toy_model,
        "--dictionary",
        glossary,
        "--corpus",
        toy / "corpus.txt",
        "--edits",
        edits,
    )


def client_of(address):
    return httpx.Client(base_url=f"{address}api", timeout=60, trust_env=False)


@pytest.fixture(scope="module")
def api(options):
    with serving(*options, "--allow-host", "desk.test") as address, client_of(address) as client:
        yield client


def test_twenty_clients_each_get_their_own_answer(api, toy_model, glossary):
    definer = glossator.Definer(toy_model, dictionary=glossary)
    finder = glossator.Finder(toy_model, dictionary=glossary)
    words = " ".join(TOPICS.values()).split()[:20]

    def ask(word):
        return (
            api.post("define", json={"sentence": f"the *bank* of {word}"}).json(),
            api.post("find", json={"description": word}).json(),
            api.get("entry", params={"word": word}).json()["entry"]["word"],
        )

    with ThreadPoolExecutor(20) as clients:
        answers = list(clients.map(ask, words))
    assert api.base_url.host == "127.0.0.1"
    for word, answer in zip(words, answers, strict=True):
        assert answer == (
            json.loads(json.dumps(asdict(definer.define(f"the *bank* of {word}")))),
            asdict(finder.find(word)),
            word,
        )


def test_of_clashing_edits_one_wins_and_it_survives_a_restart(api, options):
    def reword(number):
        edit = {"word": "harp", "revision": 0, "sense": 1, "definition": f"wording {number}"}
        return api.post("entry/reword", json=edit).status_code

    with ThreadPoolExecutor(20) as clients:
        statuses = list(clients.map(reword, range(20)))
    assert sorted(statuses) == [200] + [409] * 19
    with serving(*options) as address, client_of(address) as later:
        found = later.get("entry", params={"word": " harp"}).json()
        assert found["entry"]["senses"][0]["definition"] == f"wording {statuses.index(200)}"
        assert (found["revision"], later.get("entries").json()) == (1, ["harp"])
        assert f"wording {statuses.index(200)}" in later.get("export?format=csv").text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:1"}, 200),
        ({"host": "[::1]:1"}, 200),
        ({"host": "desk.test", "origin": "http://desk.test"}, 200),
        ({"host": "other.test"}, 403),
        ({"host": "localhost.other.test:80"}, 403),
        ({"origin": "http://other.test"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_other_sites_are_refused(api, headers, status):
    assert api.post("define", json={"sentence": "bank"}, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (b" " * (MOST_BYTES + 1), 413, "1 MB"),
        (iter([b"{}"]), 411, "Content-Length"),
        (b"[" * 100_000, 400, "parsing"),
        (b"{", 400, "JSON"),
        (b'{"sentence": "\\ud800"}', 400, "sentence"),
        (b'{"sentence": "bank", "tpo": 1}', 400, "tpo"),
        (b'{"sentence": "the bank"}', 400, "No word is marked"),
        (b'{"sentence": "bank", "span": [0, 9]}', 400, "no word from"),
        (
            json.dumps({"sentence": "a" * 100_001}),
            400,
            "The sentence is too long. The limit is 100,000",
        ),
        (b'{"sentence": "bank", "top": "few"}', 400, "Give a whole number for 'top'."),
        (b"[]", 400, "The body has the wrong form."),
    ],
    ids=range(11),
)
def test_bad_requests_get_a_message(api, content, status, message):
    answer = api.post("define", content=content, headers={"content-type": "application/json"})
    assert answer.status_code == status
    assert message in answer.json()["error"]


def test_the_api_describes_itself_and_says_what_it_lacks(api):
    assert "/api/entry/merge" in api.get("openapi.json").json()["paths"]
    assert "--probe" in api.post("probe", json={}).json()["error"]
    assert "no use of" in api.get("entry", params={"word": "../zebra\r\n"}).json()["error"]


def test_a_port_in_use_is_refused(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused(command("serve", "--port", taken.getsockname()[1]), "Try another --port")


def test_each_model_is_loaded_once_and_scripts_have_a_fixed_type(
    toy, toy_model, tmp_path, monkeypatch
):
    loads, load = [], Model.load
    monkeypatch.setattr(Model, "load", lambda *given: loads.append(given) or load(*given))
    bench = Workbench(corpus=[toy / "corpus.txt"], model=[toy_model], edits=tmp_path)
    assert len(loads) == 1
    mimetypes.add_type("text/plain", ".js")  # as Windows' registry may have it
    answer = TestClient(application(bench), "http://localhost").get("/main.js")
    assert answer.headers["content-type"].startswith("text/javascript")


def test_a_dictionary_that_changes_on_disk_is_read_again(toy, tmp_path):
    (path := tmp_path / "d.csv").write_text("word,gloss\nbank,a river\n")
    options = {"vectors": toy / "vectors", "dictionary": [path], "edits": tmp_path / "edits"}
    api = TestClient(
        application(Workbench(corpus=[toy / "corpus.txt"], **options)), "http://localhost/api"
    )

    def glosses():
        return {
            api.post("define", json={"sentence": "bank"}).json()["glosses"][0]["text"],
            api.post("find", json={"description": "river", "prefix": "b", "length": 4}).json()[
                "words"
            ][0]["gloss"],
            *(
                gloss["text"]
                for sense in api.get("entry?word=bank").json()["entry"]["senses"]
                for gloss in sense["glosses"]
            ),
        }

    assert glosses() == {"a river"}
    path.write_text("word,gloss\nbank,the river\n")
    assert glosses() == {"the river"}


@pytest.fixture
def bench(toy, glossary, tmp_path):
    """Starts a server on one folder of edits, as often as it is called."""
    corpus = shutil.copy(toy / "corpus.txt", tmp_path)
    options = {"vectors": toy / "vectors", "dictionary": [glossary], "edits": tmp_path / "edits"}
    return lambda: TestClient(
        application(Workbench(corpus=[Path(corpus)], **options)), "http://localhost/api"
    )


def edit(api, action, word, **details):
    revision = api.get("entry", params={"word": word}).json()["revision"]
    return api.post(f"entry/{action}", json={"word": word, "revision": revision, **details}).json()


def first_wording(revised):
    return revised["entry"]["senses"][0]["definition"]


def test_undo_redo_and_history_survive_a_restart(bench):
    api = bench()
    drafted = first_wording(api.get("entry?word=bank").json())
    for text in ("one", "two"):
        edit(api, "reword", "bank", sense=1, definition=text)
    assert first_wording(edit(bench(), "undo", "bank")) == "one"
    assert first_wording(edit(bench(), "undo", "bank")) == drafted
    assert "nothing to undo" in edit(api, "undo", "bank")["error"]
    assert first_wording(edit(bench(), "redo", "bank")) == "one"
    edit(api, "reword", "bank", sense=1, definition="three")
    assert "nothing to redo" in edit(api, "redo", "bank")["error"]
    assert first_wording(edit(bench(), "restore", "bank", to=2)) == "two"


def test_of_two_servers_on_one_folder_only_one_takes_an_edit(bench):
    servers = [bench(), bench()]

    def reword(number, revision):
        asked = {"word": "bank", "revision": revision, "sense": 1, "definition": f"w{number}"}
        return servers[number].post("entry/reword", json=asked).status_code

    with ThreadPoolExecutor(2) as clients:
        for revision in range(6):
            statuses = list(clients.map(reword, range(2), [revision] * 2))
            assert sorted(statuses) == [200, 409]
            saved = first_wording(servers[0].get("entry?word=bank").json())
            assert saved == f"w{statuses.index(200)}"


def test_a_capital_makes_another_entry_and_a_damaged_file_hides_no_other(bench, tmp_path):
    api = bench()
    edit(api, "reword", "harp", sense=1, definition="lost")
    (damaged,) = (tmp_path / "edits").glob("entry-*.json")
    damaged.write_text("{")
    for word in ("bank", "Bank"):
        edit(api, "reword", word, sense=1, definition=f"of {word}")
    api = bench()
    assert api.get("entries").json() == ["Bank", "bank"]
    assert damaged.name in api.get("entries/damaged").json()[0]
    assert all(f"of {word}" in api.get("export?format=md").text for word in ("bank", "Bank"))
    assert (api.get("entry?word=harp").status_code, damaged.read_text()) == (400, "{")


def test_an_edit_of_a_sense_that_is_no_longer_that_one_is_refused(bench):
    found = edit(bench(), "reword", "bank", sense=1, key="another", definition="x")
    assert "changed elsewhere" in found["error"]


def test_a_merge_of_numbers_that_now_stand_for_other_senses_is_refused(bench):
    api = bench()
    keys = [sense["key"] for sense in edit(api, "add", "bank")["entry"]["senses"]]
    assert "changed elsewhere" in edit(api, "merge", "bank", senses=[1, 2], keys=keys[1:])["error"]
    assert len(edit(api, "merge", "bank", senses=[2, 3], keys=keys[1:])["entry"]["senses"]) == 2


def test_an_edit_of_an_older_revision_is_taken_only_if_its_sense_is_as_it_was(bench):
    api = bench()
    edit(api, "reword", "bank", sense=1, definition="undone")
    seen = edit(api, "undo", "bank")
    second = {"word": "bank", "revision": seen["revision"], "sense": 2}
    second["key"] = seen["entry"]["senses"][1]["key"]
    edit(api, "delete", "bank", sense=1)
    assert first_wording(api.post("entry/reword", json=second | {"definition": "x"}).json()) == "x"
    assert api.post("entry/reword", json=second | {"definition": "y"}).status_code == 409
    assert api.post("entry/delete", json=second).status_code == 409


def test_a_corpus_that_grows_is_read_again(bench, tmp_path):
    api = bench()
    assert api.get("entry?word=coracle").status_code == 400
    with (tmp_path / "corpus.txt").open("a") as file:
        file.write("\nThe coracle of reed.")
    assert first_wording(api.get("entry?word=coracle").json()) == "a boat of reed"
