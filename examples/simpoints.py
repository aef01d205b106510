#!/usr/bin/env python3
"""Goes from a program to a few weighted slices of its run, for ChampSim.

    memprof-cc --memprof-instructions -O2 -g app.c -o app
    simpoints.py --interval 10000000 -o slices ./app ARGUMENT...

It records the program, has SimPoint pick an interval for each kind of behaviour, and writes those
as K.champsimtrace.xz, with their weights in slices.csv. Without SimPoint it uses k-means. Last, it
estimates the whole run's miss ratio from the slices, and compares that with the real one.
"""

import argparse
import csv
import json
import math
import os
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

DIMENSIONS = 15  # that the vectors are projected to, as in SimPoint
ROUNDS = 50

Vector = dict[int, int]
Point = list[float]


@dataclass(frozen=True)
class Slice:
    interval: int
    weight: float


@dataclass(frozen=True)
class Run:
    """One thread of a trace."""
    report: str
    trace: Path
    thread: int

    def command(self, *words: str, stretch: range | None = None) -> list[str]:
        chosen = [f"--instructions={stretch.start}-{stretch.stop}"] if stretch else []
        return [self.report, *words, f"--thread={self.thread}", *chosen, str(self.trace)]

    def cache(self, level: str, stretch: range) -> tuple[int, int]:
        """The accesses and the misses of a stretch, in a cache that is empty before it."""
        if not stretch:
            return 0, 0
        command = self.command("cache", "--totals", "--json", f"--level={level}", stretch=stretch)
        counts = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        return counts["levels"][0]["accesses"], counts["levels"][0]["misses"]


def read_vectors(path: Path) -> list[Vector]:
    return [{int(pair.split(":")[1]): int(pair.split(":")[2]) for pair in line.split()}
            for line in path.read_text().splitlines()]


def project(vectors: list[Vector]) -> list[Point]:
    chance = random.Random(1)
    axes = {block: [chance.uniform(-1, 1) for _ in range(DIMENSIONS)]
            for block in sorted({block for vector in vectors for block in vector})}
    return [[sum(count * axes[block][axis] for block, count in vector.items())
             / sum(vector.values()) for axis in range(DIMENSIONS)] for vector in vectors]


def nearest(point: Point, others: list[Point]) -> int:
    return min(range(len(others)), key=lambda index: math.dist(point, others[index]))


def mean(points: list[Point]) -> Point:
    return [sum(axis) / len(points) for axis in zip(*points)]


def first_centres(points: list[Point], most: int) -> list[Point]:
    """By k-means++, which prefers a point that is far from all centres so far."""
    chance = random.Random(1)
    centres = [points[0]]
    while len(centres) < most:
        odds = [min(math.dist(point, centre) for centre in centres) ** 2 for point in points]
        if not any(odds):
            break
        centres += chance.choices(points, odds)
    return centres


def k_means(vectors: list[Vector], most: int) -> list[Slice]:
    points = project(vectors)
    centres = first_centres(points, most)
    for _ in range(ROUNDS):
        clusters: dict[int, list[int]] = {}
        for index, point in enumerate(points):
            clusters.setdefault(nearest(point, centres), []).append(index)
        members = [clusters[number] for number in sorted(clusters)]
        before, centres = centres, [mean([points[index] for index in each]) for each in members]
        if centres == before:
            break
    return [Slice(each[nearest(centre, [points[index] for index in each])], len(each) / len(points))
            for centre, each in zip(centres, members)]


def simpoint(program: str, vectors: Path, most: int) -> list[Slice]:
    picks, weights = vectors.with_suffix(".simpoints"), vectors.with_suffix(".weights")
    subprocess.run([program, "-loadFVFile", vectors, "-maxK", str(most), "-saveSimpoints", picks,
                    "-saveSimpointWeights", weights], stdout=subprocess.DEVNULL, check=True)
    return [Slice(int(pick.split()[0]), float(weight.split()[0])) for pick, weight
            in zip(picks.read_text().splitlines(), weights.read_text().splitlines())]


