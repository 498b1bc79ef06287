"""Says in plain words what a word means in a sentence, and what a word vector encodes.

Only the names in `__all__` are public. Each is imported when first used, so that
`import glossator` costs nothing and needs no extra.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from glossator.errors import GlossatorError, GlossatorWarning, has_extra, need_extra

# Each library reads its switch as it loads, so these come before any other import of ours.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

if TYPE_CHECKING:
    from glossator.camf.submission import pack
    from glossator.change.comparing import changes
    from glossator.change.plotting import plot_changes
    from glossator.define.definer import Definer
    from glossator.dictionary.formats.reading import read_dictionary
    from glossator.downloads.fetching import download
    from glossator.entry.drafter import Drafter
    from glossator.entry.exports import export_entries
    from glossator.evaluation.pairs import evaluate_similarity, evaluate_sp10k
    from glossator.evaluation.probe import probe
    from glossator.evaluation.score import score
    from glossator.evaluation.wic import evaluate_wic
    from glossator.evaluation.wsd import evaluate_wsd
    from glossator.find.finder import Finder
    from glossator.gaps.exports import export_gaps
    from glossator.gaps.ranking import find_gaps
    from glossator.tag.running import write_tags
    from glossator.tag.tagger import Tagger
    from glossator.training.curves import curves
    from glossator.training.encoder.train import train_encoder
    from glossator.training.generate import generate
    from glossator.training.train import train
    from glossator.training.writer.train import train_writer
    from glossator.vectors.attending import attend, contextual_vectors, plot_attention
    from glossator.vectors.converting import convert
    from glossator.vectors.exchange import load_vectors, to_gensim
    from glossator.vectors.learn import embed
    from glossator.vectors.neighbors import neighbors
    from glossator.vocabulary.exports import export_vocabulary
    from glossator.vocabulary.finding import find_vocabulary

__all__ = [
    "Definer",
    "Drafter",
    "Finder",
    "GlossatorError",
    "GlossatorWarning",
    "Tagger",
    "attend",
    "changes",
    "contextual_vectors",
    "convert",
    "curves",
    "download",
    "embed",
    "evaluate_similarity",
    "evaluate_sp10k",
    "evaluate_wic",
    "evaluate_wsd",
    "export_entries",
    "export_gaps",
    "export_vocabulary",
    "find_gaps",
    "find_vocabulary",
    "generate",
    "load_vectors",
    "neighbors",
    "pack",
    "plot_attention",
    "plot_changes",
    "probe",
    "read_dictionary",
    "score",
    "to_gensim",
    "train",
    "train_encoder",
    "train_writer",
    "write_tags",
]

_MODULES = {
    "define.definer": ["Definer"],
    "change.comparing": ["changes"],
    "change.plotting": ["plot_changes"],
    "downloads.fetching": ["download"],
    "gaps.exports": ["export_gaps"],
    "gaps.ranking": ["find_gaps"],
    "dictionary.formats.reading": ["read_dictionary"],
    "camf.submission": ["pack"],
    "entry.drafter": ["Drafter"],
    "entry.exports": ["export_entries"],
    "evaluation.pairs": ["evaluate_similarity", "evaluate_sp10k"],
    "evaluation.probe": ["probe"],
    "evaluation.score": ["score"],
    "evaluation.wic": ["evaluate_wic"],
    "evaluation.wsd": ["evaluate_wsd"],
    "find.finder": ["Finder"],
    "tag.running": ["write_tags"],
    "tag.tagger": ["Tagger"],
    "training.curves": ["curves"],
    "training.encoder.train": ["train_encoder"],
    "training.generate": ["generate"],
    "training.train": ["train"],
    "training.writer.train": ["train_writer"],
    "vectors.attending": ["attend", "contextual_vectors", "plot_attention"],
    "vectors.converting": ["convert"],
    "vectors.exchange": ["load_vectors", "to_gensim"],
    "vectors.learn": ["embed"],
    "vectors.neighbors": ["neighbors"],
    "vocabulary.exports": ["export_vocabulary"],
    "vocabulary.finding": ["find_vocabulary"],
}
_EXTRAS = {
    "embed": "embed",
    "generate": "train",
    "probe": "train",
    "score": "score",
    "train": "train",
    "train_encoder": "train",
    "train_writer": "transformers",
}


def __getattr__(name: str) -> Any:
    if name in _EXTRAS and not has_extra(_EXTRAS[name]):
        # Only a call is refused, so that `help` and `import *` work without the extra.
        return lambda *_, **__: need_extra(_EXTRAS[name], name)
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"glossator.{module}"), name)
    raise AttributeError(f"module 'glossator' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
