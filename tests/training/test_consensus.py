import json

import pytest
from conftest import refused

import glossator
from glossator.dictionary.query import Query
from glossator.encoders.static import StaticEncoder
from glossator.training.camf import consensus
from glossator.training.camf.consensus import choose
from glossator.writing.writer import Written


def chosen(toy, word, *texts, beam=()):
    static = StaticEncoder.untrained(glossator.load_vectors(toy / "vectors"))
    drawn, searched = ([[Written(text, 0, 1) for text in own]] for own in (texts, beam))
    return next(choose(static, [Query(word, "", None)], drawn, searched))


def test_the_sample_most_like_the_rest_is_chosen(toy):
    # No word here has a vector, as with CODWOE's files.
    assert chosen(toy, "", "odd one", "small red", "small red fruit", "red fruit") == (
        "small red fruit"
    )
    assert chosen(toy, "", "") == ""


def test_a_gloss_of_the_beam_can_win_but_has_no_vote(toy):
    samples = "small red", "red fruit", "odd one"
    assert chosen(toy, "", *samples, beam=["small red fruit"]) == "small red fruit"
    assert chosen(toy, "", "red fruit", "red fruit", beam=["odd one"] * 9) == "red fruit"


def test_a_repeated_word_counts_against_a_gloss(toy):
    beam = "red red red fruit", "red fruit ripe now"
    assert chosen(toy, "", "red fruit odd", "ripe fruit one", beam=beam) == beam[1]


def test_like_words_agree_and_the_headword_breaks_a_tie(toy):
    assert chosen(toy, "", "coin", "river", "stream") != "coin"
    assert [chosen(toy, word, "coin", "river") for word in ("loan", "boat")] == ["coin", "river"]


@pytest.mark.parametrize(
    ("flags", "voters"), [([], {64}), (["--samples", 16], {16}), (["--beam", 2], set())]
)
def test_generate_samples_unless_it_is_given_a_beam(
    toy, toy_model, command, tmp_path, monkeypatch, flags, voters
):
    def counting(static, queries, drawn, searched):
        counted.update(map(len, drawn))
        return choose(static, queries, drawn, searched)

    counted, out = set(), tmp_path / "out.json"
    monkeypatch.setattr(consensus, "choose", counting)
    generate = "generate", toy / "dev.jsonl", "--model", toy_model, "--out", out
    refused(command(*generate, "--beam", 2, "--samples", 2), "not given with --beam")
    assert command(*generate, *flags).code == 0
    assert {row["gloss"] for row in json.loads(out.read_bytes())} == {"a thing of music"}
    assert counted == voters
