"""Writers that are asked in words: a Hugging Face model, or a server."""

import math
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from glossator.dictionary.query import Query
from glossator.errors import GlossatorError, need_extra
from glossator.text.target import occurrences
from glossator.text.tokens import WORD, printable, tokenize
from glossator.writing.chat_server import ChatServer, Messages
from glossator.writing.writer import UNCALIBRATED, NoGloss, Written

_AROUND, _LONGEST_GLOSS, _NEW_TOKENS, _BEAMS = 300, 300, 40, 4
# Stands for the log-probability of a piece, which a server does not tell.
_FLUENCY = -0.3
_FEWEST_ADDED = 4
_INSTRUCTION = (
    "You write dictionary definitions. Reply with one short definition of the word as it is used "
    "in the sentences, and nothing else. Do not repeat the word. Write in the sentences' language."
)
_SHOWN = [
    ("spile", ["Tap a spile into the trunk and the sap runs out."], "a small spout for tree sap"),
    ("dawdle", ["Stop dawdling or we will miss the bus."], "to move or act too slowly"),
]
# A template often writes the opening tag itself, so the reply has only the closing one.
_THINKING = re.compile(r"\A.*(</think(ing)?>|\[/THINK])|(<think(ing)?>|\[THINK]).*", re.DOTALL)
_LAST_SENTENCE = re.compile(r"[^.\n]*\Z")
_REFUSAL = re.compile(
    r"(I['’]m sorry|Sorry,|I apologi[sz]e|As an AI|I (can['’]?t|cannot|won['’]t|am unable))", re.I
)


def _sentences(group: Sequence[Query]) -> list[str]:
    uses = filter(None, (query.use for query in group))
    texts = (f"{use.before[-_AROUND:]}{use.target}{use.after[:_AROUND]}" for use in uses)
    return [" ".join(text.split()) for text in texts]


def _question(word: str, sentences: Sequence[str]) -> str:
    return "\n".join([*sentences, f'What is the definition of "{word}"?'])


def _chat(word: str, sentences: Sequence[str]) -> Messages:
    """The instruction leads the first question, since some templates refuse a system turn."""
    turns = []
    for other, shown, gloss in _SHOWN:
        turns += [("user", _question(other, shown)), ("assistant", gloss)]
    turns.append(("user", _question(word, sentences)))
    turns[0] = "user", f"{_INSTRUCTION}\n\n{turns[0][1]}"
    return [{"role": role, "content": text} for role, text in turns]


def tidied(reply: str, word: str) -> str:
    """The first sentence, less the ways in which models lead up to a definition."""
    lines = (
        printable(line).replace("**", "").strip() for line in _THINKING.sub("", reply).split("\n")
    )
    text = next((line for line in lines if WORD.search(line) and not line.endswith(":")), "")
    lead = (
        rf"(?:(?:the (?:word|term|definition of)|an?|the|to) )?[\"'“*]?{re.escape(word)}[\"'”*]?"
        r"(?: \([^)]*\))?(?: (?:is|means|refers to):?|\s*[:,–—]| -) |definition: |[-*•] |\d\. "
    )
    text = re.sub(f"^(?:{lead})", "", text, flags=re.IGNORECASE)
    text = re.split(r"(?<=[a-z)]{2})\. (?=[A-Z])", text)[0].strip(' ."“”')
    if len(text) > _LONGEST_GLOSS:  # only its whole clauses are kept
        text = re.sub(r"(\A|[,;] )((?![,;] ).)*\Z", "", text[:_LONGEST_GLOSS])
    return text[:1].lower() + text[1:] if re.match(r"[A-Z]([a-z]| )", text) else text


def _is_circular(text: str, word: str, sentences: Sequence[str]) -> bool:
    """It uses the word, and adds next to nothing to its sentences."""
    added = set(tokenize(text)) - set(tokenize(" ".join(sentences)))
    return bool(occurrences(text, word, "en")) and len(added) < _FEWEST_ADDED


