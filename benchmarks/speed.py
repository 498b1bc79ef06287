"""How quickly each command answers beside an earlier release, start-up included.

EARLIER is the `src` folder of that release, which runs on the same libraries, with its own cache
beside that folder. Both have the default dictionary. The text is 100,000 words of Wikipedia.

Usage: python benchmarks/speed.py EARLIER [first tag define corpus dask] [--warm]
Needs GLOSSATOR_DATA, `glossator download`, and the extras vocabulary and dask. A command is run
once beforehand, so that its senses are cached, unless --warm says that they are.
"""

import lzma
import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import measure, wikipedia

from glossator.documents.tagged import read_tagged

EARLIER = {"PYTHONPATH": sys.argv[1], "GLOSSATOR_CACHE": f"{sys.argv[1]}/../cache"}
WORK, DATA = Path(tempfile.mkdtemp()), Path(os.environ["GLOSSATOR_DATA"])
WARM = "--warm" in sys.argv


def command(*arguments, times=1, warm=WARM, **variables):
    """The median seconds, and the most gigabytes that any one of its processes took."""
    runs = [
        measure(None, "-m", "glossator", *arguments, **variables) for _ in range(times + 1 - warm)
    ]
    return median(taken for taken, _ in runs[-times:]), runs[-1][1]


def compare(name, *arguments, times=1):
    ours, theirs = (command(*arguments, times=times, **own) for own in ({}, EARLIER))
    sides = (f"{taken:.2f} s and {memory:.2f} GB" for taken, memory in (ours, theirs))
    print(
        f"{name}: {', against '.join(sides)}: {theirs[0] / ours[0]:.2f} times as fast", flush=True
    )


def tag():
    compare(f"tag {words:,} words", "tag", text)


def define():
    compare("One define", "define", "The *crane* waded through the marsh", times=5)
    tagged = read_tagged(DATA / "wsd/ALLamended.data.xml")
    lines = [
        f"{t.use.before}*{t.use.target}*{t.use.after}" for t in tagged if t.use.target.isalpha()
    ]
    (path := WORK / "in.txt").write_text("\n".join([s for s in lines if s.count("*") == 2][::10]))
    compare("define --input", "define", "--input", path, "--writer", "bundled")


def corpus():
    compare("entry", "entry", "state", "--corpus", text, "--writer", "bundled")
    compare("gaps", "gaps", "--kind", "new-sense", "--corpus", text, "--writer", "bundled")


def first():
    """In an empty cache, after the download."""
    fresh = {"GLOSSATOR_CACHE": str(WORK / "cache"), "warm": True}
    print(f"download: {command('download', **fresh)[0]:.0f} s", flush=True)
    (article := WORK / "article.txt").write_text(" ".join(text.read_text().split(" ")[:4000]))
    novel = lzma.decompress((DATA / "corpora/en-novels/austen-persuasion.txt.xz").read_bytes())
    (WORK / "novel.txt").write_bytes(novel)
    deck = "vocabulary", WORK / "novel.txt", "--out", WORK / "deck.apkg", "--overwrite"
    for name, arguments in (("An article", ("tag", article)), ("A novel's deck", deck)):
        (cold, memory), (warm, _) = (command(*arguments, **fresh) for _ in range(2))
        print(f"{name} takes {cold:.1f} s and {memory:.2f} GB, and then {warm:.1f} s", flush=True)


def dask():
    from distributed import LocalCluster

    for workers in (1, 2):
        with LocalCluster(n_workers=workers, threads_per_worker=1, dashboard_address=None) as own:
            taken, _ = command("tag", text, "--scheduler", own.scheduler_address, warm=True)
        print(f"Dask with {workers}: {words / taken:,.0f} words a second", flush=True)


if __name__ == "__main__":
    words = len((text := wikipedia(WORK)).read_text("utf-8").split())
    chosen = [own for own in sys.argv[2:] if own != "--warm"]
    for name in chosen or ["first", "tag", "define", "corpus", "dask"]:
        globals()[name]()
    shutil.rmtree(WORK)
