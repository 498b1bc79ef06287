"""A vocabulary as a deck for Anki."""

import hashlib
import io
import itertools
import re
import sqlite3
import time
import zipfile
from contextlib import closing
from html import escape

from glossator.errors import need_extra
from glossator.vocabulary.collecting import Meaning, Vocabulary
from glossator.vocabulary.wording import marked, remarks

_FIELDS = [
    *("Word", "Part of speech", "Sentence", "Hint", "Translation"),
    *("Meaning", "Level", "Place", "Credit"),
]
_FRONT = "<h1>{{Word}}</h1><small>{{Part of speech}}</small><p>{{Sentence}}</p>"
_BACK = (
    '{{FrontSide}}<hr id="answer"><p><b>{{Translation}}</b></p><p>{{Hint}}</p>'
    "<p><small>{{Meaning}}<br>{{Level}} {{Place}}<br>{{Credit}}</small></p>"
)
_STYLE = ".card { font: 20px/1.5 Georgia, serif; text-align: center } small { opacity: .65 }"
# Anki replaces a note with an imported one only if that is newer. These are as old as can be, so
# neither an earlier book's card nor a learner's edit is ever replaced.
_LAST_CHANGED = 1


def _card_text(text: str) -> str:
    """Anki also acts on `[sound:…]`, `[latex]`, `{{c1::…}}` and MathJax's `\\(…\\)`."""
    text = escape(re.sub(r"[\x00-\x1f]", " ", text))
    return text.replace("[", "&#91;").replace("{", "&#123;").replace("\\", "<span>\\</span>")


def _number(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:5])


def _voice(language: str) -> str:
    """Anki names its voices by language and country."""
    from langcodes import Language

    return f"{language}_{Language.get(language).maximize().territory}"


def _fields(word: Meaning, credit: str) -> list[str]:
    best, hint = word.examples[:1], word.hint or word.gloss
    front = word.lemma, ", ".join(filter(None, [word.pos, word.gender]))
    back = hint + remarks(word), ", ".join(word.translation), word.gloss * (word.gloss != hint)
    notes = word.level or word.status, "".join(own.cited for own in best), credit
    sentence = "".join(marked(own, _card_text, "<b>", "</b>") for own in best)
    return [*map(_card_text, front), sentence, *map(_card_text, (*back, *notes))]


def deck_of(vocabulary: Vocabulary) -> bytes:
    need_extra("vocabulary", "An Anki deck")
    import genanki

    name = re.sub(":+", ":", " ".join(vocabulary.title.split())) or "Vocabulary"  # `::` nests decks
    deck = genanki.Deck(_number(name), name, _card_text(" ".join(vocabulary.credits.values())))
    language = vocabulary.language
    front = _FRONT + "{{tts " + _voice(language) + ":Word}}"
    template, kind = {"name": "Meaning", "qfmt": front, "afmt": _BACK}, f"Glossator ({language})"
    fields = [{"name": own} for own in _FIELDS]
    model = genanki.Model(_number(f"{kind} {_FIELDS}"), kind, fields, [template], _STYLE)
    for place, word in enumerate(vocabulary.words, 1):
        texts = _fields(word, vocabulary.credits.get(word.source or "", ""))
        guid = genanki.guid_for("glossator", language, word.lemma, word.card or word.pos)
        deck.add_note(genanki.Note(model, texts, guid=guid, due=place))
    # genanki's own `write_to_file` leaves a copy of the deck in the temporary folder.
    ids, packed = itertools.count(int(time.time() * 1000)), io.BytesIO()
    with closing(sqlite3.connect(":memory:")) as database:
        genanki.Package(deck).write_to_db(database.cursor(), _LAST_CHANGED, ids)
        database.commit()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("collection.anki2", database.serialize())
            archive.writestr("media", "{}")
    return packed.getvalue()
