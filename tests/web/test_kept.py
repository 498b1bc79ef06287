"""The page's files outlast upgrades and damage. Never regenerate a fixture."""

import shutil
from pathlib import Path

import pytest
from conftest import LENDER
from fastapi.testclient import TestClient

from glossator.web.known_words import KnownWords
from glossator.web.server import application
from glossator.web.workbench import Workbench

FIXTURES = Path(__file__).parent.parent / "fixtures"
FILM = "1\n00:00:01,000 --> 00:00:03,000\nThe river mud bank.\n\n"
FILM += "2\n00:01:05,000 --> 00:01:07,000\nA drum.\n"
TEXT, SEARCH = "2f1e38d353984b93", "490808b5ccd8"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "page-v1", tmp_path / "edits")


@pytest.fixture
def api(toy, glossary, folder):
    bench = Workbench(corpus=[], vectors=toy / "vectors", dictionary=[glossary], edits=folder)
    return TestClient(application(bench), "http://localhost/api")


def added(api, text, name):
    return api.post("texts", params={"name": name}, content=text).json()


def sentences(api, id):
    found = api.get(f"texts/{id}/sentences?first=0&end=9").json()
    return [(own["place"], own["text"]) for own in found]


def test_a_stored_text_opens_with_its_choices_and_its_file_finds_it_again(api):
    assert sentences(api, TEXT) == [("00:00:01", "The river mud bank."), ("00:01:05", "A drum.")]
    assert added(api, FILM, "film.srt")["id"] == TEXT
    ((bank,),) = api.get(f"texts/{TEXT}/words?first=0&end=1").json()
    assert (bank["word"]["gloss"], bank["chosen"]) == (LENDER, True)
    assert [text["name"] for text in api.get("texts").json()] == ["film.srt"]


def test_a_stored_search_opens_and_claims_no_corpus(api):
    search = api.get(f"searches/{SEARCH}").json()
    assert (search["state"], search["corpus"], search["corpus_id"]) == ("done", [], None)
    assert [gap["word"] for gap in search["result"]["words"]] == ["coin"]


def test_stored_known_words_start_each_languages_own_list(api, folder):
    spanish = KnownWords(folder / "texts", "es")
    assert api.get("known").json() == spanish.words() == ["drum", "río"]
    assert spanish.mark(" pie ", True) == ["drum", "pie", "río"]
    for lemma in ("río", "drum"):
        api.post("known", json={"lemma": lemma, "known": False})
    assert (api.get("known").json(), spanish.words()) == ([], ["drum", "pie", "río"])


def test_a_stored_entry_is_exported_with_credits(api, folder):
    shutil.copytree(FIXTURES / "edits-v3", folder, dirs_exist_ok=True)
    (path,) = folder.glob("entry-*.json")
    path.write_text(path.read_text().replace('"b1"', '"bank.9329e460"'))
    assert api.get("export?format=md").text.endswith("Glosses from glossary.csv.\n")


def test_files_with_the_same_words_keep_their_own_names_and_times(api):
    renamed, later = (
        added(api, FILM, "b.srt"),
        added(api, FILM.replace("00:01:", "00:02:"), "b.srt"),
    )
    assert len({TEXT, renamed["id"], later["id"]}) == 3
    assert (renamed["name"], renamed["choices"]) == ("b.srt", {})
    assert sentences(api, later["id"])[1] == ("00:02:05", "A drum.")
    api.post(f"texts/{TEXT}/remove")
    assert added(api, FILM, "b.srt")["id"] == renamed["id"]


@pytest.mark.parametrize("name", ["film.srt", "new.srt"])
@pytest.mark.parametrize("files", [["text"], ["sentences"], ["text", "sentences"]])
def test_a_damaged_text_hides_no_other_and_its_file_mends_it(api, folder, name, files):
    other, text = added(api, "A drum.", "a.txt"), added(api, FILM, name)
    for file in files:
        (folder / "texts" / text["id"] / f"{file}.json").write_text("{")
    assert {other["id"], text["id"]} <= {own["id"] for own in api.get("texts").json()}
    assert "again to mend it" in api.get(f"texts/{text['id']}/words?first=0&end=1").json()["error"]
    mended = added(api, FILM, name)
    assert (mended["id"], len(sentences(api, text["id"]))) == (text["id"], 2)
    assert mended["choices"] == ({} if "text" in files else text["choices"])
