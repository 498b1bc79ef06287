"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from glossator.errors import GlossatorError

Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on standard output.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the output if it exists.")]
Encoding = Annotated[str, Option(help="The encoding of the input files.")]
DictionaryEncoding = Annotated[
    str | None, Option(help="The dictionary's encoding.", show_default="--encoding")
]
Preset = Annotated[str, Option(help="default, or paper for the published settings.")]
Word = Annotated[str | None, Option(help="The target, if it is not marked with *asterisks*.")]
Method = Annotated[
    str, Option(help="heads, heads-equal, heads-no-association, bow, or one like syn-sum-3.")
]
VectorsPath = Annotated[
    Path | None,
    Option(help="A vectors folder, a model folder or a vector file.", show_default="bundled"),
]
Models = Annotated[
    list[Path] | None,
    Option(help="A model folder. Repeat it for an ensemble.", show_default="bundled"),
]
OwnVectors = Annotated[
    Path | None, Option(help="The model's own vectors, if they are kept outside its folder.")
]
VectorsAlone = Annotated[
    Path | None, Option(help="Vectors to use with no model; or the model's own, if kept elsewhere.")
]
Language = Annotated[
    str | None,
    Option(help="A code such as en or es.", show_default="en, or that of the model or vectors"),
]
Native = Annotated[
    str | None,
    Option(
        metavar="CODE",
        help="Your own language, for translations: en, es, fr, it, pt, de or ru.",
        show_default="none; en for a text in another language",
    ),
]
Writer = Annotated[
    str | None,
    Option(
        metavar="MODEL|URL",
        help="Writes glosses: a folder from train-writer, a Hugging Face model, an "
        "OpenAI-compatible server's URL[#model], or bundled for CAMF.",
        show_default="the downloaded writer, or else CAMF",
    ),
]
Corpus = Annotated[list[Path], Option(help="A text file, or a folder of them. May be repeated.")]
WordList = Annotated[
    Path | None, Option(help="A file with a word on each line, or with a word column.")
]
Dictionary = Annotated[
    list[str] | None,
    Option(
        metavar="PATH",
        help="A file, plain, a download such as wordnet or wiktionary, a wn lexicon such as "
        'oewn:2024, or "". May be repeated.',
        show_default="GLOSSATOR_DICTIONARY, or those installed for the language",
    ),
]
Pos = Annotated[str | None, Option(help="The part of speech, such as noun or verb.")]
Encoder = Annotated[
    Path | None,
    Option(
        help="A folder from train-encoder, bundled or multilingual.",
        show_default="the language's, or the model's",
    ),
]
Top = Annotated[
    int | None, Option(help="How many glosses to give.", show_default="up to 3 likely ones")
]
Overrides = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any setting, such as batch=64.")
]
Minutes = Annotated[float | None, Option(help="A budget, turned into a number of steps.")]
Steps = Annotated[int | None, Option(help="The number of updates.")]
Seed = Annotated[int | None, Option(help="The random seed.")]
Resume = Annotated[bool, Option("--resume", help="Go on from the checkpoint.")]
Columns = Annotated[
    list[str] | None,
    Option(metavar="FIELD=HEADING", help='The dictionary\'s columns, as in "word=Term,gloss=2".'),
]
Known = Annotated[
    list[Path] | None,
    Option(help="Leave out a word list, an Anki text export or an earlier vocabulary."),
]
Chapters = Annotated[
    str | None, Option(metavar="[3-5]", help="Read only these chapters. With no value, list them.")
]
Workers = Annotated[
    int | None, Option(help="Processes.", show_default="one a core, for a long text")
]
TextField = Annotated[str | None, Option(help="The field or column that holds a corpus's text.")]


def pairs(flag: str, given: list[str] | None, example: str) -> dict[str, str]:
    for pair in given or []:
        if "=" not in pair:
            raise GlossatorError(f"{flag} takes a pair such as {example}, not '{pair}'.")
    split = (pair.split("=", 1) for pair in given or [])
    return {key.strip().replace("-", "_"): value.strip() for key, value in split}


def columns_of(given: list[str] | None) -> dict[str, str]:
    """Only a comma before another field parts two pairs, since a heading may hold one."""
    parted = [pair for text in given or [] for pair in re.split(r",(?=\s*\w+\s*=)", text)]
    return {field.lower(): name for field, name in pairs("--columns", parted, "word=Term").items()}


def passed_on(arguments: dict[str, Any], *kept: str) -> dict[str, Any]:
    """A command's `locals()` as the library's keywords, less those that it reads itself."""
    given = {name: value for name, value in arguments.items() if name not in ("json", *kept)}
    return given | ({"columns": columns_of(given["columns"])} if "columns" in given else {})
