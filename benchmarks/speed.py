"""How quickly `tag` and `define` answer beside an earlier release, start-up included.

EARLIER is the `src` folder of that release, which runs on the same libraries. Each command is run
once beforehand, so that its senses are cached. The text is 100,000 words of Wikipedia.

Usage: python benchmarks/speed.py EARLIER [tag define first novel dask]
Needs GLOSSATOR_DATA, `glossator download`, and for the last two the extras vocabulary and dask.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import measure, wikipedia

from glossator.documents.tagged import read_tagged

EARLIER, WORK = {"PYTHONPATH": sys.argv[1]}, Path(tempfile.mkdtemp())
WORDNET = "--dictionary", "wordnet"
WARM = "--warm" in sys.argv  # the senses are known to be cached already


def command(*arguments, times=1, warm=WARM, **variables):
    """The median seconds, and the most gigabytes that any one of its processes took."""
    runs = [
        measure(None, "-m", "glossator", *arguments, **variables) for _ in range(times + 1 - warm)
    ]
    return median(taken for taken, _ in runs[-times:]), runs[-1][1]


def compare(name, ours, theirs):
    sides = (f"{taken:.2f} s and {memory:.2f} GB" for taken, memory in (ours, theirs))
    print(
        f"{name}: {', against '.join(sides)}: {theirs[0] / ours[0]:.2f} times as fast", flush=True
    )


def tag():
    theirs = command("tag", text, *WORDNET, **EARLIER)
    compare(f"tag {words:,} words", command("tag", text, *WORDNET), theirs)
    compare("  with Wiktionary too", command("tag", text), theirs)


def define():
    one = "define", "The *crane* waded through the marsh", *WORDNET
    compare("One define", command(*one, times=7), command(*one, times=7, **EARLIER))
    tagged = read_tagged(Path(os.environ["GLOSSATOR_DATA"]) / "wsd/ALLamended.data.xml")
    lines = [
        f"{t.use.before}*{t.use.target}*{t.use.after}" for t in tagged if t.use.target.isalpha()
    ]
    (path := WORK / "in.txt").write_text("\n".join([s for s in lines if s.count("*") == 2][::10]))
    many = "define", "--input", path, *WORDNET
    alone = command(*many, "--writer", "bundled")  # the earlier release has no language model
    compare("define --input", alone, command(*many, **EARLIER))


def first():
    """In an empty cache, after the download. It goes on to the novel if that is asked for."""
    fresh = {"GLOSSATOR_CACHE": str(WORK / "cache")}
    print(f"download: {command('download', warm=True, **fresh)[0]:.0f} s", flush=True)
    (article := WORK / "article.txt").write_text(" ".join(text.read_text().split(" ")[:4000]))
    for name, chosen in (("WordNet", WORDNET), ("  then with Wiktionary", ())):
        cold, warm = (command("tag", article, *chosen, warm=True, **fresh)[0] for _ in range(2))
        print(f"{name}: an article takes {cold:.1f} s, and then {warm:.1f} s", flush=True)
    return fresh


def novel():
    deck = "vocabulary", text, "--out", WORK / "deck.apkg"
    print("A first deck: {:.0f} s and {:.2f} GB".format(*command(*deck, warm=True, **first())))


def dask():
    from distributed import LocalCluster

    for workers in (1, 2):
        with LocalCluster(n_workers=workers, threads_per_worker=1, dashboard_address=None) as own:
            taken, _ = command("tag", text, "--scheduler", own.scheduler_address, warm=True)
        print(f"Dask with {workers}: {words / taken:,.0f} words a second", flush=True)


if __name__ == "__main__":
    words = len((text := wikipedia(WORK)).read_text("utf-8").split())
    for name in [own for own in sys.argv[2:] if own != "--warm"] or [
        "tag",
        "define",
        "novel",
        "dask",
    ]:
        globals()[name]()
    shutil.rmtree(WORK)
