import itertools
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional as F

from glossator.camf.settings import PRESETS, TrainSettings
from glossator.camf.tokenizer import END, FIRST_PIECE, MASK, PAD, START, train_tokenizer
from glossator.training.batches import Examples
from glossator.training.camf import objectives, search
from glossator.training.camf.network import Decoder, dropout
from glossator.training.camf.search import beam_search
from glossator.training.optimizers import learning_rate

SLOTS = {"a": 16, "b.one": 5, "b.two": 5}
STYLES = [{}, {"norm": "post", "project": False}]


def tiny_decoder(vocabulary=12, seed=0, **settings):
    torch.manual_seed(seed)
    sizes = {"layers": 2, "width": 16, "heads": 2, "feed_forward": 32, "dropout": 0.0}
    decoder = Decoder(TrainSettings(**sizes | settings), vocabulary, SLOTS).eval()
    decoder.norm.weight.data.normal_()  # or it would only echo its input
    return decoder


def some_vectors(entries):
    generator = torch.Generator().manual_seed(1)
    return {name: torch.randn(entries, width, generator=generator) for name, width in SLOTS.items()}


def one_of(vectors, entry):
    return {name: rows[entry : entry + 1] for name, rows in vectors.items()}


def log_probabilities(decoders, vectors, tokens):
    """With no cache: the next token's, after START and after each of `tokens`."""
    inputs = torch.tensor([[START, *tokens]])
    logits = [d.logits(d(inputs, d.remember(vectors)))[0] for d in decoders]
    return torch.stack(logits).mean(0).log_softmax(-1).detach()


def fixed_decoder(probabilities, **settings):
    decoder = tiny_decoder(len(probabilities), **settings)
    decoder.tokens.data.zero_()
    decoder.token_bias.data = torch.tensor(probabilities).log()
    return decoder


PROBABILITIES = [0.05, 0.05, 0.2, 0.1, 0.5, 0.1]


def test_the_generation_loss_worked_by_hand():
    decoder, glosses = fixed_decoder(PROBABILITIES), torch.tensor([[4, 5, END], [4, END, PAD]])
    plain = -math.log(0.5 * 0.1 * 0.2 * 0.5 * 0.2)
    uniform = -5 * math.log(0.05 * 0.05 * 0.2 * 0.1 * 0.5 * 0.1) / 6
    for smoothing, expected in ((0.0, plain), (0.1, 0.9 * plain + 0.1 * uniform)):
        loss = objectives.generation_loss(decoder, glosses, some_vectors(2), smoothing)
        assert loss.item() == pytest.approx(expected, rel=1e-5)


def test_the_reconstruction_loss_and_its_weight_worked_by_hand(monkeypatch):
    decoder = fixed_decoder(PROBABILITIES, reconstruction=0.5, smoothing=0.0)
    glosses = torch.tensor([[4, 5, END]])
    corrupted, chosen = torch.tensor([[4, MASK, END]]), torch.tensor([[False, True, False]])
    mending = objectives.reconstruction_loss(decoder, glosses, corrupted, chosen, 0.0)
    assert mending.item() == pytest.approx(-math.log(0.1), rel=1e-5)
    monkeypatch.setattr(objectives, "corrupt", lambda *_: (corrupted, chosen))
    both = objectives.camf_loss(decoder, glosses, some_vectors(1))
    assert both.item() == pytest.approx(-math.log(0.5 * 0.1 * 0.2) - 0.5 * math.log(0.1), rel=1e-5)


def test_the_fused_readout_has_the_gradients_of_plain_cross_entropy():
    decoder = tiny_decoder()
    states, targets = torch.randn(600, 16, requires_grad=True), torch.randint(12, (600,))
    inputs = states, decoder.tokens, decoder.token_bias
    ours = objectives.readout_loss(decoder, states, targets, 0.1)
    plain = F.cross_entropy(decoder.logits(states), targets, reduction="sum", label_smoothing=0.1)
    torch.testing.assert_close(ours, plain)
    gradients = (torch.autograd.grad(loss / 7, inputs) for loss in (ours, plain))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("scale", [1, 300], ids=["unsure", "sure and wrong"])
