"""The words and runs of words that may be a corpus's terms, by counting alone."""

import math
from collections import Counter, defaultdict

import regex

from glossator.corpus.concordance import LONGEST_PHRASE
from glossator.entry.drafter import Drafter
from glossator.gaps.headwords import Headwords
from glossator.text.definitions import Force, abbreviations, in_quotes, quotation_at
from glossator.text.function_words import function_words
from glossator.text.keys import key_of

_SENTENCES, _LONGEST_RUN, _MOST_KEY = 150_000, 4, 2000
# A phrase's normalised mutual information. Beside a glossary, its keyness is evidence too.
_LEAST_ASSOCIATION, _LEAST_BESIDE_GLOSSARY = 0.6, 0.25
_STIPULATED_WORTH, _STIPULATED_KEYNESS = 5, 7
_PHRASE_WORTH, _PHRASE_WORTH_BESIDE_GLOSSARY = 0.6, 1.4
_EVERYDAY_SHARE, _EVERYDAY_WORTH = 6e-5, 0.6
# More words than this, beside a general dictionary, are taken for a corpus on no one subject.
_LONGEST_DOCUMENT = 200_000
_WORD = r"\p{L}[\p{L}\d]*+(?:-[\p{L}\d]++)*+(?![\w'’])"
_RUN = regex.compile(rf"(?<![\w'’-]){_WORD}(?: {_WORD})*")
_NO_WORD = regex.compile(r".{1,2}|.*\d.*|[ivxlcdm]*[ivx]{2}[ivx]*|(.)\1+|[^aeiouy\P{ASCII}]+")


class Candidates:
    """All by key. `stipulated` has the terms that are defined in quotes, as they are written."""

    def __init__(self, drafter: Drafter, headwords: Headwords, least: int) -> None:
        self._models, self._headwords = drafter.models, headwords
        self.is_glossary, self.tokens = drafter.reader.is_glossary, drafter.concordance.tokens
        self._has_subject = self.is_glossary or self.tokens < _LONGEST_DOCUMENT
        self.stipulated: dict[str, str] = {}
        self.short_forms: dict[str, str] = {}
        self.forms, runs = drafter.concordance.vocabulary(1), Counter[str]()
        sentences = drafter.concordance.sentences(_SENTENCES)
        for at, sentence in enumerate(sentences):
            runs.update(self._runs(sentence))
            self._note_definitions(sentence, sentences[at + 1 : at + 3])
        scale = max(len(drafter.concordance) / _SENTENCES, 1)
        grammar, self.counts = function_words(headwords.language), Counter[str]()
        for key, count in runs.items():
            if scale == 1 or count >= least:
                self.counts[headwords.singular(key)] += round(count * scale)
        for form, count in self.forms.items():
            if (scale == 1 or count >= least) and not (form in grammar or _NO_WORD.fullmatch(form)):
                self.counts[headwords.singular(form)] += count * form.isalpha()
        for key, short in self.short_forms.items():
            self.stipulated.pop(short.lower(), None)
            self.counts[key] += self.counts.pop(short.lower(), 0) or self.forms.get(
                short.lower(), 0
            )
        self.counts = Counter(
            {
                key: count
                for key, count in self.counts.items()
                if count >= least and (key in self.short_forms or self._keeps_together(key, count))
            }
        )
        self.counts |= {key: drafter.concordance.count(key) for key in self.stipulated}

    def _runs(self, sentence: str) -> list[str]:
        language, found = self._headwords.language, []
        for run in _RUN.findall(sentence):
            words = [key_of(word, language) for word in run.split()]
            for start in range(len(words)):
                for end in range(start, min(start + _LONGEST_RUN, len(words))):
                    if words[end] in function_words(language) or len(words[end]) < 2:
                        break
                    found.append(" ".join(words[start : end + 1]))
        return [key for key in found if 0 < key.count(" ") < LONGEST_PHRASE]

    def _note_definitions(self, sentence: str, following: list[str]) -> None:
        if self._headwords.language != "en":
            return
        for short, long in abbreviations(sentence):
            if len((key := key_of(long)).split()) <= LONGEST_PHRASE:
                self.short_forms.setdefault(self._headwords.singular(key), short)
        for use in in_quotes(sentence) * self._has_subject:
            found, key = quotation_at(use, following, ""), key_of(use.target)
            if found and found.force == Force.STIPULATED and len(key.split()) <= LONGEST_PHRASE:
                self.stipulated.setdefault(self._headwords.singular(key), use.target)

    def _keeps_together(self, key: str, count: int) -> bool:
        """Far more than by chance, as a free combination does not."""
        if " " not in key or count >= self.tokens:
            return True
        first, *_, last = (max(self.forms.get(word, 0), count) for word in key.split())
        association = math.log(count * self.tokens / first / last) / math.log(self.tokens / count)
        return association > (_LEAST_BESIDE_GLOSSARY if self.is_glossary else _LEAST_ASSOCIATION)

    def is_everyday(self, word: str) -> bool:
        return (self._models.usual_share(word) or 0) > _EVERYDAY_SHARE

    def keyness(self, word: str) -> float:
        """By how many doublings it is commoner here than in English at large."""
        if not (usual := self._models.usual_share(word)):
            return 1.0
        count = max(self.counts[word], self.forms.get(word, 1))
        return math.log2(1 + min(count / self.tokens / usual, _MOST_KEY))

    def score(self, key: str, count: float) -> float:
        """Of a term that is used on its own so often."""
        words = key.split()
        keyness = sum(map(self.keyness, words)) / len(words)
        if key in self.stipulated:
            keyness = max(keyness, _STIPULATED_KEYNESS)
            return _STIPULATED_WORTH * keyness**2 * math.sqrt(count + 3)
        phrase = _PHRASE_WORTH_BESIDE_GLOSSARY if self.is_glossary else _PHRASE_WORTH
        word = _EVERYDAY_WORTH if self.is_glossary and self.is_everyday(key) else 1
        worth = phrase if len(words) > 1 else word
        return worth * (keyness**2 * math.sqrt(count) if self._has_subject else keyness * count)


def on_their_own(counts: dict[str, float]) -> dict[str, float]:
    """As in C-value, a term loses the uses that it has inside longer terms."""
    own, inside = {}, defaultdict[str, float](float)
    for key in sorted(counts, key=lambda key: -key.count(" ")):
        own[key], words = max(counts[key] - inside[key], 0), key.split()
        ends = ((a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1))
        for part in {" ".join(words[a:b]) for a, b in ends}:
            inside[part] += own[key]
    return own
