"""Runs the commands and programs that the README and the guides show."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These fetch, listen, take long, or read what a user must bring. Only their options are checked.
NOT_RUN = re.compile(
    r"glossator (download|serve|train-writer)|--language|--writer house|\$GLOSS|[A-Z]{4}"
)
COMMAND = re.compile(
    r"^\$ (glossator .*)\n((?:(?!\$ |```).*\n)*)|^(glossator .*)|\| `(glossator .*)` \|$", re.M
)


def commands_in(text):
    """Each with its output, if that is shown."""
    blocks = re.findall(r"^```(?:sh)?\n.*?^```|^\|[^\n]*", text.replace("\\\n", ""), re.M | re.S)
    for shown, output, plain, cell in COMMAND.findall("\n".join(blocks)):
        yield shown or plain or cell, output


def without_figures(line):
    return re.sub(r"[\d.,\s]+", " ", line).strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_a_page_shows_runs_as_written(page, wordnet, command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GLOSSATOR_DICTIONARY")
    for line, output in commands_in(text := page.read_text("utf-8")):
        arguments = shlex.split(line, comments=True)[1:]
        done = command(*arguments, *["--help"] * bool(is_skipped := NOT_RUN.search(line)))
        assert done.code == 0, f"{line}\n{done.err}"
        # A gloss that was "written by" a downloaded model cannot be had here.
        if output and not is_skipped and "[written by" not in output:
            assert without_figures(done.out) == without_figures(output), line
    for program in re.findall(r"^```python\n(import .*?)^```", text, re.M | re.S):
        exec(program, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", own).lower().replace(" ", "-") for own in headings]
            assert anchor in slugs, f"{name}#{anchor}"
