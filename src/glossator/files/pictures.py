"""Matplotlib figures, made without its global state and saved whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from glossator.errors import GlossatorError, need_extra
from glossator.files import writing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check_picture(path: Path, overwrite: bool, *inputs: object) -> None:
    """Refuses before long work what `new_picture` would refuse after it."""
    need_extra("plot", "A plot")
    from matplotlib.backend_bases import FigureCanvasBase

    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise GlossatorError(f"{path} names no picture format. End it in .png, .svg or .pdf.")
    writing.check_new_file(path, overwrite, *inputs)


@contextmanager
def new_picture(path: Path, size: tuple[float, float], overwrite: bool) -> "Iterator[Figure]":
    check_picture(path, overwrite)
    from matplotlib.figure import Figure

    figure = Figure(size)
    with writing.new_file(path, overwrite) as draft:
        yield figure
        figure.savefig(draft, dpi=130, bbox_inches="tight")
