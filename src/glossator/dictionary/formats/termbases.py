"""TBX termbases of every version and style, and TEI dictionaries such as FreeDict's."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from glossator.dictionary.formats.bilingual import UNKNOWN
from glossator.dictionary.formats.labels import sort_labels
from glossator.dictionary.formats.rows import clean
from glossator.dictionary.types import DRAFT, Entry
from glossator.errors import GlossatorError
from glossator.files.markup import read_elements
from glossator.progress import Progress
from glossator.text.labels import language_of, part_of_speech

TBX_ROOTS, TEI_ROOTS = {"martif", "tbx"}, {"TEI", "TEI.2", "teiCorpus"}
_LANGUAGE, _ID = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("lang", "id"))
_LANGUAGES, _TERMS = {"langSet", "langSec"}, {"tig", "ntig", "termSec"}
_HISTORY = {"transacGrp", "transac", "date"}
_TRANSLATIONS = {"trans", "translation", "translationEquivalent"}
_LENT = "definition", "source"
Facts = dict[str, list[str]]


def _text(element: Element | None, place: str) -> str:
    return "" if element is None else clean("".join(element.itertext()), element.tag, place)


def _category(element: Element) -> str:
    """A `type` names it or, in DCT style, the tag."""
    return element.tag if element.tag == "term" else element.get("type", element.tag)


def _facts(element: Element, place: str, about: str = "") -> Facts:
    """A level's own data categories. The source of a context is a `context source`."""
    facts: Facts = {}
    for at, child in enumerate(element):
        if child.tag in _LANGUAGES | _TERMS | _HISTORY:
            continue
        if child.tag.endswith("Grp") and len(child):
            head = _category(child[0])
            is_aside = child.tag == "descripGrp" and head != "definition"
            found = _facts(child, place, head if is_aside else about)
        else:
            is_head = at == 0 and element.tag == "descripGrp"
            name = f"{about} {_category(child)}" if about and not is_head else _category(child)
            found = {name: [text]} if (text := _text(child, place)) else {}
        for name, texts in found.items():
            facts.setdefault(name, []).extend(texts)
    return facts


def _within(outer: Facts, inner: Facts) -> Facts:
    """The inner level's facts win, but a definition keeps its own source."""
    if "definition" in outer and "definition" not in inner and "source" in outer:
        inner = {"term source" if name == "source" else name: own for name, own in inner.items()}
    return outer | inner


def _terms(concept: Element, place: str) -> Iterator[tuple[str, tuple[str, ...], Facts]]:
    """Each term's language, the terms of that language, and all that is said of it."""
    shared = _facts(concept, place)
    for section in (child for child in concept if child.tag in _LANGUAGES):
        terms = [_facts(child, place) for child in section if child.tag in _TERMS]
        words = tuple(word for term in terms for word in term.get("term", [])[:1])
        outer = _within(shared, _facts(section, place))
        for term in terms:
            yield section.get(_LANGUAGE) or section.get("lang", ""), words, _within(outer, term)


def tbx_entries(path: Path, progress: Progress) -> Iterator[tuple[str, Entry]]:
    """A term takes the nearest definition: its own, its language's, or its concept's.

    With none of those it takes another term's, best in its own language, and next in English.
    """
    concepts = read_elements(path, {"termEntry", "conceptEntry"}, progress)
    for number, concept in enumerate(concepts, 1):
        terms = list(_terms(concept, place := f"{path}, concept {number}"))
        defined = {code: facts for code, _, facts in reversed(terms) if "definition" in facts}
        spare = min(reversed(defined), key=lambda code: language_of(code) != "en", default="")
        for language, words, own in terms:
            lender = language if language in defined else spare
            lent = {k: v for k, v in defined.get(lender, {}).items() if k in _LENT}
            facts = dict(own) if "definition" in own else _within(lent, own)
            word, gloss, pos = (
                facts.pop(name, [""])[0] for name in ("term", "definition", "partOfSpeech")
            )
            examples = (*facts.pop("context", []), *facts.pop("example", []))
            entry = Entry(
                word,
                gloss,
                part_of_speech("noun" if pos == "properNoun" else pos),
                examples[0] if examples else "",
                concept.get("id", ""),
                examples=examples,
                synonyms=words,
                related=tuple(facts.get("subjectField", ())),
                language=language,
                fields={name: "; ".join(values) for name, values in facts.items()},
                gloss_language="" if lender == language else lender,
            )
            yield place, entry


