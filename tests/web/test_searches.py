import subprocess
import sys
import threading

import pytest
from conftest import toy_sentences
from fastapi.testclient import TestClient

from glossator import GlossatorError
from glossator.web.searches import Searches
from glossator.web.server import application
from glossator.web.workbench import Workbench


class Held:
    """Work that takes one step, and waits to be let go before its second."""

    def __init__(self):
        self.begun, self.let_go, self.finished = threading.Event(), threading.Event(), False

    def __call__(self, progress):
        progress("Reading", 1, 4)
        self.begun.set()
        assert self.let_go.wait(60)
        progress("Reading", 2, 4)
        self.finished = True
        return {"words": ["found"]}


def after_all(searches):
    """Searches run in order, so a last one begins only when the others have ended."""
    searches.start("gaps", {"last": True}, last := Held())
    last.let_go.set()
    assert last.begun.wait(60)


def test_searches_wait_their_turn_can_be_cancelled_and_outlast_the_server(tmp_path):
    searches, works = Searches(tmp_path), [Held() for _ in range(3)]
    running, dropped, kept = (
        searches.start("gaps", {"top": top}, work).id for top, work in enumerate(works)
    )
    assert works[0].begun.wait(60)
    assert searches.start("gaps", {"top": 0}, Held()).id == running
    assert [(own.state, own.fraction) for own in map(searches.get, (running, kept))] == [
        ("running", 0.25),
        ("waiting", 0),
    ]
    other = Searches(tmp_path)
    assert [(own.state, own.stage) for own in map(other.get, (running, kept))] == [
        ("running", "Reading"),
        ("waiting", None),
    ]
    with pytest.raises(GlossatorError, match="Another server"):
        other.cancel(running)
    assert searches.cancel(dropped).state == searches.cancel(running).state == "cancelled"
    for work in works:
        work.let_go.set()
    after_all(searches)
    assert [work.finished for work in works] == [False, False, True]
    assert not works[1].begun.is_set()
    assert searches.cancel(kept).state == "done"
    assert Searches(tmp_path).get(kept).result == {"words": ["found"]}
    with pytest.raises(GlossatorError, match="no such search"):
        searches.get("../search")


def test_a_search_whose_server_was_killed_says_so(tmp_path):
    script = """import os, pathlib, sys, time
from glossator.web.searches import Searches
Searches(pathlib.Path(sys.argv[1])).start("gaps", {}, lambda progress: time.sleep(60))
os._exit(0)"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    (search,) = Searches(tmp_path).newest(None)
    assert search.state == "failed" and "was stopped" in search.error


def test_corpora_of_one_name_are_told_apart_and_a_failed_search_says_why(toy, glossary, tmp_path):
    corpus = [tmp_path / folder / "text.txt" for folder in ("old", "new")]
    for path in corpus:
        path.parent.mkdir()
        path.write_text(
            "\n".join(line.replace("The", path.parent.name) for line in toy_sentences(80))
        )
    options = {"vectors": toy / "vectors", "dictionary": [glossary], "edits": tmp_path / "edits"}
    bench = Workbench(corpus=corpus, **options)
    api = TestClient(application(bench), "http://localhost/api")
    names = ["old/text.txt", "new/text.txt"]
    failed = api.post("searches/gaps", json={"kind": "odd"}).json()["id"]
    absent, done = (
        api.post("searches/change", json={"words": [word]}).json()["id"]
        for word in ("zebra", "bank")
    )
    after_all(bench.searches)
    assert "no kind 'odd'" in api.get(f"searches/{failed}").json()["error"]
    lacking = api.get(f"searches/{absent}").json()
    assert (lacking["state"], lacking["result"]["absent"]) == ("done", ["zebra"])
    later = Workbench(corpus=corpus[:1], **options).searches
    assert (later.get(done).corpus, later.corpus) == (names, ["text.txt"])
    assert later.get(done).corpus_id == bench.searches.corpus_id != later.corpus_id
    assert api.get("status").json()["corpus"] == names
    assert api.get(f"searches/{done}/export?format=json").json()["corpora"] == names
    assert '"share in new/text.txt"' in api.get(f"searches/{done}/export?format=csv").text
    senses = api.get("entry?word=bank").json()["entry"]["senses"]
    assert {use["source"] for sense in senses for use in sense["uses"]} == set(names)
