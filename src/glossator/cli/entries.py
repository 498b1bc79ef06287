"""The commands that read a corpus as a lexicographer does: `entry`, `gaps` and `change`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.defining import gloss_lines
from glossator.cli.output import highlighted, note, print_json, progress_bars, show

if TYPE_CHECKING:
    from glossator.entry.draft import CitedUse, DraftEntry

_UNSEEN_SHOWN = 8
_DRAFTER = (
    "model", "dictionary", "vectors", "encoder", "language", "writer", "encoding",
    "dictionary_encoding", "text_field",
)  # fmt: skip


def _for_drafter(given: dict[str, Any]) -> dict[str, Any]:
    """From a command's own arguments."""
    columns = options.columns_of(given["columns"])
    return {name: given[name] for name in _DRAFTER if name in given} | {"columns": columns}


def _quoted(use: "CitedUse", lead: str = "   > ") -> Any:
    target = use.sentence[use.start : use.end]
    return highlighted(f"{lead}{use.sentence}  ({use.cited})", use.start + len(lead), target)


def entry(
    corpus: options.Corpus,
    word: Annotated[list[str] | None, Argument(help="Headwords. Quote a phrase.")] = None,
    words: options.WordList = None,
    senses: Annotated[
        int | None, Option(help="The number of senses.", show_default="chosen by itself")
    ] = None,
    sample: Annotated[int, Option(help="How many of a word's sentences to group.")] = 300,
    out: Annotated[
        Path | None, Option(help="Export to .json, .csv, .tsv, .md, or .xml for TEI Lex-0.")
    ] = None,
    dictionary: options.Dictionary = None,
    encoder: options.Encoder = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    language: options.Language = None,
    writer: options.Writer = None,
    text_field: options.TextField = None,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: options.DictionaryEncoding = None,
    columns: options.Columns = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Draft a dictionary entry from a word's uses in a corpus."""
    given = _for_drafter(locals())
    from glossator.entry.exports import check_export
    from glossator.files.writing import check_outside

    if bool(word) == bool(words):
        raise glossator.GlossatorError("Give either words, such as bank, or --words FILE.")
    inputs = corpus, words, dictionary, model, vectors, encoder
    if out:
        check_outside(out, corpus)
        check_export(out, overwrite, *inputs)
    with progress_bars() as progress:
        drafter = glossator.Drafter(corpus, progress=progress, **given)
        if out and drafter.dictionary:  # it may be a default that no option named
            check_export(out, overwrite, drafter.dictionary.paths)
        drafts = drafter.entries(
            words or word or [], senses=senses, sample=sample, encoding=encoding, progress=progress
        )
    if out:
        glossator.export_entries(drafts, out, overwrite=overwrite)
    if json:
        print_json(drafts[0] if word and len(word) == 1 else {"entries": drafts})
    elif out:
        show(f"{out}: {len(drafts):,} {'entry' if len(drafts) == 1 else 'entries'}")
    else:
        for draft in drafts:
            _show_entry(draft)


def _show_entry(draft: "DraftEntry") -> None:
    from glossator.dictionary.types import DRAFT
    from glossator.entry.exports import NEW_SENSE, apart_of, words_of

    lines: list[object] = [f"{draft.word}: {draft.sampled:,} of {draft.sentences:,} sentences"]
    for sense in draft.senses:
        marks = [NEW_SENSE] * (sense.in_dictionary is False) + [DRAFT] * sense.draft
        marks += [sense.quoted, sense.label]
        parts = [f"{sense.number}. {sense.share:.0%}", f"({sense.pos})" * bool(sense.pos)]
        parts += [f"{sense.hint} —"] * (sense.hint not in ("", sense.definition))
        parts += [sense.definition, *(f"[{mark}]" for mark in marks if mark)]
        lines += ["", "  ".join(filter(None, parts))]
        lines += [f"   used like: {', '.join(sense.similar)}"] * bool(sense.similar)
        sides = {"left": sense.left, "right": sense.right}
        lines += [f"   {side}: {words_of(found)}" for side, found in sides.items() if found]
        lines += map(_quoted, sense.examples)
        lines += [f"   {line}" for gloss in sense.glosses for line in gloss_lines(gloss)]
    lines += [""] * bool(draft.apart or draft.unseen)
    lines += [f"{name}, set apart: {text}" for name, text in apart_of(draft).items()]
    if draft.unseen:
        lines.append(f"In the dictionary, but not seen: {len(draft.unseen)}")
        lines += [f"   {own.id}  {own.gloss}" for own in draft.unseen[:_UNSEEN_SHOWN]]
        lines += ["   (--json and --out list the rest)"] * (len(draft.unseen) > _UNSEEN_SHOWN)
    show(*lines, "")


def gaps(
    corpus: options.Corpus,
    dictionary: options.Dictionary = None,
    top: Annotated[int, Option(help="How many of each kind to give.")] = 20,
    kind: Annotated[str | None, Option(help="Only this kind: missing or new-sense.")] = None,
    sample: Annotated[int, Option(help="How many sentences to read for new senses.")] = 8000,
    min_count: Annotated[int, Option(help="The fewest uses that make a gap.")] = 3,
    out: Annotated[
        Path | None, Option(help="Export to .csv or .tsv, as a glossary for --dictionary.")
    ] = None,
    language: options.Language = None,
    writer: options.Writer = None,
    encoder: options.Encoder = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    text_field: options.TextField = None,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: options.DictionaryEncoding = None,
    columns: options.Columns = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Rank the terms and senses that a dictionary lacks."""
    given = _for_drafter(locals())
    from glossator.files.writing import check_new_file, check_outside
    from glossator.gaps.exports import separator_for

    with progress_bars() as progress:
        if out:
            separator_for(out)
            check_outside(out, corpus)
        drafter = glossator.Drafter(corpus, progress=progress, **given)
        if out:
            check_new_file(out, overwrite, corpus, drafter.dictionary and drafter.dictionary.paths)
        sizes: dict[str, Any] = {"top": top, "sample": sample, "min_count": min_count}
        found = glossator.find_gaps(drafter, kind=kind, progress=progress, **sizes)
    if out:
        glossator.export_gaps(found, out, overwrite=overwrite)
    if not all(gap.gloss for gap in found.words) and (command := drafter.models.writer_to_get):
        note(f"To have definitions drafted, run `{command}`.")
    if json:
        print_json(found)
        return
    for gap in found.words:
        short = f" ({gap.abbreviation})" * bool(gap.abbreviation)
        like = f", used like {', '.join(gap.similar)}" * bool(gap.similar)
        show(
            f"{gap.word}{short}: {gap.kind}, {gap.count:,} sentences{like}",
            *(f"   {line}" for line in (gloss_lines(gap.gloss) if gap.gloss else [])),
            *map(_quoted, gap.examples[:2]),
        )
    show(*["No gaps were found."] * (not found.words))
    if 0 < found.sampled < found.sentences:
        show(f"New senses were sought in {found.sampled:,} of {found.sentences:,} sentences.")


def change(
    corpus: Annotated[
        list[Path], Option(help="Give two: the older text or folder, then the newer.")
    ],
    word: Annotated[
        list[str] | None, Argument(help="Words to compare.", show_default="found by itself")
    ] = None,
    words: options.WordList = None,
    top: Annotated[
        int | None, Option(help="How many words to give.", show_default="all given, or 20")
    ] = None,
    sample: Annotated[int, Option(help="How many uses of a word to take from each corpus.")] = 100,
    scan: Annotated[int, Option(help="How many sentences of each to read, to find words.")] = 4000,
    plot: Annotated[
        Path | None, Option(help="Draw the senses' shares: .png, .svg or .pdf.")
    ] = None,
    dictionary: options.Dictionary = None,
    language: options.Language = None,
    writer: options.Writer = None,
    encoder: options.Encoder = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    text_field: options.TextField = None,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: options.DictionaryEncoding = None,
    columns: options.Columns = None,
    overwrite: options.Overwrite = False,
    json: options.Json = False,
) -> None:
    """Rank words by how far their meaning differs between two corpora."""
    given = _for_drafter(locals())
    from glossator.change.plotting import caption_of
    from glossator.files.pictures import check_picture
    from glossator.files.writing import check_outside

    if len(corpus) != 2:
        raise glossator.GlossatorError("Give --corpus twice: the older, and then the newer.")
    if word and words:
        raise glossator.GlossatorError("Give either words, such as plane, or --words FILE.")
    if plot:
        check_outside(plot, corpus)
        check_picture(plot, overwrite, corpus, words, dictionary)
    with progress_bars() as progress:
        sizes: dict[str, Any] = {"top": top, "sample": sample, "scan": scan}
        found = glossator.changes(
            corpus[0], corpus[1], words or word or None, progress=progress, **sizes, **given
        )
    if plot:
        glossator.plot_changes(found, plot, overwrite=overwrite)
    if json:
        print_json(found)
        return
    for own in found.words:
        show(f"{own.word}: change {own.change:.2f}, in {own.sampled[0]} and {own.sampled[1]} uses")
        for sense in own.senses:
            old, new = sense.shares
            show(f"  {old:4.0%} -> {new:4.0%}  {caption_of(sense)}")
            if abs(new - old) >= 0.1:
                show(_quoted(sense.examples[new > old][0], "      > "))
    show(*["No word is common enough in both corpora."] * (not found.words))
