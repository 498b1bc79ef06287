"""Training a sense encoder, from a tiny random BERT."""

import json
import random

import numpy as np
import pytest
import torch
import transformers
from conftest import TOPICS, refused, write_lines, write_unified
from tiny_models import write_bert

import glossator
from glossator.dictionary.types import Sense
from glossator.encoders.pieces import Pieces, texts_of
from glossator.encoders.transformer import TransformerEncoder
from glossator.progress import silent
from glossator.text.target import parse_use
from glossator.training import trainer
from glossator.training.encoder import train
from glossator.training.encoder.examples import packed
from glossator.training.encoder.network import Base
from glossator.training.encoder.objective import read_texts

GLOSSES = {"water": "one thing", "money": "another kind"}
SETTINGS = {"steps": 60, "batch": 16, "learning_rate": 3e-3, "precision": "float32"}


def sentences(topic, count):
    chance = random.Random(topic)
    return [
        "{} {} the *bank* {}".format(*chance.sample(TOPICS[topic].split(), 3)) for _ in range(count)
    ]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = "[UNK] [CLS] [SEP] [MASK] : bank the noun cafe " + " ".join(
        [*TOPICS.values(), *GLOSSES.values()]
    )
    write_bert(folder / "base", words.split())
    senses = [
        {
            "id": topic,
            "word": "bank",
            "pos": "noun",
            "gloss": gloss,
            "examples": sentences(topic, 40),
        }
        for topic, gloss in GLOSSES.items()
    ]
    write_lines(folder / "examples.jsonl", senses)
    write_lines(folder / "bare.jsonl", [sense | {"examples": []} for sense in senses])
    rows = [(s, "bank", "NOUN", topic) for topic in GLOSSES for s in sentences(topic, 60)[40:]]
    write_unified(folder / "toy.data.xml", rows)
    return folder


def tune(files, out, data="examples.jsonl", **options):
    options = SETTINGS | {"base": str(files / "base"), "dictionary": files / "bare.jsonl"} | options
    return glossator.train_encoder(files / data, out, **options)


def f1(files, encoder):
    options = {"dictionary": files / "bare.jsonl", "encoder": encoder}
    return glossator.evaluate_wsd(files / "toy.data.xml", **options).f1


@pytest.fixture(scope="module")
def tuned(files):
    """The folder, and the networks as they were before export."""
    networks, write = [], train.write_graphs
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            train, "write_graphs", lambda *given: networks.extend(given[:2]) or write(*given)
        )
        tune(files, files / "tuned")
    return files / "tuned", *networks


def test_our_bert_computes_what_the_librarys_does(files):
    pieces, text = Pieces(files / "base/tokenizer.json"), "the bank : river mud"
    library = transformers.BertModel.from_pretrained(files / "base").eval()
    theirs = library(torch.tensor(pieces.of_texts([text]))).last_hidden_state.mean(1)
    ours = read_texts(Base.of_bert(files / "base"), pieces, [text, "a longer one " * 3], silent)
    assert torch.cosine_similarity(ours[:1].float(), theirs).item() > 0.9999


def test_a_dictionarys_examples_teach_its_senses(files, tuned, tmp_path):
    water, money = map(json.loads, (files / "examples.jsonl").read_text().splitlines())
    swapped = [water | {"examples": money["examples"]}, money | {"examples": water["examples"]}]
    tune(files, tmp_path / "misled", write_lines(tmp_path / "swapped.jsonl", swapped))
    assert f1(files, tmp_path / "misled") < 0.1 < 0.9 < f1(files, tuned[0])
    assert TransformerEncoder(tuned[0]).weights["dictionary.fit"] != 32


def test_the_export_gives_the_trained_models_vectors(tuned):
    folder, base, learned = tuned
    encoder, pieces = TransformerEncoder(folder), Pieces(folder / "tokenizer.json")
    use, sense = (
        parse_use("river *the bank* mud"),
        Sense("bank", "noun", "one thing", examples=("mud",)),
    )
    ((window, *_),) = pieces.of_sentence(use.sentence, [use.span])
    ids, shapes = packed([window.pieces])
    with torch.no_grad():
        pooling = torch.tensor([[0, 0, 0.5, 0.5, 0, 0]])
        inputs = torch.tensor(window.cases), shapes, pooling, torch.tensor([0])
        read, *_ = learned.uses(base.lower(ids, shapes), *inputs)
        joined = learned.senses(read_texts(base, pieces, texts_of(sense), silent).float()[None])
    assert np.vecdot(read.numpy(), encoder.uses([use])) > 0.995
    assert np.vecdot(joined.numpy(), encoder.senses([sense])) > 0.995


def test_a_row_is_the_same_in_any_batch_and_senses_are_encoded_once(tuned, monkeypatch):
    encoder, uses = TransformerEncoder(tuned[0]), list(map(parse_use, sentences("water", 30)))
    assert (encoder.uses(uses)[7] == encoder.uses(uses[7:8])[0]).all()
    senses = [Sense("bank", "", word, id=word) for word in TOPICS["music"].split()]
    first = encoder.senses(senses)
    monkeypatch.setattr(TransformerEncoder, "_encode", None)
    assert (TransformerEncoder(tuned[0]).senses(senses[::-1]) == first[::-1]).all()


def test_a_resumed_run_ends_with_the_same_weights(files, tmp_path, monkeypatch):
    def stop(stage, done, total):
        if (stage, done) == ("Training steps", 5):
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    options = {"data": "toy.data.xml", "steps": 12}
    with pytest.raises(KeyboardInterrupt):
        tune(files, tmp_path / "broken", progress=stop, **options)
    tune(files, tmp_path / "broken", resume=True, **options)
    tune(files, tmp_path / "whole", **options)
    assert len({path.read_bytes() for path in tmp_path.glob("*/weights.bin")}) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "whole"]


def test_the_command_goes_on_from_an_encoder(command, files, tuned, tmp_path):
    tune = "train-encoder", "--start", tuned[0], "--out", tmp_path / "e", "--steps", 1
    refused(command(*tune, files / "bare.jsonl"), "nothing to learn from")
    refused(command(*tune, files / "toy.data.xml"), "Give their --dictionary")
    assert command(*tune, files / "examples.jsonl", "--json").json["steps"] == 1
    assert f1(files, tmp_path / "e") > 0.9
    assert len(command("curves", tmp_path / "e", "--json").json["curve"]) == 1
    assert (
        str(files) not in json.loads((tmp_path / "e/manifest.json").read_text())["details"]["base"]
    )
