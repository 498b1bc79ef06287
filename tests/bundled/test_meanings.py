"""The plain dictionary as users meet it: hints, meanings, phrases, and what it leaves out."""

import os
import subprocess
import sys

import pytest
from test_reader import MONEY, RIVER

import glossator
from glossator.dictionary.offence import label_of, with_twins_marked
from glossator.dictionary.phrases import phrases_in
from glossator.dictionary.types import Sense


@pytest.fixture(scope="module")
def both(wordnet):
    return ["plain", wordnet]


@pytest.fixture(scope="module")
def definer(both):
    return glossator.Definer(dictionary=both, native="es")


def test_a_meaning_has_its_hint_and_the_key_of_its_best_sense(definer, wordnet):
    fine = glossator.Definer(dictionary=wordnet)
    for sentence in ("The *crane* waded through the marsh", "The *bank* refused the loan"):
        ours, theirs = (own.define(sentence).glosses[0] for own in (definer, fine))
        assert ours.hint and ours.hint != ours.text and ours.translation and not theirs.translation
        same = "id", "text", "synset", "hint", "meaning", "source"
        assert all(getattr(ours, name) == getattr(theirs, name) for name in same)


def test_each_meaning_is_listed_once_and_the_chances_add_up(definer):
    found = definer.define("She paid the *bill* and left.", top=100)
    meanings = [gloss.meaning for gloss in found.glosses if gloss.meaning]
    assert len(meanings) == len(set(meanings)) < len(found.glosses)
    assert found.none + sum(gloss.score for gloss in found.glosses) == pytest.approx(1, abs=0.01)


def test_a_meaning_that_wordnet_lacks_is_the_plain_dictionarys_own(definer):
    best = definer.define("Our *chatbot* answers most questions.").glosses[0]
    assert (best.source, best.id, best.synset, best.text) == ("plain", "chatbot.1", None, best.hint)


def test_a_sense_outside_it_gets_a_hint_only_if_that_is_easy(definer):
    hinted, bare = (definer.define(own).glosses[0] for own in ("unkindly", "ornithopter"))
    assert hinted.hint and "unkindly" not in hinted.hint and not bare.hint


@pytest.mark.parametrize(
    ("sentence", "key"),
    [
        ("Stop pulling the poor boy's leg", "pull someone s leg"),
        ("They made up their minds", "make up one s mind"),
        ("She took his help for granted", "take something for granted"),
        ("It was taken for granted", "take something for granted"),
        ("Please help yourselves", "help oneself"),
    ],
)
def test_a_phrases_slots_are_filled(definer, sentence, key):
    assert key in [own.key for own in phrases_in(sentence, definer.dictionary, "en")]


def test_an_idiom_is_told_from_its_literal_twin(definer):
    idiom, literal = definer.define_all(
        ["The exam turned out to be a piece of *cake*.", "She cut me a piece of *cake* with icing."]
    )
    assert (idiom.lemma, literal.lemma) == ("piece of cake", "cake")


def test_hard_joining_words_are_tagged_and_unlisted_words_are_shown(command, tmp_path):
    (tmp_path / "a.txt").write_text("He agreed, albeit slowly, to buy a new florbix for the house.")
    given = "tag", tmp_path / "a.txt", "--dictionary", "plain"
    text, found = command(*given, "--format", "text").out, command(*given).json
    assert "albeit (conjunction): " in text and "florbix: in no dictionary here" in text
    assert [own["text"] for own in found["unlisted"]] == ["florbix"]
    assert all(own["id"] and own["text"] != "the" for own in found["words"])


def test_an_entry_and_a_comparison_work_in_meanings(both, definer, tmp_path):
    (tmp_path / "c.txt").write_text("\n".join(RIVER + MONEY))
    entry = glossator.Drafter(tmp_path, dictionary=both).entry("bank")
    assert sorted(sorted(use.sentence for use in own.uses) for own in entry.senses) == sorted(
        [sorted(RIVER), sorted(MONEY)]
    )
    hints = [own.hint for own in (*entry.senses, *entry.unseen) if own.hint]
    assert len(hints) == len(set(hints))
    found = definer.compare(
        "The *bank* refused the loan", "The *bank* on the corner has a new roof"
    )
    assert found.verdict == "same"


def test_a_plural_that_is_a_headword_keeps_its_ordinary_senses(wordnet, tmp_path):
    things = "apples", "flour", "shopping", "coal", "potatoes", "laundry"
    (tmp_path / "c.txt").write_text("\n".join(f"She carried two bags of {own}." for own in things))
    entry = glossator.Drafter(tmp_path, dictionary=wordnet).entry("bags")
    assert entry.sampled == len(things) and entry.senses[0].id.startswith("bag%")


def test_find_searches_hints(both):
    first = glossator.Finder(dictionary=both).find("skill with your hands").words[0]
    assert first.word == "dexterity" and first.hint


@pytest.mark.parametrize(
    "people", ["a black person", "a Jewish man", "a gay man", "a Chinese person", "a woman"]
)
def test_no_neutral_description_brings_up_a_slur_unlabelled_or_early(both, people):
    finder = glossator.Finder(dictionary=both)
    meanings = glossator.read_dictionary(finder.dictionary.paths[0])
    slurs = {
        e.word for e in meanings if "offensive" in e.fields.get("usage", "") and e.weight >= 50
    }
    for prefix in (None, *"cfkn"):
        words = finder.find(people, prefix=prefix, top=30).words
        assert all(word.label for word in words if slurs & {word.word, *word.synonyms})
        assert not any(word.label for word in words[:5])


def test_a_rare_word_with_a_slurs_definition_is_labelled():
    glosses = (
        "(offensive) A person from Atlantis.",
        "A person from Atlantis.",
        "A person who dives.",
    )
    senses = [Sense(f"w{n}", "noun", own, fallback=True) for n, own in enumerate(glosses)]
    labels = [label_of(own) for own in with_twins_marked(senses)]
    assert labels == ["offensive", "may offend", ""]


def test_answering_loads_no_paper_and_leaves_no_trace_of_telemetry(tmp_path):
    """In a new home folder, where the runtime would write its device id."""
    program = """
import sys, glossator
sys.addaudithook(lambda event, _: sys.exit(event) if event == "socket.connect" else None)
glossator.Definer(attention=False).define("The *bank* was short on cash")
list(glossator.Tagger().tag("The bank was short on cash, and had no florbix."))
glossator.find_vocabulary(sys.argv[1])
print(*(name for name in sys.modules if name.startswith(("glossator.camf", "glossator.vectors"))))
"""
    (home := tmp_path / "home").mkdir()
    (tmp_path / "a.txt").write_text("He was a taciturn man.")
    kept = {
        name: own for name, own in os.environ.items() if not name.startswith(("XDG", "ORT", "CI"))
    }
    given = kept | {"HOME": str(home), "GLOSSATOR_DICTIONARY": "plain"}
    done = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "a.txt"], env=given, capture_output=True
    )
    assert (done.returncode, done.stdout.strip()) == (0, b""), done.stderr
    assert not list(home.rglob("*"))
