"""Users' text in a Markdown export stays text."""

import re

_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#$!@]|^[-+=]|(?<=\d)[.)](?= )|:(?=//)|(?<=www)\.")


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"[\s\x00-\x1f]+", " ", text))
