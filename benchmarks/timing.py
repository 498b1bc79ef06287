"""Clocks that the speed benchmarks share."""

import lzma
import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter


def wikipedia(folder):
    """A file of about 100,000 words."""
    part = Path(os.environ["GLOSSATOR_DATA"], "corpora/en-wikipedia/part-00.txt.xz")
    with lzma.open(part, "rt", encoding="utf-8") as file:
        (folder / "text.txt").write_text("".join(file.readlines(650_000)), "utf-8")
    return folder / "text.txt"


def seconds(work, *arguments):
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def seconds_each(work, times):
    """The mean over `work(0)`, `work(1)` and so on, after one run to warm up."""
    work(times)
    return sum(seconds(work, number) for number in range(times)) / times


def measure(name, *arguments, **variables):
    """The seconds and peak gigabytes of a Python process, printed if it has a name."""
    start = perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | variables,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{arguments} failed"
    taken, gigabytes = perf_counter() - start, usage.ru_maxrss * 1024 / 1e9
    if name:
        print(f"{name}: {taken:.1f} s, {gigabytes:.2f} GB", flush=True)
    return taken, gigabytes
