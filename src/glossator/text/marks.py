"""Page numbers, line numbers and note marks, which a page sets among its words."""

import re
from collections.abc import Mapping

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ROLES = {
    "page": re.compile(r"page[-_]?(?:break|num|no\b)"),
    "note": re.compile(r"note[-_]?ref|fn[-_]?(?:anchor|ref)"),
    "margin": re.compile(
        r"\b(?:line|verse|l)[-_]?(?:num|no\b)|float:(?:left|right)|position:absolute|display:none"
    ),
    "raised": re.compile(r"vertical-align:(?:super|(?:text-)?top|[\d.]*[1-9])"),
}
_ROMAN = r"(?=[ivxlc])(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_AROUND = r"[\s\[\](){}|.,:–-]*+"
_NUMBER = re.compile(r"[\s\d\[\](){}.,*†‡§–-]+")
_MARKS = {
    "page": re.compile(rf"{_AROUND}(?:[Pp](?:age|g)?\.? ?(?=.))??(?:\d+|{_ROMAN})?{_AROUND}"),
    "note": re.compile(rf"{_NUMBER.pattern}|{_AROUND}(?:[a-z]|{_ROMAN}){_AROUND}"),
    "margin": _NUMBER,
}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_CLASS = re.compile(r"\.([\w-]+)\s*(?:,|$)")


def class_styles(css: str) -> dict[str, str]:
    """The declarations of the classes that a style sheet raises or moves out of the line."""
    styles: dict[str, str] = {}
    for rule in _COMMENT.sub("", css).split("}"):
        selectors, _, style = rule.rpartition("{")
        if role_of({"style": style}, {}):
            styles |= dict.fromkeys(_LAST_CLASS.findall(selectors), style)
    return styles


def role_of(attributes: Mapping[str, str], styles: Mapping[str, str]) -> str:
    """The kind of mark that an element may hold: page, note, margin, raised, or none."""
    said = [attributes.get(name, "") for name in ("epub:type", "role", "class", "style")]
    said += [styles.get(name, "") for name in attributes.get("class", "").split()]
    whole = re.sub(r":\s+", ":", " ".join(said).lower())
    return next((role for role, sign in _ROLES.items() if sign.search(whole)), "")


def shown(text: str, role: str) -> str | None:
    """What a mark leaves in its sentence. None if the text is no mark, but real words."""
    if role == "raised":
        return text.translate(RAISED) if _NUMBER.fullmatch(text) else None
    if not _MARKS[role].fullmatch(text):
        return None
    return " " * (text != text.strip())
