"""From groups of uses to an entry's senses: each with its gloss, collocates and examples."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from msgspec import structs

from glossator.corpus.concordance import Concordance
from glossator.dictionary.lookup import preferred
from glossator.dictionary.offence import label_of
from glossator.dictionary.types import DRAFT, Candidate, Sense
from glossator.entry import grouping, illustration
from glossator.entry.draft import CitedUse, DraftEntry, DraftSense, ListedSense
from glossator.entry.sampling import Read, Sampler, cited
from glossator.entry.sorting import Group, Sorted
from glossator.find.search import Search
from glossator.find.similar import Hinter
from glossator.models import Models
from glossator.reading.because import Reasons
from glossator.reading.glosses import Gloss, glosses_of, worth_showing
from glossator.reading.reading import Reading, part_of_speech_of, pooled
from glossator.reading.weights import DRAFT_ABOVE
from glossator.text.definitions import Force, Quotation
from glossator.text.keys import key_of
from glossator.text.target import Use
from glossator.writing.writer import Wording
from glossator.writing.written import Unlisted

_USES_FOR_RANKING, _SIMILAR = 15, 3


@dataclass(frozen=True)
class Unnamed:
    """A sense still to describe. Its most typical uses come first."""

    uses: list[CitedUse]
    group: Group


def in_order(reads: Sequence[Read], found: Sorted) -> list[Unnamed]:
    labels = np.zeros(len(reads), int)
    for number, group in enumerate(found.groups):
        labels[group.rows] = number
    places = grouping.map_positions(found.vectors).round(3).tolist()
    uses = [cited(read.citation, *place) for read, place in zip(reads, places, strict=True)]
    typical = grouping.typicality(found.vectors, labels)
    order = np.argsort(-typical, kind="stable")
    groups = [
        replace(group, rows=order[labels[order] == n]) for n, group in enumerate(found.groups)
    ]
    return [Unnamed([uses[row] for row in group.rows], group) for group in groups]


def fresh_key(seed: object, taken: Sequence[DraftSense]) -> str:
    key = f"own.{hashlib.sha256(repr(seed).encode()).hexdigest()[:8]}"
    return fresh_key(key, taken) if any(sense.key == key for sense in taken) else key


def _frequency(models: Models, concordance: Concordance, word: str) -> float:
    return models.usual_share(word) or concordance.counts([word]).get(word, 1) / concordance.tokens


class Describer:
    def __init__(self, sampler: Sampler, concordance: Concordance) -> None:
        self.sampler, self.models, self._concordance = sampler, sampler.models, concordance
        self._reader = sampler.reader
        self._reasons = Reasons(self.models.encoder, self.models.language)
        self._hinter = Hinter(Search(self.models, None))
        # A cached method would make a cycle, which keeps the models in memory long after their use.
        self.frequency = lru_cache(1 << 16)(partial(_frequency, self.models, concordance))

    def senses(
        self, word: str, unnamed: Sequence[Unnamed], beside: Sequence[DraftSense] = ()
    ) -> list[DraftSense]:
        """None repeats a gloss of another, or of those `beside` them."""
        dictionary, found = self.sampler.dictionary, list(beside)
        listed = self.sampler.senses(word)
        unnamed = [_with_whole_meanings(own, listed) for own in unnamed]
        taken = {sense.id for own in unnamed for sense in own.group.senses}
        taken |= {name for sense in beside for name in sense.ids}
        rows = dictionary.undefined(key_of(word)) if dictionary else ()
        undefined = [row for row in rows if row.id not in taken]
        quotations = self.quotations(word, unnamed, beside)
        for number, own in enumerate(unnamed):
            uses, group = [use.use(word) for use in own.uses[:_USES_FOR_RANKING]], own.group
            units = self._reader.read_uses(replace(use, lemma=None) for use in uses)
            pos = part_of_speech_of(units)
            free = [c for c in listed if c.sense in group.senses or c.sense.id not in taken]
            # Wiktionary words most of WordNet's meanings again, and would split their scores.
            in_fallback = any(sense.fallback for sense in group.senses[:1])
            free = [
                c for c in free if c.sense.fallback == in_fallback or c.sense in group.senses
            ] or free
            quoted = [Gloss.quoting(q, word, pos) for q in quotations[number][:1]]
            if group.new:
                senses = [c.sense for c in listed]
                glosses = quoted or self._written(word, pos, units, found, senses)
                best = glosses[0] if glosses and self._is_good(glosses[0]) else None
                # The dictionary may have it after all.
                glosses = glosses + self._ranked(units, free)[:1]
            else:
                glosses = quoted + _own_first(self._ranked(units, free), group.senses)
                best = glosses[0] if group.senses or quoted else None
            if best and any(best.text == sense.definition for sense in found):
                best = None  # two rows of a dictionary may have one gloss
            row = undefined.pop(0) if undefined and not group.senses else None
            # The sense of its meaning whose gloss is shown.
            named = next((s for s in group.senses if best and s.id == best.id), None)
            named = named or (group.senses[0] if group.senses else row)
            name = named.id if named else None
            sense = DraftSense(
                number=0,
                share=0,
                definition=best.text if best else "",
                reworded=False,
                pos=(best.pos if best else "") or pos,
                in_dictionary=not group.new if dictionary else None,
                left=[],
                right=[],
                examples=[],
                glosses=glosses,
                uses=own.uses,
                id=name,
                fields=dict(named.fields) if named else {},
                ids=[s.id for s in (*group.senses, row) if s and s.id],
                key=fresh_key(own.uses[0].spot, found)
                if not name or any(s.key == name for s in found)
                else name,
                draft=bool(best and (best.origin == "generated" or DRAFT in best.fields.values())),
                label=best.label if best else "",
                hint=best.hint if best else "",
                similar=[] if group.senses else self.similar(uses),
            )
            found.append(sense)
        return found[len(beside) :]

    def quotations(
        self, word: str, unnamed: Sequence[Unnamed], beside: Sequence[DraftSense] = ()
    ) -> list[list[Quotation]]:
        """Each sense's, by the defining sentence. A stipulation holds for its whole document."""
        found: list[list[Quotation]] = [[] for _ in unnamed]
        for quotation, at in self._concordance.quotations(word):
            counts = [
                sum(
                    (use.source, use.document) == (at.source, at.document)
                    and (quotation.force == Force.STIPULATED or use.sentence == at.use.sentence)
                    for use in own.uses
                )
                for own in unnamed
            ]
            if any(counts) and all(quotation.text != sense.definition for sense in beside):
                found[counts.index(max(counts))].append(quotation)
        return found

    def illustrated(self, sense: DraftSense) -> DraftSense:
        left, right = illustration.collocates(sense.uses, self.frequency)
        examples = illustration.examples(sense.uses, self.frequency)
        return replace(sense, left=left, right=right, examples=examples)

    def finished(self, entry: DraftEntry, senses: Sequence[DraftSense]) -> DraftEntry:
        """With these senses, numbered and illustrated by the uses that they now have."""
        same = {sense.key: sense.uses for sense in entry.senses if sense.examples}
        ids = {name for sense in senses for name in sense.ids}
        listed = [own.sense for own in preferred(self.sampler.senses(entry.word))]
        shown = {sense.identity for sense in listed if sense.id in ids}
        firsts = {sense.identity: sense for sense in reversed(listed)}
        listed = [s for s in listed if s.identity not in shown and firsts[s.identity] is s]
        sampled = sum(len(sense.uses) for sense in senses)
        numbered = [
            replace(
                s if s.examples and same.get(s.key) == s.uses else self.illustrated(s),
                number=number,
                share=len(s.uses) / max(sampled, 1),
            )
            for number, s in enumerate(senses, 1)
        ]
        plain = self._reader.explainer.of
        unseen = [
            ListedSense(s.id or "", s.pos, s.gloss, label_of(s), plain(s).hint) for s in listed
        ]
        return replace(entry, sampled=sampled, senses=numbered, unseen=unseen)

    def _ranked(self, units: Sequence[Reading], candidates: list[Candidate]) -> list[Gloss]:
        """By their mean fit."""
        if not candidates:
            return []
        return self._explained(self._reader.weigh([(pooled(units), candidates)])[0], units[0])

    def _explained(self, choice: Reading, typical: Reading) -> list[Gloss]:
        asked = structs.replace(choice, vector=typical.vector)
        return glosses_of(choice, next(self._reasons.of([asked])))

    def _written(
        self,
        word: str,
        pos: str,
        units: Sequence[Reading],
        others: Sequence[DraftSense],
        listed: Sequence[Sense],
    ) -> list[Gloss]:
        """A gloss that the dictionary lists does not define a sense that it lacks."""
        if not (writing := self.models.writing):
            return []
        (choice,) = writing.readings(self._reader, [Unlisted(word, units, pos)])
        static, texts = writing.static, [sense.definition for sense in others]
        used = [Wording(text, static) for text in [*texts, *(s.gloss for s in listed)] if text]
        ranked = self._explained(choice, units[0]) if choice else []
        fresh = [g for g in ranked if not any(map(Wording(g.text, static).agrees, used))]
        return worth_showing(fresh, None)

    def _is_good(self, gloss: Gloss) -> bool:
        return bool(gloss.source) or gloss.score >= self._reader.weights.get(DRAFT_ABOVE, 0)

    def similar(self, uses: Sequence[Use]) -> list[str]:
        return self._hinter.words_in_place_of(uses[:_USES_FOR_RANKING])[:_SIMILAR]


def _with_whole_meanings(unnamed: Unnamed, listed: Sequence[Candidate]) -> Unnamed:
    """A group stands for every sense of its meanings."""
    own = unnamed.group.senses
    meanings = {sense.identity for sense in own}
    senses = dict.fromkeys([*own, *(c.sense for c in listed if c.sense.identity in meanings)])
    return replace(unnamed, group=replace(unnamed.group, senses=list(senses)))


def _own_first(ranked: list[Gloss], senses: Sequence[Sense]) -> list[Gloss]:
    """The glosses of the senses that a group stands for, and then any serious rival."""
    own = [g for sense in senses for g in ranked if (g.id, g.text) == (sense.id, sense.gloss)]
    return (
        own
        + [gloss for gloss in worth_showing(ranked, None) if gloss not in own][: 3 - len(own[:3])]
    )
