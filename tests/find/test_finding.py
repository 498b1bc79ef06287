import json

import numpy as np
import pytest
from conftest import TOPICS, refused, write_lines

import glossator
from glossator.dictionary.offence import offensive_label


def words(found):
    return [one.word for one in found.words]


def test_a_description_finds_words_of_its_topic_and_filters_narrow_them(toy):
    finder = glossator.Finder(vectors=toy / "vectors")
    assert set(words(finder.find("a song or tune", top=4))) < set(TOPICS["music"].split())
    assert words(finder.find("a song or tune", prefix="F"))[0] == "flute"
    assert words(finder.find("a song or tune", prefix="f", length=4)) == ["fish"]
    assert words(finder.find("a song", prefix="zz")) == []


def test_a_dictionary_adds_words_glosses_and_parts_of_speech(toy, glossary):
    finder = glossator.Finder(vectors=toy / "vectors", dictionary=glossary)
    best = finder.find("reed boat", prefix="co").words[0]
    assert (best.word, best.gloss) == ("coracle", "a boat of reed")
    assert words(finder.find("a melody", pos="v.")) == ["drum"]


def test_the_reverse_track_trains_a_model_for_find(command, toy, tmp_path):
    # These glosses share no word with their headwords' topics, so an average cannot find them.
    names = {"water": "song", "money": "river", "music": "cash"}
    entries = [{"word": w, "gloss": f"a {names[t]}"} for t in TOPICS for w in TOPICS[t].split()]
    path = write_lines(tmp_path / "d.jsonl", entries)
    train = "train", path, "--track", "revdict", "--vectors", toy / "vectors", "--steps", 150
    assert command(*train, "--set", "select=last", "--out", tmp_path / "m").code == 0
    found = command("find", "a song", "--model", tmp_path / "m", "--top", 5, "--json").json
    assert {one["word"] for one in found["words"]} <= {*TOPICS["water"].split(), "near", "bank"}
    refused(command("generate", path, "--model", tmp_path / "m", "--out", tmp_path / "o"), "find")


def test_the_reverse_track_predicts_a_files_own_embeddings(command, tmp_path):
    centres = {"red": [3.0, 0.0], "blue": [0.0, 3.0], "green": [-3.0, -3.0]}
    entries = [
        {"id": f"en.revdict.{n}", "gloss": f"a {colour} thing {n}", "sgns": centres[colour]}
        for n, colour in enumerate(list(centres) * 20, 1)
    ]
    path, model, out = tmp_path / "d.json", tmp_path / "m", tmp_path / "en.zip"
    path.write_text(json.dumps(entries))
    glossator.train(path, model, track="revdict", steps=150, width=32, vocabulary=300)
    asked = write_lines(tmp_path / "t.jsonl", [{k: e[k] for k in ("id", "gloss")} for e in entries])
    found = glossator.generate(asked, out, model=model)
    assert np.allclose([rows["sgns"] for rows in found[:3]], list(centres.values()), atol=0.7)
    assert command("score", out, path, "--json").json["cosine_sgns"] > 0.95
    refused(command("find", "red", "--model", model), "predicts embeddings")


def test_mistakes_are_refused(command, toy_model):
    find = "find", "--model", toy_model
    refused(command(*find, "qqq zzz"), "No word of the description has a vector")
    refused(command(*find, "a song", "--pos", "nuon"), "Choose from: noun")
    refused(command(*find, "a song", "--length", 0), "--length")
    refused(command(*find, "a song", "--top", 0), "--top")


def test_a_probe_tells_vectors_that_encode_the_gloss_from_noise(command, tmp_path):
    random, kinds = np.random.default_rng(0), ["an <b>animal", "one tool", "some colour"]
    names = ["".join(random.choice(list("abcdefghij"), 7)) for _ in range(300)]
    tables = {"good": np.eye(8)[np.arange(300) % 3] * 9, "noise": np.zeros((300, 8))}
    for name, table in tables.items():
        rows = zip(names[name == "noise" :], table[name == "noise" :], strict=True)
        lines = (" ".join([word, *map(str, row + random.normal(size=8))]) for word, row in rows)
        (tmp_path / name).write_text("\n".join(lines))
    entries = [{"word": word, "gloss": kinds[n % 3], "pos": "n"} for n, word in enumerate(names)]
    probe = "probe", tmp_path / "good", tmp_path / "noise", "--out", tmp_path / "r.html"
    dictionary = "--dictionary", write_lines(tmp_path / "d.jsonl", entries)
    result = command(*probe, *dictionary, "--steps", 25, "--json").json
    scores = {system["name"]: system["scores"]["rouge_l"] for system in result["systems"]}
    assert result["train"] + result["dev"] == 299
    assert scores.pop("good")["mean"] == pytest.approx(1)
    assert len(scores) == 4 and all(score["high"] < 0.8 for score in scores.values())
    assert result["systems"][0]["p_values"]["shuffled"]["loss"] < 0.01
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "an &lt;b&gt;animal" in report and "http:" not in report and "<script" not in report
    refused(command(*probe, *dictionary), "exists")


@pytest.mark.parametrize(("prefix", "found"), [("mother-", ["mother-ship"]), ("M ", ["m boat"])])
def test_a_prefix_is_taken_as_typed(toy, tmp_path, prefix, found):
    rows = "".join(f"{word},a boat\n" for word in ("mother", "mother-ship", "m boat", "mud"))
    (tmp_path / "d.csv").write_text(f"word,gloss\n{rows}")
    finder = glossator.Finder(vectors=toy / "vectors", dictionary=tmp_path / "d.csv")
    assert words(finder.find("a boat", prefix=prefix)) == found


def test_synonyms_are_one_answer(toy, tmp_path):
    (tmp_path / "d.csv").write_text("word,gloss,id\nskiff; punt,a reed boat,b1\n")
    finder = glossator.Finder(vectors=toy / "vectors", dictionary=tmp_path / "d.csv")
    (best,) = [word for word in finder.find("a reed boat").words if word.gloss]
    assert ({best.word, *best.synonyms} >= {"skiff", "punt"}, best.id) == (True, "b1")


@pytest.mark.parametrize(
    ("gloss", "note", "label"),
    [
        ("(slang, offensive) a person", "", "offensive"),
        ("a derogatory term for a clerk", "", "derogatory"),
        ("despect. persona torpe", "", "despect"),
        ("a clerk", "dated; Pejorative", "pejorative"),
        ("a clerk", "vulgar slang", "vulgar"),
        ("offensive to the nose", "", ""),
        ("an attack on a network", "offensive security", ""),
        ("(Volga) a barge", "", ""),
    ],
)
def test_only_a_label_marks_a_sense_as_offensive(gloss, note, label):
    assert offensive_label(gloss, [note]) == label


def test_an_offensive_sense_lifts_its_word_only_when_asked_for(toy, tmp_path):
    (tmp_path / "d.csv").write_text("word,gloss\nzork,(offensive) a reed boat\n")
    finder = glossator.Finder(vectors=toy / "vectors", dictionary=tmp_path / "d.csv")
    assert words(finder.find("a reed boat", prefix="z")) == []
    assert words(finder.find("an insult for a reed boat", prefix="z")) == ["zork"]
    assert finder.find("a reed boat", offensive=True).words[0].label == "offensive"
    assert words(finder.find("a reed boat", top=100))[-1] == "zork"
