"""Prints a share with its interval."""

import numpy as np

from glossator.evaluation.metrics.intervals import mean_interval


def report(name, marks):
    low, high = mean_interval(np.array(marks, float))
    print(f"{name}: {np.mean(marks):.1%} ({low:.1%} to {high:.1%}) of {len(marks):,}", flush=True)
