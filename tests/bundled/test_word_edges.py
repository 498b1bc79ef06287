"""Where words begin and end, from the text to its tags."""

import pytest

import glossator


@pytest.fixture(scope="module")
def tagger(wordnet):
    return glossator.Tagger(dictionary=wordnet)


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("Most of its mem-\nbers agreed that it was not safe.", "mem-\nbers", "member"),
        ("The man\u00ad\r\nagers agreed to open it.", "man\u00ad\r\nagers", "manager"),
        ("She is a well-\nknown author.", "well-\nknown", "well-known"),
        ("The gar\u200bden was full of roses.", "gar\u200bden", "garden"),
        ("She was singin' in the kitchen.", "singin'", "sing"),
        ("We walked to the harbour.Boats lay on the mud.", "harbour", "harbour"),
        ("He was _tired_ after the long walk.", "tired", "tired"),
        ("Read [the guide](docs/install/guide.md) before you start.", "docs", None),
        ("The list is at garden.example/water/plants for now.", "water/plants", None),
        ("We love❤️pizza on Fridays.", "pizza", "pizza"),
        ("We drove to St. Louis last week.", "St. Louis", "St. Louis"),
    ],
)
def test_the_tag_of_a_word(tagger, text, word, lemma):
    start = text.index(word)
    found = [
        (own.text, own.lemma)
        for sentence in tagger.tag(text)
        for own in sentence.words
        if start - len(own.text) < sentence.offset + own.start < start + len(word)
    ]
    assert found == ([(word, lemma)] if lemma else [])
