#!/usr/bin/env python3
"""Plots which objects a program uses as it runs, in flat memory.

    ./plot.py trace.bin objects.png
"""

import argparse

import memprof
import numpy as np
from matplotlib.figure import Figure  # type: ignore
from numpy.typing import NDArray

BATCH, MOST_STEPS, MOST_OBJECTS = 4096, 400, 7


def count_by_step(trace: memprof.Trace) -> tuple[NDArray[np.int64], int]:
    """The accesses to each object in each step, and the length of a step."""
    counts = np.zeros((MOST_STEPS, len(trace.objects)), np.int64)
    step = BATCH
    for number, batch in enumerate(trace.batches(["object"], size=BATCH)):
        if number * BATCH // step == MOST_STEPS:
            counts = np.concatenate([counts[0::2] + counts[1::2], np.zeros_like(counts[0::2])])
            step *= 2
        counts[number * BATCH // step] += np.bincount(batch.object, minlength=counts.shape[1])
    return counts[counts.any(axis=1)], step


def draw(trace: memprof.Trace, counts: NDArray[np.int64], step: int) -> Figure:
    totals = counts.sum(axis=0)
    busiest = [number for number in np.argsort(-totals)[:MOST_OBJECTS] if totals[number]]
    shares = 100 * counts[:, busiest] / counts.sum(axis=1, keepdims=True)
    figure = Figure(figsize=(10, 4), layout="constrained")
    axes = figure.subplots()
    axes.stackplot(np.arange(len(counts)) * step / 1e6, shares.T,
                   labels=[name.replace("$", r"\$") for name in trace.objects["name"][busiest]])
    axes.set(xlabel="million accesses", ylabel="share of accesses, %", ylim=(0, 100), xmargin=0)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace")
    parser.add_argument("picture")
    arguments = parser.parse_args()
    try:
        with memprof.open(arguments.trace) as trace:
            counts, step = count_by_step(trace)
    except memprof.Error as error:
        parser.exit(1, f"{error}\n")
    if not counts.size:
        parser.exit(1, f"{arguments.trace} has no accesses\n")
    draw(trace, counts, step).savefig(arguments.picture)
    print(f"{arguments.picture}: {counts.sum():,} accesses")


if __name__ == "__main__":
    main()
