"""Lexicons of the `wn` library: installed ones, and WN-LMF files."""

import math
import re
import shutil
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import IO, Any
from xml.parsers import expat

from glossator.dictionary.offence import usage_field
from glossator.dictionary.rows import clean
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError, need_extra, some_of
from glossator.files.markup import root_of
from glossator.files.opening import LARGEST_ZIP_CONTENT, read_bytes, read_text
from glossator.files.scratch import scratch
from glossator.text.labels import part_of_speech

Placed = Iterator[tuple[str, Entry]]

_DECLARES_UTF8 = re.compile(rb"""<\?xml[^>]*encoding=["']utf-8""", re.IGNORECASE)
_DOCTYPE = re.compile(r"<!DOCTYPE\s[^<>]*(WN-LMF-[\d.]+dtd)[^<>]*>\n?")
# wn accepts these two lines and no other spelling of them.
_PROLOG = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/{}">
"""
_LONGEST_PROLOG = 65_536
_KIN = "hypernym", "instance_hypernym", "similar", "domain_topic", "exemplifies"


def names_lexicon(path: Path) -> bool:
    """`oewn:2024` is a specifier, unless a file has that name."""
    return bool(re.fullmatch(r"[\w-]{2,}:[\w.+*:-]+", str(path))) and not path.exists()


def _wn() -> ModuleType:
    need_extra("wn", "A wn lexicon")
    import wn
    import wn.lmf

    return wn


def lexicon_database() -> Path:
    return Path(_wn().config.database_path)


def installed_entries(specifier: str) -> Placed:
    """Senses with no definition are left out, as many wordnets define only some."""
    wn = _wn()
    if not wn.lexicons(lexicon=specifier):
        installed = [lexicon.specifier() for lexicon in wn.lexicons()]
        raise GlossatorError(
            f"'{specifier}' is neither a file nor a lexicon that wn has "
            f"({some_of(installed) or 'it has none'}). Get it with: python -m wn download NAME"
        )
    # Exporting reads each table once, where asking sense by sense takes several queries each.
    with scratch() as folder:
        wn.export(wn.lexicons(lexicon=specifier), path := folder / "lexicon.xml", "1.1")
        yield from _sense_entries(wn.lmf.load(path, progress_handler=None)["lexicons"], specifier)


@contextmanager
def _read_xml(path: Path, encoding: str) -> Iterator[IO[str]]:
    """A declared UTF-8 outranks --encoding, which may be meant for another of the files."""
    with read_bytes(path) as raw:
        declared = _DECLARES_UTF8.search(raw.readline(_LONGEST_PROLOG))
    with read_text(path, "utf-8" if declared else encoding) as file:
        try:
            yield file
        except UnicodeError:
            if not declared:
                raise
            raise GlossatorError(f"{path} declares UTF-8, but is not. Save it as UTF-8.") from None


def _load_lmf(path: Path, encoding: str) -> list[Any]:
    wn = _wn()
    root_of(path)
    with _read_xml(path, encoding) as file, scratch() as folder:
        head, plain = file.read(_LONGEST_PROLOG), folder / "lexicon.xml"
        if not (doctype := _DOCTYPE.search(head)):
            raise GlossatorError(
                f"{path} is not a WN-LMF file (no DOCTYPE names a WN-LMF schema), TBX or TEI."
            )
        with plain.open("w", encoding="utf-8") as copy:
            copy.write(_PROLOG.format(doctype[1]) + head[doctype.end() :])
            shutil.copyfileobj(file, copy)
        try:
            return wn.lmf.load(plain, progress_handler=None)["lexicons"]
        except (wn.Error, AssertionError, LookupError, ValueError) as error:
            if isinstance(cause := error.__cause__, expat.ExpatError):
                line = cause.lineno + head.count("\n", 0, doctype.end()) - _PROLOG.count("\n")
                reason = expat.ErrorString(cause.code)
                raise GlossatorError(f"{path}, line {line} is broken XML: {reason}.") from None
            reason = str(error) or "an element lacks an attribute or a part that it must have"
            raise GlossatorError(f"{path} is not a WN-LMF file: {reason}.") from None


def lmf_entries(path: Path, encoding: str) -> Placed:
    return _sense_entries(_load_lmf(path, encoding), str(path))


def _packed_lexicons(archive: tarfile.TarFile, path: Path, encoding: str) -> Iterator[Any]:
    size = 0
    for member in archive:
        if (size := size + member.size) > LARGEST_ZIP_CONTENT:
            raise GlossatorError(f"{path} unpacks to over {LARGEST_ZIP_CONTENT >> 30} GB.")
        # macOS adds a hidden twin of each file.
        is_xml = member.name.lower().endswith(".xml") and "/._" not in f"/{member.name}"
        if is_xml and member.isfile() and (file := archive.extractfile(member)):
            with scratch() as folder:
                with (plain := folder / "lexicon.xml").open("wb") as copy:
                    shutil.copyfileobj(file, copy)
                try:
                    yield from _load_lmf(plain, encoding)
                except GlossatorError as error:
                    message = str(error).replace(str(plain), f"{path}:{member.name}")
                    raise GlossatorError(message) from None


def packed_entries(path: Path, encoding: str) -> Placed:
    """Of a package or collection, as the Open Multilingual Wordnet ships them."""
    try:
        with read_bytes(path) as file, tarfile.open(fileobj=file, mode="r|*") as archive:
            lexicons = list(_packed_lexicons(archive, path, encoding))
    except tarfile.TarError as error:
        raise GlossatorError(f"{path} cannot be unpacked: {error}.") from None
    if not lexicons:
        raise GlossatorError(f"{path} holds no WN-LMF file. Unpack it, and give a file or folder.")
    return _sense_entries(lexicons, str(path))


def _gloss(synset: dict[str, Any]) -> str:
    texts = (definition.get("text", "").strip() for definition in synset.get("definitions", []))
    return next(filter(None, texts), "")


def _sense_entries(lexicons: list[Any], source: str) -> Placed:
    """A sense with no definition borrows one through the ILI, where a lexicon beside it has one."""
    synsets = {s["id"]: s for lexicon in lexicons for s in lexicon.get("synsets", [])}
    by_ili = {
        s["ili"]: _gloss(s)
        for s in synsets.values()
        if s.get("ili") not in (None, "", "in") and _gloss(s)
    }
    if not any(map(_gloss, synsets.values())):
        raise GlossatorError(
            f"{source} is a wordnet with no definitions, so it has no glosses to give. "
            "Give a collection that also holds the English wordnet, to borrow that one's."
        )
    entries = [
        (e, own["language"]) for own in lexicons for e in own.get("entries", []) if "lemma" in e
    ]
    members = defaultdict(list)
    for entry, _ in entries:
        for sense in entry.get("senses", []):
            members[sense.get("synset")].append(entry["lemma"]["writtenForm"])
    for entry, language in entries:
        for sense in sorted(entry.get("senses", []), key=lambda sense: sense.get("n") or math.inf):
            synset, place = synsets.get(sense.get("synset"), {}), f"{source}, {sense['id']}"
            quoted = (
                e.get("text", "") for part in (sense, synset) for e in part.get("examples", [])
            )
            examples = tuple(
                re.sub(r'^"([^"]*)"$', r"\1", clean(e, "example", place)) for e in quoted if e
            )
            links = synset.get("relations", [])
            kin = (r["target"] for r in links if r["relType"] in _KIN)
            usages = (r["target"] for r in links if r["relType"] == "exemplifies")
            category = (synset.get("lexfile") or "").partition(".")[2]
            related = [category] * (category not in ("", "all", "pert", "ppl", "Tops"))
            found = Entry(
                clean(entry["lemma"]["writtenForm"], "word", place),
                clean(_gloss(synset) or by_ili.get(synset.get("ili"), ""), "gloss", place),
                part_of_speech(entry["lemma"]["partOfSpeech"]),
                examples[0] if examples else "",
                sense["id"],
                1.0 + sum(count["value"] for count in sense.get("counts", [])),
                examples=examples,
                synonyms=tuple(members[sense["synset"]]),
                related=(
                    *related,
                    *(word for name in islice(kin, 4) for word in members[name][:1]),
                ),
                forms=tuple(f["writtenForm"] for f in entry.get("forms", []) if "writtenForm" in f),
                language=language,
                in_wordnet=True,
                fields=usage_field(word for name in usages for word in members[name][:1]),
            )
            yield from [(place, found)] * bool(found.gloss)
