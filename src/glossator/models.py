"""All the models that answer a question, each loaded once and only when it is needed."""

import json
from collections.abc import Container, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from glossator.dictionary.hints import native_language
from glossator.dictionary.index import Dictionary
from glossator.dictionary.sources import DictionaryLike, dictionary_advice, open_dictionary
from glossator.dictionary.types import ReadOptions
from glossator.encoders import multilingual
from glossator.encoders.encoder import Encoder
from glossator.encoders.transformer import open_encoder
from glossator.errors import GlossatorError, some_of, warn
from glossator.files import store
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.reading.reader import Reader
from glossator.reading.weights import NEEDED
from glossator.text.labels import check_language, language_of, part_of_speech
from glossator.text.language import other_language
from glossator.text.target import Use, headword_of
from glossator.text.tokens import tokenize
from glossator.writing.writer import Writer
from glossator.writing.written import Writing

# The papers' models are imported only when something asks for them.
if TYPE_CHECKING:
    from glossator.camf.model import Model
    from glossator.encoders.guessing import Guesser
    from glossator.encoders.static import StaticEncoder
    from glossator.vectors.attention.methods import Method
    from glossator.vectors.exchange import VectorsLike
    from glossator.vectors.space import Vectors

_LEAST_COVERAGE = 0.7


def encoder_folder(name: PathLike) -> Path:
    if str(name) == multilingual.NAME and not Path(name).exists():
        return multilingual.installed()
    return store.BUNDLED_ENCODER if str(name) == "bundled" else Path(name)


