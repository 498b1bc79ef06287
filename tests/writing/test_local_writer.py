"""The local writer's whole path, on a tiny model that is taught three glosses."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from conftest import refused, write_lines
from tiny_models import write_llama
from tokenizers import Tokenizer

import glossator
from glossator.dictionary.query import Query
from glossator.dictionary.types import Entry
from glossator.files import hub, store
from glossator.models import Models
from glossator.text.target import parse_use
from glossator.training.writer.fitting import Lessons
from glossator.writing import installed as download
from glossator.writing import prompt
from glossator.writing.conversion import BASE_FILES
from glossator.writing.local import LocalWriter
from glossator.writing.writer import Written

TAUGHT = {
    "blorp": ("a flat boat", "They rowed the blorp over the river."),
    "snerk": ("a small coin", "She paid one snerk for the bread."),
    "spring": ("a metal coil", "A spring in the mattress broke."),
}
TEXT = " ".join(sentence for _, sentence in TAUGHT.values())


@pytest.fixture(scope="module")
def writer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("writer")
    lines = [f'{use}\nHere the noun "{w}" means: {gloss}\n' for w, (gloss, use) in TAUGHT.items()]
    write_llama(folder / "base", [prompt.OPENING, *lines])
    rows = [{"word": w, "pos": "noun", "gloss": g, "example": e} for w, (g, e) in TAUGHT.items()]
    entries = write_lines(folder / "entries.jsonl", rows)
    settings = {"steps": 250, "learning_rate": 2e-2, "precision": "float32"}
    glossator.train_writer(
        entries, folder / "tuned", dev=entries, base=str(folder / "base"), **settings
    )
    return folder / "tuned"


@pytest.fixture
def downloaded(writer, monkeypatch, tmp_path):
    """As if the tiny writer's adapter were the bundled one."""
    (bundled := tmp_path / "writer").mkdir()
    for name in ("writer.onnx", "adapter.safetensors"):
        (bundled / name).write_bytes((writer / name).read_bytes())
    store.write_manifest(bundled, "writer", LocalWriter.open(writer).details)
    monkeypatch.setattr(store, "BUNDLED_WRITER", bundled)
    monkeypatch.setenv("GLOSSATOR_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setattr(hub, "fetch_files", lambda *_: writer.with_name("base"))
    return glossator.download("writer")


def test_a_tuned_writer_writes_what_it_was_taught_alone_or_in_a_batch(writer):
    definer = glossator.Definer(writer=str(writer), dictionary="")
    asked = [(use, word) for word, (_, use) in TAUGHT.items()]
    alone = [definer.define(own).glosses[0] for own in asked]
    assert [gloss.text for gloss in alone] == [gloss for gloss, _ in TAUGHT.values()]
    assert {(gloss.origin, gloss.source, gloss.id) for gloss in alone} == {
        ("generated", "tuned", None)
    }
    together = [found.glosses[0].text for found in definer.define_all(asked * 6)]
    assert together == [gloss.text for gloss in alone] * 6


def test_a_gloss_and_its_chance_are_the_same_to_the_last_bit_in_any_batch(writer):
    local = LocalWriter.open(writer)
    groups = [
        [Query(word, "noun", parse_use("So " * padding + use.replace(word, f"*{word}*")))]
        for padding in range(8)
        for word, (_, use) in TAUGHT.items()
    ]
    alone = [next(local.write([group])) for group in groups]
    likeliest = [max(own, key=lambda gloss: gloss.log_probability).text for own in alone[:3]]
    assert likeliest == [gloss for gloss, _ in TAUGHT.values()]
    assert list(local.write(groups)) == alone
    assert list(local.write(groups[::-1])) == alone[::-1]


def test_a_gloss_that_breaks_off_where_its_excerpt_does_is_dropped(writer, monkeypatch):
    uses = [
        "The *ripple* of a line is simply a ratio of the largest amplitude of the maximum "
        "voltage to the minimum.",
        *["Engineers keep the *ripple* low in every wave"] * 3,
    ]
    texts = "the ratio of the maximum", "the ratio of the maximum wave", "a swing in a wave"
    monkeypatch.setattr(LocalWriter, "_search", lambda *_: [Written(own, -1, 5) for own in texts])
    group = [Query("ripple", "noun", parse_use(use)) for use in uses]
    assert prompt.excerpts([query.use for query in group])[0].endswith("of the maximum")
    (written,) = LocalWriter.open(writer).write([group])
    assert [gloss.text for gloss in written] == ["a swing in a wave"]


def test_the_download_of_another_release_writes_until_it_is_made_again(downloaded, command):
    shutil.rmtree(downloaded)
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "writer-v1", downloaded)
    asked = "define", "She paid one *snerk* for the bread.", "--pos", "noun"
    for said in command(*asked), command(*asked, "--writer", "writer"):
        assert "a small coin  [written by writer" in said.out and "download" not in said.err
    assert not download.is_current("writer")
    glossator.download("writer")
    assert download.is_current("writer")


def test_the_download_makes_the_same_weights_and_is_then_the_default(writer, downloaded, command):
    assert (downloaded / "weights.bin").read_bytes() == (writer / "weights.bin").read_bytes()
    said = command("define", TAUGHT["blorp"][1], "--word", "blorp")
    assert "a flat boat  [written by writer" in said.out and "download writer" not in said.err
    camf = command("define", "The *bank* lent us money", "--writer", "bundled", "--json").json
    assert camf["glosses"][0]["source"] is None


