"""The commands `define`, `compare` and `download`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import glossator
from glossator.cli import options
from glossator.cli.output import highlighted, note, print_json, progress_bars, show

if TYPE_CHECKING:
    from glossator.define.answering import Definition
    from glossator.define.definer import Definer
    from glossator.reading.glosses import Gloss

_LONGEST_LABELS = 60
_KINDS = {"name": "a name", "grammar": "a grammar word"}


def define(
    sentence: Annotated[
        list[str] | None,
        Argument(
            help="A sentence with one word in *asterisks*, or a bare word. Several are pooled."
        ),
    ] = None,
    word: options.Word = None,
    pos: options.Pos = None,
    top: options.Top = None,
    input: Annotated[
        Path | None, Option(help="A file with a sentence a row. Prints a JSON line for each.")
    ] = None,
    uses: Annotated[
        Path | None, Option(help="Such a file, all about one word. Gives one answer.")
    ] = None,
    corpus: Annotated[
        list[Path] | None, Option(help="Pool the word's uses in this text file or folder.")
    ] = None,
    because: Annotated[
        bool, Option(help="With --input, find the words behind each answer, which takes longer.")
    ] = True,
    attention: Annotated[
        bool, Option("--attention", help="Also print Tiny Attention's weights.")
    ] = False,
    dictionary: options.Dictionary = None,
    language: options.Language = None,
    native: options.Native = None,
    writer: options.Writer = None,
    encoder: options.Encoder = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    columns: options.Columns = None,
    text_field: options.TextField = None,
    encoding: options.Encoding = "utf-8",
    dictionary_encoding: options.DictionaryEncoding = None,
    json: options.Json = False,
) -> None:
    """Say what a word means in a sentence, or in several."""
    given = sentence or []
    if corpus and (input or uses or len(given) + bool(word) != 1):
        raise glossator.GlossatorError("With --corpus, give one word and no sentences.")
    if uses and len(given) == 1 and not word and len(given[0].split()) == 1:
        word, given = given[0], []
    if not corpus and bool(given) + bool(input) + bool(uses) != 1:
        raise glossator.GlossatorError(
            'Give either a sentence, such as "The *bank* was closed", or --input or --uses FILE.'
        )
    if len(given) > 1 and not any(" " in own for own in given):
        raise glossator.GlossatorError('Put the sentence in quotes, as in "The *bank* was closed".')
    models: dict[str, Any] = {
        "vectors": vectors,
        "encoder": encoder,
        "language": language,
        "native": native,
        "writer": writer,
    }
    models["attention"] = attention or json or bool(input)
    definer = _definer(model, dictionary, dictionary_encoding or encoding, columns, **models)
    if not input:
        asked: dict[str, Any] = {"pos": pos, "top": top}
        if corpus:
            asked |= {"encoding": encoding, "text_field": text_field}
            with progress_bars() as progress:
                found = definer.define_in(corpus, word or given[0], progress=progress, **asked)
        elif uses:
            found = definer.define_uses(uses, word=word, encoding=encoding, **asked)
        else:
            found = definer.define([*given] if given[1:] else given[0], word=word, **asked)
        if json:
            print_json(found)
        else:
            _show_definition(found, attention)
            if not writer:
                _offer_the_writer(found, definer)
        return
    errors = []
    for row in definer.define_file(
        input, word=word, pos=pos, top=top, because=because, keep_going=True, encoding=encoding
    ):
        print_json(row)
        errors += [row.error] if hasattr(row, "error") else []
    if errors:
        more = f" {len(errors) - 1:,} more failed." * (len(errors) > 1)
        raise glossator.GlossatorError(f"{errors[0]}{more} Any other rows were answered.")


def compare(
    first: Annotated[str, Argument(help="A sentence with one word in *asterisks*.")],
    second: Annotated[str, Argument(help="Another.")],
    word: options.Word = None,
    dictionary: options.Dictionary = None,
    language: options.Language = None,
    encoder: options.Encoder = None,
    model: options.Models = None,
    vectors: options.VectorsAlone = None,
    columns: options.Columns = None,
    encoding: options.Encoding = "utf-8",
    json: options.Json = False,
) -> None:
    """Say whether a word has the same sense in two sentences."""
    models = {"vectors": vectors, "encoder": encoder, "language": language}
    definer = _definer(model, dictionary, encoding, columns, **models)
    found = definer.compare((first, word) if word else first, (second, word) if word else second)
    if json:
        print_json(found)
        return
    verdicts = {
        "same": "The same sense",
        "related": "Related senses",
        "different": "Different senses",
        "unknown": "No verdict",
    }
    show(verdicts[found.verdict] + ", but unsure" * (found.unsure and found.verdict != "unknown"))
    for one in (found.first, found.second):
        show(highlighted(one.sentence, one.start, one.word))
        lines = gloss_lines(one.glosses[0]) if one.glosses else ["No sense was found."]
        show(*(f"  {line}" for line in lines))


def download(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME]...",
            help="wordnet, wiktionary, writer, large-writer, kaikki, multilingual, or "
            "one of the languages es, fr, it, pt, de and ru.",
            show_default="wordnet wiktionary",
        ),
    ] = None,
    url: Annotated[
        str | None,
        Option(help="A mirror for one name: of its archive, the folder of wns/, or the model hub."),
    ] = None,
    language: Annotated[
        str | None, Option(help="The language to keep of kaikki.", show_default="en")
    ] = None,
    json: options.Json = False,
) -> None:
    """Fetch dictionaries, the writer, or all that a language needs, for the other commands."""
    from glossator.downloads.fetching import download_all

    with progress_bars() as progress:
        folders = download_all(names or [], url, language, progress)
    if json:
        each = [{"name": name, "folder": str(folder)} for name, folder in folders.items()]
        print_json(each[0] | {"downloads": each})
    else:
        show(*(f"{name} is in {folder}" for name, folder in folders.items()))


def _definer(
    model: list[Path] | None,
    dictionary: list[str] | None,
    encoding: str,
    columns: list[str] | None,
    **models: Any,
) -> "Definer":
    with progress_bars() as progress:
        definer = glossator.Definer(
            model,
            dictionary=dictionary,
            encoding=encoding,
            columns=options.columns_of(columns),
            progress=progress,
            **models,
        )
    if not definer.dictionary and definer.models.decoders:
        note("No dictionary: glosses are machine-written. For better, give --dictionary.")
    return definer


def _offer_the_writer(found: "Definition", definer: "Definer") -> None:
    is_listed = found.glosses and found.glosses[0].id and not found.unfit
    is_wanted = not (is_listed or found.spelling or found.kind in _KINDS)
    if is_wanted and (command := definer.models.writer_to_get):
        note(f"To have a definition written, run `{command}`.")


def _verdict(found: "Definition") -> str:
    """What to say before the glosses, if anything."""
    if found.none > 0.5 and found.kind in _KINDS:
        return f"'{found.word}' is {_KINDS[found.kind]} here."
    if found.unfit:
        lead = "Nearest:" if found.glosses[0].id else "A written one, and then the nearest:"
        lead += " (unsure)" * (found.unsure and not found.glosses[0].id)
        return f"This use fits none of the dictionary's senses of '{found.lemma}'. {lead}"
    if not (found.glosses or found.similar):
        return f"No sense of '{found.lemma}' was found."
    return "unsure: answers like this are often wrong" * (found.unsure and bool(found.glosses))


def _show_definition(found: "Definition", attention: bool) -> None:
    show(highlighted(found.sentence, found.start, found.word))
    lines = [f"pooled from {found.uses} uses"] * (found.uses > 1)
    if found.spelling:
        lines.append(f"Did you mean '{found.spelling}'?")
    lines += filter(None, [_verdict(found)])
    lines += [f"made of {' + '.join(found.parts)}"] * bool(found.parts)
    # A fluent gloss is believed, so CAMF's leads only when it is likely to be right.
    similar = [f"something like {', '.join(s.word for s in found.similar[:3])}"] * bool(
        found.similar
    )
    similar += [f"  {own.word}: {own.gloss}" for own in found.similar[:3] if own.gloss]
    glosses = [line for gloss in found.glosses for line in gloss_lines(gloss)]
    is_camfs = bool(found.glosses) and not found.glosses[0].source
    lines += similar + glosses if found.unsure and is_camfs else glosses + similar
    show(*(f"  {line}" for line in lines))
    if attention and found.attention:
        weights = ", ".join(f"{word.word} {word.weight:.2f}" for word in found.attention[:5])
        show(f"  Tiny Attention's weights: {weights}")


def gloss_lines(gloss: "Gloss") -> list[str]:
    """The hint leads, and the dictionary's own wording goes beneath it."""
    name = " ".join(filter(None, [gloss.lemma, f"({gloss.pos})" * bool(gloss.pos)]))
    because = f"; because of {', '.join(gloss.because)}" if gloss.because else ""
    origin = " ".join(filter(None, [gloss.source, gloss.id])) or gloss.origin
    origin = f"written by {origin}" if gloss.source and not gloss.id else origin
    if gloss.quoted:
        return [f"      {name}: “{gloss.text}”  [{gloss.quoted}]"]
    name += f" [{gloss.label}]" * bool(gloss.label)
    fields = dict(gloss.fields)
    fields.pop("english", None)
    name += f" = {', '.join(gloss.translation)}" * bool(gloss.translation)
    labels = ", ".join(
        label
        for heading in ("usage", "context", "grammar")
        if 0 < len(fields.get(heading, "")) <= _LONGEST_LABELS
        for label in fields.pop(heading).split(", ")
        if label != gloss.label
    )
    lead = f"{gloss.score:.2f}  {name}: " + f"({labels}) " * bool(labels)
    rest = "".join(f"; {heading}: {value}" for heading, value in fields.items())
    wording = f"{gloss.text}  [{origin}{rest}{because}]"
    if gloss.hint in ("", gloss.text):
        return [lead + wording]
    return [lead + gloss.hint, f"      {wording}"]
