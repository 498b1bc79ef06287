"""Clocks that the speed benchmarks share."""

import os
import subprocess
import sys
from time import perf_counter


def seconds(work, *arguments):
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def seconds_each(work, times):
    """The mean over `work(0)`, `work(1)` and so on, after one run to warm up."""
    work(times)
    return sum(seconds(work, number) for number in range(times)) / times


def measure(name, *arguments):
    """Prints and returns the seconds and peak gigabytes of a Python process."""
    start = perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{name} failed"
    taken, gigabytes = perf_counter() - start, usage.ru_maxrss * 1024 / 1e9
    print(f"{name}: {taken:.1f} s, {gigabytes:.2f} GB", flush=True)
    return taken, gigabytes
