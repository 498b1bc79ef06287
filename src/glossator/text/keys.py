"""The keys under which words are looked up. Users' text itself is never rewritten."""

import unicodedata
from functools import lru_cache

import regex

from glossator.text.tokens import LINE_END_HYPHEN, WORD, normalise

# Signs that end a word belong to it: C, C# and C++ are three words.
KEY_WORD = regex.compile(rf"(?=[\p{{L}}\p{{N}}]){WORD.pattern}(?:[+#]++(?![\p{{L}}\p{{N}}]))?")
_ACCENT = regex.compile(r"[\u0300-\u036f]")
_PLAIN = str.maketrans({"ı": "i", "æ": "ae", "œ": "oe", "ß": "ss"})
# Letters of the alphabet that only look like another letter with an accent.
_OWN_LETTERS = {
    "da": "å", "de": "äöü", "es": "ñ", "fi": "äö", "nb": "å", "ru": "й", "sv": "åäö",
    "tr": "çğöşü", "uk": "йї",
}  # fmt: skip


@lru_cache(maxsize=1 << 16)
def key_of(word: str, language: str = "") -> str:
    """`Ice-cream` and `ice cream` are looked up alike, and so are `ﬁeld` and `field`."""
    if language in ("tr", "az"):
        word = word.replace("I", "ı")
    if not word.isprintable():
        word = LINE_END_HYPHEN.sub("", word)
    word = normalise(unicodedata.normalize("NFKC", word.replace("™", "")).replace("İ", "i"))
    return " ".join(KEY_WORD.findall(word))


def folded(key: str, language: str = "") -> str:
    """Without accents and stress marks, for a word that the dictionary lacks as written."""
    if key.isascii():
        return key
    own = _OWN_LETTERS.get(language, "")
    letters = (c if c in own else _ACCENT.sub("", unicodedata.normalize("NFD", c)) for c in key)
    return "".join(letters).translate(_PLAIN)
