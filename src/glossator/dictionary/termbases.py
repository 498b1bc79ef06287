"""TBX termbases of every version and style, and TEI dictionaries such as `entry` writes."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from glossator.dictionary.rows import clean
from glossator.dictionary.types import DRAFT, Entry
from glossator.files.markup import read_elements
from glossator.progress import Progress
from glossator.text.labels import part_of_speech

TBX_ROOTS, TEI_ROOTS = {"martif", "tbx"}, {"TEI", "teiCorpus"}
_LANGUAGE, _ID = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("lang", "id"))
_LANGUAGES, _TERMS = {"langSet", "langSec"}, {"tig", "ntig", "termSec"}
_HISTORY = {"transacGrp", "transac", "date"}


def _text(element: Element | None, place: str) -> str:
    return "" if element is None else clean("".join(element.itertext()), element.tag, place)


def _facts(element: Element, place: str) -> dict[str, list[str]]:
    """A level's own data categories, whether a `type` names them or, in DCT style, the tag."""
    facts: dict[str, list[str]] = {}
    waiting = list(element)[::-1]
    while waiting:
        if (child := waiting.pop()).tag in _LANGUAGES | _TERMS | _HISTORY:
            continue
        if child.tag.endswith("Grp"):
            waiting += list(child)[::-1]
        elif text := _text(child, place):
            facts.setdefault(
                child.tag if child.tag == "term" else child.get("type", child.tag), []
            ).append(text)
    return facts


def tbx_entries(path: Path, progress: Progress) -> Iterator[tuple[str, Entry]]:
    """A term takes the nearest definition: its own, its language's, or its concept's."""
    for number, concept in enumerate(
        read_elements(path, {"termEntry", "conceptEntry"}, progress), 1
    ):
        place = f"{path}, concept {number}"
        shared = _facts(concept, place)
        for section in (child for child in concept if child.tag in _LANGUAGES):
            terms = [_facts(child, place) for child in section if child.tag in _TERMS]
            words = tuple(word for term in terms for word in term.get("term", [])[:1])
            for term in terms:
                facts = shared | _facts(section, place) | term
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
                    language=section.get(_LANGUAGE) or section.get("lang", ""),
                    fields={name: "; ".join(values) for name, values in facts.items()},
                )
                yield place, entry


def _part_of_speech(element: Element, place: str) -> str:
    paths = "gramGrp/gram[@type='pos']", "gramGrp/pos", "form/gramGrp/gram[@type='pos']", "pos"
    return part_of_speech(next(filter(None, (_text(element.find(p), place) for p in paths)), ""))


def tei_entries(path: Path, progress: Progress) -> Iterator[tuple[str, Entry]]:
    for number, outer in enumerate(read_elements(path, {"entry"}, progress), 1):
        place, word = f"{path}, entry {number}", ""
        for element in outer.iter("entry"):  # a nested one may share its headword
            spellings = {True: [], False: []}  # type: dict[bool, list[str]]
            for form in element.findall("form") + element.findall("form/form"):
                spellings[form.get("type") == "inflected"] += [
                    _text(o, place) for o in form.findall("orth")
                ]
            word = next(iter(spellings[False]), word)
            senses = [own for top in element.findall("sense") for own in top.iter("sense")]
            # A sense that only groups others has nothing to say itself.
            senses = [s for s in senses if s.find("def") is not None or s.find("sense") is None]
            for sense in senses or [element] * (element.find("entry") is None):
                notes = {
                    n.get("n", ""): _text(n, place) for n in sense.findall("note[@type='field']")
                }
                if sense.find("def[@cert='low']") is not None:
                    notes["draft"] = DRAFT
                examples = tuple(
                    _text(q, place) for q in sense.findall("cit[@type='example']/quote")
                )
                entry = Entry(
                    word,
                    "; ".join(_text(own, place) for own in sense.findall("def")),
                    _part_of_speech(sense, place) or _part_of_speech(element, place),
                    examples[0] if examples else "",
                    _text(sense.find("note[@type='id']"), place) or sense.get(_ID, ""),
                    examples=examples,
                    forms=tuple(spellings[True]),
                    variants=tuple(spellings[False]) * (len(spellings[False]) > 1),
                    language=outer.get(_LANGUAGE, ""),
                    fields=notes,
                )
                yield place, entry
