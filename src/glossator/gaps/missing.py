"""The words and phrases of a corpus that a dictionary lacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from glossator.corpus.concordance import Citation
from glossator.dictionary.lookup import candidates_for
from glossator.entry.drafter import Drafter
from glossator.gaps.plain import is_plain
from glossator.progress import Progress
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.lemmas import english_readings, is_known, lemma_of
from glossator.text.spelling import near_spellings
from glossator.text.target import Use
from glossator.text.tokens import tokenize

_LOOKED_AT, _PHRASE_SENTENCES = 20, 150_000
# A word counts if this share of its uses are plain: no name or grammar, whole, and in prose.
_LEAST_PLAIN, _LEAST_LOWER, _MOST_ALIKE = 0.5, 0.25, 0.7
# A phrase takes this share of its rarer word's uses, and is discounted as the less sure kind.
_LEAST_BOUND, _LEAST_ASSOCIATION, _PHRASE_WORTH = 0.25, 0.55, 0.3
_TYPO_RATIO, _LONG_WORD = 10, 6
_PLAIN_RUN = regex.compile(r"(?<![\w'’-])\p{Ll}{2,}(?: \p{Ll}{2,}(?![\w'’-]))+")
_NO_WORD = regex.compile(r"[ivxlcdm]*[ivx]{2}[ivx]*|(.)\1+|[^aeiouy\P{ASCII}]+")


@dataclass(frozen=True)
class Missing:
    word: str
    count: int
    score: float
    citations: list[Citation]


def _first(
    checked: Iterator[Missing | None], most: int, stage: str, progress: Progress
) -> list[Missing]:
    found: list[Missing] = []
    for own in checked:
        found += [own] if own else []
        progress(stage, len(found), most)
        if len(found) == most:
            break
    return found


class MissingWords:
    def __init__(self, drafter: Drafter, least: int) -> None:
        assert drafter.dictionary
        self.drafter = drafter
        self.dictionary, self.concordance = drafter.dictionary, drafter.concordance
        self.models, self.language, self.least = drafter.models, drafter.models.language, least
        self.counts = self.concordance.vocabulary(least)

    def _is_listed(self, word: str) -> bool:
        """In any form, or as a term still to define."""
        return any(
            candidates_for(Use("", own, ""), self.dictionary, self.language)
            or self.dictionary.undefined(own)
            for own in {word, word if " " in word else lemma_of(word, self.language)}
        )

    def _lemma(self, form: str) -> str:
        """Only a lemma that the corpus or the lemmatiser bears out."""
        if (lemma := lemma_of(form, self.language)) != form and lemma.isalpha():
            return lemma
        if self.language != "en" or is_known(form, "en"):
            return form
        guesses = [own for own, pos in english_readings(form) if pos != "adjective"]
        found = self.concordance.counts(guesses)
        return max(found, key=lambda own: found[own], default=form)

    def _is_typo(self, word: str) -> bool:
        if is_known(word, self.language):
            return False
        near, count = near_spellings(word, self.language), self.counts.get(word, self.least)
        commoner = [own for own in near if self.counts.get(own, 0) >= _TYPO_RATIO * count]
        if len(word) < _LONG_WORD:
            return any(sorted(own) == sorted(word) or len(word) > 4 for own in commoner)
        return bool(commoner) or any(own[:1] == word[:1] for own in self.dictionary.among(near))

    def _checked(self, word: str, count: int, worth: float) -> Missing | None:
        found = self.concordance.sample(word, _LOOKED_AT)[1]
        # `tried` looks like a form of `tri`, but the dictionary has it under `try`.
        citations = [c for c in found if not self._is_listed(key_of(c.use.target, self.language))]
        # A capital that starts a sentence says nothing, but one that is never missing does.
        lower = sum(c.use.target[0].islower() for c in citations)
        if lower < _LEAST_LOWER * len(citations) and self.language not in ("de", "lb"):
            return None
        reads = self.drafter.sampler.read(citations)
        plain = [read.citation for read in reads if is_plain(read, self.language)]
        if len(plain) < max(_LEAST_PLAIN * len(citations), min(self.least, 2)):
            return None
        around = [tokenize(c.use.before)[-3:] + tokenize(c.use.after)[:3] for c in plain]
        frames = Counter(pair for own in around for pair in set(pairwise(own)))
        if len(plain) > 9 and sum(n > _MOST_ALIKE * len(plain) for n in frames.values()) > 1:
            return None  # boilerplate
        count = round(count * len(plain) / len(found))
        return Missing(word, count, worth * count * self._keyness(word, count), plain)

    def _keyness(self, word: str, count: int) -> float:
        """Beside a glossary, what is commoner here than in English at large matters most."""
        if not (usual := min(self.models.usual_share(own) or 0 for own in word.split())):
            return 1.0
        return math.log2(2 + min(count / self.concordance.tokens / usual, 1000))

    def words(self, most: int, progress: Progress) -> list[Missing]:
        def checked() -> Iterator[Missing | None]:
            done = set(function_words(self.language))
            for form in self.counts:
                if len(form) < 3 or not form.isalpha() or form in done:
                    continue
                if _NO_WORD.fullmatch(form) or self._is_listed(form):
                    continue
                if (word := self._lemma(form)) not in done:
                    done.add(word)
                    if not (self._is_listed(word) or self._is_typo(form)):
                        yield self._checked(word, self.concordance.count(word), 1)

        # Forms come commonest first, and keyness may yet change their order.
        return _first(checked(), 4 * most, "Looking for words", progress)

    def _runs(self, sentences: Sequence[str]) -> Counter[tuple[str, ...]]:
        runs, grammar = Counter[tuple[str, ...]](), function_words(self.language)
        for sentence in sentences:
            for run in _PLAIN_RUN.findall(sentence):
                words = [word * (word not in grammar) for word in run.split()]
                runs.update(filter(all, pairwise(words)))
                runs.update(filter(all, zip(words, words[1:], words[2:], strict=False)))
        return runs

    def phrases(self, most: int, progress: Progress) -> list[Missing]:
        """Two or three words that keep together far more than by chance."""
        sentences = self.concordance.sentences(_PHRASE_SENTENCES)
        runs = self._runs(sentences)
        scale, tokens = len(self.concordance) / len(sentences), self.concordance.tokens
        scale = scale if len(sentences) > _PHRASE_SENTENCES / 2 else 1
        longer: dict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
        for run in (run for run, count in runs.items() if len(run) == 3 and count >= self.least):
            longer[run[:2]].append(run)
            longer[run[1:]].append(run)

        def checked() -> Iterator[Missing | None]:
            done = set()
            for pair, count in runs.most_common():
                if count < max(self.least, 3):
                    return
                own, joint = [self.counts.get(word, count) for word in pair], scale * count
                if len(pair) > 2 or joint < _LEAST_BOUND * min(own) or joint >= tokens:
                    continue
                information = math.log(joint * tokens / own[0] / own[1])
                if information < _LEAST_ASSOCIATION * -math.log(joint / tokens):
                    continue
                whole = next((run for run in longer[pair] if runs[run] > 0.8 * count), pair)
                phrase = " ".join(whole)
                if self.language == "en":
                    singular = " ".join([*whole[:-1], lemma_of(whole[-1], "en")])
                    phrase = singular if phrase.endswith("s") else phrase
                if phrase not in done and not self._is_listed(key_of(phrase)):
                    done.add(phrase)
                    yield self._checked(phrase, self.concordance.count(phrase), _PHRASE_WORTH)

        return _first(checked(), most, "Looking for phrases", progress)
