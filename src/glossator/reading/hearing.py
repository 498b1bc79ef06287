"""One sentence on its way through the reader: its words, and the phrases that they could make."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from glossator.dictionary.index import Dictionary
from glossator.dictionary.lookup import senses_of_word
from glossator.dictionary.phrases import Phrase, phrases_in, separated_verbs
from glossator.encoders.encoder import Signs, Span
from glossator.reading import kinds
from glossator.reading.weights import Weights
from glossator.text.forms import reflexive_pronouns
from glossator.text.function_words import function_words
from glossator.text.keys import key_of
from glossator.text.sentence import Sentence
from glossator.text.target import Use
from glossator.text.words import Tag, as_read, word_spans

_HYPHENS, _PRONOUN_REACH = frozenset("-‐‑"), 2


def sentence_of(whole: Use, pos: str = "") -> Sentence:
    """The use's own sentence. The text before that may show which words are names."""
    use, earlier = whole.own_sentence(), kinds.EarlierNames()
    earlier.in_next(whole.before[: len(whole.before) - len(use.before)])
    # A word that is named as it is written there need not be its lemma.
    lemma = use.lemma if use.lemma and key_of(use.lemma) != key_of(use.target) else ""
    tags = (Tag(*use.span, lemma, pos),) * bool(lemma or pos)
    return Sentence(use.sentence, tags=tags, names=earlier.in_next(use.sentence), focus=use.span)


def _bearing_on(focus: Span, phrases: Sequence[Phrase]) -> list[Phrase]:
    """Those that hold a word of the focus, and those that compete with them for any word."""
    words = {w for phrase in phrases for w in phrase.words if w[0] < focus[1] and focus[0] < w[1]}
    while True:
        near = [phrase for phrase in phrases if not words.isdisjoint(phrase.words)]
        if words == (words := {word for phrase in near for word in phrase.words}):
            return near


class Hearing:
    """`spans` are all that the encoder must read. `hear` takes what it says of them."""

    def __init__(self, sentence: Sentence, dictionary: Dictionary | None, language: str) -> None:
        self.names, self.focus, self.language = sentence.names, sentence.focus, language
        self.text = as_read(sentence.text, language)
        self.words = word_spans(sentence.text, language)
        self.tags = {(tag.start, tag.end): tag for tag in sentence.tags}
        self.phrases: list[Phrase] = []
        self.certain: list[Phrase] = []
        """Words that are one whatever the model says: by a hyphen, or by German's grammar."""
        if dictionary:
            words = set(self.words)
            listed = phrases_in(self.text, dictionary, language)
            self.phrases = [phrase for phrase in listed if not words.isdisjoint(phrase.words)]
            if sentence.focus:
                self.phrases = _bearing_on(sentence.focus, self.phrases)
            self.certain = [
                Phrase("", "", run)
                for run in self._hyphenated()
                if senses_of_word(self.text[run[0][0] : run[-1][1]], False, dictionary, language)
                or self.text[slice(*run[0])].lower() == "re"  # `re-sign` holds no `re`
            ]
            self.certain += separated_verbs(self.text, dictionary) if language == "de" else ()
        spans = [*self.words, *filter(None, [sentence.focus])]
        for phrase in (*self.phrases, *self.certain):
            spans += [phrase.span, *phrase.words]
        self.spans = list(dict.fromkeys(spans))
        self.rows = {span: row for row, span in enumerate(self.spans)}

    def _hyphenated(self) -> list[tuple[Span, ...]]:
        """`co-operate` is one word, though the dictionary may spell it with no hyphen."""
        runs: list[tuple[Span, ...]] = []
        for one, other in pairwise(self.words):
            if self.text[one[1] : other[0]].rstrip() in _HYPHENS:
                runs.append((*(runs.pop() if runs and runs[-1][-1] == one else [one]), other))
        return runs

    def hear(self, vectors: np.ndarray, signs: Signs, weights: Weights) -> None:
        self.vectors, self.signs, self.chances = vectors, signs, np.exp(signs.kinds)
        listed = function_words(self.language) if self.language != "en" else ()
        for row, span in enumerate(self.spans):
            word, tag = self.text[span[0] : span[1]], self.tags.get(span)
            if tag and (kind := kinds.kind_of_tag(tag.pos, tag.lemma)):
                self.chances[row] = kinds.surely(kind)
            elif word.lower() in listed:  # the model learned its kinds from English alone
                self.chances[row] = kinds.surely(kinds.GRAMMAR)
            else:
                if listed:
                    self.chances[row] = kinds.as_unlisted(self.chances[row])
                if word in self.names:
                    self.chances[row] = kinds.as_seen_before(self.chances[row], weights)
        self._kinds = dict(zip(self.spans, map(kinds.likeliest, self.chances), strict=True))

    def form(self, word: Span) -> str:
        return self.text[word[0] : word[1]]

    def kind(self, word: Span) -> str:
        return self._kinds[word]

    def is_reflexive(self, word: Span) -> bool:
        """Whether a reflexive pronoun stands near it. Only German puts one after its verb."""
        at, pronouns = bisect_left(self.words, word), reflexive_pronouns(self.language)
        near = self.words[
            max(at - _PRONOUN_REACH, 0) : at + (_PRONOUN_REACH + 1) * (self.language == "de")
        ]
        return any(self.form(own).lower() in pronouns for own in near)

    def is_german_noun(self, word: Span) -> bool:
        """By a capital that its place does not call for."""
        before = self.text[: word[0]].rstrip()[-1:] if self.language == "de" else ""
        return before.isalpha() and self.form(word).istitle()

    def is_only(self, span: Span) -> bool:
        """Whether no word stands outside it."""
        return not self.words or (span[0] < self.words[0][1] and self.words[-1][0] < span[1])

    def chances_of(self, words: Sequence[Span]) -> np.ndarray:
        """Several words are a name as far as each of them is, and may else be of any class."""
        if len(words) == 1:
            return self.chances[self.rows[words[0]]]
        own = self.chances[[self.rows[word] for word in words]]
        name = own[:, kinds.AT_NAME].sum() / max(len(own) - own[:, kinds.AT_GRAMMAR].sum(), 1)
        return name * kinds.surely(kinds.NAME) + (1 - name) * kinds.ANY_CLASS

    def link(self, phrase: Phrase) -> float:
        """The model's log-odds that these words make a phrase."""
        first, last = self.rows[phrase.words[0]], self.rows[phrase.words[-1]]
        return float(self.signs.firsts[first] @ self.signs.lasts[last])

    def in_longer_name(self, word: Span) -> bool:
        """As `Cook` is in `Sarah Cook` and `Mr. Cook`."""
        at = self.rows[word]
        return any(
            self.text[one[1] : other[0]].strip() in ("", ".")
            and self.kind(one) == self.kind(other) == kinds.NAME
            for one, other in pairwise(self.words[max(at - 1, 0) : at + 2])
        )

    def extent(self, phrase: Phrase) -> Span:
        """`picked it up` is shown whole, but `picked the pen up` leaves `pen` its own sense."""
        first, last = phrase.words[0], phrase.words[-1]
        between = self.words[bisect_right(self.words, first) : bisect_left(self.words, last)]
        if any(self.kind(w) != kinds.GRAMMAR and w not in phrase.words for w in between):
            return first
        return first[0], last[1]
