"""A trained decoder's weights with all that it reads, and its folder."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from glossator.camf.settings import TrainSettings
from glossator.camf.sources import ContextSource, PosSource, Source, UseSource, placed
from glossator.encoders.static import StaticEncoder
from glossator.errors import GlossatorError
from glossator.files import store, writing
from glossator.text.labels import language_of
from glossator.vectors.attention.methods import Method
from glossator.vectors.exchange import MODEL_VECTORS
from glossator.vectors.space import Vectors

KIND = "model"
MEMBER_PREFIX = "seed-"
RANKER, ENCODER = "ranker", "encoder"


class _Details(msgspec.Struct):
    settings: TrainSettings
    language: str
    sources: list[Source]
    slots: list[tuple[str, int]]
    vector_digests: dict[str, str]
    ranked: bool = False


@dataclass
class Model:
    """`slots` gives the width of each named vector that the decoder reads."""

    settings: TrainSettings
    slots: dict[str, int]
    arrays: dict[str, np.ndarray]
    tokenizer: Tokenizer
    sources: list[Source]
    spaces: dict[str, Vectors]
    language: str
    load_ranker: Callable[[], StaticEncoder] | None = None

    @cached_property
    def static(self) -> StaticEncoder:
        """Untrained if it has no ranker. With no vectors it knows no word."""
        if self.load_ranker:
            return self.load_ranker()
        others = [self.spaces[name] for name in sorted(self.spaces)] or [Vectors.of_no_words()]
        return StaticEncoder.untrained(self.spaces.get(MODEL_VECTORS, others[0]))

    @property
    def attention(self) -> Method | None:
        return next((own.method for own in self.sources if isinstance(own, ContextSource)), None)

    @property
    def parts_of_speech(self) -> list[str]:
        return [pos for own in self.sources if isinstance(own, PosSource) for pos in own.labels]

    def save(self, folder: Path, curves: object, overwrite: bool) -> None:
        digests = {name: space.digest for name, space in self.spaces.items()}
        slots, ranked = list(self.slots.items()), bool(self.static.arrays)
        sources = placed(self.sources, "")
        details = _Details(self.settings, self.language, sources, slots, digests, ranked)
        with writing.new_folder(folder, KIND, overwrite) as draft:
            for name, space in self.spaces.items():
                space.save(draft / name)
            # A later release may bundle another encoder, so a user's model keeps a copy.
            for source in self.sources if folder != store.BUNDLED_MODEL else ():
                if isinstance(source, UseSource):
                    shutil.copytree(source.folder, draft / ENCODER, copy_function=shutil.copyfile)
            if ranked:
                self.static.write(draft / RANKER)
            save_file(self.arrays, draft / "decoder.safetensors")
            (draft / "tokenizer.json").write_bytes(self.tokenizer.to_str().encode())
            store.write_json(draft / store.CURVES, curves)
            store.write_manifest(draft, KIND, msgspec.to_builtins(details), ("torch", "tokenizers"))

    @classmethod
    def load(cls, folder: Path, vectors: Vectors | None = None) -> "Model":
        """`vectors` stands in for the folder's own copy, and must be the same numbers."""
        details = store.read_details(folder, KIND, _Details)
        if vectors is not None and MODEL_VECTORS not in details.vector_digests:
            raise GlossatorError(f"{folder} was trained without --vectors. Leave them out.")
        spaces = {} if vectors is None else {MODEL_VECTORS: vectors}
        for name, digest in details.vector_digests.items():
            if name not in spaces:
                spaces[name] = Vectors.open(folder / name)
            if spaces[name].digest != digest:
                raise GlossatorError(
                    f"These vectors are not the ones that {folder} was trained on, and would give "
                    "nonsense. Use the model's own vectors, or train it again on these."
                )
        encoder = folder / ENCODER if (folder / ENCODER).exists() else store.BUNDLED_ENCODER
        return cls(
            details.settings,
            dict(details.slots),
            store.map_arrays(folder / "decoder.safetensors")
            if folder == store.BUNDLED_MODEL
            else load_file(folder / "decoder.safetensors"),
            Tokenizer.from_file(str(folder / "tokenizer.json")),
            placed(details.sources, encoder),
            spaces,
            language_of(details.language),
            partial(StaticEncoder.load, folder / RANKER, spaces[MODEL_VECTORS])
            if details.ranked
            else None,
        )


def load_ensemble(folders: Sequence[Path], vectors: Vectors | None = None) -> list[Model]:
    """A folder from `train --seeds` stands for all its members."""
    members = [
        member
        for folder in folders
        for member in sorted(folder.glob(f"{MEMBER_PREFIX}*/")) or [folder]
    ]
    if not members:
        raise GlossatorError("Give at least one model.")
    models = [Model.load(member, vectors) for member in members]

    def identity(model: Model) -> dict[str, object]:
        return {
            "tokenizers": model.tokenizer.to_str(),
            "sources": placed(model.sources, ""),
            "vectors": {name: space.digest for name, space in model.spaces.items()},
        }

    first = identity(models[0]) if len(models) > 1 else {}
    for member, model in zip(members[1:], models[1:], strict=True):
        for part, value in identity(model).items():
            if value != first[part]:
                raise GlossatorError(
                    f"{members[0]} and {member} have different {part}, so they cannot decode "
                    "together. Train members on the same data, as `train --seeds` does."
                )
    return models
