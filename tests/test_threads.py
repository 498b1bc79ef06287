"""Every public class may be shared by threads."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from conftest import TOPICS

import glossator


@pytest.fixture
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def test_shared_objects_answer_as_they_do_alone(toy, toy_model, glossary, frequent_switches):
    def questions():
        """Of new objects, so that threads also meet whatever is loaded on first use."""
        options = {"model": toy_model, "dictionary": glossary}
        definer, tagger = glossator.Definer(**options), glossator.Tagger(**options)
        finder = glossator.Finder(**options)
        drafter = glossator.Drafter(toy / "corpus.txt", **options)
        words = ["bank", "drum", *(own.split()[0] for own in TOPICS.values())]
        return [
            question
            for word in words
            for question in (
                partial(definer.define, f"the *{word}* and a loan"),
                partial(definer.define, [f"the *{word}ish* of mud"] * len(word)),
                partial(lambda text: list(tagger.tag(text)), f"The {word} near a bank. A drum."),
                partial(finder.find, f"a thing of {word}"),
                partial(drafter.entry, word, sample=20),
            )
        ]

    with ThreadPoolExecutor(8) as threads:
        shared = list(threads.map(lambda question: question(), questions()))
    assert shared == [question() for question in questions()]
