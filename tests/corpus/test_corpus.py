import bz2
import gzip
import json
import lzma
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glossator
from glossator import GlossatorError, GlossatorWarning
from glossator.documents import reading as corpus
from glossator.progress import silent
from glossator.text.tokens import normalise, tokenize
from glossator.vectors import skipgram, stream
from glossator.vectors.counting import count

TEXT = "The river rose. A café closed!\nThe café rose\n"
SENTENCES = [["the", "river", "rose"], ["a", "café", "closed"], ["the", "café", "rose"]]


def stream_of(tmp_path, *paths, tokenized=False, encoding="utf-8"):
    files = corpus.corpus_files(paths)
    return stream.write_stream(files, tmp_path / ".tokens", tokenized, encoding, silent)


def sentences_of(tokens):
    numbers = np.fromfile(tokens.path, np.int32)
    text = " ".join("\n" if n == stream.BREAK else tokens.words[n] for n in numbers)
    return [line.split() for line in text.split("\n") if line.strip()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", TEXT.encode()),
        ("windows.txt", TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("decomposed.txt", TEXT.replace("é", "e\u0301").encode()),
        ("a.gz", gzip.compress(TEXT.encode(), mtime=0)),
        ("a.bz2", bz2.compress(TEXT.encode())),
        ("a.XZ", lzma.compress(TEXT.encode())),
        ("wiki_00", f'<doc id="1" title="A > B">\n{TEXT}<br>&nbsp;</doc>\n'.encode()),
        ("wiki_01", json.dumps({"id": "1", "url": "u", "text": TEXT}).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_of_a_corpus_gives_the_same_sentences(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert sentences_of(stream_of(tmp_path, tmp_path / name)) == SENTENCES


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    for name, text in {"b/2.txt": "two", "a.txt": "one", ".git/x": "no"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert sentences_of(stream_of(tmp_path, tmp_path)) == [["one"], ["two"]]


def test_tokenized_text_is_split_on_spaces_alone(tmp_path):
    (tmp_path / "t").write_text("Don't go . <unk> New_York\n")
    tokens = stream_of(tmp_path, tmp_path / "t", tokenized=True)
    assert sentences_of(tokens) == [["don't", "go", ".", "<unk>", "new_york"]]


@given(st.text(st.characters(exclude_categories=["Cs"])), st.booleans())
def test_the_kernel_agrees_with_the_tokenizer(text, tokenized):
    numbers, words = stream.number_block(text, tokenized)
    expected = normalise(text).split() if tokenized else tokenize(text)
    assert [words[n] for n in numbers if n != stream.BREAK] == expected


def test_a_corpus_of_one_long_line_is_counted_whole_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "BLOCK_CHARACTERS", 1000)
    monkeypatch.setattr(stream, "SHARD_TOKENS", 7000)
    words = [f"w{n % 7}x" for n in range(30_000)]
    (tmp_path / "line").write_text(" ".join(words))
    assert max(map(len, corpus.read_blocks(tmp_path / "line", "utf-8"))) < 3000
    tokens = stream_of(tmp_path, tmp_path / "line")
    assert dict(zip(tokens.words, tokens.counts, strict=True)) == Counter(words)
    kept = tokens.vocabulary(1)
    assert count(tokens.shards(kept), 7, 2).sum() == 2 * 30_000 - 3

    skipgram.write_lines(tokens.shards(kept), 7, tmp_path / "lines")
    lengths = [len(line.split()) for line in (tmp_path / "lines").read_text().split("\n")]
    assert sum(lengths) == 30_000
    assert max(lengths) <= skipgram.LONGEST_LINE


def test_another_encoding_is_named_and_never_guessed(tmp_path):
    (tmp_path / "old.txt").write_bytes(TEXT.encode("cp1252"))
    with pytest.raises(GlossatorError, match=r"old\.txt.*--encoding"):
        stream_of(tmp_path, tmp_path / "old.txt")
    assert sentences_of(stream_of(tmp_path, tmp_path / "old.txt", encoding="cp1252")) == SENTENCES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.gz", gzip.compress(TEXT.encode(), mtime=0)[:-12], "cut.gz cannot be read"),
        ("fake.xz", b"plain words", "fake.xz cannot be read"),
        ("wide.txt", "a b".encode("utf-16-le"), "NUL bytes"),
        ("dots.txt", b"... !!!", "holds no words"),
        ("rare.txt", b"each word once", "Lower --min-count"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_useless_corpus_is_refused_and_leaves_nothing(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(GlossatorError, match=message):
        glossator.embed(tmp_path / name, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_an_empty_file_among_others_is_mentioned(tmp_path):
    (tmp_path / "a").write_text(TEXT)
    (tmp_path / "b").touch()
    with pytest.warns(GlossatorWarning, match="b is empty"):
        assert sentences_of(stream_of(tmp_path, tmp_path)) == SENTENCES
