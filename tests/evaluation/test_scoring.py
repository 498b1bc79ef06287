import csv
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from conftest import write_lines

import glossator
from glossator import GlossatorError
from glossator.camf.model import Model
from glossator.dictionary.query import Query
from glossator.evaluation import controls
from glossator.evaluation.metrics import faults, overlap
from glossator.evaluation.metrics.intervals import mean_interval, paired_p_value
from glossator.text.target import parse_use
from glossator.writing.camf import CamfWriter

GOLD = [
    {"id": "en.defmod.1", "word": "cat", "pos": "noun", "gloss": "a small furry animal ."},
    {"id": "en.defmod.2", "word": "cat", "pos": "noun", "gloss": "a person who plays jazz ."},
    {"id": "en.defmod.3", "word": "run", "pos": "verb", "gloss": "to move fast on foot ."},
]


def predictions(*glosses):
    return [{"id": f"en.defmod.{n}", "gloss": gloss} for n, gloss in enumerate(glosses, 1)]


def scored(tmp_path, ours, gold=GOLD, **options):
    files = write_lines(tmp_path / "ours.json", ours), write_lines(tmp_path / "gold.json", gold)
    (result,) = glossator.score(*files, encoders=False, **options).values()
    return result


@pytest.mark.parametrize("language", ["en", "es", "fr", "it", "ru"])
def test_gloss_scores_are_the_organisers(data, language):
    folder, name = data / "codwoe-scorer", f"{language}.defmod.submission.json"
    expected = json.loads((folder / "expected.json").read_text())[name]
    (result,) = glossator.score(folder / name, folder).values()
    assert result.items.keys() == expected["items"].keys()
    for id, item in expected["items"].items():
        assert result.items[id]["sense_bleu"] == pytest.approx(item["sense_bleu"], abs=1e-6)
        assert result.items[id]["moverscore"] == pytest.approx(item["moverscore"], abs=1e-3)
    lemma_bleu = expected["scores"][f"BLEU_lemma_{language}"]
    assert result.scores["lemma_bleu"] == pytest.approx(lemma_bleu, abs=1e-6)
    assert max(item["meaning"] for item in result.items.values()) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("language", ["en", "it"])
def test_vector_scores_are_the_organisers(data, language):
    folder, name = data / "codwoe-scorer", f"{language}.revdict.submission.json"
    (result,) = glossator.score(folder / name, folder).values()
    for key, value in json.loads((folder / "expected.json").read_text())[name]["scores"].items():
        metric, _, vector = key.split("_")
        ours = {"MSE": "mse", "cos": "cosine", "rnk": "rank"}[metric]
        assert result.scores[f"{ours}_{vector}"] == pytest.approx(value, abs=1e-6)


def test_overlap_scores_worked_by_hand():
    assert overlap.rouge_l("a b c d", "a x c") == pytest.approx(2 * 2 / 7)
    assert overlap.bleu("a b c d", "a b c d e") == pytest.approx(np.exp(1 - 5 / 4))
    assert overlap.sense_bleu("a b c d", "a b c d e") == pytest.approx((1 / 5) ** 0.25)
    assert overlap.chrf("same", "same") == 1


def test_faults():
    assert faults.holds_headword("A kind of Ice-cream.", "ice cream")
    assert not faults.holds_headword("a banker", "bank")
    assert [faults.loops(g) for g in ("a wood wood", "of the a of the a", "of the a of the b")] == [
        1,
        1,
        0,
    ]
    assert [faults.is_redundant(g) for g in ("a sudden, sudden end", "of one of two")] == [1, 0]
    assert faults.stock_phrases(["the state of being x"] * 3 + ["a state of being"]) == [1, 1, 1, 0]


def test_the_bootstrap_agrees_with_the_normal_approximation():
    values = np.random.default_rng(0).normal(size=400)
    values = (values - values.mean()) / values.std()
    assert mean_interval(values) == pytest.approx((-0.098, 0.098), abs=0.01)
    assert paired_p_value(values + 0.098) == pytest.approx(0.05, abs=0.015)
    assert paired_p_value(values * 0) == 1


def test_items_are_matched_by_id_and_empty_ones_score_zero(tmp_path):
    result = scored(tmp_path, predictions(GOLD[1]["gloss"], "", "run")[::-1])
    first, second, third = result.items.values()
    assert first["sense_bleu"] < first["lemma_bleu"] == 1
    assert set(second.values()) == {0}
    assert third["self_reference"] == 1


@pytest.mark.parametrize(
    ("ours", "message"),
    [
        (predictions("a", "b"), "no prediction for the ids en.defmod.3"),
        (predictions("a", "b", "c") + predictions("a"), "repeats the ids en.defmod.1"),
        (predictions("a", "b", "c", "d"), "references lack: en.defmod.4"),
        ([{"id": "en.defmod.1", "text": "a"}], "has no gloss"),
    ],
)
def test_wrong_ids_are_named(tmp_path, ours, message):
    with pytest.raises(GlossatorError, match=message):
        scored(tmp_path, ours)


