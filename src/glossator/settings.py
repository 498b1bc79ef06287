"""Settings are frozen structs, built from a preset and overrides and checked in one place."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from glossator.errors import GlossatorError

S = TypeVar("S", bound=msgspec.Struct)


def resolve(presets: Mapping[str, S], preset: str, overrides: Mapping[str, Any]) -> S:
    """The named preset with every override that is not None."""
    if preset not in presets:
        raise GlossatorError(f"There is no preset '{preset}'. Choose from: {', '.join(presets)}.")
    base = presets[preset]
    values = msgspec.structs.asdict(base)
    for key, value in overrides.items():
        if key not in values:
            raise GlossatorError(f"There is no setting '{key}'. Choose from: {', '.join(values)}.")
        if value is not None:
            values[key] = value
    try:
        return msgspec.convert(values, type(base), strict=False)
    except msgspec.ValidationError as error:
        reason, _, place = str(error).partition(" - at `$.")
        if key := place.rstrip("`").partition("[")[0]:
            reason = f"{key} cannot be {values[key]!r}. {_choices(type(base), key) or reason}"
        raise GlossatorError(f"Bad setting: {reason}.") from None


def _choices(struct: type, key: str) -> str:
    hint = get_type_hints(struct)[key]
    options = [get_args(part) for part in (hint, *get_args(hint)) if get_origin(part) is Literal]
    return f"Choose from: {', '.join(options[0])}" if options else ""
