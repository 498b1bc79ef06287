"""The `define` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.output import highlighted, print_json, show

if TYPE_CHECKING:
    from glossator.lexicon.defining import Definition, Gloss


def define(
    sentence: Annotated[
        str | None, Argument(help="A sentence with one word in *asterisks*, or a bare word.")
    ] = None,
    word: options.Word = None,
    pos: options.Pos = None,
    top: Annotated[int, Option(help="How many glosses to give.")] = 3,
    input: Annotated[
        Path | None, Option(help="A file with a sentence a line. Prints a JSON line for each.")
    ] = None,
    dictionary: options.Dictionary = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: options.DictionaryEncoding = None,
    json: options.Json = False,
) -> None:
    """Say what a word means in a sentence."""
    if (sentence is None) == (input is None):
        raise glossator.GlossatorError(
            'Give either a sentence, such as "The *bank* was closed", or --input FILE.'
        )
    definer = glossator.Definer(
        model, dictionary=dictionary, vectors=vectors, encoding=dictionary_encoding or encoding
    )
    if input is not None:
        for definition in definer.define_file(
            input, word=word, pos=pos, top=top, encoding=encoding
        ):
            print_json(definition)
    else:
        definition = definer.define(sentence or "", word=word, pos=pos, top=top)
        (print_json if json else _show_definition)(definition)


def _show_definition(found: "Definition") -> None:
    show(highlighted(found.sentence, found.start, found.word, found.attention))
    if found.attention:
        show("  attends to: " + ", ".join(f"{a.word} {a.weight:.2f}" for a in found.attention[:5]))
    if not found.glosses:
        show(f"  The dictionary has no '{found.lemma}', and there is no model to write a gloss.")
        return
    if not found.known and found.glosses[0].origin == "generated":
        show(f"  '{found.word}' has no vector, so these are guesses from spelling and context.")
    if found.unsure:
        show("  unsure: none of these is likely to be right")
    show(*(f"  {gloss_line(gloss, found.word)}" for gloss in found.glosses))


def gloss_line(gloss: "Gloss", word: str) -> str:
    other = gloss.origin == "dictionary" and gloss.lemma != word.lower()
    label = " ".join(filter(None, [gloss.lemma * other, gloss.pos]))
    notes = ", ".join(filter(None, [gloss.origin, label]))
    because = f"; because of {', '.join(gloss.because)}" if gloss.because else ""
    return f"{gloss.score:.2f}  {gloss.text}  [{notes}{because}]"
