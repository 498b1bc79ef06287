"""The `define` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.output import highlighted, print_json, show

if TYPE_CHECKING:
    from glossator.lexicon.defining import Definition


def define(
    sentence: Annotated[
        str | None, Argument(help="A sentence with one word in *asterisks*, or a bare word.")
    ] = None,
    word: options.Word = None,
    pos: Annotated[str | None, Option(help="The part of speech, such as noun or verb.")] = None,
    top: Annotated[int, Option(help="How many glosses to give.")] = 3,
    input: Annotated[
        Path | None, Option(help="A file with a sentence a line. Prints a JSON line for each.")
    ] = None,
    model: options.Models = None,
    vectors: options.OwnVectors = None,
    encoding: options.Encoding = "utf-8",
    json: options.Json = False,
) -> None:
    """Say what a word means in a sentence."""
    if (sentence is None) == (input is None):
        raise glossator.GlossatorError(
            'Give either a sentence, such as "The *bank* was closed", or --input FILE.'
        )
    definer = glossator.Definer(model, vectors=vectors)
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
    if not found.known:
        show(f"  '{found.word}' has no vector, so these are guesses from spelling and context.")
    show(*(f"  {gloss.score:.2f}  {gloss.text}" for gloss in found.glosses))
