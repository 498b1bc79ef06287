import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glossator import GlossatorError
from glossator.text.labels import part_of_speech
from glossator.text.target import Use, parse_use, use_in_example
from glossator.text.tokens import break_sentences, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("The bank's well-known (1990) vault.", "the bank s well known 1990 vault"),
        ("¿Hacía frío hacia allí?", "hacía frío hacia allí"),
        ("Мой и мои", "мой и мои"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("hy\u00adphen\u00a0here", "hyphen here"),
    ],
)
def test_tokens_keep_accents_however_they_are_composed(text, tokens):
    assert tokenize(text) == tokens.split()
    assert tokenize(unicodedata.normalize("NFD", text)) == tokens.split()


def test_sentences_end_at_stops_but_not_at_initials_or_abbreviations():
    text = 'Dr. J. Reed paid 3.5 m, approx. half.\u00a0"Why?" Она ушла… Да!'
    assert break_sentences(text).split("\n") == [
        "Dr. J. Reed paid 3.5 m, approx. half.",
        '"Why?"',
        "Она ушла…",
        "Да!",
    ]


@pytest.mark.parametrize(
    ("sentence", "word", "before", "target"),
    [
        ("The *bank* closed", None, "The ", "bank"),
        ("The **bank** closed", None, "The ", "bank"),
        ("At the (*bank*).", None, "At the (", "bank"),
        ("At the *bank.*", None, "At the ", "bank"),
        ("Two *bank*s", None, "Two ", "banks"),
        ("One bank, another *bank*", None, "One bank, another ", "bank"),
        ("2 * 3 * 4 is a *product*", None, "2 * 3 * 4 is a ", "product"),
        ("I like *ice cream* a lot", None, "I like ", "ice cream"),
        ("bank", None, "", "bank"),
        ("Banks, they say, fail", "bank", "", "Banks"),
        ("The banner by the bank.", "BANK", "The banner by the ", "bank"),
        ("She ran home", "run", "She ", "ran"),
        ("He broke it", "break", "He ", "broke"),
        ("They are building it", "build", "They are ", "building"),
        ("Hoping to see it hop", "hop", "Hoping to see it ", "hop"),
        ("The leaves fell", "leaf", "The ", "leaves"),
        ("She gave up early", "give up", "She ", "gave up"),
        ("Un cafe\u0301 solo", "café", "Un ", "cafe\u0301"),
        ("She was *singin'* there", None, "She was ", "singin'"),
        ("Its mem-\nbers met", "member", "Its ", "mem-\nbers"),
        ("The *gar*\u200bden", None, "The ", "gar\u200bden"),
        ("It was hot. Dogs eat a hot dog", "hot dog", "It was hot. Dogs eat a ", "hot dog"),
        ("I won't say who won", "win", "I won't say who ", "won"),
        ("Hot, dogs eat a hot dog", "hot dog", "Hot, dogs eat a ", "hot dog"),
    ],
)
def test_the_target_is_found(sentence, word, before, target):
    use = parse_use(sentence, word)
    assert (use.before, use.target) == (before, target)
    assert "*" not in use.after


def test_inflections_follow_the_language():
    assert parse_use("Vimos las casas", "casa", "es").target == "casas"
    assert parse_use("Он читал книги", "книга", "ru").target == "книги"
    assert parse_use("ka bank ko", "bank", "unheard-of").target == "bank"


@pytest.mark.parametrize(
    ("sentence", "word", "message"),
    [
        ("The bank closed", None, "No word is marked.*asterisks"),
        ("The *bank closed", None, "No word is marked"),
        ("The *bank* by the *river*", None, "2 words are marked"),
        ("A bank among banks", "bank", "occurs 2 times.*asterisks"),
        ("The river rose", "bank", "is not in the sentence.*asterisks"),
        ("The *river* rose", "bank", "is marked, but --word"),
        (" ... ", None, "holds no word"),
        pytest.param("a " * 60_000 + "*b*", None, "limit is 100,000", id="long"),
    ],
)
def test_an_unclear_target_is_refused(sentence, word, message):
    with pytest.raises(GlossatorError, match=message):
        parse_use(sentence, word)


def test_an_example_may_repeat_or_lack_its_word():
    assert use_in_example("bank after bank", "bank", "en") == Use("", "bank", " after bank", "bank")
    assert use_in_example("nothing here", "bank", "en") is None


@given(st.text(), st.text())
def test_spans_and_tokens_of_a_context_agree(before, after):
    use = Use.at(f"{before} x {after}", len(before) + 1, len(before) + 2)
    assert len(use.context_spans()) == len(tokenize(use.before) + tokenize(use.after))


def test_parts_of_speech_have_one_spelling():
    nouns = "N", "n.", " Noun", "NOUN", "sustantivo", "Sust.", "s.", "s. f.", "(n.m.)", "сущ."
    assert set(map(part_of_speech, nouns)) == {"noun"}
    assert set(map(part_of_speech, ("s", "agg.", "Adj"))) == {"adjective"}
    assert part_of_speech("Participle") == "participle"


@pytest.mark.parametrize(
    "paragraph",
    [
        "It rained. Dr. Reed saw the *bank*. It shut.",
        "It rained.\nDr. Reed saw the *bank*.\r\nIt shut.",
        "A title\n\nDr. Reed saw the *bank*.",
        "it rained. dr. reed saw the *bank*. it shut.",
    ],
)
def test_a_uses_own_sentence(paragraph):
    assert parse_use(paragraph).own_sentence().sentence.lower() == "dr. reed saw the bank."
