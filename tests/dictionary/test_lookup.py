import pytest
from conftest import GLOSSARY, write_lines, write_wordnet

from glossator.dictionary import index
from glossator.dictionary.formats import reading
from glossator.dictionary.lookup import candidates_for
from glossator.dictionary.phrases import phrases_in
from glossator.dictionary.types import ReadOptions
from glossator.text.labels import language_of
from glossator.text.target import parse_use

WORDS = """
    fall/v fell/v fee/n fee/v feed/v see/v seed/n new/a news/n win/v will/v hot/a hot_dog/n cafe/n
    pick/v pick_up/v put/v put_on/v field/n C/n C#/n C++/n churchgoer/n agree/v ice_cream/n
    Schule/n insan/n ırmak/n соба́ка/n мои/a hacía/v hacia/r ano/n árbol/n casa_blanca/n
"""


def opened(path):
    return index.Dictionary([path], ReadOptions())


@pytest.fixture(scope="module")
def dictionary(tmp_path_factory):
    pairs = (word.replace("_", " ").split("/") for word in WORDS.split())
    records = [{"word": word, "pos": pos, "gloss": "-"} for word, pos in pairs]
    return opened(write_lines(tmp_path_factory.mktemp("words") / "d.jsonl", records))


@pytest.mark.parametrize(
    ("tag", "sentence", "words"),
    [
        ("en", "Prices *fell*", "fell, fall"),
        ("en-GB", "They *agreed*", "agree"),
        ("eng", "*Feed* them", "feed"),
        ("en", "a *seed*", "seed"),
        ("en", "the *news*", "news"),
        ("en", "I *won't*", "will"),
        ("en", "I *won*’t", "will"),
        ("en", "the *field’s* edge", "field"),
        ("en", "two *CAFÉS*", "cafe"),
        ("en", "a *ﬁeld*", "field"),
        ("en", "the *church-goers*", "churchgoer"),
        ("en", "She *picked* the pen up", "pick"),
        ("en", "She *picked it up*", "pick up"),
        ("en", "She *picked* one, up there", "pick"),
        ("en", "He *put* it on", "put"),
        ("en", "He *put* it on the table", "put"),
        ("en", "two *hot* dogs", "hot"),
        ("en", "It was *hot*, dogs lay", "hot"),
        ("en", "two *ice-creams*", "ice cream"),
        ("en", "in *C#*.", "C#"),
        ("en", "in *C++* or C", "C++"),
        ("en", "in *C*, not C++", "C"),
        ("de", "die *Schulen*", "Schule"),
        ("tr", "*İnsan* gelir", "insan"),
        ("tur", "*IRMAK*", "ırmak"),
        ("ru", "две *собаки*", "соба́ка"),
        ("ru", "*мой* дом", ""),
        ("es", "*hacia* el mar", "hacia"),
        ("es", "*hacía* frío", "hacía"),
        ("es", "un *año*", ""),
        ("spa", "dos *árboles*", "árbol"),
        ("es", "un *arbol*", "árbol"),
    ],
)
def test_the_words_that_a_target_may_be(dictionary, tag, sentence, words):
    found = candidates_for(parse_use(sentence), dictionary, language_of(tag))
    assert ", ".join(dict.fromkeys(candidate.sense.word for candidate in found)) == words


@pytest.mark.parametrize(
    ("sentence", "phrases"),
    [
        ("She picked the very old pen up", ["pick up"]),
        ("She picked one, up there", []),
        ("two hot dogs", ["hot dog"]),
        ("It was hot, dogs lay", []),
    ],
)
def test_the_phrases_that_a_sentence_may_hold(dictionary, sentence, phrases):
    assert [phrase.key for phrase in phrases_in(sentence, dictionary, "en")] == phrases


def test_wordnets_irregular_forms_lead_to_their_lemma(tmp_path):
    (found,) = candidates_for(parse_use("Geese"), opened(write_wordnet(tmp_path)), "en")
    assert (found.sense.id, found.inflected) == ("goose%1:05:00::", True)


def test_a_derived_id_outlives_changes_to_other_rows(tmp_path):
    (tmp_path / "a.csv").write_text("word,gloss\nbank,a shore\nbank,a lender\n")
    (tmp_path / "b.csv").write_text("word,gloss\ncat,a pet\nbank,a lender\nbank,a shore\n")
    first, second = (opened(tmp_path / name).senses("bank") for name in ("a.csv", "b.csv"))
    assert (
        [s.id for s in first]
        == [s.id for s in reversed(second)]
        == ["bank.af9e1cb9", "bank.273320ec"]
    )


def test_a_dictionary_is_read_once_and_again_when_it_changes(tmp_path, monkeypatch):
    path, reads, read = tmp_path / "words.csv", [], reading.entries_of
    monkeypatch.setattr(reading, "entries_of", lambda p, how: reads.append(p) or read(p, how))
    path.write_text(GLOSSARY)
    earlier = opened(path)
    assert (len(opened(path).senses("bank")), len(reads)) == (2, 1)
    path.write_text(GLOSSARY + "bank,verb,to tilt\n")
    assert (len(opened(path).senses("bank")), len(earlier.senses("bank"))) == (3, 2)
