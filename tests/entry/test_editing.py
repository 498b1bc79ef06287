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


@pytest.mark.parametrize("then", [("regroup", None), ("regroup", 2), ("regroup", 5), ("split", 1)])
def test_a_small_senses_wording_stays_on_the_sense_it_was_merged_into(drafter, lopsided, then):
    main, small = lopsided.senses
    merged = drafter.merge(lopsided, [1, 2])
    assert (merged.senses[0].id, merged.senses[0].key) == (main.id, main.key)
    mine = named(getattr(drafter, then[0])(merged, then[1]), "mine")
    assert held(small) <= held(mine) and mine.ids == [main.id, small.id]
    assert len(held(main) & held(mine)) >= len(main.uses) / (2 if then[0] == "split" else 1)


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


@pytest.mark.parametrize("seed", range(30))
def test_random_edits_keep_every_wording_join_split_and_move(drafter, bank, seed, monkeypatch):
    chance, entry = random.Random(seed), bank
    if seed % 2:
        monkeypatch.setattr(drafter.sorter, "sort", sorting_at_random(drafter.sorter.sort, chance))
    written = {}  # each wording's uses, less those that the user took from it
    bonds = {}  # uses with one number must share a sense, and uses with different ones must not
    actions = ["regroup", "reword", "merge", "split"] * 3 + ["move", "move", "add", "delete"]
    for at, action in enumerate(chance.choices(actions, k=12)):
        one, other = chance.choice(entry.senses), chance.choice(entry.senses)
        if action in ("reword", "delete"):
            written = {w: uses for w, uses in written.items() if holder(entry, w) is not one}
        if action == "reword":
            entry, written[f"w{at}"] = drafter.reword(entry, one.number, f"w{at}"), held(one)
        elif action == "add":
            entry, written[f"w{at}"] = drafter.add(entry, f"w{at}"), set()
        elif action == "regroup":
            entry = drafter.regroup(entry, chance.choice([None, None, 1, 2, 3, 6]))
        elif action == "delete" and len(entry.senses) > 1:
            entry = drafter.delete(entry, one.number)
            bonds = {spot: bond for spot, bond in bonds.items() if spot not in held(one)}
        elif action == "merge" and one is not other:
            entry = drafter.merge(entry, [one.number, other.number])
            bonds |= dict.fromkeys(held(one) | held(other), at)
        elif action == "split" and len(one.uses) > 1:
            before, entry = entry, drafter.split(entry, one.number)
            halves = entry.senses[one.number - 1 : one.number + 1]
            bonds |= {spot: (at, half.number) for half in halves for spot in held(half)}
            for wording in (w for w in written if holder(before, w) is one):
                kept = written[wording] & held(holder(entry, wording))
                assert one.parts or 2 * len(kept) >= len(written[wording] & held(one))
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