def test_files_with_no_ids_must_be_in_the_same_order(tmp_path):
    gold = [{"word": entry["word"], "gloss": entry["gloss"]} for entry in GOLD]
    assert scored(tmp_path, gold, gold).scores["sense_bleu"] == 1
    with pytest.raises(GlossatorError, match="entry 1 has the word 'run'"):
        scored(tmp_path, gold[::-1], gold)


def test_a_comparison_and_a_sheet_to_label(tmp_path):
    other = write_lines(tmp_path / "other.json", GOLD)
    result = scored(
        tmp_path, predictions("=cmd()", "b", "c"), against=other, sheet=tmp_path / "s.csv"
    )
    (comparison,) = result.others.values()
    assert comparison.scores["rouge_l"] == 1
    assert comparison.p_values["rouge_l"] < 0.01
    rows = list(csv.DictReader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines()))
    assert [row["prediction"] for row in rows] == ["'=cmd()", "b", "c"]
    assert list(rows[0])[-7:] == list(faults.ERROR_TYPES)


def test_each_control_writes_what_it_says(toy, toy_model, tmp_path):
    train = toy / "train.jsonl"
    glossator.generate(train, tmp_path / "ours.csv", model=toy_model, beam=1)
    (result,) = glossator.score(
        tmp_path / "ours.csv", train, controls=train, model=toy_model, encoders=False
    ).values()
    rouge = {name: other.scores["rouge_l"] for name, other in result.others.items()}
    assert max(rouge["constant"], rouge["shuffled"]) < 0.7 < 0.9 < result.scores["rouge_l"]
    known, unseen = (glossator.read_dictionary(toy / f"{name}.jsonl") for name in ("train", "dev"))
    blind = [replace(entry, gloss="") for entry in unseen]
    assert controls.nearest_glosses(known, blind, Model.load(toy_model)) == ["a thing of music"] * 3
    assert controls.constant_gloss(known).startswith("a thing of")


def test_a_zip_is_checked_written_and_scored(tmp_path):
    vectors = [{"id": f"it.revdict.{n + 1}", "sgns": row} for n, row in enumerate([[1, 0], [0, 1]])]
    files = [write_lines(tmp_path / "a.json", GOLD), write_lines(tmp_path / "b.json", vectors)]
    glossator.pack(files, tmp_path / "s.zip")
    with zipfile.ZipFile(tmp_path / "s.zip") as archive:
        assert archive.namelist() == ["en.defmod.json", "it.revdict.json"]
        assert json.loads(archive.read("en.defmod.json"))[0].keys() == {"id", "gloss"}
    write_lines(tmp_path / "en.test.defmod.complete.json", GOLD)
    write_lines(tmp_path / "it.test.revdict.complete.json", vectors)
    glosses, reverse = glossator.score(tmp_path / "s.zip", tmp_path, encoders=False).values()
    assert glosses.scores["sense_bleu"] == 1
    assert reverse.scores == {"mse_sgns": 0, "cosine_sgns": 1, "rank_sgns": 0.5}


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        (["en.dev.1"], "look like en.defmod.1"),
        (["en.defmod.2"], "lacks the ids en.defmod.1"),
        (["en.defmod.1", "fr.defmod.2"], "mixes"),
        (["en.revdict.1"], "lacks vectors"),
    ],
)
def test_a_submission_that_breaks_the_rules_is_not_packed(tmp_path, ids, message):
    path = write_lines(tmp_path / "a.json", [{"id": id, "gloss": "x"} for id in ids])
    with pytest.raises(GlossatorError, match=message):
        glossator.pack(path, tmp_path / "s.zip")
    assert list(tmp_path.iterdir()) == [path]


def test_an_embedding_whose_name_the_scorer_refuses_is_not_packed(tmp_path):
    path = write_lines(tmp_path / "a.json", [{"id": "en.revdict.1", "glove": [1, 0]}])
    with pytest.raises(GlossatorError, match=r"'glove'.*only char, electra, sgns"):
        glossator.pack(path, tmp_path / "s.zip")


def test_encoders_serve_as_a_source_and_to_choose_epochs(data, train_toy, tmp_path):
    encoder = "sentence-transformers/all-MiniLM-L6-v2"
    (result,) = train_toy(
        tmp_path / "m", preset="paper", encoder=encoder, sources=["encoder"], max_tokens=6
    )
    assert result.dev.keys() == {"loss", "sense_bleu", "moverscore"}
    model = Model.load(tmp_path / "m")
    queries = [Query("bank", "", parse_use(f"{word} *bank*")) for word in ("river", "cash")]
    river, cash = CamfWriter([model]).write([[q] for q in queries])
    assert river[0].log_probability != cash[0].log_probability
