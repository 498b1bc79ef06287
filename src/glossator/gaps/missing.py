"""The terms of a corpus that a dictionary lacks. The reader checks what counting suggests."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise

import regex

from glossator.corpus.concordance import Citation
from glossator.entry.drafter import Drafter
from glossator.gaps.candidates import Candidates, on_their_own
from glossator.gaps.headwords import Headwords
from glossator.gaps.plain import is_in_prose
from glossator.progress import Progress
from glossator.reading.hearing import Hearing
from glossator.reading.kinds import GRAMMAR, NAME
from glossator.text.definitions import Force, Quotation
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.sentence import Sentence
from glossator.text.target import Use
from glossator.text.tokens import tokenize

_LOOKED_AT, _CHECKED_EACH, _FEWEST_CHECKED, _SENTENCES_KEPT = 12, 3, 40, 1000
_LEAST_PLAIN, _LEAST_LOWER, _MOST_ALIKE = 0.5, 0.25, 0.7
# An everyday adjective combines freely, unless it has this keyness in the text.
_KEY = 4.5
# Beside a glossary, by part of speech. Verbs and adverbs are seldom its terms.
_WORTH_OF, _OTHER_WORTH, _DEFINED_WORTH = {"noun": 1.0, "adjective": 0.3}, 0.1, 1.5
_DETERMINED = regex.compile(r"(?i)\b(?:an?|the|any|each|every|this) $")
_COUNTED = regex.compile(r"(?i)\b(?:an?|any|each|every|such|no) $")


@dataclass(frozen=True)
class Missing:
    """`count` is of sentences, and `short` is its abbreviation."""

    key: str
    word: str
    pos: str
    count: int
    citations: list[Citation]
    short: str
    quotation: Quotation | None


class MissingTerms:
    def __init__(self, drafter: Drafter, least: int) -> None:
        self.drafter, self.concordance, self.least = drafter, drafter.concordance, least
        self.language, self.headwords = drafter.models.language, Headwords(drafter)
        self.candidates = Candidates(drafter, self.headwords, least)
        self._heard = lru_cache(_SENTENCES_KEPT)(self._hear)

    def first(self, most: int, progress: Progress) -> list[Missing]:
        wanted = max(_CHECKED_EACH * most, _FEWEST_CHECKED)
        found = list(islice(self._terms(progress, wanted), wanted))
        candidates = self.candidates
        counts = on_their_own({own.key: own.count for own in found})

        def score(own: Missing) -> float:
            if own.key in candidates.stipulated:
                return candidates.score(own.key, own.count)
            worth = _WORTH_OF.get(own.pos, _OTHER_WORTH) if candidates.is_glossary else 1
            worth *= _DEFINED_WORTH if own.quotation else 1
            return worth * candidates.score(own.key, counts[own.key])

        return sorted(filter(score, found), key=score, reverse=True)[:most]

    def _terms(self, progress: Progress, wanted: int) -> Iterator[Missing]:
        counts, done = self.candidates.counts, set[str]()
        for key in sorted(counts, key=lambda key: -self.candidates.score(key, counts[key])):
            if key in done or self.headwords.is_listed(key):
                continue
            progress("Looking for terms", len(done), wanted)
            own = self._checked(key)
            if own and own.pos != "noun" and key not in self.candidates.stipulated:
                lemma = self.headwords.lemma(key, own.pos)
                if lemma != key:
                    own = None if self.headwords.is_listed(lemma) else self._checked(lemma)
            if own and own.key not in done:
                done.add(own.key)
                yield own

    def _hear(self, sentence: str) -> Hearing:
        return self.drafter.reader.hear([Sentence(sentence)])[0]

    def _is_free(self, word: str) -> bool:
        return self.candidates.is_everyday(word) and self.candidates.keyness(word) < _KEY

    def _modifies(self, use: Use) -> bool:
        """Whether a noun follows, so that the noun phrase goes on."""
        heard, start = self._heard(use.sentence), use.span[1] + 1
        nouns = (word for word in heard.words if heard.kind(word) == "noun")
        return use.after[:1] == " " and any(word[0] == start for word in nouns)

    def _kind(self, use: Use) -> str:
        """The kind of its last word. Empty for a piece of a phrase, or for a free combination."""
        heard, (start, end) = self._heard(use.sentence), use.span
        words = [word for word in heard.words if start <= word[0] < end]
        listed = (own.span for own in heard.phrases if not own.split)
        if not words or any(a <= start and end <= b and b - a > end - start for a, b in listed):
            return ""  # `vice`, in `vice versa`
        *first, last = kinds = [heard.kind(word) for word in words]
        if last == GRAMMAR or not is_in_prose(use, self.language):
            return ""
        if self.language != "en":
            return NAME if NAME in kinds else last
        if first:
            form = heard.form(words[0])
            is_clause = "adverb" in first or any(
                kind == "verb" and not heard.form(word).endswith(("ed", "ing"))
                for kind, word in zip(first, words, strict=False)
            )
            # A verb with its object has no article before it, as `the trained model` has.
            is_clause |= first[0] == "verb" and not _DETERMINED.search(use.before[-9:])
            is_free = first[0] != "noun" and form.islower() and self._is_free(form)
            if last not in ("noun", NAME) or self._modifies(use) or is_clause or is_free:
                return ""
        return last

    def _checked(self, key: str) -> Missing | None:
        total, found = self.concordance.sample(key, _LOOKED_AT)
        short, stipulated = (
            own.get(key, "") for own in (self.candidates.short_forms, self.candidates.stipulated)
        )
        if stipulated:
            plain, pos = found, "noun" * (self._pos(found) in ("noun", NAME))
        else:
            if " " not in key and self.headwords.is_typo(key, total):
                return None
            plain = self._plain(found)
            if len(plain) < max(_LEAST_PLAIN * len(found), 1 if short else min(self.least, 2)):
                return None
            pos, total = (
                self._pos(plain).replace(NAME, "noun"),
                round(total * len(plain) / len(found)),
            )
        if not plain:
            return None
        if short and short.lower() not in function_words(self.language):
            total += max(self.concordance.count(short) - 1, 0)  # one sentence holds both
        quoted = [
            own for word in (key, short) if word for own, _ in self.concordance.quotations(word)
        ]
        quoted = [own for own in quoted if own.force > Force.SPELLED]
        has_capital = stipulated.rpartition(" ")[2][:1].isupper()
        word = stipulated if has_capital else self._spelling(key, plain)
        return Missing(key, word, pos, total, plain, short, next(iter(quoted), None))

    def _pos(self, citations: list[Citation]) -> str:
        kinds = [kind for own in citations if (kind := self._kind(own.use))]
        return max(kinds, key=kinds.count, default="")

    def _plain(self, found: list[Citation]) -> list[Citation]:
        """Those that use it as a term. None do if it is a name, or only stands in boilerplate."""
        # `tried` looks like a form of `tri`, but the dictionary has it under `try`.
        unlisted = (
            c for c in found if not self.headwords.is_listed(key_of(c.use.target, self.language))
        )
        plain = [c for c in unlisted if self._kind(c.use)]
        # A name is not counted, as `a Licensee` and `each Licensee` are.
        counted = [c.use for c in plain if _COUNTED.search(c.use.before[-9:])]
        if self.language != "en" or sum(not self._modifies(u) for u in counted) <= len(plain) / 4:
            # A capital that starts a sentence says nothing, but one that is never missing does.
            lower = sum(c.use.target.split()[-1][0].islower() for c in plain)
            if lower < _LEAST_LOWER * len(plain) and self.language not in ("de", "lb"):
                return []
            plain = [c for c in plain if self._kind(c.use) != NAME]
        around = [tokenize(c.use.before)[-3:] + tokenize(c.use.after)[:3] for c in plain]
        frames = Counter(pair for own in around for pair in set(pairwise(own)))
        is_set = len(plain) > 9 and sum(n > _MOST_ALIKE * len(plain) for n in frames.values()) > 1
        return [] if is_set else plain

    def _spelling(self, key: str, citations: list[Citation]) -> str:
        """The key, with the capitals and hyphens that it has inside sentences."""
        forms = [c.use.target for c in citations if regex.search(r"\p{L}", c.use.before)]
        forms = [form for form in forms if form.islower()] or forms  # a heading has capitals
        own = [form for form in forms if key_of(form, self.language) == key]
        if own:
            return max(own, key=own.count)
        word = regex.sub(r"\w+$", key.split()[-1], forms[0]) if forms else key
        return word if key_of(word, self.language) == key else key
