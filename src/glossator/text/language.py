"""Whether a text is plainly in another language than English."""

from collections.abc import Iterable

import regex

from glossator.text.function_words import ONLY_ENGLISH
from glossator.text.lemmas import is_known
from glossator.text.tokens import normalise
from glossator.text.words import word_spans

_CODES = {
    "eng": "en", "spa": "es", "fra": "fr", "ita": "it", "rus": "ru", "deu": "de", "nld": "nl",
    "por": "pt", "cat": "ca", "ron": "ro", "pol": "pl", "ces": "cs", "slk": "sk", "slv": "sl",
    "hrv": "hbs", "swe": "sv", "dan": "da", "nob": "nb", "fin": "fi", "hun": "hu", "tur": "tr",
    "ind": "id", "ukr": "uk", "bul": "bg", "ell": "el", "hin": "hi",
}  # fmt: skip
_STRETCHES, _STRETCH = 20, 100  # pyfranc reads about 2,000 characters
_PLAINLY_ENGLISH, _MAY_BE_ENGLISH, _SHORT = 0.1, 0.75, 15
_LATIN = regex.compile(r"\p{Latin}")


def _sample(text: str) -> str:
    """Stretches from all over a long text, each without the cut words at its ends."""
    if len(text) <= _STRETCHES * _STRETCH:
        return text
    starts = (len(text) * number // _STRETCHES for number in range(_STRETCHES))
    stretches = (text[start : start + _STRETCH].split() for start in starts)
    return " ".join(word for words in stretches for word in words[1:-1] or words)


def _listed(word: str, language: str) -> bool:
    return is_known(normalise(word), language) or is_known(word, language)


def _outnumbers_english(language: str, words: list[str]) -> bool:
    """By the words that only one of the two has. One that is only English clears a short text."""
    listed = [(_listed(word, "en"), _listed(word, language)) for word in words]
    # A name may be English in any language.
    english = sum(
        own == (True, False) and (words[at].islower() or not at) for at, own in enumerate(listed)
    )
    if english and len(words) <= _SHORT:
        return False
    theirs = [word for word, own in zip(words, listed, strict=True) if own == (False, True)]
    are_names = any(map(str.islower, words)) and not any(map(str.islower, theirs))
    return len(theirs) > max(2 * english, 1) and not are_names


def other_language(texts: Iterable[str]) -> str | None:
    """None unless they are, as a whole, not English. Else a code, or empty if none can be told.

    Most English shows itself by its grammar words. pyfranc judges the rest, but errs on short
    texts. So its suspicion is checked in simplemma's word lists, which are slow to load.
    """
    text = _sample(" ".join(texts))
    words = [text[start:end] for start, end in word_spans(text, "")]
    if sum(word.lower() in ONLY_ENGLISH for word in words) > _PLAINLY_ENGLISH * len(words):
        return None
    from pyfranc.franc import lang_detect

    ranked = lang_detect(" ".join(words), whitelist=list(_CODES))
    code = _CODES.get(ranked[0][0], "")
    latin = [word for word in words if _LATIN.match(word)]
    # Scripts without spaces have few words, and long ones.
    if len(words) > 1 and 3 * sum(map(len, latin)) < sum(map(len, words)):
        return code if code != "en" else ""
    # Its scores draw together as a text grows, so only a short one's say much.
    is_close = len(words) <= _SHORT and dict(ranked).get("eng", 0) > _MAY_BE_ENGLISH
    if len(words) < 3 or code in ("en", "") or is_close:
        return None
    if sum(not _listed(word, "en") for word in latin) < max(len(latin) / 4, 2):
        return None
    suspects = (_CODES[name] for name, _ in ranked[:2])
    return next((own for own in suspects if _outnumbers_english(own, latin)), None)