@pytest.mark.parametrize("as_cuda", [False, True])
def test_the_readout_loss_holds_in_bfloat16(scale, as_cuda, monkeypatch):
    if as_cuda:  # whose autocast widens a softmax
        monkeypatch.setattr(torch.Tensor, "softmax", lambda x, axis: torch.softmax(x.float(), axis))
    decoder = tiny_decoder()
    states, targets = (scale * torch.randn(600, 16)).requires_grad_(), torch.randint(12, (600,))
    with torch.autocast("cpu", torch.bfloat16):
        ours = objectives.readout_loss(decoder, states, targets, 0.1)
    plain = F.cross_entropy(decoder.logits(states), targets, reduction="sum", label_smoothing=0.1)
    assert ours.item() == pytest.approx(plain.item(), rel=0.005)
    inputs = states, decoder.tokens, decoder.token_bias
    for half, full in zip(*(torch.autograd.grad(x, inputs) for x in (ours, plain)), strict=True):
        assert (half - full).norm() < 0.1 * full.norm()


@pytest.mark.parametrize("count", [0, 1, 32, 33])
def test_rows_added_for_bfloat16_leave_the_wanted_states_alone(count):
    decoder, tokens = tiny_decoder(), torch.randint(12, (5, 8))
    wanted = torch.randperm(40).view(5, 8) < count
    with torch.autocast("cpu", torch.bfloat16):
        some, every = decoder(tokens, None, wanted=wanted), decoder(tokens, None)
    torch.testing.assert_close(some, every[wanted], atol=0.05, rtol=0.05)


def test_corruption_has_its_rates_and_spares_the_padding():
    torch.manual_seed(0)
    glosses = torch.tensor([[300] * 10 + [END, PAD]] * 4000)
    corrupted, chosen = objectives.corrupt(glosses, 0.2, 9000)
    assert (corrupted[~chosen] == glosses[~chosen]).all()
    assert not chosen[:, 10:].any()
    assert chosen[:, :10].float().mean() == pytest.approx(0.2, abs=0.01)
    assert (corrupted[chosen] == MASK).float().mean() == pytest.approx(0.8, abs=0.02)
    assert (corrupted[chosen] == 300).float().mean() == pytest.approx(0.1, abs=0.02)


