"""The forms in which people keep the words that they know."""

import pytest

from glossator.errors import GlossatorWarning
from glossator.tag.known import Known, read_known


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "1. heron\n2) ice cream\n"),
        ("a.txt", "# Birds\n- heron\n* ice cream\n"),
        ("a.txt", "heron - a bird, tall\nice cream: cold, sweet\n"),
        ("a.txt", "heron, ice cream\n"),
        ("a.txt", "heron 120\nice cream 45\n"),
        ("a.txt", 'heron\t"a bird\nice cream\ta food\n'),
        ("a.txt", "rank\tlemma\n1\theron\n2\tice cream\n"),
        ("a.csv", "My words\n\nRank;Lemma\n1;heron\n2;ice cream\n"),
        ("a.csv", "id,lemma,pos\n1,heron,n\n2,ice cream,n\n"),
        ("a.csv", "Morph-Lemma,Morph-Inflection\nheron,herons\nice cream,ice creams\n"),
        ("a.csv", "lemma,note\nheron,a\tbird\nice cream,food\n"),
        ("a.csv", "Morph-Lemma\nheron\nice cream\n"),
        ("a.csv", "1,heron,garza\n2,ice cream,helado\n"),
        ("a.txt", '#separator:Space\nheron garza\n"ice cream" helado\n'),
        ("a.txt", "#separator:;\nheron;garza\nice cream;helado\n"),
        ("a.txt", '#html:false\n"heron\nnoun"\tgarza\nice cream<br>noun\thelado\n'),
    ],
)
def test_a_list_gives_its_words(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_known([tmp_path / name]) == Known(frozenset({"heron", "ice cream"}))


def test_a_card_for_word_is_no_header(tmp_path):
    (tmp_path / "a.txt").write_text("heron\tgarza\nword\tpalabra\nhouse\tcasa\n")
    assert read_known([tmp_path / "a.txt"]).words == {"heron", "word", "house"}


def test_the_count_is_told_and_none_is_a_warning(tmp_path, command, glossary):
    (tmp_path / "a.txt").write_text("heron\nhouse\n")
    (tmp_path / "b.txt").write_text("1\n2\n")
    (tmp_path / "text.txt").write_text("The drum was in the house.")
    given = "--dictionary", glossary, "--known", tmp_path / "a.txt"
    assert "Read 2 known words from" in command("vocabulary", tmp_path / "text.txt", *given).err
    with pytest.warns(GlossatorWarning, match="gave no known words"):
        assert read_known([tmp_path / "b.txt"]) == Known()
