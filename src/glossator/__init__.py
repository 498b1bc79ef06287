"""Says in plain words what a word means in a sentence, and what a word vector encodes.

Only the names in `__all__` are public. Each is imported when first used, so that
`import glossator` costs nothing and vectors never wait for PyTorch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from glossator.errors import GlossatorError, GlossatorWarning

if TYPE_CHECKING:
    from glossator.api.arguments import load_vectors, read_dictionary
    from glossator.api.benchmarks import evaluate_similarity, evaluate_sp10k, evaluate_wic
    from glossator.api.definer import Definer
    from glossator.api.drafter import Drafter, export_entries
    from glossator.api.finder import Finder
    from glossator.api.models import generate, train
    from glossator.api.plots import curves, plot_attention
    from glossator.api.probes import probe
    from glossator.api.scores import pack, score
    from glossator.api.vectors import (
        attend,
        contextual_vectors,
        convert,
        embed,
        neighbors,
        to_gensim,
    )

__all__ = [
    "Definer",
    "Drafter",
    "Finder",
    "GlossatorError",
    "GlossatorWarning",
    "attend",
    "contextual_vectors",
    "convert",
    "curves",
    "embed",
    "evaluate_similarity",
    "evaluate_sp10k",
    "evaluate_wic",
    "export_entries",
    "generate",
    "load_vectors",
    "neighbors",
    "pack",
    "plot_attention",
    "probe",
    "read_dictionary",
    "score",
    "to_gensim",
    "train",
]

_MODULES = {
    "arguments": ["load_vectors", "read_dictionary"],
    "benchmarks": ["evaluate_similarity", "evaluate_sp10k", "evaluate_wic"],
    "definer": ["Definer"],
    "drafter": ["Drafter", "export_entries"],
    "finder": ["Finder"],
    "models": ["generate", "train"],
    "plots": ["curves", "plot_attention"],
    "probes": ["probe"],
    "scores": ["pack", "score"],
    "vectors": ["attend", "contextual_vectors", "convert", "embed", "neighbors", "to_gensim"],
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"glossator.api.{module}"), name)
    raise AttributeError(f"module 'glossator' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
