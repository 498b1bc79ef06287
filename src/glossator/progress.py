"""Long work reports to a callback, so that only the command line draws."""

from collections.abc import Callable

Progress = Callable[[str, float, float], None]
"""Called with the name of a stage, the work done in it, and its total."""


def silent(stage: str, done: float, total: float) -> None:
    """Reports nothing."""
