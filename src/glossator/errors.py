"""What the library raises and warns of when the fault is in the input."""

import warnings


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


def missing_extra(feature: str, extra: str) -> GlossatorError:
    return GlossatorError(
        f"{feature} needs the '{extra}' extra. In the checkout, run: pip install \".[{extra}]\""
    )
