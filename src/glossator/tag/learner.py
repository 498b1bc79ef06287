"""What one reader of a text knows, by their level and by their own lists of words."""

from functools import cached_property

from glossator.dictionary.hints import Explainer
from glossator.dictionary.index import Dictionary
from glossator.dictionary.lookup import readings_of
from glossator.tag.known import Known
from glossator.tag.levels import Levels, grade_of
from glossator.tag.words import TaggedWord
from glossator.text.function_words import word_set
from glossator.text.keys import key_of

USUAL_LEVEL = "B1"
NOTHING_KNOWN = Known()
_BEFORE_A_HEADWORD = word_set("to a an the el la le l il lo o un une der die das")


def _with_lemmas(listed: frozenset[str], dictionary: Dictionary) -> set[str]:
    """A card's `to flatter` or `der Hund` is the word too, and `herons` is `heron`."""
    language = dictionary.language
    words = {key_of(word, language) for word in listed}
    for first, _, rest in [word.partition(" ") for word in words]:
        words |= {rest} if first in _BEFORE_A_HEADWORD else set()
    # Whoever lists `building` may not know `build`.
    forms = [word for word in words if not any(own.meaning for own in dictionary.senses(word))]
    return words | {lemma for form in forms for lemma, _ in readings_of(form, dictionary, language)}


class Learner:
    """With no `level`, they know only what they have listed."""

    def __init__(
        self, dictionary: Dictionary, level: str | None = None, known: Known = NOTHING_KNOWN
    ) -> None:
        self.grade = grade_of(level) if level is not None else None
        self._dictionary, self.words = dictionary, _with_lemmas(known.words, dictionary)
        self._meanings: set[tuple[str | None, str | None]] = set(known.meanings)
        if known.meanings:
            explainer = Explainer(dictionary)
            senses = filter(None, (explainer.sense_named(*own) for own in known.meanings))
            self._meanings |= {
                (None, own.meaning) for own in map(explainer.of, senses) if own.meaning
            }

    @cached_property
    def levels(self) -> Levels:
        return Levels(self._dictionary)

    def has_listed(self, word: TaggedWord) -> bool:
        forms = (key_of(own, self._dictionary.language) for own in (word.lemma, word.text))
        return not self.words.isdisjoint(forms) or not self._meanings.isdisjoint(
            [(word.lemma, word.id), (None, word.meaning)]
        )

    def lacks(self, word: TaggedWord) -> bool:
        is_hard = self.grade is None or word.origin == "own" or self.levels.grade(word) > self.grade
        return is_hard and not self.has_listed(word)

    def lacking(self, words: list[TaggedWord]) -> list[TaggedWord]:
        is_blank = self.grade is None and not (self.words or self._meanings)
        return words if is_blank else list(filter(self.lacks, words))