def export(run: Run, stretch: range, path: Path) -> None:
    command = run.command("dump", "--format=champsim", stretch=stretch)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as dump, path.open("wb") as out:
        subprocess.run(["xz", "-1"], stdin=dump.stdout, stdout=out, check=True)
    if dump.returncode:
        path.unlink()
        raise subprocess.CalledProcessError(dump.returncode, command)


def write_slices(run: Run, slices: list[Slice], lengths: list[int],
                 options: argparse.Namespace) -> float:
    """Each begins with the instructions that warm the caches up. Returns the weighted ratio."""
    accesses = misses = 0.0
    with (options.output / "slices.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["file", "weight", "first", "warm_up", "instructions"])
        for each in sorted(slices, key=lambda each: each.interval):
            first, length = each.interval * options.interval, lengths[each.interval]
            start, name = max(first - options.warm_up, 0), f"{each.interval}.champsimtrace.xz"
            export(run, range(start, first + length), options.output / name)
            table.writerow([name, f"{each.weight:.6f}", first, first - start, length])
            warm, both = (run.cache(options.level, range(start, end))
                          for end in (first, first + length))
            accesses += each.weight * (both[0] - warm[0])
            misses += each.weight * (both[1] - warm[1])
    return misses / accesses if accesses else 0.0


def record(options: argparse.Namespace) -> Run:
    trace = options.output / "trace.bin"
    trace.unlink(missing_ok=True)
    subprocess.run([options.program, *options.arguments],
                   env={**os.environ, "MEMPROF_OUT": str(trace.resolve())}, check=True)
    if not trace.exists():
        sys.exit(f"{options.program} left no trace; build it with memprof-cc")
    return Run(options.report, trace, options.thread)


def slice_program(options: argparse.Namespace) -> None:
    options.output.mkdir(parents=True, exist_ok=True)
    run, path = record(options), options.output / "vectors.bb"
    subprocess.run(run.command("bbv", f"--interval={options.interval}", f"-o{path}"), check=True)
    vectors = read_vectors(path)
    if not vectors:
        sys.exit(f"thread {run.thread} ran no instruction")
    most = min(options.most, len(vectors))
    slices = simpoint(options.simpoint, path, most) if options.simpoint else k_means(vectors, most)
    lengths = [sum(vector.values()) for vector in vectors]
    estimate = write_slices(run, slices, lengths, options)
    accesses, misses = run.cache(options.level, range(sum(lengths)))
    print(f"{len(slices)} of {len(vectors)} intervals, picked by "
          f"{'SimPoint' if options.simpoint else 'k-means'}\n"
          f"miss ratio of the slices:    {estimate:.6f}\n"
          f"miss ratio of the whole run: {misses / max(accesses, 1):.6f}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-o", "--output", type=Path, default=Path("slices"), help="a folder")
    parser.add_argument("--interval", type=int, default=10_000_000, help="in instructions")
    parser.add_argument("--warm-up", type=int, default=1_000_000, help="before each slice")
    parser.add_argument("--most", type=int, default=10, help="slices")
    parser.add_argument("--thread", type=int, default=0)
    parser.add_argument("--level", default="48K:12:64", help="the cache, as SIZE:WAYS:LINE")
    parser.add_argument("--simpoint", default=shutil.which("simpoint"), help="'' for k-means")
    parser.add_argument("--report", default="memprof-report")
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if options.interval < 1 or options.most < 1 or options.warm_up < 0:
        parser.error("--interval and --most must be at least 1, and --warm-up at least 0")
    return options


def main() -> None:
    try:
        slice_program(parse_options())
    except subprocess.CalledProcessError as error:
        sys.exit(f"{(error.stderr or b'').decode()}{error.cmd[0]} ended with {error.returncode}")
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")


if __name__ == "__main__":
    main()
