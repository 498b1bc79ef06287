import numpy as np
import pytest
from conftest import TOPICS
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import glossator
from glossator import GlossatorError
from glossator.arrays import unit
from glossator.files import store
from glossator.vectors import svd
from glossator.vectors.counting import count, expected_cells
from glossator.vectors.stream import BREAK
from glossator.vectors.weighting import weigh


def naive_count(sentences, size, window):
    matrix = np.zeros((size, size), int)
    for sentence in sentences:
        for at, word in enumerate(sentence):
            for context in sentence[max(at - window, 0) : at]:
                matrix[word, context] += 1
    return matrix


@given(st.lists(st.lists(st.integers(0, 8)), min_size=1), st.integers(1, 6), st.integers(1, 9))
def test_counts_equal_a_naive_count_however_the_stream_is_cut(sentences, window, shards):
    tokens = np.array([token for sentence in sentences for token in [*sentence, BREAK]], np.int32)
    counted = count(np.array_split(tokens, shards), 9, window)
    assert (counted.toarray() == naive_count(sentences, 9, window)).all()


@pytest.mark.parametrize(
    ("weight", "expected"),
    [
        ("raw", [[3, 1], [0, 4]]),
        ("log", np.log([[4, 2], [1, 5]])),
        ("pmi", [[1, np.log2(0.4)], [0, np.log2(1.6)]]),
        ("ppmi", [[1, 0], [0, np.log2(1.6)]]),
    ],
)
def test_weights_worked_by_hand(weight, expected):
    counts = sparse.csc_array(np.array([[3, 1], [0, 4]], np.uint32))
    assert np.allclose(weigh(counts, weight).toarray(), expected, atol=1e-6)


def test_the_svd_matches_a_dense_one_across_cache_tiles(monkeypatch):
    monkeypatch.setattr(svd, "_TILE_BYTES", 4096)
    random = np.random.default_rng(0)
    rates = random.gamma(0.3, size=(300, 8)) @ random.gamma(0.3, size=(8, 300))
    dense = np.log1p(random.poisson(rates)).astype(np.float32)
    left, singular, right = svd.truncated_svd(sparse.csc_array(dense), 8, seed=0)
    u, s, vt = np.linalg.svd(dense.astype(np.float64))
    assert np.allclose(singular, s[:8], rtol=1e-3)
    best = u[:, :8] * s[:8] @ vt[:8]
    assert np.linalg.norm(left * singular @ right.T - best) < 0.01 * np.linalg.norm(best)


def test_the_svd_of_a_low_rank_matrix_is_exact_and_finite():
    dense = np.outer([1, 2, 0, 4], [1, 0, 1, 3]).astype(np.float32)
    left, singular, right = svd.truncated_svd(sparse.csc_array(dense), 4, seed=0)
    assert np.allclose(left * singular @ right.T, dense, atol=1e-4)


@pytest.mark.parametrize("power", [0.5, 1.0])
def test_left_and_right_vectors_factorise_the_left_counts(tmp_path, power):
    (tmp_path / "c").write_text("a b c\nb c a\nc c b a\na b\n")
    vectors = glossator.embed(
        tmp_path / "c",
        tmp_path / "v",
        only="syntagmatic",
        dim=3,
        window=1,
        weight="raw",
        power=power,
    )
    ids = np.array([vectors.find(word) for word in "abc"])
    counts = np.array([[0, 1, 1], [2, 0, 1], [0, 2, 1]])
    left, right = vectors.rows("left", ids), vectors.rows("right", ids)
    assert np.allclose(
        left @ right.T if power == 0.5 else left @ left.T,
        counts if power == 0.5 else counts @ counts.T,
        atol=1e-4,
    )


@pytest.mark.parametrize("settings", [{"paradigmatic": "svd", "weight": "ppmi"}, {"epochs": 20}])
def test_word_vectors_find_the_topics(toy, tmp_path, settings):
    vectors = glossator.embed(toy / "corpus.txt", tmp_path / "v", dim=8, **settings)
    similar = glossator.neighbors("Drum", vectors, top=5).similar
    assert {neighbor.word for neighbor in similar} < set(TOPICS["music"].split()) - {"drum"}


def test_associates_have_a_direction(tmp_path):
    (tmp_path / "c").write_text("strong tea\nhot tea\ntea leaves\ndogs bark\n" * 3)
    vectors = glossator.embed(tmp_path / "c", tmp_path / "v", only="syntagmatic", dim=3)
    found = glossator.neighbors("tea", vectors, top=2)
    assert {neighbor.word for neighbor in found.left} == {"strong", "hot"}
    assert found.right[0].word == "leaves"


def test_a_job_that_cannot_fit_is_refused_with_a_setting_that_does(tmp_path):
    words = np.random.default_rng(0).zipf(1.2, 50_000) % 5000
    (tmp_path / "c").write_text(" ".join(map(str, words)))
    options = {"dim": 4, "memory": 0.002, "only": "syntagmatic"}
    with pytest.raises(GlossatorError, match=r"--min-count \d+ would fit") as refusal:
        glossator.embed(tmp_path / "c", tmp_path / "v", **options)
    advice = int(str(refusal.value).split("--min-count ")[1].split()[0])
    assert len(glossator.embed(tmp_path / "c", tmp_path / "v", min_count=advice, **options)) > 4


def test_the_estimate_of_cells_is_close_for_independent_words():
    tokens = (np.random.default_rng(0).zipf(1.3, 50_000) % 2000).astype(np.int32)
    counts = np.bincount(tokens)
    assert expected_cells(counts[counts > 0], 5) == pytest.approx(
        count([tokens], 2000, 5).nnz, rel=0.1
    )


def test_compression_keeps_cosines(toy, tmp_path):
    full = glossator.load_vectors(toy / "vectors")
    glossator.convert(full, tmp_path / "small", words=20, dim=10, side_dim=8, int8=True)
    small, ids = glossator.load_vectors(tmp_path / "small"), np.arange(20)
    assert (small.words, small.width("word"), small.width("left")) == (full.words[:20], 10, 8)
    assert small.digest != full.digest
    before, after = unit(full.rows("word", ids)), unit(small.rows("word", ids))
    assert np.abs(before @ before.T - after @ after.T).max() < 0.05


def test_a_large_folder_opens_without_being_read(toy, monkeypatch):
    monkeypatch.setattr(store, "HASH_ON_OPEN_BYTES", 0)
    monkeypatch.setattr(store, "sha256", pytest.fail)
    assert isinstance(glossator.load_vectors(toy / "vectors").tables["left"].values.base, np.memmap)


@pytest.mark.parametrize(("preset", "weight"), [("default", "ppmi"), ("paper", "log")])
def test_svd_word_vectors_are_weighted_by_ppmi_but_in_the_paper(toy, tmp_path, preset, weight):
    options = {"preset": preset, "paradigmatic": "svd", "only": "paradigmatic", "dim": 4}
    digests = [
        glossator.embed(toy / "corpus.txt", tmp_path / str(own), weight=own, **options).digest
        for own in (None, weight, "raw")
    ]
    assert digests[0] == digests[1] != digests[2]