def test_the_large_writer_is_preferred_once_it_is_downloaded(downloaded, tmp_path):
    shutil.copytree(tmp_path / "writer", tmp_path / "large-writer")
    assert download.best_installed().name == "writer"
    glossator.download("large-writer")
    gloss = glossator.Definer().define(TAUGHT["blorp"][1], word="blorp").glosses[0]
    assert (gloss.text, gloss.source) == ("a flat boat", "large-writer")


@pytest.mark.parametrize("name", download.NAMES)
def test_each_download_has_its_pinned_part_in_the_package(name):
    details = LocalWriter.open(store.BUNDLED / name).details
    assert len(details.revision) == 40 and "sure.above" in details.weights
    assert details.encoder == Models().encoder.digest


def test_an_example_in_the_prompt_is_not_given_as_an_answer(writer):
    definer = glossator.Definer(writer=str(writer), dictionary="")
    assert definer.define(TAUGHT["blorp"][1], word="blorp").glosses[0].text == "a flat boat"
    definer.models.language_model.details.opening += 'Here the noun "punt" means: a flat boat\n'
    found = definer.define(TAUGHT["blorp"][1], word="blorp")
    assert "a flat boat" not in [gloss.text for gloss in found.glosses]


def test_without_the_download_one_line_names_it(command, glossary, tmp_path):
    said = command("define", TAUGHT["blorp"][1], "--word", "blorp", "--dictionary", glossary)
    assert said.err.count("glossator download writer") == 1
    (tmp_path / "a.txt").write_text(TEXT)
    refused(
        command("tag", tmp_path / "a.txt", "--write", "--dictionary", glossary), "download writer"
    )


def test_a_new_meaning_is_written_above_the_nearest_listed_sense(downloaded, tmp_path):
    (tmp_path / "d.csv").write_text("word,pos,gloss\nspring,noun,the season after winter\n")
    found = glossator.Definer(dictionary=tmp_path / "d.csv").define(
        TAUGHT["spring"][1], word="spring"
    )
    assert found.unfit
    assert [gloss.text for gloss in found.glosses] == [
        "a metal coil",
        "the season after winter",
    ]


def test_tagging_writes_once_for_a_word_and_marks_it_in_every_format(
    downloaded, glossary, command, tmp_path
):
    (tmp_path / "a.txt").write_text(f"{TAUGHT['blorp'][1]}\n" * 2)
    given = "tag", tmp_path / "a.txt", "--write", "--dictionary", glossary, "--format"
    rows = map(json.loads, command(*given, "jsonl").out.splitlines())
    first, second = (word for row in rows for word in row["words"] if word["text"] == "blorp")
    assert first == second and (first["origin"], first["id"]) == ("generated", None)
    marks = {"text": "machine-written", "html": "machine-written", "csv": "generated"}
    for format, mark in (marks | {"conllu": "SenseWritten="}).items():
        assert mark in command(*given, format).out
    assert command(*given, "key").out == ""


def test_gaps_are_drafted_and_exported_as_a_glossary(downloaded, glossary, command, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    given = "--corpus", tmp_path / "a.txt", "--dictionary", glossary, "--min-count", 1
    found = command(
        "gaps", *given, "--kind", "missing", "--out", tmp_path / "new.csv", "--json"
    ).json
    assert {gap["word"]: gap["gloss"] for gap in found["words"]}["blorp"]["text"] == "a flat boat"
    with (tmp_path / "new.csv").open(encoding="utf-8-sig") as file:
        assert all(row["draft"] for row in csv.DictReader(file) if row["gloss"])
    (gloss,) = glossator.Definer(dictionary=tmp_path / "new.csv").define("blorp").glosses
    assert (gloss.text, gloss.fields["draft"]) == ("a flat boat", "machine-written draft")


def test_a_writer_is_tuned_after_the_examples_that_it_will_be_shown(writer):
    details = LocalWriter.open(writer).details
    details.opening = 'Here the noun "snerk" means: a small coin\n'
    tokenizer = Tokenizer.from_file(str(writer / "tokenizer.json"))
    (row,) = Lessons([Entry("blorp", "a flat boat", "noun")], tokenizer, details).rows
    assert tokenizer.decode(row) == f'{details.opening}Here the noun "blorp" means: a flat boat\n'


def test_a_base_of_another_kind_is_refused(writer, tmp_path):
    (base := tmp_path / "base").mkdir()
    for name in BASE_FILES:
        (base / name).write_text('{"model_type": "gpt2"}')
    with pytest.raises(glossator.GlossatorError, match="plain Llama model"):
        glossator.train_writer(writer.with_name("entries.jsonl"), tmp_path / "out", base=str(base))


def test_the_real_writer_defines_a_word_that_wordnet_lacks(data, wordnet, monkeypatch, tmp_path):
    monkeypatch.setenv("GLOSSATOR_DOWNLOADS", str(tmp_path))
    glossator.download("writer")
    sentences = ["She took a *selfie* with her phone.", "He posted the *selfie* online."]
    gloss = glossator.Definer(dictionary=wordnet).define(sentences).glosses[0]
    assert (gloss.origin, gloss.source, gloss.pos) == ("generated", "writer", "noun")
    assert "photo" in gloss.text or "picture" in gloss.text
