"""Lexicons of the `wn` library: installed ones, and WN-LMF files."""

import math
import re
import shutil
import tarfile
from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import IO, Any
from xml.parsers import expat

from glossator.dictionary.formats.rows import clean
from glossator.dictionary.offence import usage_field
from glossator.dictionary.types import Entry
from glossator.errors import GlossatorError, need_extra, some_of
from glossator.files.markup import root_of
from glossator.files.opening import LARGEST_ZIP_CONTENT, read_bytes, read_text
from glossator.files.scratch import scratch
from glossator.text.labels import language_of, part_of_speech

Placed = Iterator[tuple[str, Entry]]

_DECLARES_UTF8 = re.compile(rb"""<\?xml[^>]*encoding=["']utf-8""", re.IGNORECASE)
_DOCTYPE = re.compile(r"<!DOCTYPE\s[^<>]*(WN-LMF-[\d.]+dtd)[^<>]*>\n?")
# wn accepts these two lines and no other spelling of them.
_PROLOG = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/{}">
"""
_LONGEST_PROLOG = 65_536
_NO_ILI = None, "", "in"
_KIN = "hypernym", "instance_hypernym", "similar", "domain_topic", "exemplifies"
# The Open Multilingual Wordnet's ids hold WordNet 3.0's offsets, but for those of `omw-en31`.
_PRINCETON_ID = re.compile(r"omw-[a-z]+(?:30)?-(\d{8})-([nvars])")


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


def licensed_names(specifier: str) -> list[str]:
    return [
        f"{own.label or own.specifier()} ({own.license or 'no licence stated'})"
        for own in _wn().lexicons(lexicon=specifier)
    ]


def installed_entries(specifier: str) -> Placed:
    """Senses with no definition are left out, as many wordnets define only some."""
    wn = _wn()
    if not wn.lexicons(lexicon=specifier):
        installed = [lexicon.specifier() for lexicon in wn.lexicons()]
        raise GlossatorError(
            f"'{specifier}' is neither a file nor a lexicon that wn has "
            f"({some_of(installed) or 'it has none'}). Get it with: python -m wn download NAME"
        )
    return _sense_entries(_installed(lexicon=specifier), specifier)


def _installed(most: int | None = None, **which: str) -> list[Any]:
    """Exporting reads each table once, where asking sense by sense takes several queries each."""
    wn, found = _wn(), []
    for lexicon in sorted(wn.lexicons(**which), key=lambda own: own.id != "omw-en")[:most]:
        with scratch() as folder:
            wn.export([lexicon], path := folder / "lexicon.xml", "1.1")
            found += wn.lmf.load(path, progress_handler=None)["lexicons"]
    return found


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


def _extend(base: list[dict[str, Any]], additions: list[dict[str, Any]]) -> None:
    """An external item adds to the lists of the item that it names. Any other is new."""
    by_id = {item.get("id"): item for item in base}
    for item in additions:
        if not item.get("external"):
            base.append(item)
        elif target := by_id.get(item["id"]):
            for name, parts in item.items():
                if isinstance(parts, list):
                    _extend(target.setdefault(name, []), parts)


def _with_extensions(lexicons: list[Any], source: str) -> list[Any]:
    """Each extension is merged into its lexicon, which is beside it or else installed."""
    whole = [own for own in lexicons if not own.get("extends")]
    named = {f"{own['id']}:{own['version']}": own for own in whole}
    for extension in (own for own in lexicons if own.get("extends")):
        name = "{id}:{version}".format_map(extension["extends"])
        if name not in named:
            if not (found := _installed(lexicon=name)):
                raise GlossatorError(
                    f"{source} extends the lexicon {name}, which is neither beside it nor "
                    f"installed. Get it with: python -m wn download {name}"
                )
            whole += _with_extensions(found, name)
            named[name] = whole[-1]
        for part in ("entries", "synsets"):
            _extend(named[name].setdefault(part, []), extension.get(part, []))
    return whole


def _glosses_to_lend(lexicons: list[Any]) -> dict[str, dict[str, str]]:
    """By ILI and then language. With no English lexicon among these, an installed one lends."""
    synsets = (synset for own in lexicons for synset in own.get("synsets", []))
    lacking = any(synset.get("ili") not in _NO_ILI and not _gloss(synset) for synset in synsets)
    if lacking and all(language_of(own["language"]) != "en" for own in lexicons):
        lexicons = [*lexicons, *_installed(1, lang="en")]
    glosses: dict[str, dict[str, str]] = defaultdict(dict)
    for lexicon in lexicons:
        language = language_of(lexicon["language"])
        for synset in lexicon.get("synsets", []):
            if synset.get("ili") not in _NO_ILI and (gloss := _gloss(synset)):
                glosses[synset["ili"]].setdefault(language, gloss)
    return glosses


def _kin(item: dict[str, Any], kinds: Container[str], words: dict[str, list[str]]) -> list[str]:
    """The first word of each synset or sense that it is related to in one of these ways."""
    targets = (own["target"] for own in item.get("relations", []) if own["relType"] in kinds)
    return [word for target in targets for word in words.get(target, [])[:1]]


def _sense_entries(lexicons: list[Any], source: str) -> Placed:
    """A sense with no definition borrows one through the ILI: in its language, or in English."""
    lexicons = _with_extensions(lexicons, source)
    synsets = {s["id"]: s for lexicon in lexicons for s in lexicon.get("synsets", [])}
    lent = _glosses_to_lend(lexicons)
    if not (lent or any(map(_gloss, synsets.values()))):
        raise GlossatorError(
            f"{source} is a wordnet with no definitions, so it has no glosses to give. It can "
            "borrow the English wordnet's. Get that with: python -m wn download omw-en:1.4"
        )
    entries = [(entry, own["language"]) for own in lexicons for entry in own.get("entries", [])]
    words = defaultdict(list)
    for entry, _ in entries:
        for sense in entry.get("senses", []):
            for name in (sense["id"], sense["synset"]):
                words[name].append(entry["lemma"]["writtenForm"])
    for entry, language in entries:
        codes = language_of(language), "en"
        for sense in sorted(entry.get("senses", []), key=lambda sense: sense.get("n") or math.inf):
            synset, place = synsets.get(sense["synset"], {}), f"{source}, {sense['id']}"
            glosses = {"": _gloss(synset)} | {
                code: lent.get(synset.get("ili", ""), {}).get(code, "") for code in codes
            }
            if (code := next((code for code in glosses if glosses[code]), None)) is not None:
                found = _entry(entry, sense, synset, words, place)
                gloss = clean(glosses[code], "gloss", place)
                yield place, replace(found, gloss=gloss, language=language, gloss_language=code)


def _entry(
    entry: Any, sense: Any, synset: dict[str, Any], words: dict[str, list[str]], place: str
) -> Entry:
    quoted = (e.get("text", "") for part in (sense, synset) for e in part.get("examples", []))
    examples = tuple(re.sub(r'^"([^"]*)"$', r"\1", clean(e, "example", place)) for e in quoted if e)
    category = (synset.get("lexfile") or "").partition(".")[2]
    related = [category] * (category not in ("", "all", "pert", "ppl", "Tops"))
    named = _PRINCETON_ID.fullmatch(sense["synset"])
    return Entry(
        clean(entry["lemma"]["writtenForm"], "word", place),
        pos=part_of_speech(entry["lemma"]["partOfSpeech"]),
        example=examples[0] if examples else "",
        id=sense["id"],
        weight=1.0 + sum(count["value"] for count in sense.get("counts", [])),
        examples=examples,
        synonyms=tuple(words[sense["synset"]]),
        related=(*related, *_kin(synset, _KIN, words)[:4]),
        forms=tuple(form["writtenForm"] for form in entry.get("forms", [])),
        fields=usage_field(w for own in (sense, synset) for w in _kin(own, ["exemplifies"], words)),
        synset=f"{named[1]}-{named[2].replace('s', 'a')}" if named else None,
        hypernyms=tuple(_kin(synset, _KIN[:2], words)),
        in_wordnet=True,
    )
