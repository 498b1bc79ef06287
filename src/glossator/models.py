"""All the models that answer a question, each loaded once and only when it is needed."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from glossator.camf.model import RANKER, Model, load_ensemble
from glossator.camf.sources import ContextSource, GivenSource, PosSource
from glossator.dictionary.index import Dictionary
from glossator.dictionary.sources import DictionaryLike, open_dictionary
from glossator.dictionary.types import ReadOptions
from glossator.encoders import multilingual
from glossator.encoders.encoder import Encoder, Marked, Signs
from glossator.encoders.guessing import Guesser, StaticGuesser, TrainedGuesser
from glossator.encoders.static import StaticEncoder
from glossator.encoders.transformer import open_encoder
from glossator.errors import GlossatorError, warn
from glossator.files import store
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.reading.kinds import plain_signs
from glossator.reading.weights import UNFIT_BELOW, USUAL_FIT
from glossator.text.labels import check_language, language_of, part_of_speech
from glossator.text.language import other_language
from glossator.vectors.attention.methods import Method
from glossator.vectors.exchange import MODEL_VECTORS, VectorsLike, load_vectors
from glossator.vectors.space import Vectors
from glossator.writing import installed, local
from glossator.writing.camf import CamfWriter
from glossator.writing.writer import Writer

REVERSE_KIND = "reverse model"
_BESIDE_THE_BAR = 0.1


def _fixed_bar(weights: Mapping[str, float]) -> float | None:
    """For an encoder that gives none. One of format 1 has the fit at which none should win."""
    if UNFIT_BELOW in weights:
        return weights[UNFIT_BELOW] + _BESIDE_THE_BAR
    return weights[USUAL_FIT] - _BESIDE_THE_BAR if USUAL_FIT in weights else None


def encoder_folder(name: PathLike) -> Path:
    if str(name) == multilingual.NAME and not Path(name).exists():
        return multilingual.installed()
    return store.BUNDLED_ENCODER if str(name) == "bundled" else Path(name)


class Models:
    """Vectors with no model stand alone. With one, they are its own, kept elsewhere.

    `bundled` means the English models. For another language there is only an encoder.
    """

    def __init__(
        self,
        model: Paths | None = None,
        vectors: VectorsLike = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        writer: PathLike | None = None,
    ) -> None:
        self._encoder, self._stated = encoder, bool(language)
        tag, theirs = language and check_language(language), bool(model) or vectors is not None
        self.bundled = not theirs and language_of(tag or "en") == "en"
        if theirs:
            folders = paths_of(model or store.BUNDLED_MODEL)
            self.decoders, self.static = self._load(folders, vectors, bool(model))
            tag = tag or (self.decoders[0] if self.decoders else self.static.vectors).language
        elif not self.bundled:
            no_words = Vectors.of_no_words(language_of(tag or ""))
            self.decoders, self.static = [], StaticEncoder.untrained(no_words)
            self._encoder = encoder or self._multilingual(no_words.language)
        self.tag = tag or "en"
        self.language, self.has_vectors = language_of(self.tag), theirs or self.bundled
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

    @staticmethod
    def _load(
        folders: list[Path], vectors: VectorsLike, named: bool
    ) -> tuple[list[Model], StaticEncoder]:
        own = None if vectors is None else load_vectors(vectors)
        if store.kind_of(folders[0]) == REVERSE_KIND:
            if not (folders[0] / RANKER).exists():
                raise GlossatorError(
                    f"{folders[0]} predicts embeddings, not words. Use `glossator generate`."
                )
            store.read_manifest(folders[0], REVERSE_KIND)
            own = own or Vectors.open(folders[0] / MODEL_VECTORS)
            return [], StaticEncoder.load(folders[0] / RANKER, own)
        if own is not None and not named:
            return [], StaticEncoder.untrained(own)
        decoders = load_ensemble(folders, own)
        if all(isinstance(source, GivenSource) for source in decoders[0].sources):
            raise GlossatorError(
                "This model reads only the embeddings that come in a file, not words in "
                "sentences. Use `glossator generate`, or train with --vectors."
            )
        return decoders, decoders[0].static

    @cached_property
    def decoders(self) -> list[Model]:
        """The bundled one. Any others were loaded at once, so that a wrong path is refused."""
        return [Model.load(store.BUNDLED_MODEL)]

    @cached_property
    def static(self) -> StaticEncoder:
        return self.decoders[0].static

    @property
    def vectors(self) -> Vectors:
        """Without loading the ranker, which most answers do not need."""
        return self.decoders[0].spaces[MODEL_VECTORS] if self.bundled else self.static.vectors

    @cached_property
    def encoder(self) -> Encoder:
        """The English one is never taken for granted with a user's own vectors."""
        if not (self.bundled or self._encoder):
            return self.static
        encoder = open_encoder(encoder_folder(self._encoder or "bundled"))
        if encoder.language not in (self.language, multilingual.ANY_LANGUAGE):
            warn(f"That encoder was trained for '{encoder.language}', not for '{self.language}'.")
        return encoder

    def read(self, sentences: Sequence[Marked]) -> tuple[np.ndarray, Signs]:
        """An encoder that gives no signs borrows them: from the English one, if it can."""
        vectors, signs = self.encoder.read(sentences)
        if signs:
            return vectors, signs
        if self.language == "en":
            signs = open_encoder(store.BUNDLED_ENCODER).signs(sentences)
        bar = _fixed_bar(self.encoder.weights)
        bars = None if bar is None else np.full(len(vectors), bar)
        # A phrase must then fit well to be meant. Word vectors cannot tell, and take every one.
        signs = signs or plain_signs(sentences, self.language, 1 if bar is None else -1)
        return vectors, signs._replace(bars=bars)

    @cached_property
    def guesser(self) -> Guesser | None:
        if self.bundled:
            english = open_encoder(store.BUNDLED_ENCODER)
            return TrainedGuesser(store.BUNDLED_GUESSER, english, self.static)
        return StaticGuesser(self.static) if self.has_vectors else None

    def dictionary(self, sources: DictionaryLike, how: ReadOptions) -> Dictionary | None:
        """Glosses in another language than English need the multilingual encoder to read them."""
        found = open_dictionary(sources, how, self.language, self.bundled or not self.has_vectors)
        if found and self.bundled and not self._encoder and found.gloss_languages - {"en"}:
            self._encoder = multilingual.installed()
            vars(self).pop("encoder", None)
        return found

    def language_fault(self, texts: Iterable[str]) -> str | None:
        """What to say if the English models, taken by default, are about to read another."""
        if not self.bundled or self._stated or (code := other_language(texts)) is None:
            return None
        return (
            f"The text does not look like English. Give --language {code or 'and its code'}, "
            "or --language en to read it as English all the same."
        )

    def check_language_of(self, texts: Iterable[str]) -> None:
        if fault := self.language_fault(texts):
            raise GlossatorError(fault)

    @property
    def attention(self) -> Method | None:
        if not self.decoders:
            return self.static.method
        sources = self.decoders[0].sources
        return next((s.method for s in sources if isinstance(s, ContextSource)), None)

    @property
    def parts_of_speech(self) -> set[str]:
        sources = self.decoders[0].sources if self.decoders else []
        return {part_of_speech(p) for s in sources if isinstance(s, PosSource) for p in s.labels}

    def knows(self, word: str) -> bool:
        spaces = self.decoders[0].spaces.values() if self.decoders else [self.static.vectors]
        return any(space.find_parts(word) for space in spaces)

    @cached_property
    def language_model(self) -> Writer | None:
        """The writer that was named, or else the downloaded one. `bundled` names CAMF."""
        if not self._writer:
            return installed.best_installed() if self.bundled else None
        if self._writer == "bundled":
            return None
        if self._writer in installed.NAMES and not Path(self._writer).exists():
            return installed.needed(self._writer)
        if store.kind_of(Path(self._writer)) == local.KIND:
            return local.LocalWriter.open(Path(self._writer))
        from glossator.writing.prompted import open_writer

        return open_writer(self._writer)

    @cached_property
    def writer(self) -> Writer | None:
        return self.language_model or (CamfWriter(self.decoders) if self.decoders else None)
