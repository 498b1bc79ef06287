"""XML, read an element at a time and with namespaces dropped."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

from glossator.errors import GlossatorError
from glossator.files.opening import read_bytes, share_read
from glossator.progress import Progress, silent

DEEPEST = 200
_PROLOG = 1 << 20


class _Root(Exception):
    pass


def _refuse_entity(file: object, name: str, *_: object) -> None:
    raise GlossatorError(
        f"{file} declares the XML entity '{name}', which could expand without limit. Write "
        "its text out in full, as `xmllint --noent --dropdtd` does."
    )


def _limited_parser(file: object) -> expat.XMLParserType:
    depth = 0

    def move(step: int, *_: object) -> None:
        nonlocal depth
        if (depth := depth + step) > DEEPEST:
            raise GlossatorError(f"{file} nests its XML over {DEEPEST} levels deep.")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = partial(move, 1), partial(move, -1)
    parser.EntityDeclHandler = partial(_refuse_entity, file)
    return parser


def within_limits(pieces: Iterable[str], path: Path) -> Iterator[str]:
    """The same pieces. A corpus's XML need not be well formed, so only the limits are held."""
    parser = _limited_parser(path)
    # An entity such as `&nbsp;` is then no fault, at which the checks would stop.
    parser.UseForeignDTD(True)
    for piece in pieces:
        with suppress(expat.ExpatError):
            parser.Parse(piece)
        yield piece


def check_xml(data: bytes | str, file: str) -> None:
    """Holds a document to the same limits, before another parser is given it."""
    try:
        _limited_parser(file).Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise GlossatorError(f"{file} is broken XML: {error}.") from None


def root_of(path: Path) -> str:
    """The name of the top element, if the file begins as XML. Entities are refused."""

    def found(name: str, attributes: object) -> None:
        raise _Root(name.rpartition(":")[2])

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EntityDeclHandler = found, partial(_refuse_entity, path)
    with read_bytes(path) as file:
        try:
            parser.Parse(file.read(_PROLOG))
        except _Root as root:
            return str(root)
        except (expat.ExpatError, LookupError, ValueError):
            pass
    return ""


def read_elements(
    path: Path, names: set[str], progress: Progress = silent
) -> Iterator[ElementTree.Element]:
    """The outermost elements of these names. All else is let go of as it is read."""
    root_of(path)
    parents: list[ElementTree.Element] = []
    with read_bytes(path) as file:
        try:
            for event, element in ElementTree.iterparse(file, ("start", "end")):
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]
                    parents.append(element)
                    if len(parents) > DEEPEST:
                        raise GlossatorError(f"{path} nests its XML over {DEEPEST} levels deep.")
                elif parents.pop() is element and not any(own.tag in names for own in parents):
                    if element.tag in names:
                        progress("Reading bytes", *share_read(file, path))
                        yield element
                    if parents:
                        parents[-1].remove(element)
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise GlossatorError(f"{path} is broken XML: {error}.") from None
