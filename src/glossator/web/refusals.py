"""Says in plain words what is wrong with a request."""

import re
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from glossator.errors import GlossatorError

# By the type that pydantic gives a fault, or else by the first word of that type.
_FAULTS = {
    "missing": "Give '{name}' too.",
    "extra_forbidden": "This request takes no '{name}'.",
    "json_invalid": "The request is not JSON.",
    "string_too_long": "The {name} is too long. The limit is {max_length} characters.",
    "string_unicode": "The {name} holds a broken character. Type or paste it again.",
    "too_long": "Give at most {max_length} items in '{name}'.",
    "greater_than_equal": "Give {ge} or more for '{name}'.",
    "less_than_equal": "Give {le} or less for '{name}'.",
    "literal_error": "For '{name}', choose {expected}.",
    "string": "Give text for '{name}'.",
    "int": "Give a whole number for '{name}'.",
    "bool": "Give true or false for '{name}'.",
    "list": "Give a list for '{name}'.",
}
_FOR_A_TERMINAL = re.compile("Give --language .*")
_OTHER = "The {name} has the wrong form. /api/openapi.json describes the right one."


class Conflict(GlossatorError):
    """An edit of a revision that is no longer the newest."""

    def __init__(self, word: str) -> None:
        super().__init__(f"'{word}' was changed elsewhere. Open it again, and redo the edit.")


def _in_words(fault: dict[str, Any]) -> str:
    names = [part for part in fault["loc"][1:] if isinstance(part, str)]
    limits = {k: f"{v:,}" if isinstance(v, int) else v for k, v in fault.get("ctx", {}).items()}
    wording = _FAULTS.get(fault["type"]) or _FAULTS.get(fault["type"].split("_")[0], _OTHER)
    return wording.format_map(limits | {"name": names[-1] if names else "body"})


def message_of(error: Exception) -> str:
    if isinstance(error, RequestValidationError):
        return _in_words(error.errors()[0])
    if isinstance(error, HTTPException):
        return error.detail
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror}."
    if isinstance(error, GlossatorError):
        message = str(error).encode(errors="replace").decode()
        return _FOR_A_TERMINAL.sub("Paste it under Read, which takes other languages.", message)
    return "Something went wrong inside glossator. The terminal that runs it has the details."


def refusal(request: Request, error: Exception) -> JSONResponse:
    status = 400 if isinstance(error, GlossatorError | RequestValidationError) else 500
    if isinstance(error, HTTPException):
        status = error.status_code
    return JSONResponse(
        {"error": message_of(error)}, 409 if isinstance(error, Conflict) else status
    )
