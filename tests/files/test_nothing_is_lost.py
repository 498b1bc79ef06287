"""Whatever the options or the faults, inputs and earlier results survive."""

import errno
import os
import shutil
import subprocess
import sys

import pytest
from conftest import refused, snapshot
from safetensors import SafetensorError

import glossator
from glossator.files import writing
from glossator.files.scratch import scratch
from glossator.vectors import space


@pytest.fixture
def desk(toy, toy_model, glossary, tmp_path, monkeypatch):
    for path in (toy / "vectors", toy_model):
        shutil.copytree(path, tmp_path / path.name)
    shutil.copy(glossary, tmp_path / "mine.csv")
    (tmp_path / "texts").mkdir()
    shutil.copy(toy / "corpus.txt", tmp_path / "texts/c.md")
    (tmp_path / "link.csv").symlink_to("mine.csv")
    os.link(tmp_path / "mine.csv", tmp_path / "twin.csv")
    glossator.convert(toy / "vectors", tmp_path / "v.png", format="glove")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "entry bank --corpus texts --dictionary mine.csv --out mine.csv",
        "entry bank --corpus texts --dictionary link.csv --out ./texts/../mine.csv",
        "entry bank --corpus texts --dictionary mine.csv --out twin.csv",
        "entry bank --corpus texts --vectors vectors --out mine.csv",
        "entry bank --corpus texts --out texts/c.md",
        "entry --words twin.csv --corpus texts --out twin.csv",
        "generate mine.csv --model model --out mine.csv",
        "generate mine.csv --model model --out model/manifest.json",
        "score mine.csv link.csv --sheet mine.csv",
        "pack mine.csv --out mine.csv",
        "probe vectors --dictionary mine.csv --out mine.csv",
        "convert vectors --out vectors --words 5",
        "convert v.png --format glove --out v.png",
        "attend bank --vectors v.png --plot v.png",
        "tag texts --out texts/tags.jsonl",
        "tag . --out tags.csv",
        "entry bank --corpus texts --out texts/new/bank.md",
        "change bank --corpus texts --corpus texts --plot texts/a.svg",
        "embed texts --out texts/vectors",
        "embed vectors/vocabulary.json --out vectors",
        "train mine.csv --vectors model --out model",
        "train mine.csv --start model --out model",
    ],
)
def test_no_command_replaces_or_adds_to_its_own_input(command, desk, monkeypatch, line):
    monkeypatch.setenv("GLOSSATOR_DICTIONARY", "mine.csv")
    before = snapshot(desk)
    refused(command(*line.split(), "--overwrite"), "which is an input")
    assert snapshot(desk) == before


@pytest.mark.parametrize("name", ["notes.txt", "vectors/notes.txt", "plots/a.png"])
def test_a_folder_that_holds_a_users_file_is_not_replaced(command, desk, name):
    (desk / "model" / name).parent.mkdir(exist_ok=True)
    (desk / "model" / name).write_text("precious")
    before = snapshot(desk)
    outcome = command("train", "mine.csv", "--vectors", "vectors", "--out", "model", "--overwrite")
    refused(outcome, "which glossator did not make")
    assert snapshot(desk) == before


@pytest.mark.parametrize(
    "fault", [OSError(errno.ENOSPC, "No space left on device"), SafetensorError("No space left")]
)
def test_a_full_disk_is_one_line_and_keeps_the_earlier_result(command, desk, monkeypatch, fault):
    def full(arrays, path):
        path.write_bytes(b"half")
        raise fault

    before = snapshot(desk)
    monkeypatch.setattr(space, "save_file", full)
    refused(command("convert", "v.png", "--out", "vectors", "--overwrite"), "No space left")
    assert snapshot(desk) == before


@pytest.mark.parametrize("hard_links", [True, False])
def test_of_two_runs_with_one_out_the_later_replaces_nothing(tmp_path, monkeypatch, hard_links):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not hard_links:
        monkeypatch.setattr(os, "link", refuse)
    with (
        pytest.raises(glossator.GlossatorError, match="this run's result is in") as caught,
        writing.new_file(out := tmp_path / "out.csv", overwrite=False) as slow,
        writing.new_file(out, overwrite=False) as quick,
    ):
        slow.write_text("slow")
        quick.write_text("quick")
    (spare,) = set(tmp_path.iterdir()) - {out}
    assert (out.read_text(), spare.read_text()) == ("quick", "slow")
    assert spare.name in str(caught.value)


