"""What Windows does differently, as far as another system can show it."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer.core

import glossator
from glossator import cli
from glossator.files import store
from glossator.tag import running


def test_only_commands_that_take_files_expand_asterisks(
    toy, glossary, tmp_path, monkeypatch, capsys
):
    (tmp_path / "my bank.txt").write_text("The drum.")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    options = ["--vectors", str(toy / "vectors"), "--dictionary", str(glossary), "--json"]
    for name, word in (("define", "bank"), ("tag", "drum")):
        monkeypatch.setattr(sys, "argv", ["glossator", name, "*bank*", *options])
        with pytest.raises(SystemExit):
            cli.run()
        assert f'"lemma":"{word}"' in capsys.readouterr().out.replace(" ", "")


def test_redirected_output_is_utf8_whatever_the_code_page(toy, tmp_path):
    (tmp_path / "d.csv").write_text("word,gloss\nbank,берег реки\n", encoding="utf-8")
    options = "--vectors", toy / "vectors", "--dictionary", tmp_path / "d.csv"
    printed = subprocess.check_output(
        [sys.executable, "-m", "glossator", "define", "river *bank*", *options],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "берег реки" in printed.decode()


def test_a_pool_has_no_more_workers_than_windows_allows(toy, glossary, tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(running, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(
        running, "ProcessPoolExecutor", lambda size, *_: sizes.append(size) or ThreadPoolExecutor(1)
    )
    (tmp_path / "c.txt").write_text("The drum.")
    options = {"vectors": toy / "vectors", "dictionary": glossary, "workers": 128}
    assert glossator.write_tags(tmp_path / "c.txt", tmp_path / "out.csv", **options) == 1
    assert sizes == [61]


def test_git_converts_the_line_ends_of_no_bundled_model():
    if not ((root := Path(__file__).parents[2]) / ".git").exists():
        pytest.skip("This is not a clone")
    folders = (root / "src/glossator/bundled").rglob(store.MANIFEST)
    files = [file for manifest in folders for file in manifest.parent.iterdir()]
    said = subprocess.check_output(["git", "check-attr", "text", *files], cwd=root, text=True)
    assert {line.rpartition(": ")[2] for line in said.splitlines()} == {"unset"}
