"""A person's wording stays with its sense, whatever happens to the others."""

from dataclasses import replace

import pytest
from conftest import LENDER, SHORE, TOPICS, toy_sentences
from hypothesis import given, settings
from hypothesis import strategies as st

import glossator
from glossator import GlossatorError


@pytest.fixture(scope="module")
def drafter(toy, glossary):
    return glossator.Drafter(toy / "corpus.txt", vectors=toy / "vectors", dictionary=glossary)


@pytest.fixture(scope="module")
def bank(drafter):
    return drafter.entry("bank")


def named(entry, definition):
    (sense,) = [sense for sense in entry.senses if sense.definition == definition]
    return sense


def share_of(topic, sense):
    words = set(TOPICS[topic].split())
    return sum(bool(words & set(use.sentence[:-1].split())) for use in sense.uses) / len(sense.uses)


def spots(entry):
    lists = [*(s.uses for s in entry.senses), *(a.uses for a in entry.apart if a.kind == "deleted")]
    return sorted(use.spot for uses in lists for use in uses)


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("count", [None, 1, 2, 5])
def test_a_wording_stays_with_its_uses_as_the_corpus_grows(toy, glossary, tmp_path, listed, count):
    def drafter(size):
        (tmp_path / "c.txt").write_text("\n".join(toy_sentences(size)), encoding="utf-8")
        options = {"vectors": toy / "vectors", "dictionary": glossary if listed else ""}
        return glossator.Drafter(tmp_path, **options)

    entry = (small := drafter(200)).entry("bank", senses=2)
    for sense in entry.senses:
        topic = max(TOPICS, key=lambda topic: share_of(topic, sense))
        entry = small.reword(entry, sense.number, topic)
    grown = drafter(3000).regroup(entry, count)
    assert grown.sampled > entry.sampled
    for topic in ("water", "money"):
        assert named(grown, topic).id == named(entry, topic).id
        assert {use.spot for use in named(grown, topic).uses} & set(spots(entry))
        assert count == 1 or share_of(topic, named(grown, topic)) > 0.9


def test_a_wording_whose_sense_left_the_corpus_keeps_its_own_uses(toy, drafter, bank, tmp_path):
    edited = drafter.reword(bank, named(bank, SHORE).number, "a river's edge")
    lines = (line for line in toy_sentences() if set(line.split()) & set(TOPICS["money"].split()))
    (tmp_path / "c.txt").write_text("\n".join(lines), encoding="utf-8")
    later = glossator.Drafter(tmp_path, drafter.models, dictionary=drafter.dictionary)
    assert share_of("water", named(later.regroup(edited), "a river's edge")) == 1


def test_a_moved_use_stays_moved_and_a_deleted_one_stays_out(drafter, bank):
    use = named(bank, SHORE).uses[0]
    entry = drafter.regroup(drafter.move(bank, [use], named(bank, LENDER).number))
    assert use.spot in [own.spot for own in named(entry, LENDER).uses]
    entry = drafter.regroup(drafter.delete(entry, named(entry, SHORE).number))
    assert [sense.definition for sense in entry.senses] == [LENDER]
    assert [own.gloss for own in entry.unseen] == [SHORE]
    entry = drafter.add(entry, id=entry.unseen[0].id)
    entry = drafter.move(entry, entry.apart[0].uses, 2)
    assert (entry.apart, entry.unseen, share_of("water", named(entry, SHORE))) == ([], [], 1)


def test_merging_keeps_every_id_and_splitting_parts_them_again(drafter, bank):
    merged = drafter.merge(bank, [1, 2])
    assert sorted(merged.senses[0].ids) == sorted(sense.id for sense in bank.senses)
    split = drafter.split(drafter.reword(merged, 1, "mine"), 1)
    assert [(s.definition, s.ids) for s in split.senses] == [
        ("mine", bank.senses[0].ids),
        (bank.senses[1].definition, bank.senses[1].ids),
    ]


def test_a_candidate_brings_its_part_of_speech_and_replaces_a_wording_only_if_told(drafter):
    entry = drafter.reword(drafter.entry("drum", senses=1), 1, "mine")
    other = replace(entry.senses[0].glosses[0], text="to tap", pos="verb", id="d9")
    entry = replace(entry, senses=[replace(entry.senses[0], pos="noun", glosses=[other])])
    with pytest.raises(GlossatorError, match="your own wording"):
        drafter.adopt(entry, 1, "to tap")
    (sense,) = drafter.adopt(entry, 1, "to tap", replacing=True).senses
    assert (sense.definition, sense.pos, sense.ids) == ("to tap", "verb", ["d9"])


ACTIONS = st.sampled_from(["regroup", "merge", "split", "move", "add", "delete", "reword"])


@settings(max_examples=15)
@given(st.lists(st.tuples(ACTIONS, st.integers(0, 9), st.integers(0, 9)), max_size=6))
def test_no_edits_lose_a_use_or_a_wording(drafter, bank, steps):
    entry, wordings = bank, set()
    for at, (action, a, b) in enumerate(steps):
        one, other = (entry.senses[n % len(entry.senses)] for n in (a, b))
        if action in ("reword", "delete") and len(entry.senses) > 1:
            wordings -= set(one.definition.split("; "))
            if action == "reword":
                wordings.add(f"w{at}")
            entry = getattr(drafter, action)(entry, one.number, *[f"w{at}"] * (action == "reword"))
        elif action == "regroup":
            entry = drafter.regroup(entry, a % 5 or None)
        elif action == "merge" and one is not other:
            entry = drafter.merge(entry, [one.number, other.number])
        elif action == "split" and len(one.uses) > 1:
            entry = drafter.split(entry, one.number)
        elif action == "move" and one.uses:
            entry = drafter.move(entry, one.uses[: b + 1], other.number)
        elif action == "add":
            entry = drafter.add(entry, f"w{at}")
            wordings.add(f"w{at}")
        assert spots(entry) == spots(bank)
        assert wordings <= {text for s in entry.senses for text in s.definition.split("; ")}
        assert len({sense.key for sense in entry.senses}) == len(entry.senses)
        ids = [name for sense in entry.senses for name in sense.ids]
        assert len(set(ids)) == len(ids)
