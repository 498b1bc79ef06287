"""`tag` beside what a user might pick instead: speed on Wikipedia, and F1 on ALLamended.

Speed is in words of running text a second, with senses cached on disk. BERT reads every 15th
sentence of the text, in batches sorted by length, and the Lesks every 150th. The stock graph is the
usual int8 export of our base model. It is given our batches, and shows what ONNX Runtime can do.

Usage: python benchmarks/peers.py PLOT.svg
Needs GLOSSATOR_DATA, the plot and transformers extras, pywsd 1.2.5 and NLTK's data.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import onnxruntime
from huggingface_hub import hf_hub_download
from timing import seconds, wikipedia

import glossator
from glossator.documents.tagged import read_tagged
from glossator.encoders.transformer import THREADS

DATA = Path(os.environ["GLOSSATOR_DATA"])
GOLD = DATA / "wsd/ALLamended.data.xml"
STOCK = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"
BEM_F1 = 0.795  # Maru et al. (2022)


def session_calls(path):
    """Tags the file, and keeps all that ONNX Runtime was asked."""
    calls, run = [], onnxruntime.InferenceSession.run
    onnxruntime.InferenceSession.run = lambda *given: calls.append(given) or run(*given)
    found = list(glossator.Tagger(dictionary="wordnet").tag_files(path))
    onnxruntime.InferenceSession.run = run
    return found, calls


def replay(calls):
    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(lambda given: given[0].run(*given[1:]), calls))


def for_stock_graph(calls):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    stock = onnxruntime.InferenceSession(hf_hub_download(*STOCK), options)
    batches = [given["pieces"] for _, _, given in calls if "cases" in given]
    return [
        (stock, None, {"input_ids": own, "attention_mask": own * 0 + 1, "token_type_ids": own * 0})
        for own in batches
    ]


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
    path = wikipedia(folder)
    tag = partial(
        glossator.write_tags, path, folder / "out.jsonl", overwrite=True, dictionary="wordnet"
    )
    (found, calls), rates = session_calls(path), {}

    def time(name, sentences, work):
        words = sum(len(one.sentence.split()) for one in sentences)
        rates[name] = words / seconds(work)
        print(f"{name}: {rates[name]:,.0f} words a second, of {words:,}", flush=True)

    time("The bare ONNX session", found, partial(replay, calls))
    time("The stock graph", found, partial(replay, for_stock_graph(calls)))
    time("glossator", found, partial(tag, workers=THREADS))
    import rivals  # here, or each of glossator's workers would import it

    read = partial(rivals.with_bert, *rivals.load_bert(THREADS))
    read(found[:16])
    time("BERT-base", found[::15], partial(read, found[::15]))
    for name, choose in rivals.LESKS.items():
        rivals.with_lesk(choose, found[::150])  # they too may fill their caches
        time(name, found[::150], partial(rivals.with_lesk, choose, found[::150]))
    f1 = {name: rivals.f1_of(choose, read_tagged(GOLD)) for name, choose in rivals.LESKS.items()}
    f1 |= {"glossator": glossator.evaluate_wsd(GOLD, dictionary="wordnet").f1, "BERT-base": BEM_F1}
    print(*(f"{name}: F1 {score:.1%}" for name, score in f1.items()), sep="\n")
    plot(f1, rates, sys.argv[1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
