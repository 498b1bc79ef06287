"""`tag` beside what a user might pick instead: speed on Wikipedia, and F1 on ALLamended.

Speed is in words of running text a second, with senses cached on disk. BERT reads every 30th
sentence of the text, and the Lesks every 150th.

Usage: python benchmarks/peers.py PLOT.svg
Needs GLOSSATOR_DATA, the plot and transformers extras, pywsd 1.2.5 and NLTK's data.
"""

import lzma
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import onnxruntime
from timing import seconds

import glossator
from glossator.corpus.tagged import read_tagged
from glossator.encoders.transformer import THREADS

DATA = Path(os.environ["GLOSSATOR_DATA"])
GOLD = DATA / "wsd/ALLamended.data.xml"
BEM_F1 = 0.795  # Maru et al. (2022)


def session_calls(path):
    """Tags the file, and keeps all that ONNX Runtime was asked."""
    calls, run = [], onnxruntime.InferenceSession.run
    onnxruntime.InferenceSession.run = lambda *given: calls.append(given) or run(*given)
    found = list(glossator.Tagger().tag_files(path))
    onnxruntime.InferenceSession.run = run
    return found, calls


def replay(calls):
    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(lambda given: given[0].run(*given[1:]), calls))


def plot(f1, rates, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    for name in f1:
        axes.scatter(rates[name], 100 * f1[name], color="C0" if name == "glossator" else "grey")
        place = {"textcoords": "offset points", "xytext": (0, 7), "ha": "center"}
        axes.annotate(name, (rates[name], 100 * f1[name]), **place)
    axes.set(xscale="log", xlabel="Words a second", ylabel="F1 on ALLamended", ylim=(15, 90))
    axes.margins(x=0.25)
    figure.savefig(path, metadata={"Date": None})


def main(folder):
    with lzma.open(DATA / "corpora/en-wikipedia/part-00.txt.xz", "rt", encoding="utf-8") as file:
        (path := folder / "text.txt").write_text("".join(file.readlines(1_000_000)), "utf-8")
    tag = partial(glossator.write_tags, path, folder / "out.jsonl", overwrite=True)
    tag(workers=THREADS)
    (found, calls), rates = session_calls(path), {}

    def time(name, sentences, work):
        words = sum(len(one.sentence.split()) for one in sentences)
        rates[name] = words / seconds(work)
        print(f"{name}: {rates[name]:,.0f} words a second, of {words:,}", flush=True)

    time("The bare ONNX session", found, partial(replay, calls))
    time("glossator", found, partial(tag, workers=THREADS))
    time("glossator, in one process", found, tag)
    import rivals  # here, or each of glossator's workers would import it

    for kind in ("float32", "bfloat16"):
        read = partial(rivals.with_bert, *rivals.load_bert(kind, THREADS))
        read(found[:16])
        time(f"BERT-base, {kind}", found[::30], partial(read, found[::30]))
    for name, choose in rivals.LESKS.items():
        rivals.with_lesk(choose, found[::150])  # they too may fill their caches
        time(name, found[::150], partial(rivals.with_lesk, choose, found[::150]))
    f1 = {name: rivals.f1_of(choose, read_tagged(GOLD)) for name, choose in rivals.LESKS.items()}
    f1 |= {"glossator": glossator.evaluate_wsd(GOLD).f1, "BERT-base, float32": BEM_F1}
    print(*(f"{name}: F1 {score:.1%}" for name, score in f1.items()), sep="\n")
    plot(f1, rates, sys.argv[1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
