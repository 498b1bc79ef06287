"""A person's wording stays with its sense, whatever happens to the others."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from conftest import LENDER, SHORE, TOPICS, toy_sentences

import glossator
from glossator import GlossatorError
from glossator.entry.sorting import Group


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


def test_a_part_of_speech_that_was_set_stays_through_other_edits(drafter, bank):
    entry = drafter.set_pos(bank, 2, "Adj.")
    mine = entry.senses[1].definition
    assert [(s.pos, s.reworded) for s in entry.senses] == [("noun", False), ("adjective", False)]
    assert named(drafter.regroup(entry, 2), mine).pos == "adjective"
    assert drafter.adopt(entry, 2, mine).senses[1].pos == "adjective"
    assert named(drafter.split(entry, 2), mine).pos == "adjective"
    merged = drafter.merge(drafter.reword(drafter.reword(entry, 1, "one"), 2, "two"), [1, 2])
    assert merged.senses[0].pos == "adjective"
    assert [sense.pos for sense in drafter.split(merged, 1).senses] == ["noun", "adjective"]


def held(sense):
    return {use.spot for use in sense.uses}


@pytest.fixture(scope="module")
def lopsided(drafter, bank):
    """The second sense has seven uses, and a wording."""
    small = replace(bank.senses[1], uses=bank.senses[1].uses[:7])
    return drafter.reword(replace(bank, senses=[bank.senses[0], small]), 2, "mine")


@pytest.mark.parametrize("count", [None, 2, 5])
def test_a_small_senses_wording_stays_on_the_sense_it_was_merged_into(drafter, lopsided, count):
    main, small = lopsided.senses
    merged = drafter.merge(lopsided, [1, 2])
    assert (merged.senses[0].id, merged.senses[0].key) == (main.id, main.key)
    mine = named(drafter.regroup(merged, count), "mine")
    assert held(small) | held(main) <= held(mine) and mine.ids == [main.id, small.id]


def essence(senses):
    return [(s.definition, s.reworded, s.id, s.ids, s.pos, held(s)) for s in senses]


@pytest.mark.parametrize("touched", [None, "mine.", "quite another; in two clauses"])
def test_a_split_gives_a_small_senses_wording_back_even_if_it_was_changed(
    drafter, lopsided, touched
):
    merged = drafter.merge(lopsided, [1, 2])
    if touched:
        merged, lopsided = drafter.reword(merged, 1, touched), drafter.reword(lopsided, 2, touched)
    assert essence(drafter.split(merged, 1).senses) == essence(lopsided.senses)


def test_a_merge_that_was_stored_with_no_parts_comes_apart_too(drafter, lopsided):
    merged = drafter.merge(lopsided, [1, 2])
    stored = replace(merged, senses=[replace(merged.senses[0], parts=[])])
    assert essence(drafter.split(stored, 1).senses) == essence(lopsided.senses[::-1])


def test_each_changed_clause_goes_back_to_its_own_sense(drafter, lopsided):
    merged = drafter.merge(drafter.reword(lopsided, 1, "the larger one"), [1, 2])
    split = drafter.split(drafter.reword(merged, 1, "mine too; the largest one"), 1)
    assert [sense.definition for sense in split.senses] == ["the largest one", "mine too"]


def test_a_candidate_that_a_merged_sense_took_goes_to_the_part_that_brought_it(drafter, bank):
    merged = drafter.adopt(drafter.merge(bank, [1, 2]), 1, bank.senses[1].definition)
    assert [(s.definition, s.ids, held(s)) for s in drafter.split(merged, 1).senses] == [
        (s.definition, s.ids, held(s)) for s in bank.senses
    ]


def test_merges_come_apart_in_the_order_in_which_they_were_made(drafter):
    four = drafter.entry("bank", senses=4)
    two = drafter.merge(drafter.merge(four, [3, 4]), [1, 2])
    back = drafter.split(drafter.merge(two, [1, 2]), 1)
    assert all(own in essence(two.senses) for own in essence(back.senses))
    for entry in (
        drafter.split(drafter.split(back, 2), 1),
        drafter.split(drafter.merge(four, [1, 2, 3]), 1),
    ):
        assert len(entry.senses) == 4
        assert all(own in essence(four.senses) for own in essence(entry.senses))


def test_a_changed_wording_stays_with_its_first_uses_when_more_were_moved_in(drafter, lopsided):
    main, small = lopsided.senses
    entry = drafter.reword(drafter.move(lopsided, main.uses[:40], 2), 2, "mine.")
    assert held(named(drafter.split(entry, 2), "mine.")) == held(small)


def test_two_wordings_that_were_merged_come_apart_again(drafter, bank):
    worded = drafter.reword(drafter.reword(bank, 1, "first"), 2, "second")
    merged = drafter.regroup(drafter.merge(worded, [1, 2]))
    assert [sense.definition for sense in merged.senses] == ["first; second"]
    assert [(s.definition, s.ids, held(s)) for s in drafter.split(merged, 1).senses] == [
        (s.definition, s.ids, held(s)) for s in worded.senses
    ]


def test_a_merged_sense_takes_the_new_uses_of_all_its_parts(toy, drafter, tmp_path):
    (tmp_path / "c.txt").write_text("\n".join(toy_sentences(200)), encoding="utf-8")
    small = glossator.Drafter(tmp_path, drafter.models, dictionary=drafter.dictionary)
    entry = small.entry("bank", senses=2)
    for sense in entry.senses:
        entry = small.reword(entry, sense.number, max(TOPICS, key=lambda t: share_of(t, sense)))
    grown = drafter.regroup(small.merge(entry, [1, 2]))
    assert (len(grown.senses), grown.sampled > entry.sampled) == (1, True)
    assert all(share_of(s.definition, s) > 0.9 for s in drafter.split(grown, 1).senses)


def test_a_blank_sense_never_has_the_key_of_an_earlier_one(drafter, bank):
    assert drafter.add(bank).senses[-1].key != drafter.add(bank).senses[-1].key


def sorting_at_random(sort, chance):
    """Groups and their senses that have nothing to do with the uses, or with the last sorting."""

    def shuffled(reads, senses, count=None):
        count = min(count or chance.randint(1, 4), len(reads))
        rows = chance.sample(range(len(reads)), len(reads))
        cuts = sorted(chance.sample(range(1, len(reads)), count - 1))
        names = chance.sample([[s] for s in senses] + [[]] * count, count)
        groups = [Group(*pair) for pair in zip(np.split(np.array(rows), cuts), names, strict=True)]
        return replace(sort(reads, senses, 1), groups=groups)

    return shuffled


def holder(entry, wording):
    (sense,) = [sense for sense in entry.senses if wording in sense.definition.split("; ")]
    return sense


@pytest.mark.parametrize("seed", [*range(30), 220])
def test_random_edits_keep_every_wording_join_split_and_move(drafter, bank, seed, monkeypatch):
    chance, entry = random.Random(seed), bank
    if seed % 2:
        monkeypatch.setattr(drafter.sorter, "sort", sorting_at_random(drafter.sorter.sort, chance))
    written = {}  # each wording's uses, less those that the user took from it
    bonds = {}  # uses with one number must share a sense, and uses with different ones must not
    merges = {}  # by a merged sense's key: the senses that went into it, and their own merges
    actions = ["regroup", "reword", "merge", "split"] * 3 + ["move", "move", "add", "delete"]
    actions += ["touch", "merge"] * 2
    for at, action in enumerate(chance.choices(actions, k=12)):
        one, other = chance.choice(entry.senses), chance.choice(entry.senses)
        own = [wording for wording in written if holder(entry, wording) is one]
        if action in ("reword", "touch") and own:
            # A wording is changed a little, or replaced if it is the only one.
            old = chance.choice(own)
            new = f"w{at}" if action == "reword" and len(own) == 1 else f"{old}+"
            text = "; ".join(new if w == old else w for w in one.definition.split("; "))
            entry, written[new] = drafter.reword(entry, one.number, text), written.pop(old)
        elif action == "reword":
            entry, written[f"w{at}"] = drafter.reword(entry, one.number, f"w{at}"), held(one)
            if one.parts:
                written[f"w{at}"] &= max((uses for uses, _ in merges[one.key]), key=len)
        elif action == "add":
            entry, written[f"w{at}"] = drafter.add(entry, f"w{at}"), set()
        elif action == "regroup":
            entry = drafter.regroup(entry, chance.choice([None, None, 1, 2, 3, 6]))
        elif action == "delete" and len(entry.senses) > 1:
            entry = drafter.delete(entry, one.number)
            written = {w: uses for w, uses in written.items() if w not in own}
            bonds = {spot: bond for spot, bond in bonds.items() if spot not in held(one)}
        elif action == "merge" and one is not other:
            entry = drafter.merge(entry, [one.number, other.number])
            bonds |= dict.fromkeys(held(one) | held(other), at)
            whole = entry.senses[min(one.number, other.number) - 1]
            merges[whole.key] = [(held(s), merges.pop(s.key, None)) for s in (one, other)]
        elif action == "split" and len(one.uses) > 1:
            entry = drafter.split(entry, one.number)
            halves = entry.senses[one.number - 1 : one.number + 1]
            bonds |= {spot: (at, half.number) for half in halves for spot in held(half)}
            brought = merges.pop(one.key, None) or []
            assert bool(brought) == bool(one.parts)
            known = set().union(*(uses for uses, _ in brought))
            for uses, inner in brought:
                (half, *_) = [h for h in halves if held(h) & known == uses & held(one)]
                merges[half.key] = inner
            for wording in own:
                kept = written[wording] & held(holder(entry, wording))
                assert 2 * len(kept) >= len(written[wording] & held(one))
                written[wording] = kept
        elif action == "move" and one.uses and one is not other:
            moved = {use.spot for use in one.uses[: chance.randint(1, 40)]}
            bond = next((bonds[spot] for spot in held(other) if spot in bonds), at)
            entry = drafter.move(entry, moved, other.number)
            bonds |= dict.fromkeys(moved, bond)
            written = {w: uses & held(holder(entry, w)) for w, uses in written.items()}

        assert spots(entry) == spots(bank)
        for wording, uses in written.items():
            assert not uses or 2 * len(uses & held(holder(entry, wording))) > len(uses)
        pairs = {(bonds[spot], s.key) for s in entry.senses for spot in held(s) if spot in bonds}
        assert len(pairs) == len({bond for bond, _ in pairs}) == len({key for _, key in pairs})
        names = [name for sense in entry.senses for name in {sense.key, *sense.ids}]
        assert max(Counter(names).values()) == 1
