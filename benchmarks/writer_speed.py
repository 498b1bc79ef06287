"""Glosses a second, beside llama.cpp's server with the same model and prompts.

Each side writes one gloss for each word, greedily, with SmolLM2-360M-Instruct untuned. Start the
server first, on that model in Q8_0, as `llama-server -m MODEL.gguf -t 2 -np 8 -c 8192`.

Usage: python benchmarks/writer_speed.py WRITER_DATA http://localhost:8080
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import Request, urlopen

from timing import seconds
from tokenizers import Tokenizer

from glossator.text.target import parse_use
from glossator.writing import local, prompt
from glossator.writing.language_model import LanguageModel

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from writer.questions import question_sets
from writer.untuned import untuned

BASE, WORDS, SLOTS = "HuggingFaceTB/SmolLM2-360M-Instruct", 48, 8


def ours(questions, width=1):
    return [model.glosses(question, width) for question in questions]


def ask(question):
    body = {"prompt": opening + question, "temperature": 0, "stop": ["\n"]}
    body |= {"n_predict": prompt.LONGEST_GLOSS, "cache_prompt": True}
    with urlopen(Request(f"{sys.argv[2]}/completion", json.dumps(body).encode())) as reply:
        return json.load(reply)["content"]


def theirs(questions):
    with ThreadPoolExecutor(SLOTS) as threads:
        return list(threads.map(ask, questions))


data = Path(sys.argv[1])
folder = untuned(BASE, data / Path(BASE).name)
tokenizer = Tokenizer.from_file(str(folder / local.TOKENIZER))
opening = prompt.pieces_of(local.LocalWriter.open(folder).details.opening, tokenizer)
model = LanguageModel(folder / local.GRAPH, tokenizer, opening)
questions = [
    prompt.question(row["word"], row["pos"], [*map(parse_use, row["examples"])], tokenizer)
    for row in question_sets(data, "test")["rare"][: SLOTS + WORDS]
]
for name, write in (("glossator", ours), ("llama.cpp", theirs)):
    write(questions[:SLOTS])  # so that its caches fill
    print(f"{name}: {WORDS / seconds(write, questions[SLOTS:]):.2f} glosses a second", flush=True)
print(f"With four candidates: {WORDS / seconds(ours, questions[SLOTS:], 4):.2f} words a second")
