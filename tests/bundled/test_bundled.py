import json
from pathlib import Path

import numpy as np
import pytest

import glossator
from glossator.dictionary.types import Sense
from glossator.evaluation.wic_files import read_wic
from glossator.files.store import BUNDLED_ENCODER, BUNDLED_MODEL
from glossator.text.target import parse_use


def test_the_bundled_model_fits_its_budget():
    assert sum(path.stat().st_size for path in BUNDLED_MODEL.rglob("*")) < 46_000_000
    assert sum(path.stat().st_size for path in BUNDLED_ENCODER.rglob("*")) < 33_000_000
    assert len(glossator.load_vectors()) >= 40_000


def test_the_export_gives_the_trained_models_vectors():
    """The file has every sixth number of the float32 model's, from PyTorch."""
    trained = json.loads(Path(__file__).with_name("trained_vectors.json").read_bytes())
    encoder = glossator.Definer().models.encoder
    use = encoder.uses([parse_use("The *crane* waded through the marsh")])[0, ::6]
    sense = encoder.senses([Sense("crane", "noun", "a large bird")])[0, ::6]
    for found, wanted in ((use, trained["use"]), (sense, trained["sense"])):
        assert np.linalg.norm(found - wanted) < 0.15 * np.linalg.norm(wanted)


def test_context_tells_two_banks_apart():
    sentences = ["The *bank* was short on cash", "They fished from the *bank* of the river"]
    money, river = glossator.Definer().define_all(sentences)
    assert (money.attention[0].word, river.attention[0].word) == ("cash", "river")
    assert "money" in money.glosses[0].text
    assert "land" in river.glosses[0].text


def test_everyday_homonyms_come_apart_with_no_dictionary():
    expected = {
        "The flowers bloom in *spring*": "season",
        "They drank water from a mountain *spring*": "water",
        "The cat caught two *mice*": "animal",
        "Click the left button of the *mouse*": "computer",
        "He paid the *bill* at the restaurant": "pay",
        "The senate passed the *bill*": "law",
    }
    for answer, word in zip(
        glossator.Definer().define_all(expected), expected.values(), strict=True
    ):
        assert word in answer.glosses[0].text
        assert (answer.glosses[0].origin, answer.glosses[0].id) == ("generated", None)


def test_the_bundled_model_finds_words():
    found = glossator.Finder().find("a person who leads a city", top=10)
    assert "mayor" in [word.word for word in found.words]


@pytest.mark.parametrize("language", ["fr", "ru"])
def test_real_mcl_wic_files_are_read(data, language):
    path = data / "mcl-wic" / f"dev.{language}-{language}.data"
    assert len(read_wic(path, language)) == 1000


def test_heads_beat_the_bag_of_words_on_wic_dev_and_mcl_wic(data):
    for path in ("wic/dev/dev.data.txt", "mcl-wic/dev.en-en.data"):
        heads, bag = (glossator.evaluate_wic(data / path, method=m) for m in ("heads", "bow"))
        assert heads.auc > bag.auc + 0.05


def test_the_bundled_vectors_agree_with_people(data):
    assert glossator.evaluate_sp10k(data / "sp-10k").mean_spearman > 0.6
    assert glossator.evaluate_similarity(data / "word-similarity").mean_spearman > 0.5
