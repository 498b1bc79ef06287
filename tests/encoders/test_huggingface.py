"""Tiny random models, with a byte-level tokenizer."""

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from glossator.camf.sources import EncoderSource
from glossator.device import best_device
from glossator.dictionary.query import Query
from glossator.encoders.huggingface import load_encoder
from glossator.text.target import Use

CONFIGS = {
    "bert": transformers.BertConfig(
        vocab_size=256, hidden_size=8, num_hidden_layers=1, num_attention_heads=1
    ),
    "t5": transformers.T5Config(vocab_size=256, d_model=8, d_kv=8, d_ff=8, num_layers=1),
}


@pytest.fixture(params=CONFIGS)
def folder(request, tmp_path):
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: n for n, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    transformers.AutoModel.from_config(CONFIGS[request.param]).save_pretrained(tmp_path)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path)
    return str(tmp_path)


def test_a_target_past_the_models_last_token_still_has_a_vector(folder):
    (vector,) = load_encoder(folder).uses([Use("😀" * 400, "bank", " shut")])
    assert np.abs(vector).max() > 0.01


def test_a_lone_word_is_read_as_after_a_space_but_stored_models_keep_their_reading(folder):
    encoder = load_encoder(folder)
    for spaced in (True, False):
        found = EncoderSource("e", folder, encoder.digest, spaced).vectors([Query("bank")], {})
        assert (found["e"] == encoder.uses([Use(" " * spaced, "bank", "")])).all()
    assert not np.allclose(*encoder.uses([Use(" ", "bank", ""), Use("", "bank", "")]))


def test_each_process_takes_its_own_gpu(folder, monkeypatch):
    moved = []
    monkeypatch.setattr(torch.nn.Module, "to", lambda network, device: moved.append(device))
    monkeypatch.setattr("glossator.device.best_device", lambda: torch.device("cuda", 3))
    load_encoder(folder)
    assert moved == [torch.device("cuda", 3)]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setenv("LOCAL_RANK", "2")
    assert best_device() == torch.device("cuda", 2)