def test_of_two_runs_with_one_out_folder_both_results_are_kept(tmp_path):
    with (
        pytest.raises(glossator.GlossatorError, match="this run's result is in"),
        writing.new_folder(out := tmp_path / "out", "vectors", overwrite=False) as slow,
        writing.new_folder(out, "vectors", overwrite=False) as quick,
    ):
        (slow / "slow").touch()
        (quick / "quick").touch()
    (spare,) = set(tmp_path.iterdir()) - {out}
    assert (out / "quick").exists() and (spare / "slow").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize(
    ("name", "options", "mode"),
    [
        ("v.txt", ["--format", "glove"], 0o600),
        ("v.txt", ["--format", "glove"], 0o444),
        ("v", [], 0o700),
    ],
)
def test_overwriting_keeps_the_mode_and_goes_through_a_link(
    command, toy, tmp_path, name, options, mode
):
    convert = "convert", toy / "vectors", *options, "--out"
    real = tmp_path / "kept" / name
    assert command(*convert, real, "--words", 5).code == 0
    real.chmod(mode)
    before = snapshot(real.parent)
    (link := tmp_path / name).symlink_to(real)
    assert command(*convert, link, "--overwrite").code == 0
    assert link.is_symlink() and snapshot(real.parent) != before
    assert real.stat().st_mode & 0o777 == mode


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such pipes")
def test_a_pipe_is_not_replaced_by_a_file(command, toy, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    convert = "convert", toy / "vectors", "--format", "glove", "--out", pipe, "--overwrite"
    refused(command(*convert), "a device or a pipe")


def test_edits_are_not_saved_into_the_corpus(command, desk):
    refused(command("serve", "--port", 0, "--corpus", "texts", "--edits", "texts/e"), "as corpus")


def test_what_a_killed_run_left_is_cleared_and_a_live_runs_work_is_not(tmp_path):
    (tmp_path / "result").write_text("earlier")
    # Killed at the worst moment: the earlier result is set aside, and the new one not yet in place.
    script = """if True:
        import os, pathlib, sys
        from glossator.files.scratch import REPLACED, scratch
        with scratch(parent := pathlib.Path(sys.argv[1])) as work:
            (work / REPLACED).mkdir()
            (parent / "result").rename(work / REPLACED / "result")
            os._exit(9)
    """
    with scratch(tmp_path) as live:
        assert subprocess.call([sys.executable, "-c", script, tmp_path]) == 9
        assert len(list(tmp_path.glob(".*"))) == 2
        with writing.new_file(tmp_path / "other", overwrite=False) as draft:
            draft.write_text("new")
        assert sorted(tmp_path.iterdir()) == [live, tmp_path / "other", tmp_path / "result"]
    assert (tmp_path / "result").read_text() == "earlier"


@pytest.mark.parametrize(
    ("start", "kind"),
    [(b"%PDF-1.7\n", "PDF"), (b"PK\x03\x04\xff", "workbook"), (b"\x89PNG\r\n", "an image")],
)
def test_what_is_not_text_is_named(command, toy, tmp_path, start, kind):
    (path := tmp_path / "given").write_bytes(start)
    vectors = "--vectors", toy / "vectors"
    for arguments in (["define", "a", "--dictionary", path], ["entry", "a", "--corpus", path]):
        refused(outcome := command(*arguments, *vectors), kind)
        assert "--encoding" not in outcome.err


@pytest.mark.parametrize("value", [float("nan"), ["bank"]])
def test_a_cell_that_is_not_text_is_refused_by_every_call(toy, glossary, value):
    options = {"vectors": toy / "vectors", "dictionary": glossary}
    definer = glossator.Definer(**options)
    for call in (
        lambda sentence: definer.define([sentence]),
        lambda word: definer.define("a bank", word=word),
        lambda pos: definer.define("bank", pos=pos),
        glossator.Finder(**options).find,
        glossator.Drafter(toy / "corpus.txt", **options).entry,
        glossator.neighbors,
        glossator.attend,
    ):
        with pytest.raises(glossator.GlossatorError, match="must be text"):
            call(value)
