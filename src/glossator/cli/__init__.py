"""The command line: the only code that prints or exits."""

import gc
import io
import logging
import os
import signal
import sys
import warnings
from typing import Annotated

import typer

from glossator.cli import (
    defining,
    entries,
    evaluating,
    tagging,
    training,
    vectors,
    vocabulary,
    workbench,
)
from glossator.cli.output import note
from glossator.errors import GlossatorError, GlossatorWarning

_COMMANDS = (
    defining.define,
    defining.compare,
    tagging.tag,
    vocabulary.vocabulary,
    entries.entry,
    entries.gaps,
    entries.change,
    workbench.find,
    workbench.serve,
    defining.download,
    vectors.attend,
    vectors.neighbors,
    vectors.embed,
    vectors.convert,
    training.train,
    training.train_encoder,
    training.train_writer,
    training.curves,
    training.generate,
    evaluating.score,
    evaluating.pack,
    workbench.probe,
)
# Windows' shells leave `*.txt` to the program. These commands take text, where `*bank*` is no file.
_TAKING_TEXT = {"define", "compare", "entry", "change", "find", "attend", "neighbors"}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print(metadata.version("glossator"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Says in plain words what a word means in a sentence, and what a word vector encodes."""


def _app(name: str) -> typer.Typer:
    """With only the command that is named, since preparing them all would slow every start."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=_root,
    )
    named = [command for command in _COMMANDS if command.__name__.replace("_", "-") == name]
    for command in named or _COMMANDS:
        app.command()(command)
    if not named:
        app.add_typer(evaluating.evaluate, name="evaluate")
    return app


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def _with_bare_chapters(given: list[str]) -> list[str]:
    """Typer has no option whose value may be left out."""
    following = [*given[1:], "--"]
    pairs = zip(given, following, strict=True)
    return [own + "=" * (own == "--chapters" and after[:2] == "--") for own, after in pairs]


def run(arguments: list[str] | None = None) -> None:
    """Runs one command and exits. A user's mistake becomes one line on standard error."""
    log = logging.getLogger("glossator")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)
    with warnings.catch_warnings():
        warnings.simplefilter("always", GlossatorWarning)
        warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
        try:
            given = sys.argv[1:] if arguments is None else arguments
            if "--chapters" in given:
                arguments = given = _with_bare_chapters(given)
            name = "".join(given[:1])
            takes_files = name not in _TAKING_TEXT
            _app(name)(arguments, prog_name="glossator", windows_expand_args=takes_files)
        except GlossatorError as error:
            note(f"Error: {error}")
        except BrokenPipeError:  # as under `head`, which has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            note(f"Error: {error.filename or 'A file'}: {error.strerror or error}.")
        except MemoryError:
            note("Error: Out of memory. Try a higher --min-count, or a smaller --dim or --batch.")
    sys.exit(1)


def main() -> None:
    # Loading makes so many objects that collecting among them slows every start.
    gc.set_threshold(1_000_000)
    # Unwinding removes half-written drafts.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe its code page, which lacks most scripts.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        run()
    finally:
        gc.freeze()
