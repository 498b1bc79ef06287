"""The bundled encoder as users meet it. Only WordNet is needed."""

from dataclasses import replace
from pathlib import Path

import pytest

import glossator


@pytest.fixture(scope="module")
def definer(wordnet):
    return glossator.Definer(dictionary=wordnet)


def test_accuracy_on_sentences_that_nothing_was_trained_on(definer):
    """Each is model-written, with words of which a right gloss holds one."""
    lines = Path(__file__).with_name("sentences.txt").read_text().splitlines()
    sentences, wanted = zip(*(line.split("|") for line in lines), strict=True)
    wrong = [
        (answer.sentence, answer.glosses[0].text)
        for answer, words in zip(definer.define_all(sentences), wanted, strict=True)
        if not any(word in answer.glosses[0].text for word in words.split())
    ]
    assert len(wrong) <= 5, wrong


@pytest.mark.parametrize(
    ("sentence", "lemma", "pos"),
    [
        ("Prices *fell* sharply in March", "fall", "verb"),
        ("She keeps *mimicking* his accent", "mimic", "verb"),
        ("Both *diagnoses* turned out to be wrong", "diagnosis", "noun"),
        ("Today is *hotter* than yesterday", "hot", "adjective"),
        ("The *marmot's* burrow was empty", "marmot", "noun"),
        ("The *marmot’s* burrow was empty", "marmot", "noun"),
        ("We met at a *café* near the station", "cafe", "noun"),
        ("Cows grazed in the *ﬁeld*", "field", "noun"),
        ("She *picked* it up from the floor", "pick up", "verb"),
        ("The firm *laid off* forty workers", "lay off", "verb"),
        ("It was *hot*, dogs lay panting in the shade", "hot", "adjective"),
        ("He ate a *hot* dog with mustard", "hot dog", "noun"),
        ("She opened a *bank* account", "bank", "noun"),
        ("Her aunt *runs* a bakery", "run", "verb"),
        ("Please *book* a table for two", "book", "verb"),
    ],
)
def test_the_lemma_and_part_of_speech_are_found(definer, sentence, lemma, pos):
    found = definer.define(sentence)
    assert (found.glosses[0].lemma, found.glosses[0].pos) == (lemma, pos)
    assert found.sentence == sentence.replace("*", "")


def test_a_gloss_has_its_sense_key_and_the_words_that_moved_it(definer):
    best = definer.define("The *crane* waded through the marsh").glosses[0]
    assert (best.id, best.origin) == ("crane%1:05:00::", "dictionary")
    assert set(best.because) == {"marsh", "waded"}


def test_a_word_named_as_it_is_written_may_be_inflected(definer):
    assert definer.define("Prices fell sharply", word="fell").lemma == "fall"
    assert definer.define("She picked it up", word="pick").lemma == "pick"


def test_no_answer_depends_on_its_batch_or_on_top(definer):
    sentences = ["The *bat* flew off", "A *bat* hit it", "The *seal* on the jar broke", "*run*"]
    assert list(definer.define_all(sentences)) == [definer.define(one) for one in sentences]
    for sentence in (sentences[0], "They were *doomscrolling* all night"):
        few, many = (definer.define(sentence, top=top) for top in (1, 50))
        assert few == replace(many, glosses=many.glosses[:1])


def test_only_the_targets_own_sentence_decides(definer):
    around = "The bank lends money and holds cash deposits. " * 300
    alone = definer.define("Reeds grew on the muddy *bank*.")
    within = definer.define(f"{around}Reeds grew on the muddy *bank*. {around}")
    assert within.glosses == alone.glosses
    assert {within.sentence[w.start : w.end] for w in within.attention} <= {*alone.sentence.split()}


def test_a_sentence_too_long_to_read_whole_keeps_its_target_and_says_so(definer):
    with pytest.warns(glossator.GlossatorWarning, match="nearest 254 word pieces"):
        found = definer.define("money loans and " * 900 + "so on " * 200 + "the muddy river *bank*")
    assert found.glosses[0].id.startswith("bank%1:17:")  # land, and not money


def test_comparing_gives_a_verdict(definer):
    river, money = "They fished from the *bank*", "The *bank* refused the loan"
    assert definer.compare(river, money).verdict == "different"
    assert definer.compare(river, "Willows lined the *banks* of the stream").verdict == "same"


def test_a_users_glossary_is_ranked_with_no_training(tmp_path):
    (tmp_path / "d.csv").write_text(
        "id,word,gloss\nS1,sheet,a rope that sets the angle of a sail\n"
        "S2,sheet,one page of a spreadsheet file\nS3,sheet,a large cloth that covers a bed\n"
    )
    found = glossator.Definer(dictionary=tmp_path / "d.csv").define_all(
        ["She changed the *sheets* and pillowcases", "Haul in the *sheet* before the boat tacks"]
    )
    assert [answer.glosses[0].id for answer in found] == ["S3", "S1"]


def test_an_entry_leaves_out_other_words_of_the_same_form(wordnet, tmp_path):
    (tmp_path / "c.txt").write_text("I saw her at the station.\nHe cut the plank with a saw.\n")
    entry = glossator.Drafter(tmp_path, dictionary=wordnet).entry("see")
    assert (entry.sentences, entry.senses[0].uses[0].sentence) == (1, "I saw her at the station.")


def test_the_dev_set_is_well_above_the_first_sense(wordnet, data):
    result = glossator.evaluate_wsd(data / "wsd/semeval2007.data.xml", dictionary=wordnet)
    assert result.first_sense == pytest.approx(0.552, abs=0.001)
    assert result.f1 > 0.64