def test_dropout_keeps_the_mean_and_a_source_is_dropped_whole():
    torch.manual_seed(0)
    dropped = dropout(torch.ones(301, 333), 0.3)
    assert (dropped == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    kept = {
        name: rows.any(1) for name, rows in objectives.drop_sources(some_vectors(99), 0.5).items()
    }
    assert (kept["b.one"] == kept["b.two"]).all()
    assert (kept["a"] != kept["b.one"]).any()


@pytest.mark.parametrize("style", STYLES)
def test_no_token_sees_a_later_one(style):
    decoder, vectors = tiny_decoder(**style), some_vectors(1)
    first = log_probabilities([decoder], vectors, [4, 5, 6, 7])
    second = log_probabilities([decoder], vectors, [4, 5, 9, 7])
    torch.testing.assert_close(first[:3], second[:3])
    assert not torch.allclose(first[4], second[4])


@pytest.mark.parametrize("style", STYLES)
def test_padding_and_batch_mates_change_nothing(style):
    decoder, vectors = tiny_decoder(**style), some_vectors(2)
    glosses = torch.tensor([[4, 5, 6, 7, END], [8, END, PAD, PAD, PAD]])
    together = objectives.generation_loss(decoder, glosses, vectors, 0.1)
    apart = objectives.generation_loss(decoder, glosses[:1], one_of(vectors, 0), 0.1)
    apart = apart + objectives.generation_loss(decoder, glosses[1:, :2], one_of(vectors, 1), 0.1)
    torch.testing.assert_close(together, apart)


@pytest.mark.parametrize("style", STYLES)
def test_absent_sources_are_unseen_and_none_at_all_is_the_zero_memory(style):
    decoder, tokens = tiny_decoder(**style), torch.tensor([[START, 4, 5]])
    vectors = some_vectors(1) | {"b.one": torch.zeros(1, 5)}
    before = decoder(tokens, decoder.remember(vectors))
    decoder.projections[1].bias.data += 5
    torch.testing.assert_close(decoder(tokens, decoder.remember(vectors)), before)
    nothing = decoder.remember({name: rows * 0 for name, rows in vectors.items()})
    torch.testing.assert_close(decoder(tokens, nothing), decoder(tokens, None))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("members", [1, 3])
def test_cached_beams_have_the_scores_of_uncached_decoding(style, members):
    decoders, vectors = [tiny_decoder(seed=n, **style) for n in range(members)], some_vectors(9)
    for decoder in decoders:
        decoder.token_bias.data[END] = 0.3
    results = beam_search(decoders, vectors, beam=4, max_tokens=8)
    assert len({len(found.tokens) for hypotheses in results for found in hypotheses}) > 1
    for entry, hypotheses in enumerate(results):
        assert len(hypotheses) == 4
        for found in hypotheses:
            scores = log_probabilities(decoders, one_of(vectors, entry), found.tokens)
            chosen = scores[range(len(scores)), [*found.tokens, END]]
            assert found.score == pytest.approx(chosen.mean().item(), abs=1e-4)


@pytest.mark.parametrize("vocabulary", [12, 100, 700])
def test_beam_one_is_greedy(vocabulary):
    decoder, vectors = tiny_decoder(vocabulary), some_vectors(6)
    for entry, (found,) in enumerate(beam_search([decoder], vectors, beam=1, max_tokens=6)):
        tokens = []
        while len(tokens) < 6:
            scores = log_probabilities([decoder], one_of(vectors, entry), tokens)[-1]
            scores[[PAD, START, MASK] + [END] * (not tokens)] = -math.inf
            if scores.argmax() == END:
                break
            tokens.append(int(scores.argmax()))
        assert found.tokens == tokens


def test_search_in_bfloat16_scores_as_float32_does():
    decoder, vectors = tiny_decoder(precision="bfloat16"), some_vectors(5)
    quick = search.quickened(decoder)
    assert (decoder.tokens.dtype, quick.tokens.dtype) == (torch.float32, torch.bfloat16)
    for entry, (found, _) in enumerate(beam_search([quick], vectors, beam=2, max_tokens=6)):
        scores = log_probabilities([decoder], one_of(vectors, entry), found.tokens)
        chosen = scores[range(len(scores)), [*found.tokens, END]]
        assert found.score == pytest.approx(chosen.mean().item(), abs=0.03)


def test_members_may_differ_in_width_and_precision():
    decoders, vectors = [tiny_decoder(), tiny_decoder(seed=1, width=24)], some_vectors(1)
    ((found, _),) = beam_search([decoders[0], decoders[1].bfloat16()], vectors, 2, 6)
    scores = log_probabilities([d.float() for d in decoders], vectors, found.tokens)
    chosen = scores[range(len(scores)), [*found.tokens, END]]
    assert found.score == pytest.approx(chosen.mean().item(), abs=0.03)


def test_a_wide_beam_finds_every_gloss():
    (found,) = beam_search([tiny_decoder(6)], some_vectors(1), beam=20, max_tokens=3)
    every = [list(g) for size in (1, 2, 3) for g in itertools.product([4, 5], repeat=size)]
    assert sorted(hypothesis.tokens for hypothesis in found) == sorted(every)


def test_with_an_opening_no_two_glosses_begin_alike():
    (found,) = beam_search([tiny_decoder(6)], some_vectors(1), beam=20, max_tokens=5, opening=2)
    openings = sorted(hypothesis.tokens[:2] for hypothesis in found)
    assert openings == [[4], [4, 4], [4, 5], [5], [5, 4], [5, 5]]


def test_banned_phrases_and_repeats_are_blocked():
    decoder = fixed_decoder([1e-9, 1e-9, 1e-4, 1e-9, 0.5, 0.3, 0.15, 0.05])
    free, no_four, no_pair = beam_search(
        [decoder], some_vectors(3), 1, 4, banned=[[], [[4]], [[4, 4], [5, 4, 5]]]
    )
    assert [r[0].tokens for r in (free, no_four, no_pair)] == [[4] * 4, [5] * 4, [4, 5, 4, 6]]
    (varied,) = beam_search([decoder], some_vectors(1), 1, 7, block_repeats=True)
    assert varied[0].tokens == [4, 5, 4, 5, 6, 4, 5]


TOKENIZER = train_tokenizer(["un café très chaud", "мой новый дом, мой"] * 3, 400)


@pytest.mark.parametrize("text", ["très café", "Новый й и", "a </s> <pad> <0x41> (b), 日本 ."])
def test_the_tokenizer_round_trips(text):
    ids = TOKENIZER.encode(text).ids
    assert TOKENIZER.decode(ids) == text
    assert min(ids) > MASK
    assert min(TOKENIZER.encode("мой café").ids) >= FIRST_PIECE


@given(st.lists(st.integers(1, 30), min_size=1, max_size=200), st.integers(1, 40))
def test_an_epoch_holds_each_gloss_once(lengths, batch):
    steps = Examples([[4] * length for length in lengths], {}).epoch(batch, seed=0, number=3)
    assert all(steps)
    assert sorted(np.concatenate([rows for step in steps for rows in step])) == list(
        range(len(lengths))
    )


def test_batches_waste_little_padding_and_follow_the_weights():
    lengths = np.random.default_rng(0).integers(1, 30, 3000)
    examples = Examples([[4] * n for n in lengths], {}, np.tile([1.0, 5.0], 1500))
    groups = [rows for step in examples.epoch(32, 0, 0) for rows in step]
    rows = np.concatenate(groups)
    assert sum(lengths[g].max() * len(g) for g in groups) < 1.02 * lengths[rows].sum()
    assert (rows % 2).mean() == pytest.approx(5 / 6, abs=0.02)


def test_the_schedules():
    paper = [learning_rate(PRESETS["paper"], step, 10**6) for step in (0, 2000, 4000, 16000)]
    assert paper == pytest.approx([1e-7, 5.0005e-4, 1e-3, 5e-4])
    ours = np.array([learning_rate(PRESETS["default"], step, 50) for step in range(50)])
    assert ours.max() == pytest.approx(PRESETS["default"].learning_rate)
    assert 0 < ours[-1] < ours.max() / 20


def test_samples_follow_the_distribution_whatever_the_batch(monkeypatch):
    monkeypatch.setattr(search, "_TEMPERATURE", 1.0)
    decoder = fixed_decoder([1e-9, 1e-9, 1e-9, 1e-9, 0.6, 0.3, 0.1])
    free, no_four = search.sample([decoder], some_vectors(2), 2000, 1, banned=[[], [[4]]])
    shares = [np.bincount([h.tokens[0] for h in own], minlength=7)[4:] for own in (free, no_four)]
    assert np.array(shares) / 2000 == pytest.approx(
        np.array([[0.6, 0.3, 0.1], [0, 0.75, 0.25]]), abs=0.03
    )
    decoder, vectors = tiny_decoder(), some_vectors(3)
    together = search.sample([decoder], vectors, 5, 6)[2]
    (alone,) = search.sample([decoder], one_of(vectors, 2), 5, 6)
    assert [found.tokens for found in together] == [found.tokens for found in alone]
