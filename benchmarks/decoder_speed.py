"""Training and beam search at the paper's size, against the released way. Needs GLOSSATOR_DATA.

Both sides train on bench-en's glosses with three random 256-wide sources, and search for
exactly 14 steps. Usage: python benchmarks/decoder_speed.py
"""

import os
from pathlib import Path

import numpy as np
import released_camf
import torch
from msgspec.structs import replace
from timing import seconds_each
from torch.utils.flop_counter import FlopCounterMode

from glossator.camf.settings import PRESETS
from glossator.camf.tokenizer import END, encode, train_tokenizer
from glossator.dictionary.formats.reading import read_dictionary
from glossator.training.batches import Examples, take
from glossator.training.camf.network import Decoder
from glossator.training.camf.objectives import camf_loss
from glossator.training.camf.search import beam_search, quickened
from glossator.training.trainer import Trainer

SETTINGS, CPU, SEARCH_STEPS = PRESETS["paper"], torch.device("cpu"), 14


def report(task, ours, theirs):
    print(f"{task}: {ours:.0f} glosses/s against {theirs:.1f}: {ours / theirs:.1f} times")


def report_share(flops, peak):
    print(f"  {flops / 1e9:.0f} GFLOP/s: {flops / peak:.0%} of the peak of {peak / 1e9:.0f}")


def in_place(total, left, right, **_):
    """The operations of `addmm_`, which PyTorch's counter leaves out."""
    return 2 * left.numel() * right[1]


path = Path(os.environ["GLOSSATOR_DATA"]) / "dictionaries/bench-en/train.jsonl.xz"
glosses = [entry.gloss for entry in read_dictionary(path)]
tokenizer = train_tokenizer(glosses, SETTINGS.vocabulary)
random = np.random.default_rng(0)
sources = {name: random.standard_normal((len(glosses), 256), np.float32) for name in "abc"}
examples = Examples([ids[: SETTINGS.max_tokens] for ids in encode(tokenizer, glosses)], sources)
decoder = Decoder(SETTINGS, tokenizer.get_vocab_size(), dict.fromkeys(sources, 256))
trainer = Trainer(decoder, camf_loss, examples, SETTINGS)
baseline = released_camf.Released(tokenizer.get_vocab_size())
optimizer = torch.optim.Adam(baseline.parameters(), 1e-4)


def baseline_batch(size):
    tokens, vectors = examples.tensors(random.choice(len(examples), size), CPU)
    return tokens.T, torch.stack(list(vectors.values()))


step = seconds_each(lambda number: trainer.step(number, 1e-4), 24)
slow = seconds_each(
    lambda _: released_camf.training_step(baseline, optimizer, *baseline_batch(128)), 3
)
report(f"training, {'bfloat16' if trainer.bfloat16 else 'float32'}", 128 / step, 128 / slow)
if trainer.bfloat16:
    plain = Trainer(decoder, camf_loss, examples, replace(SETTINGS, precision="float32"))
    report("training, float32", 128 / seconds_each(lambda n: plain.step(n, 1e-4), 24), 128 / slow)

with FlopCounterMode(display=False) as counter:
    trainer.step(0, 1e-4)
tokens = [sum(examples.lengths[r].sum() for r in s) for s in examples.epoch(128, 0, 0)[:24]]
flops = counter.get_total_flops() * np.mean(tokens) / tokens[0] / step
square = torch.randn(2048, 2048, dtype=torch.bfloat16 if trainer.bfloat16 else torch.float32)
peak = 2 * 2048**3 / seconds_each(lambda _: square @ square, 8)
report_share(flops, peak)

decoder.eval().token_bias.data[END] = -1e4
baseline.eval()
vectors = take(sources, np.arange(96), CPU)
slow = seconds_each(
    lambda _: released_camf.beam_search(baseline, baseline_batch(24)[1], 5, SEARCH_STEPS), 1
)
for own in dict.fromkeys([decoder, quickened(decoder)]):
    fast = seconds_each(lambda _, own=own: beam_search([own], vectors, 5, SEARCH_STEPS - 1), 3)
    report(f"beam 5, {own.tokens.dtype}", 96 / fast, 24 / slow)
with FlopCounterMode(display=False, custom_mapping={torch.ops.aten.addmm_: in_place}) as counter:
    beam_search([own], vectors, 5, SEARCH_STEPS - 1)
report_share(counter.get_total_flops() / fast, peak)
