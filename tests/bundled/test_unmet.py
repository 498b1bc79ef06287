"""What the reader should do and does not yet. Each fails, and must be moved once it passes."""

import pytest
from test_reader import MONEY, RIVER, TERMS, lemmas, wrong

import glossator

unmet = pytest.mark.xfail(
    strict=True, raises=AssertionError, reason="the reader is not good enough"
)


@pytest.fixture(scope="module")
def definer(wordnet):
    return glossator.Definer(dictionary=wordnet)


@pytest.fixture(scope="module")
def tagger(wordnet):
    return glossator.Tagger(dictionary=wordnet)


@unmet
def test_a_lone_sense_is_refused_in_six_of_eight_other_uses(tmp_path):
    rows = [f"{word},noun,{gloss}" for word, (gloss, *_) in TERMS.items()]
    (tmp_path / "d.csv").write_text("\n".join(["word,pos,gloss", *rows]))
    definer, other = (
        glossator.Definer(dictionary=tmp_path / "d.csv"),
        [t[2] for t in TERMS.values()],
    )
    assert len(wrong(definer, other, lambda own: own.unfit and own.glosses[0].score < 0.5)) <= 2


@unmet
def test_a_plural_that_opens_a_sentence_is_no_name(tagger):
    assert "Rivers" in lemmas(tagger.tag("Rivers rose in the night."))


@unmet
def test_a_conjunction_is_left_alone(tagger):
    found = lemmas(tagger.tag("Interest rates rose, so she gave it up."))
    assert list(found) == ["Interest rates", "rose", "gave it up"]


@unmet
def test_a_long_sentence_about_money_leaves_the_river_bank_its_own_sense(definer):
    with pytest.warns(glossator.GlossatorWarning):
        found = definer.define("money loans and " * 900 + "so on " * 200 + "the muddy river *bank*")
    assert found.glosses[0].id == "bank%1:17:01::"


@unmet
def test_an_entry_with_no_dictionary_has_each_meaning_once(tmp_path):
    (tmp_path / "c.txt").write_text("\n".join(RIVER + MONEY))
    entry = glossator.Drafter(tmp_path, dictionary="").entry("bank")
    groups = sorted(sorted(use.sentence for use in sense.uses) for sense in entry.senses)
    assert groups == sorted([sorted(RIVER), sorted(MONEY)])


@unmet
def test_the_money_bank_is_new_to_a_glossary_that_has_only_the_river(tmp_path):
    (tmp_path / "d.csv").write_text("word,pos,gloss\nbank,noun,the side of a river\n")
    (tmp_path / "c.txt").write_text("\n".join(RIVER + MONEY))
    entry = glossator.Drafter(tmp_path / "c.txt", dictionary=tmp_path / "d.csv").entry("bank")
    new = [use.sentence for sense in entry.senses if not sense.in_dictionary for use in sense.uses]
    assert sorted(new) == sorted(MONEY)


@unmet
def test_the_dev_set_reaches_the_floor_of_a_rebuild(wordnet, data):
    assert glossator.evaluate_wsd(data / "wsd/semeval2007.data.xml", dictionary=wordnet).f1 >= 0.66