class Models:
    """Vectors with no model stand alone. With one, they are its own, kept elsewhere.

    With neither, English has the bundled models, and another language has only an encoder.
    """

    def __init__(
        self,
        model: Paths | None = None,
        vectors: "VectorsLike" = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        writer: PathLike | None = None,
    ) -> None:
        self._encoder, self._stated = encoder, bool(language)
        tag, self._theirs = (
            language and check_language(language),
            bool(model) or vectors is not None,
        )
        self._bundled = not self._theirs and language_of(tag or "en") == "en"
        if self._theirs:
            from glossator.camf.opening import open_own

            folders = paths_of(model or store.BUNDLED_MODEL)
            self.decoders, self.static = open_own(folders, vectors, bool(model))
            tag = tag or (self.decoders[0] if self.decoders else self.static.vectors).language
        self.tag = tag or "en"
        self.language = language_of(self.tag)
        if not (self._theirs or self._bundled):
            self._encoder = encoder or self._multilingual(self.language)
        self._writer = str(writer or "")
        if writer:
            _ = self.language_model  # so that a wrong name is refused at once

    @staticmethod
    def _multilingual(language: str) -> Path:
        if language not in multilingual.LANGUAGES:
            raise GlossatorError(
                f"No model comes for '{language}', only for en, {', '.join(multilingual.LANGUAGES)}"
                ". Learn vectors from your corpus with `glossator embed` and pass them as "
                "--vectors, or try --encoder multilingual."
            )
        return multilingual.installed(language)

    @cached_property
    def encoder(self) -> Encoder:
        """The English one is never taken for granted with a user's own vectors."""
        if not (self._bundled or self._encoder):
            return self.static
        encoder = open_encoder(encoder_folder(self._encoder or "bundled"))
        if encoder.details.complete and (lacking := sorted(NEEDED - encoder.weights.keys())):
            raise GlossatorError(
                f"That encoder's manifest lacks {some_of(lacking)}. Train it again, or restore it."
            )
        if encoder.language not in (self.language, multilingual.ANY_LANGUAGE):
            warn(f"That encoder was trained for '{encoder.language}', not for '{self.language}'.")
        return encoder

    def dictionary(self, sources: DictionaryLike, how: ReadOptions) -> Dictionary | None:
        """Glosses in another language than English need the multilingual encoder to read them."""
        found = open_dictionary(sources, how, self.language, not self._theirs)
        if found and self._bundled and not self._encoder and found.gloss_languages - {"en"}:
            self._encoder = multilingual.installed()
            vars(self).pop("encoder", None)
        return found

    def reader(self, dictionary: Dictionary | None, native: str | None = None) -> Reader:
        native = native_language(native, self.language)
        return Reader(self.encoder, self.language, dictionary, native)

    def language_fault(self, texts: Iterable[str]) -> str | None:
        """What to say if the English models, taken by default, are about to read another."""
        if not self._bundled or self._stated or (code := other_language(texts)) is None:
            return None
        return (
            f"The text does not look like English. Give --language {code or 'and its code'}, "
            "or --language en to read it as English all the same."
        )

    def check_language_of(self, texts: Iterable[str]) -> None:
        if fault := self.language_fault(texts):
            raise GlossatorError(fault)

    def check_coverage_of(self, texts: Iterable[str]) -> None:
        known = [word in self.words for text in texts for word in tokenize(text)]
        if self.words and (share := sum(known) / max(len(known), 1)) < _LEAST_COVERAGE:
            warn(
                f"Only {share:.0%} of the corpus's words have a vector, so senses will be "
                "poor. Learn vectors with `glossator embed`, and pass them as --vectors."
            )

    def check_can_define(self) -> None:
        """With no dictionary."""
        if not (self._bundled or self.decoders or self.language_model):
            if self._theirs:
                raise GlossatorError(
                    "Vectors alone cannot write a gloss. Add --dictionary, --model or --writer."
                )
            raise GlossatorError(f"This needs a dictionary. {dictionary_advice(self.language)}")

    @cached_property
    def words(self) -> Container[str]:
        """Those that have a vector. The bundled list is read without its vectors."""
        if self._bundled:
            path = store.BUNDLED_MODEL / "vectors" / "vocabulary.json"
            return set(json.loads(path.read_bytes()))
        return self.static.vectors if self._theirs else ()

    def knows(self, phrase: str) -> bool:
        spaces = (
            self.decoders[0].spaces.values() if self._theirs and self.decoders else [self.words]
        )
        words = phrase, *tokenize(phrase)
        return any(word in space for space in spaces for word in words)

    def headword(self, use: Use) -> str:
        return headword_of(use, self.language, self.words)

    def usual_share(self, word: str) -> float | None:
        """Its part of all the words in the text that the vectors came from, if there are any."""
        if not self.words:
            return None
        vectors = self.vectors
        return float(vectors.frequencies[vectors.find(word)]) / (1 if word in vectors else 2)

    @cached_property
    def decoders(self) -> list["Model"]:
        """The bundled one. A user's were loaded at once, so that a wrong path is refused."""
        from glossator.camf.model import Model

        return [Model.load(store.BUNDLED_MODEL)] if self._bundled else []

    @cached_property
    def static(self) -> "StaticEncoder":
        from glossator.encoders.static import StaticEncoder
        from glossator.vectors.space import Vectors

        if self.decoders:
            return self.decoders[0].static
        return StaticEncoder.untrained(Vectors.of_no_words(self.language))

    @property
    def vectors(self) -> "Vectors":
        """Without loading the ranker, which most answers do not need."""
        return self.decoders[0].spaces["vectors"] if self._bundled else self.static.vectors

    @cached_property
    def guesser(self) -> "Guesser | None":
        from glossator.encoders.guessing import StaticGuesser, TrainedGuesser

        if self._bundled:
            english = open_encoder(store.BUNDLED_ENCODER)
            return TrainedGuesser(store.BUNDLED_GUESSER, english, self.static)
        return StaticGuesser(self.static) if self._theirs else None

    @property
    def attention(self) -> "Method | None":
        return self.decoders[0].attention if self.decoders else self.static.method

    @property
    def parts_of_speech(self) -> set[str]:
        """Those that a user's own decoder was taught."""
        labels = self.decoders[0].parts_of_speech if self._theirs and self.decoders else ()
        return set(map(part_of_speech, labels))

    @cached_property
    def language_model(self) -> Writer | None:
        """The writer that was named, or else the downloaded one. `bundled` names CAMF."""
        from glossator.writing import installed, local

        if not self._writer:
            return installed.best_installed() if self._bundled else None
        if self._writer == "bundled":
            return None
        if self._writer in installed.NAMES and not Path(self._writer).exists():
            return installed.needed(self._writer)
        if store.kind_of(Path(self._writer)) == local.KIND:
            return local.LocalWriter.open(Path(self._writer))
        from glossator.writing.prompted import open_writer

        return open_writer(self._writer)

    @property
    def writer_to_get(self) -> str:
        """The command that would get a language model. Empty if there is one, or none to get."""
        is_wanted = self._bundled and not self._writer and not self.language_model
        return "glossator download writer" * is_wanted

    @property
    def knows_names(self) -> bool:
        """Our writers would make up who a name is. A user's own model may have learned it."""
        return not self._bundled

    @cached_property
    def writing(self) -> Writing | None:
        from glossator.writing.camf import CamfWriter

        writer = self.language_model or (CamfWriter(self.decoders) if self.decoders else None)
        return Writing(writer, self.static) if writer else None
