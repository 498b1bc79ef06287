import numpy as np
import pytest
from conftest import toy_sentences

import glossator
from glossator import GlossatorError
from glossator.arrays import unit
from glossator.text.target import parse_use
from glossator.vectors.attention.contexts import Contexts
from glossator.vectors.attention.heads import Head
from glossator.vectors.attention.methods import contextual_vectors, method_named
from glossator.vectors.space import Table, Vectors

WORDS = ["t", "a", "b", "c"]
WORD = np.array([[1, 0, 0, 0], [0, 2, 0, 0], [0, 0, 3, 0], [4, 0, 0, 4]], np.float32)
LEFT = np.array([[1, 0], [1, 0], [0, 1], [1, 1]], np.float32)
RIGHT = np.array([[0, 1], [1, 0], [0, 1], [1, 1]], np.float32)
SPACE = Vectors(
    WORDS,
    {"word": Table(WORD), "left": Table(LEFT), "right": Table(RIGHT)},
    np.array([1, 5, 3, 1]),
)


@pytest.mark.parametrize(
    ("method", "sentence", "expected"),
    [
        # `a` belongs before `t`, and `b` after it; `c` is the most like `t`.
        ("syn-sum-1", "a b c *t*", [1, 2, 0, 0]),
        ("syn-sum-1", "*t* a b c", [1, 0, 3, 0]),
        ("syn-sum-2", "b a *t* c a", [5, 2, 0, 4]),
        ("syn-sum-3", "a zz *t*", [1, 2, 0, 0]),
        ("par-sum-1", "a b c *t*", [5, 0, 0, 4]),
        ("syn-cat-2", "c b a *t*", [1, 0, 0, 0, 0, 2, 0, 0, 4, 0, 0, 4]),
        ("syn-cat-2", "a *t*", [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0]),
        ("bow", "a a *t* b", [1, 4, 3, 0]),
        ("syn-sum-1", "a *zz* b c", [4, 2, 3, 4]),
        ("syn-cat-1", "a *zz* b", [0, 2, 3, 0, 0, 0, 0, 0]),
    ],
)
def test_the_papers_methods_worked_by_hand(method, sentence, expected):
    (vector,) = glossator.contextual_vectors([sentence], SPACE, method=method)
    assert np.allclose(vector, unit(np.float32(expected)))


def test_a_heads_weights_worked_by_hand():
    contexts = Contexts([parse_use("a zz b *t* c")], SPACE)
    head = Head("h", 1, "word", damping=0.1, falloff=1, focus=2, link="similarity")
    rows = SPACE.centred("word", np.arange(4))
    expected = np.array([1 / 6 / 3, 1 / 4, 1 / 2]) * np.exp(2 * rows[1:] @ rows[0])
    reading = head.read(contexts)
    assert np.allclose(reading.weights, expected / expected.sum())
    assert np.allclose(reading.vectors[0], [*reading.weights @ rows[1:], 0], atol=1e-6)
    before = Head("h", 1, "word", damping=1, side="before", reach=2).read(contexts)
    assert before.weights.tolist() == [0, 1, 0]


@pytest.mark.parametrize("name", ["heads", "syn-sum-3", "syn-cat-3", "par-sum-2", "bow"])
def test_a_batch_gives_what_each_use_gives_alone(toy, monkeypatch, name):
    monkeypatch.setattr("glossator.vectors.attention.methods._USES_AT_ONCE", 7)
    vectors = glossator.load_vectors(toy / "vectors")
    texts = [text.replace("near", "*near*") for text in toy_sentences(20)]
    uses = list(map(parse_use, ["*bank*", "qq *zz*", *texts, "*river bank* mud", "cash *zz*"]))
    method = method_named(name, vectors)
    alone = np.vstack([contextual_vectors([use], vectors, method) for use in uses])
    assert np.allclose(contextual_vectors(uses, vectors, method), alone, atol=1e-5)


def test_heads_tell_a_words_senses_apart(toy):
    sentences = ["the *bank* near a river", "boat by the *bank*", "the *bank* near a loan"]
    river, boat, loan = glossator.contextual_vectors(sentences, toy / "vectors")
    assert river @ river == pytest.approx(1, abs=1e-5)
    assert river @ boat > river @ loan


def test_attend_shows_directed_associations_and_every_heads_weights(toy):
    table = glossator.attend("a b zz t", SPACE).association
    assert (table[0][3], table[3][0], table[1][3], table[0][0], table[2][0]) == (
        1,
        1,
        0,
        None,
        None,
    )
    found = glossator.attend("The River, and the banks of mud", toy / "vectors", word="bank")
    assert (found.words[found.target], found.unknown) == ("banks", [])
    assert found.attention[0].word in ("River", "mud")
    assert all(found.sentence[word.start : word.end] == word.word for word in found.attention)
    assert sum(word.weight for word in found.attention) == pytest.approx(1)
    for head in ("topic", "associates", "before", "after"):
        assert sum(word.heads[head] for word in found.attention) == pytest.approx(1)


def test_an_unknown_method_lists_the_known():
    with pytest.raises(GlossatorError, match=r"no method 'syn-sum-0'.*heads.*bow"):
        method_named("syn-sum-0", SPACE)
