"""What the library raises and warns of when the fault is in the input."""

import warnings
from importlib.util import find_spec


class GlossatorError(Exception):
    """A mistake the user can mend. The message names the place and the mend."""


class GlossatorWarning(UserWarning):
    """Input that was usable, but perhaps not what the user meant."""


def warn(message: str) -> None:
    warnings.warn(message, GlossatorWarning, stacklevel=3)


def some_of(items: list[str], limit: int = 5) -> str:
    """A list short enough for a message."""
    rest = len(items) - limit
    return ", ".join(items[:limit]) + (f" and {rest:,} more" if rest > 0 else "")


# What each extra brings that glossator imports.
_EXTRAS = {
    "dask": ["distributed"],
    "documents": ["mammoth", "pypdfium2"],
    "embed": ["gensim", "numba", "psutil", "scipy"],
    "plot": ["matplotlib"],
    "score": ["nltk", "sacrebleu"],
    "serve": ["fastapi", "uvicorn"],
    "train": ["jinja2", "nltk", "onnx", "sacrebleu", "scipy", "torch"],
    "transformers": ["ot", "torch", "transformers"],
    "vocabulary": ["genanki", "wordfreq"],
    "wn": ["wn"],
}


def has_extra(extra: str) -> bool:
    return all(map(find_spec, _EXTRAS[extra]))


def need_extra(extra: str, feature: str) -> None:
    if not has_extra(extra):
        raise GlossatorError(
            f"{feature} needs the '{extra}' extra. In the checkout, run: pip install \".[{extra}]\""
        )
