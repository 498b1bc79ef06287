"""Pretrained Hugging Face encoders, for two metrics and as an optional source."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from glossator.errors import GlossatorError, need_extra
from glossator.text.target import Use

_TOKENS_AT_ONCE = 2048
_CONTEXT_CHARACTERS = 400


class HuggingFaceEncoder:
    def __init__(self, name: str) -> None:
        need_extra("transformers", f"The encoder {name}")
        import transformers

        from glossator.device import best_device

        self._turn = threading.Lock()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            self.network = transformers.AutoModel.from_pretrained(name).eval()
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise GlossatorError(f"The encoder {name} could not be loaded: {reason}") from None
        if self.network.config.is_encoder_decoder:
            self.network = self.network.get_encoder()
        self.limit, self.device = min(self.tokenizer.model_max_length, 512), best_device()
        self.network.to(self.device)

    @cached_property
    def digest(self) -> str:
        hasher = hashlib.sha256()
        for name, weights in self.network.named_parameters():
            if "pooler" not in name:  # unused, and random where a checkpoint lacks it
                hasher.update(weights.detach().float().cpu().numpy().tobytes())
        return hasher.hexdigest()

    def states(self, texts: Sequence[str]) -> Iterator[tuple[int, Any, np.ndarray]]:
        """Each text's index, encoding and last-layer vectors, shortest first."""
        import torch
        from torch.nn.utils.rnn import pad_sequence

        with self._turn:  # asking for truncation changes the tokenizer
            encodings = self.tokenizer(
                list(texts), truncation=True, max_length=self.limit
            ).encodings
        waiting = sorted(range(len(texts)), key=lambda index: -len(encodings[index]))
        while waiting:
            batch = [waiting.pop()]
            while waiting and (len(batch) + 1) * len(encodings[waiting[-1]]) <= _TOKENS_AT_ONCE:
                batch.append(waiting.pop())
            # Padded here because some tokenizers have no padding token.
            ids = [torch.tensor(encodings[index].ids, dtype=torch.long) for index in batch]
            padded = pad_sequence(ids, batch_first=True, padding_value=-1).to(self.device)
            with torch.inference_mode():
                output = self.network(input_ids=padded.clamp(min=0), attention_mask=padded >= 0)
            last = output.last_hidden_state.float().cpu()
            for index, rows in zip(batch, last.numpy(), strict=True):
                yield index, encodings[index], rows[: len(encodings[index])]

    def of_texts(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.zeros((len(texts), self.network.config.hidden_size), np.float32)
        for index, _, rows in self.states(texts):
            vectors[index] = rows.mean(axis=0)
        return vectors

    def _before(self, use: Use) -> str:
        """As much as leaves room for the target."""
        before = use.before[-_CONTEXT_CHARACTERS:]
        while before and len(self.tokenizer(before + use.target).input_ids) > self.limit:
            before = before[len(before) // 2 + 1 :]
        return before

    def uses(self, uses: Sequence[Use]) -> np.ndarray:
        """The mean over the pieces of each target."""
        befores = [self._before(use) for use in uses]
        texts = [b + use.target + use.after for b, use in zip(befores, uses, strict=True)]
        vectors = np.zeros((len(uses), self.network.config.hidden_size), np.float32)
        for index, encoding, rows in self.states(texts):
            start = len(befores[index])
            end = start + len(uses[index].target)
            inside = [first < end and last > start for first, last in encoding.offsets]
            if any(inside):
                vectors[index] = rows[inside].mean(axis=0)
        return vectors


@lru_cache(maxsize=3)
def load_encoder(name: str) -> HuggingFaceEncoder:
    return HuggingFaceEncoder(name)
