"""Folders written by earlier code must keep their meaning. Never regenerate a fixture."""

import json
import math
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pytest

import glossator
from glossator import GlossatorError
from glossator.camf.model import Model
from glossator.dictionary.query import Query
from glossator.entry import editing
from glossator.text.target import parse_use
from glossator.web.edits import Edits
from glossator.writing.camf import CamfWriter

FIXTURES = Path(__file__).parent / "fixtures"
MODEL = FIXTURES / "model-v1"


@pytest.mark.parametrize(
    ("sentence", "text", "score"),
    [
        ("the *banks* of the river", "sloping land", 0.6723),
        ("a loan from the *bank*", "a firm that lends", 0.6982),
        ("*drumming*", "a thing of music", 0.8999),
    ],
)
def test_a_version_1_model_gives_its_old_answers(sentence, text, score):
    found = glossator.Definer(MODEL).define(sentence, pos="noun")
    assert found.glosses[0].text == text
    query = Query(found.lemma, "noun", parse_use(sentence))
    best = max(
        next(CamfWriter([Model.load(MODEL)]).write([[query]])), key=lambda g: g.log_probability
    )
    assert math.exp(best.log_probability / best.pieces) == pytest.approx(score, abs=1e-3)


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    manifest = shutil.copytree(MODEL, tmp_path / "model") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 2}))
    with pytest.raises(GlossatorError, match="newer glossator"):
        glossator.Definer(tmp_path / "model")


def test_a_version_1_model_opens_whole(tmp_path):
    model, stored = Model.load(MODEL), json.loads((MODEL / "manifest.json").read_text())["details"]
    model.save(tmp_path / "again", glossator.curves(MODEL), overwrite=False)
    again = json.loads((tmp_path / "again/manifest.json").read_text())["details"]
    assert {key: again[key] for key in stored if key != "settings"} | {"settings": 0} == stored | {
        "settings": 0
    }
    assert stored["settings"].items() <= again["settings"].items()
    for name in ("decoder.safetensors", "vectors/vectors.safetensors", "vectors/vocabulary.json"):
        assert (tmp_path / "again" / name).read_bytes() == (MODEL / name).read_bytes()


def test_a_version_1_ranker_gives_its_old_answers():
    """The ranker is barely trained, so its numbers are pinned, as that version computed them."""
    expected = json.loads((FIXTURES / "reverse-v1-answers.json").read_text())
    finder = glossator.Finder(FIXTURES / "reverse-v1")
    assert finder.models.static.weights == expected["weights"]
    for description, scores in expected["found"].items():
        found = finder.find(description, top=30).words
        assert {word.word: word.score for word in found} == pytest.approx(scores, abs=1e-4)
    (context,), _ = finder.models.static.read_contexts([parse_use("the mud of the *bank*")])
    assert context == pytest.approx(expected["context"], abs=1e-3)


def test_a_version_1_encoder_gives_its_old_answers(tmp_path):
    (tmp_path / "d.csv").write_text("word,pos,gloss\nbank,n,one thing\nbank,n,another kind\n")
    definer = glossator.Definer(encoder=FIXTURES / "encoder-v1", dictionary=tmp_path / "d.csv")
    water, money = definer.define_all(["river mud the *bank*", "cash debt the *bank*"])
    assert (water.glosses[0].text, money.glosses[0].text) == ("one thing", "another kind")
    assert definer.models.encoder.uses([parse_use("river *bank*")])[0, :3] == pytest.approx(
        [-0.357, -0.101, 0.108], abs=0.02
    )


def test_a_version_2_encoder_gives_its_senses_and_kinds(tmp_path):
    (tmp_path / "d.csv").write_text("word,pos,gloss\nbank,n,one thing\nbank,n,another kind\n")
    definer = glossator.Definer(encoder=FIXTURES / "encoder-v2", dictionary=tmp_path / "d.csv")
    asked = ["river mud the *bank*", "cash debt the *bank*", "river mud *the* bank"]
    water, money, the = definer.define_all(asked)
    assert (water.glosses[0].text, money.glosses[0].text) == ("one thing", "another kind")
    assert (water.kind, the.kind) == ("noun", "grammar")
    assert definer.models.encoder.uses([parse_use("river *bank*")])[0, :3] == pytest.approx(
        [-0.286, -0.160, 0.134], abs=0.02
    )


def test_a_version_1_writer_writes_its_old_gloss():
    definer = glossator.Definer(writer=str(FIXTURES / "writer-v1"), dictionary="")
    assert (
        definer.define("She paid one *snerk* for the bread.", pos="noun").glosses[0].text
        == "a small coin"
    )


def test_version_1_edits_open_whole():
    (path,) = (FIXTURES / "edits-v1").iterdir()
    stored, revised = json.loads(path.read_bytes()), Edits(path.parent).get("bank")
    assert (revised.revision, revised.entry.senses[0].definition) == (1, "orilla del río")
    assert holds(asdict(revised.entry), stored["entry"])


def test_version_1_edits_can_be_edited_and_undone(tmp_path):
    edits = Edits(shutil.copytree(FIXTURES / "edits-v1", tmp_path / "edits"))
    old = edits.get("bank")
    edits.edit(old, replace(old.entry, senses=[]), "deleted")
    assert edits.undo(Edits(edits.folder).get("bank")).entry == old.entry


def test_version_2_edits_open_with_their_history(tmp_path):
    edits = Edits(shutil.copytree(FIXTURES / "edits-v2", tmp_path / "edits"))
    (path,) = edits.folder.glob("entry-*.json")
    revised = edits.get("Bank")
    assert holds(asdict(revised.entry), json.loads(path.read_bytes())["entry"])
    assert [step.action for step in revised.history] == ["drafted", "first", "second"]
    assert revised.entry.senses[0].definition == "orilla"
    assert edits.redo(revised).entry.senses[0].definition == "ribera"


def test_version_3_edits_know_what_each_wording_was_written_for(tmp_path):
    edits = Edits(shutil.copytree(FIXTURES / "edits-v3", tmp_path / "edits"))
    (path,) = edits.folder.glob("entry-*.json")
    revised = edits.get("bank")
    assert holds(asdict(revised.entry), json.loads(path.read_bytes())["entry"])
    halves = editing.unmerged(revised.entry.senses[0])
    assert [(s.definition, s.ids, s.uses[0].sentence) for s in halves] == [
        ("orilla", ["b1"], "Reeds line the bank."),
        ("banco", ["b2"], "The bank lends."),
    ]
    assert all(sense.written_for == editing.marks(sense.uses) for sense in halves)
    assert len(edits.undo(revised).entry.senses) == 2


def holds(new, old):
    """Later versions may add keys."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("word", ["bank++", "Bank"])
def test_version_1_edits_of_a_word_with_a_sign_or_capital_stay_that_words(tmp_path, word):
    (path,) = (FIXTURES / "edits-v1").iterdir()
    stored = json.loads(path.read_bytes())
    stored["entry"]["word"] = word  # which that version filed under `bank`
    (tmp_path / path.name).write_text(json.dumps(stored))
    edits = Edits(tmp_path)
    assert (edits.get("bank"), edits.get(word).revision) == (None, 1)
