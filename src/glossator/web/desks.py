"""What answers in one language, for a reader of another."""

from functools import cached_property

from glossator.define.answering import Answerer
from glossator.define.definer import Definer
from glossator.dictionary.hints import Explainer, native_language
from glossator.dictionary.index import Dictionary
from glossator.dictionary.installed import LANGUAGES
from glossator.dictionary.sources import default_sources, dictionary_advice
from glossator.dictionary.types import ReadOptions
from glossator.errors import GlossatorError
from glossator.find.finder import Finder
from glossator.models import Models
from glossator.tag.levels import Levels
from glossator.tag.tagger import Tagger

READABLE = "en", *LANGUAGES
"""The languages that any server can read, once they are downloaded."""


def open_language(language: str) -> tuple[Models, Dictionary | None]:
    """The models and dictionaries that this machine has for it."""
    if language not in READABLE:
        raise GlossatorError(
            "The text does not look like any language that can be read here. "
            "If it is in one of them, choose that under Language."
        )
    if not (sources := default_sources(language)):
        raise GlossatorError(
            f"This text's language is not downloaded. {dictionary_advice(language)}"
        )
    models = Models(language=language)
    return models, models.dictionary(sources, ReadOptions())


class Desk:
    """Each of its tools is made when it is first used."""

    def __init__(self, models: Models, dictionary: Dictionary | None, native: str | None) -> None:
        self.models, self._listed, self._native = models, dictionary or "", native
        self.explainer = Explainer(dictionary, native_language(native, models.language))

    @cached_property
    def definer(self) -> Definer:
        return Definer(self.models, dictionary=self._listed, native=self._native)

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.models, dictionary=self._listed, native=self._native)

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self.models, dictionary=self._listed, native=self._native)

    @cached_property
    def answerer(self) -> Answerer:
        return Answerer(self.models, self.tagger.reader, attends=True)

    @cached_property
    def levels(self) -> Levels | None:
        """None if the language has no word frequencies."""
        try:
            return Levels(self.tagger.dictionary)
        except GlossatorError:
            return None