class PromptedWriter:
    """`ask` gives replies, best first, for a word and its sentences."""

    def __init__(self, name: str, ask: Callable[[str, list[str]], list[str]]) -> None:
        self.name: str | None = name
        self._ask = ask

    def _glosses(self, word: str, sentences: list[str]) -> list[Written]:
        texts = [text for reply in self._ask(word, sentences) if (text := tidied(reply, word))]
        if not texts:
            raise NoGloss(f"The writer {self.name} gave an empty reply for '{word}'.")
        if not (kept := [text for text in texts if not _REFUSAL.match(text.capitalize())]):
            raise NoGloss(f"The writer {self.name} refused to define '{word}'.")
        if not (kept := [text for text in kept if not _is_circular(text, word, sentences)]):
            raise NoGloss(f"The writer {self.name} only repeated '{word}', or its sentence.")
        return [Written(text, _FLUENCY, 1, math.exp(-place)) for place, text in enumerate(kept)]

    def weights_with(self, encoder: str) -> Mapping[str, float]:
        return UNCALIBRATED

    def write(self, groups: Sequence[Sequence[Query]]) -> Iterator[list[Written] | NoGloss]:
        for group in groups:
            try:
                yield self._glosses(group[0].word, _sentences(group))
            except NoGloss as refusal:
                yield refusal


class HuggingFaceModel:
    def __init__(self, name: str) -> None:
        need_extra("transformers", f"The writer {name}")
        self.name, self._turn = name, threading.Lock()

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import transformers

        from glossator.device import best_device

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            two_parts = transformers.AutoConfig.from_pretrained(self.name).is_encoder_decoder
            kind = "AutoModelForSeq2SeqLM" if two_parts else "AutoModelForCausalLM"
            network = getattr(transformers, kind).from_pretrained(self.name).to(best_device())
            tokenizer = transformers.AutoTokenizer.from_pretrained(self.name)
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise GlossatorError(f"The writer {self.name} could not be loaded: {reason}") from None
        return tokenizer, network.float() if network.device.type == "cpu" else network

    def __call__(self, word: str, sentences: list[str]) -> list[str]:
        with self._turn:  # threads may share neither the loading nor the tokenizer
            return self._replies(word, sentences)

    def _replies(self, word: str, sentences: list[str]) -> list[str]:
        tokenizer, network = self._loaded
        two_parts, is_chat = network.config.is_encoder_decoder, bool(tokenizer.chat_template)
        if two_parts:  # as Flan-T5 definers were trained
            prompt = f"{' '.join(sentences)} What is the definition of {word}?"
        elif is_chat:
            prompt = tokenizer.apply_chat_template(
                _chat(word, sentences),
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
            )
            if prompt.rstrip().endswith("<think>"):  # its template always begins a thought
                prompt += "</think>\n\n"
        else:
            shown = (f"{_question(other, own)}\n{gloss}" for other, own, gloss in _SHOWN)
            prompt = "\n\n".join([*shown, _question(word, sentences)]) + "\n"
        inputs = tokenizer(prompt, return_tensors="pt", add_special_tokens=not is_chat)
        beams = _BEAMS if two_parts else 1
        found = network.generate(
            **inputs.to(network.device),
            max_new_tokens=_NEW_TOKENS,
            do_sample=False,
            num_beams=beams,
            num_return_sequences=beams,
        )
        new = found if two_parts else found[:, inputs.input_ids.shape[1] :]
        replies = tokenizer.batch_decode(new, skip_special_tokens=True)
        # A reply that used up its room keeps only the lines and sentences that it finished.
        return [
            text if last in tokenizer.all_special_ids else _LAST_SENTENCE.sub("", text)
            for text, last in zip(replies, new[:, -1].tolist(), strict=True)
        ]


def open_writer(name: str) -> PromptedWriter:
    if re.match(r"https?:|[\w.\[\]:-]+:\d+(/|#|$)", name, re.IGNORECASE):
        server = ChatServer(name)
        return PromptedWriter(server.name, lambda *asked: [server.reply(_chat(*asked))])
    return PromptedWriter(name, HuggingFaceModel(name))
