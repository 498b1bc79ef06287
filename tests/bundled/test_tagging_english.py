"""What the bundled encoder and WordNet make of running text."""

import pytest

import glossator


@pytest.fixture(scope="module")
def tagger(wordnet):
    return glossator.Tagger(dictionary=wordnet)


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("Interest rates rose, and she gave it up.", "Interest rates|rose|gave it up"),
        ("It was hot, dogs slept.", "hot|dogs|slept"),
        ("We ate hot dogs with mustard.", "ate|hot dogs|mustard"),
        ("Mr. Baker said that Apple's shares fell 3%.", "said|shares|fell"),
        ("She has been reading https://example.com/bank and `git pull`.", "reading"),
        ("They don't have a can, but they can fly to New York.", "have|can|fly|New York"),
        ("They co-operated on a river-bank survey.", "co-operated|river-bank|survey"),
        ("He picked the pen up.", "picked|pen"),
    ],
)
def test_the_units_of_a_sentence(tagger, text, units):
    assert "|".join(word.text for found in tagger.tag(text) for word in found.words) == units


def test_tag_and_define_agree(tagger, wordnet):
    text = "The 😀 ﬁeld was full of cranes. " + "A cow, a ewe, " * 60 + "by the river bank."
    found = [(sentence, word) for sentence in tagger.tag(text) for word in sentence.words]
    definer = glossator.Definer(dictionary=wordnet)
    with pytest.warns(glossator.GlossatorWarning, match="nearest"):
        best = [
            answer.glosses[0]
            for answer in definer.define_all((s.sentence, (w.start, w.end)) for s, w in found)
        ]
    assert [(gloss.id, pytest.approx(gloss.score, abs=1e-3)) for gloss in best] == [
        (word.id, word.score) for _, word in found
    ]
