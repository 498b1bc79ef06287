"""What answers in NumPy must agree with what was trained in PyTorch."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from msgspec import structs

import glossator
from glossator.camf.model import Model
from glossator.camf.sources import gather
from glossator.dictionary.query import Query
from glossator.encoders.static import StaticEncoder
from glossator.text.target import parse_use
from glossator.training.camf.generation import decode
from glossator.training.camf.network import Decoder, network_of
from glossator.training.camf.search import beam_search
from glossator.training.matcher import Matcher
from glossator.writing.camf import FEWEST_GLOSSES, CamfWriter
from glossator.writing.writer import Written, distinct

QUERIES = [Query("river", "noun", parse_use("the *river* and mud")), Query("thing"), Query("")]


@pytest.mark.parametrize("members", [1, 2])
@pytest.mark.parametrize(
    "style", [{}, {"norm": "post", "project": False, "add_sources": False, "width": 12}]
)
def test_the_writer_finds_the_glosses_of_the_beam_search(toy_model, style, members):
    trained, models = Model.load(toy_model), []
    for seed in range(members):
        torch.manual_seed(seed)
        settings = structs.replace(trained.settings, layers=2, max_tokens=7, **style)
        network = Decoder(settings, trained.tokenizer.get_vocab_size(), trained.slots)
        arrays = {name: 3 * weights.numpy() for name, weights in network.state_dict().items()}
        models.append(replace(trained, settings=settings, arrays=arrays))
    slots, search = (
        gather(trained.sources, QUERIES, trained.spaces),
        partial(beam_search, opening=3),
    )
    networks = list(map(network_of, models))
    theirs = decode(networks, trained.tokenizer, QUERIES, slots, FEWEST_GLOSSES, search)
    for found in zip(CamfWriter(models).write([[q] for q in QUERIES]), theirs, strict=True):
        ours, wanted = ({g.text: g.log_probability for g in own} for own in found)
        # A gloss that ends early frees its place in the writer, which may so find one more.
        assert {text: ours.get(text) for text in wanted} == pytest.approx(wanted, abs=1e-2)


def test_the_static_encoder_computes_what_its_network_does():
    static = glossator.Definer().models.static
    uses, texts = [parse_use("a muddy *bank* there")], ["a small river", "to lend it money", "qqq"]
    contexts, words = static.context_inputs(uses), static.word_inputs(["bank"])
    network = Matcher(240, words.shape[1], contexts.shape[1], len(static.classes)).eval()
    state = {name: torch.tensor(array) for name, array in static.arrays.items()}
    assert network.load_state_dict(state, strict=False).missing_keys == []
    rows = np.array([(static.rows_of(text) + [-1] * 4)[:4] for text in texts])
    inputs = static.vectors.centred("word", rows.ravel()).reshape(3, 4, -1)
    with torch.no_grad():
        theirs = network.glosses(*map(torch.tensor, (inputs, static.damping[rows] * (rows >= 0))))
        pairs = [
            (static.read_glosses(texts).for_context, theirs[0]),
            (static.read_glosses(texts).for_word, theirs[1]),
            (static.read_glosses(texts).classes, theirs[2].softmax(1)),
            (static.read_heads(contexts)[0], network.contexts(torch.tensor(contexts))[0]),
            (static.read_words(words)[0], network.words(torch.tensor(words))[0]),
        ]
    for ours, wanted in pairs:
        np.testing.assert_allclose(ours, wanted.numpy(), atol=1e-3)


def test_a_rewording_adds_its_probability_to_the_likelier_gloss():
    texts = {"the song": 0.1, "the shore of a river": 0.5, "a song": 0.2}
    written = [Written(text, np.log(p), 3) for text, p in texts.items()]
    found = distinct(written, StaticEncoder.untrained(glossator.load_vectors()))
    assert [(g.text, round(p, 6)) for g, p in found] == [
        ("the shore of a river", 0.5),
        ("a song", 0.3),
    ]
