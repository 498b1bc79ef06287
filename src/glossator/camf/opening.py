"""Opens a user's own models or word vectors."""

from pathlib import Path

from glossator.camf.model import RANKER, Model, load_ensemble
from glossator.camf.sources import GivenSource
from glossator.encoders.static import StaticEncoder
from glossator.errors import GlossatorError
from glossator.files import store
from glossator.vectors.exchange import MODEL_VECTORS, VectorsLike, load_vectors
from glossator.vectors.space import Vectors

REVERSE_KIND = "reverse model"


def open_own(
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