def _part_of_speech(levels: list[Element], place: str) -> str:
    paths = "gramGrp/gram[@type='pos']", "gramGrp/pos", "form/gramGrp/gram[@type='pos']", "pos"
    found = (_text(level.find(path), place) for level in reversed(levels) for path in paths)
    return part_of_speech(next(filter(None, found), ""))


def _senses(levels: list[Element]) -> Iterator[list[Element]]:
    """Each sense, after the elements that hold it. One that only groups others is none."""
    inner = [child for child in levels[-1] if child.tag in ("sense", "hom")]
    if levels[-1].find("def") is not None or not (inner or levels[-1].find("entry") is not None):
        yield levels
    for child in inner:
        yield from _senses([*levels, child])


def _translations(levels: list[Element], place: str) -> tuple[str, str]:
    """Those of the innermost level that has any, and their language."""
    for level in reversed(levels):
        holders = [c for c in level if c.tag == "trans" or c.get("type") in _TRANSLATIONS]
        words = [w for own in holders for w in own.iter() if w.tag in ("quote", "orth", "tr")]
        quoted = {id(q) for own in holders for q in own.findall("cit[@type='example']//quote")}
        if words := [word for word in words if id(word) not in quoted]:
            language = holders[0].get(_LANGUAGE) or words[0].get(_LANGUAGE) or UNKNOWN
            return ", ".join(_text(word, place) for word in words), language
    return "", ""


def _labels(levels: list[Element], place: str) -> tuple[str, ...]:
    """`entry` writes a sense's share of its corpus as a label too, which is left out."""
    paths = "usg", "form/usg", "gramGrp/usg", "def/usg"
    found = (usage for level in levels for path in paths for usage in level.findall(path))
    texts = (_text(usage, place) or usage.get("norm") or usage.get("value") for usage in found)
    return (*(text for text in texts if text and not text.endswith("%")), *_genders(levels, place))


def _genders(levels: list[Element], place: str) -> Iterator[str]:
    paths = "gramGrp/gen", "form/gramGrp/gen", "gramGrp/gram[@type='gender']"
    for own in (own for level in levels for path in paths for own in level.findall(path)):
        letter = _text(own, place)[:1].lower()
        yield from (name for name in ("masculine", "feminine", "neuter") if name[0] == letter)


def _tei_sense(levels: list[Element], place: str) -> Entry:
    """A translation is the gloss of a sense that has no definition."""
    sense, labels = levels[-1], sort_labels(_labels(levels, place))
    notes = {n.get("n", ""): _text(n, place) for n in sense.findall("note[@type='field']")}
    if sense.find("def[@cert='low']") is not None:
        notes["draft"] = DRAFT
    quotes = sense.findall("cit[@type='example']/quote") + sense.findall("eg/q")
    examples = tuple(_text(quote, place) for quote in quotes)
    gloss = "; ".join(_text(own, place) for own in sense.findall("def"))
    translation, language = _translations(levels, place)
    if gloss and translation:
        notes["translation"] = translation
    return Entry(
        gloss=gloss or translation,
        pos=_part_of_speech(levels, place),
        example=examples[0] if examples else "",
        id=_text(sense.find("note[@type='id']"), place) or sense.get(_ID, ""),
        weight=labels.weight,
        examples=examples,
        related=labels.context,
        fields=labels.fields | notes,
        gloss_language="" if gloss else language,
    )


def tei_entries(path: Path, progress: Progress) -> Iterator[Entry]:
    for number, outer in enumerate(read_elements(path, {"entry"}, progress), 1):
        place, word = f"{path}, entry {number}", ""
        for element in outer.iter("entry"):  # a nested one may share its headword
            spellings: dict[bool, list[str]] = {True: [], False: []}
            for form in element.findall("form") + element.findall("form/form"):
                spellings[form.get("type") in ("inflected", "infl")] += [
                    _text(o, place) for o in form.findall("orth")
                ]
            if not (word := next(iter(spellings[False]), word)) and element.find("entry") is None:
                raise GlossatorError(f"{place} has no word. Add one, or remove the entry.")
            for levels in _senses([element]):
                yield replace(
                    _tei_sense(levels, place),
                    word=word,
                    forms=tuple(spellings[True]),
                    variants=tuple(spellings[False]) * (len(spellings[False]) > 1),
                    language=outer.get(_LANGUAGE, ""),
                )
