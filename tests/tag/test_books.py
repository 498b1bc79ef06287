"""Hints inside a book, a book's chapters, and the words that were looked up in one."""

import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from books import parts_of, write_book
from conftest import refused

import glossator


def glossed(tmp_path, version="3.0", **options):
    book = write_book(tmp_path / "book.epub", version)
    glossator.write_tags(book, tmp_path / "out.epub", dictionary="plain", **options)
    return parts_of(book), parts_of(tmp_path / "out.epub")


def test_a_meaning_is_hinted_at_its_first_uses_in_each_chapter(tmp_path):
    before, after = glossed(tmp_path, native="es")
    assert list(before) == list(after)
    assert {name for name in before if before[name] != after[name]} == {"one.xhtml", "two.xhtml"}
    first, second = after["one.xhtml"].decode(), after["two.xhtml"].decode("latin-1")
    assert (first.count("<rt>garza</rt>"), second.count("<rt>garza</rt>")) == (2, 1)
    assert ">over the\nmoon</a>" in first and "<i><ruby>" in first and "café" in second
    assert "<h1>A dismal morning</h1>" in first and ">It was exorbitant.</a>" in first
    bare = re.sub(r"(?s)<(style|rp|rt|aside)\b.*?</\1>\n?|</?ruby>", "", first)
    bare = re.sub(
        r'(?s)<a class="glossator[^>]*>(.*?)</a>|<p class="glossator.*</p>\n', r"\1", bare
    )
    assert bare == before["one.xhtml"].decode()


def test_known_words_and_other_chapters_get_no_hint(tmp_path):
    (tmp_path / "known.txt").write_text("herons\n")
    before, after = glossed(tmp_path, known=tmp_path / "known.txt", chapters="2")
    assert before["one.xhtml"] == after["one.xhtml"]
    assert b"The heron came" in after["two.xhtml"] and b"some solace" not in after["two.xhtml"]


@pytest.mark.skipif(not shutil.which("epubcheck"), reason="EPUBCheck is not installed")
@pytest.mark.parametrize("version", ["2.0", "3.0"])
def test_epubcheck_finds_no_new_error(tmp_path, version):
    glossed(tmp_path, version, native="de")
    faults = []
    for name in ("book.epub", "out.epub"):
        command = ["java", "-jar", shutil.which("epubcheck"), tmp_path / name]
        done = subprocess.run(command, capture_output=True, text=True)
        assert "Messages:" in done.stdout
        faults.append(re.findall(r"^(?:ERROR|FATAL)\((\S+)\)", done.stderr, re.M))
    assert faults[0] == faults[1]


def test_only_an_epub_becomes_one(command, tmp_path):
    (tmp_path / "a.txt").write_text("The heron left.")
    given = "tag", tmp_path / "a.txt", "--dictionary", "plain", "--out", tmp_path / "a.epub"
    refused(command(*given), "made from one EPUB")
    assert not (tmp_path / "a.epub").exists()


def test_chapters_are_listed_and_chosen(command, tmp_path):
    book, plain = write_book(tmp_path / "book.epub"), tmp_path / "Mr. Grey.txt"
    assert command("vocabulary", book, "--chapters").out.split() == ["1", "Morning", "2", "Evening"]
    plain.write_text("A tale\n\nChapter I\n\nA heron flew by.\n\nChapter II\n\nHe was gruff.\n")
    given = "vocabulary", plain, "--dictionary", "plain", "--json", "--chapters"
    for value in ("2", "2-", "2-9", "chapter ii"):
        found = command(*given, value).json
        assert (found["title"], [own["lemma"] for own in found["words"]]) == (
            "Mr. Grey",
            ["gruff"],
        )
    refused(command(*given, "7"), "1  Chapter I; 2  Chapter II")


KINDLE = """
CREATE TABLE BOOK_INFO (id, title); CREATE TABLE WORDS (id, word, lang);
CREATE TABLE LOOKUPS (word_key, book_key, usage, timestamp);
INSERT INTO BOOK_INFO VALUES ('b', 'The marsh');
INSERT INTO WORDS VALUES ('a', 'cranes', 'en'), ('b', 'house', 'en-GB');
INSERT INTO LOOKUPS VALUES ('a', 'b', 'Two cranes waded through the marsh.', 1),
    ('b', 'b', 'We bought a small house.', 2);
"""
KOREADER = """
CREATE TABLE title (id, name); INSERT INTO title VALUES (1, 'The marsh');
CREATE TABLE vocabulary (word, title_id, create_time, prev_context, next_context);
INSERT INTO vocabulary VALUES ('cranes', 1, 1, 'cold. Two ', ' waded through the marsh. We'),
    ('house', 1, 2, 'We bought a small', '.');
"""


@pytest.mark.parametrize("tables", [KINDLE, KOREADER], ids=["kindle", "koreader"])
def test_each_word_that_was_looked_up_gets_a_card_in_its_own_meaning(tmp_path, tables):
    with closing(sqlite3.connect(tmp_path / "vocab.db")) as connection:
        connection.executescript(tables)
    crane, house = glossator.find_vocabulary(
        tmp_path / "vocab.db", dictionary="plain", native="es"
    ).words
    assert (crane.translation, house.lemma) == (["grulla"], "house")
    example = crane.examples[0]
    assert (example.sentence, example.place) == ("Two cranes waded through the marsh.", "The marsh")


def test_a_file_in_another_language_is_refused_even_after_an_english_one(command, tmp_path):
    (tmp_path / "a.txt").write_text("The man sat by the river, and that was all he did. " * 200)
    (tmp_path / "b.txt").write_text("El hombre se sentó junto al río y no hizo nada más ese día.")
    done = command("tag", tmp_path / "a.txt", tmp_path / "b.txt", "--dictionary", "plain")
    assert done.code == 1 and "hombre" not in done.out and "b.txt: The text does not" in done.err
