"""The cache is private, mends itself, and does not outlive what it quotes."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest

from glossator import GlossatorError
from glossator.corpus.concordance import Concordance
from glossator.files import cache
from glossator.progress import silent

VALUES = {bytes([n]): bytes([n + 1]) * 1500 for n in range(40)}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOSSATOR_CACHE", str(tmp_path / "cache ?#%41"))
    return cache.cache_folder()


def corpus(folder, *texts):
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text)
    return folder


def indexed(path):
    return Concordance([path], "en", "utf-8", silent)


def quotes(folder, text):
    return any(text.encode() in path.read_bytes() for path in folder.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_only_its_owner_can_read_the_cache(folder, tmp_path):
    indexed(corpus(tmp_path / "texts", "A secret."))
    cache.Memo(folder / "senses.sqlite").put(VALUES)
    assert [path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir()]] == [0] * 4


@pytest.mark.parametrize("remove", [shutil.rmtree, lambda texts: (texts / "1.txt").unlink()])
def test_an_index_goes_when_its_source_does(folder, tmp_path, remove):
    indexed(other := corpus(tmp_path / "other", "A commonplace."))
    indexed(texts := corpus(tmp_path / "texts", "A cat.", "A secret."))
    assert quotes(folder, "secret")
    remove(texts)
    indexed(other)
    assert not quotes(folder, "secret") and quotes(folder, "commonplace")


def test_an_index_with_no_record_of_its_sources_goes_and_a_users_file_stays(folder, tmp_path):
    folder.mkdir()
    (folder / f"{'a' * 16}-{'b' * 16}-corpus.sqlite").write_text("A secret.")
    (folder / "my-own-notes.txt").write_text("Precious.")
    indexed(corpus(tmp_path / "texts", "A cat."))
    assert not quotes(folder, "secret") and quotes(folder, "Precious")


def test_a_damaged_index_is_made_again(folder, tmp_path):
    indexed(texts := corpus(tmp_path / "texts", "A cat."))
    (index,) = folder.glob("*.sqlite")
    size = index.stat().st_size
    os.truncate(index, size // 2)
    assert len(indexed(texts)) == 1
    index.write_bytes(b"x" * size)
    with pytest.raises(GlossatorError, match="made anew"):
        len(indexed(texts))
    assert len(indexed(texts)) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:50],
        lambda data: data[:8192],
        lambda data: data[:-512],
        lambda data: b"x" * len(data),
        lambda data: data[:8192] + bytes(len(data) - 8192),
        lambda data: data.replace(b"\x07" * 1500, b"\x07" * 700 + b"x" + b"\x07" * 799),
        lambda data: data.replace(b"CREATE TABLE", b"CREATE T\xffBLE"),
        lambda data: data.replace(b"value BLOB", b"valve BLOB"),
    ],
)
def test_a_damaged_memo_gives_nothing_wrong_and_is_mended(tmp_path, damage):
    (memo := cache.Memo(tmp_path / "memo")).put(VALUES)
    memo.path.write_bytes(damage(memo.path.read_bytes()))
    assert memo.get(VALUES).items() <= VALUES.items()
    memo.put(VALUES)
    assert memo.get(VALUES) == VALUES


@pytest.mark.parametrize("text", [r"\\server\share\a b\i.sqlite", r"C:\Users\Жанна\i#1.sqlite"])
def test_a_windows_path_reaches_sqlite_as_it_is_and_names_no_host(text):
    parts = urlsplit(cache.read_only_address(PureWindowsPath(text)))
    assert (parts.netloc, unquote(parts.path)) == ("", text)


@pytest.mark.skipif(os.name == "nt", reason="there it would name a server")
def test_sqlite_opens_a_path_that_begins_with_two_slashes(tmp_path):
    with closing(sqlite3.connect(tmp_path / "memo")) as connection, connection:
        connection.execute("CREATE TABLE memo (key, value)")
        connection.executemany("INSERT INTO memo VALUES (?, ?)", VALUES.items())
    address = cache.read_only_address(PurePosixPath(f"/{tmp_path}/memo"))
    with closing(sqlite3.connect(address, uri=True)) as connection:
        assert dict(connection.execute("SELECT * FROM memo")) == VALUES


@pytest.mark.parametrize("value", ["NULL", "7", "'text'", "substr(value, 2)", "x''"])
def test_a_value_of_another_type_or_length_is_computed_again(tmp_path, value):
    (memo := cache.Memo(tmp_path / "memo")).put(VALUES)
    with closing(sqlite3.connect(memo.path)) as connection, connection:
        connection.execute(f"UPDATE memo SET value = {value} WHERE key = x'00'")
    assert VALUES.keys() - memo.get(VALUES).keys() == {b"\0"}
    memo.put({b"\0": VALUES[b"\0"]})
    assert memo.get(VALUES) == VALUES
