"""The `vocabulary` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.output import highlighted, print_json, progress_bars, show
from glossator.cli.tagging import list_chapters, with_standard_input
from glossator.errors import some_of

if TYPE_CHECKING:
    from glossator.vocabulary.collecting import Example, Vocabulary

_AROUND = 60  # characters of a long sentence on each side of its word


def vocabulary(
    texts: Annotated[
        list[Path], Argument(help="Files or folders, a Kindle's vocab.db, or - for standard input.")
    ],
    level: Annotated[
        str | None,
        Option(
            help="The reader's level, from A1 to C2. Harder meanings are listed.",
            show_default="B1; with a glossary, all its terms",
        ),
    ] = None,
    known: options.Known = None,
    chapters: options.Chapters = None,
    top: Annotated[int | None, Option(help="How many to give.", show_default="all")] = None,
    out: Annotated[
        Path | None, Option(help="Write .apkg for Anki, .html, .md, .csv, .tsv or .json.")
    ] = None,
    dictionary: options.Dictionary = None,
    language: options.Language = None,
    native: options.Native = None,
    encoder: options.Encoder = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    columns: options.Columns = None,
    text_field: options.TextField = None,
    workers: options.Workers = None,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: options.DictionaryEncoding = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """List the meanings in a book that are worth learning, or a glossary's terms in a text."""
    given = options.passed_on(locals(), "texts")
    if chapters == "":
        list_chapters(texts, encoding, text_field, json)
        return
    with progress_bars() as progress, with_standard_input(texts) as (paths, _):
        found = glossator.find_vocabulary(paths, progress=progress, **given)
    if json:
        print_json(found)
    elif out:
        show(f"{out}: {len(found.words):,} meaning{'s' * (len(found.words) != 1)}")
    else:
        _show(found)


def _show_example(lead: str, example: "Example") -> None:
    text, start, end = example.sentence, example.start, example.end
    before, after = text[:start], text[end:]
    if len(before) > _AROUND:
        before = "…" + before[-_AROUND:].split(" ", 1)[-1]
    if len(after) > _AROUND:
        after = after[:_AROUND].rsplit(" ", 1)[0] + "…"
    line = f"  {lead}{before}{text[start:end]}{after} ({example.place})"
    show(highlighted(line, 2 + len(lead + before), text[start:end]))


def _show(found: "Vocabulary") -> None:
    from glossator.vocabulary.exports import UNFIT
    from glossator.vocabulary.wording import facts_of, shown_gloss

    for word in found.words:
        show(f"{word.lemma} ({facts_of(word)}): {shown_gloss(word)}")
        for example in word.examples[:1]:
            _show_example("", example)
        for example in word.unfit:
            _show_example(f"{UNFIT}: ", example)
    used = {word.lemma for word in found.words}
    if unused := list({word.lemma: 0 for word in found.unused if word.lemma not in used}):
        show(f"Not in the text: {some_of(unused, 20)}")
    if found.level and not found.words:
        show(f"The text has no new words above {found.level}. Try a lower --level.")
