"""The tables. Each section turns the runs of one program into one row."""

import json
import math
import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

from cliffs import CLIFFS
from exports import Row, policies, python, slices
from programs import Variant
from subject import CACHE_LEVELS, Mode, Pinned, Recording, Subject
from timing import Cost, Failure, best_of, measure

PRINTED_LINES = 5_000_000
VIEWS: dict[str, tuple[str, ...]] = {
    "summary": ("summary", "--json"), "sites": ("sites", "--json"),
    "objects": ("objects", "--json"), "cache": ("cache", "--json", *CACHE_LEVELS),
    "sharing": ("sharing", "--json"), "html": ("html", "-o", "page.html")}
ALL_VIEWS: dict[str, tuple[str, ...]] = {
    **VIEWS, "reuse": ("reuse", "--json"), "timeline": ("timeline", "--json")}


def core_count() -> int:
    return len(os.sched_getaffinity(0))


def speed_up(subject: Subject, view: str, cores: int) -> Optional[float]:
    """Wall time on one core over that on so many, if the machine has them."""
    if cores > core_count():
        return None
    words = VIEWS[view]
    return subject.report(*words, cores=1).wall / subject.report(*words, cores=cores).wall


def against_others(subject: Subject, figure: Callable[[Cost], float]) -> Row:
    row: Row = {mode.value: figure(subject.traced(mode)) for mode in Mode}
    row["cachegrind"] = figure(subject.cachegrind.cost)
    row["-fmemory-profile"] = figure(subject.memory_profile) if subject.memory_profile else None
    return row


def cpu(subject: Subject) -> Row:
    subject.run_modes_in_turns()
    native = subject.native().cpu
    return {"native s": native, **against_others(subject, lambda cost: cost.cpu / native)}


def wall(subject: Subject) -> Row:
    subject.run_modes_in_turns()
    native = subject.native().wall
    return {"native s": native, **against_others(subject, lambda cost: cost.wall / native)}


def memory(subject: Subject) -> Row:
    return {"native": subject.native().peak_mib,
            **against_others(subject, lambda cost: cost.peak_mib)}


def trace(subject: Subject) -> Row:
    size = subject.trace.stat().st_size
    return {"M accesses": subject.accesses / 1e6,
            "trace MB": size / 1e6,
            "bytes/access": size / subject.accesses,
            "summary s": subject.summary.cpu,
            "summary/native": subject.summary.cpu / subject.native().cpu,
            "1 core/2 cores": speed_up(subject, "summary", 2)}


def views(subject: Subject) -> Row:
    native = subject.native().cpu
    return {"native s": native,
            **{name: subject.report(*words).cpu / native for name, words in VIEWS.items()}}


def page(subject: Subject) -> Row:
    recording, html = subject.traced(Mode.TRACE).cpu, subject.report(*VIEWS["html"]).cpu
    return {"record s": recording,
            "html s": html,
            "cachegrind s": subject.cachegrind.cost.cpu,
            "both/cachegrind": (recording + html) / subject.cachegrind.cost.cpu}


def jobs(subject: Subject) -> Row:
    most = max(core_count(), 2)
    counts = sorted({most, *(1 << power for power in range(1, most.bit_length()))})
    return {f"{view}, {cores} cores": speed_up(subject, view, cores)
            for view in ("html", "cache") for cores in counts}


def growth(subject: Subject) -> Row:
    pairs = {name: (subject.report(*words), subject.report(*words, recording=Recording("10")))
             for name, words in ALL_VIEWS.items()}
    row: Row = {name: long.cpu / short.cpu for name, (short, long) in pairs.items()}
    row["most memory"] = max(long.peak_mib / short.peak_mib for short, long in pairs.values())
    return row


def cliffs(subject: Subject) -> Row:
    cliff = CLIFFS[subject.program.name]
    easy, hard = (subject.report(*cliff.view.split(), recording=Recording(arguments))
                  for arguments in (cliff.easy, cliff.hard))
    return {"easy s": easy.cpu,
            "hard s": hard.cpu,
            "hard/easy, for equal work": hard.cpu / easy.cpu / cliff.work,
            "easy MiB": easy.peak_mib,
            "hard MiB": hard.peak_mib}


def build(subject: Subject) -> Row:
    native = subject.executable(Variant.NATIVE)
    row: Row = {"native s": native.compile_cpu, "native code KB": native.code_bytes() / 1e3}
    for variant, label in (Variant.MEMPROF, ""), (Variant.MEMORY_PROFILE, "-fmemory-profile "):
        other = subject.program.executable(variant)
        row[label + "time"] = (other.compile_cpu / native.compile_cpu
                               if other and other.compile_cpu and native.compile_cpu else None)
        row[label + "code"] = other.code_bytes() / native.code_bytes() if other else None
        if not label:
            row["code+data"] = other.loaded_bytes() / native.loaded_bytes() if other else None
    return row


def references(subject: Subject) -> Row:
    ours, theirs = json.loads(subject.summary.output), subject.cachegrind.events
    return {"MemProf M": subject.accesses / 1e6,
            "cachegrind M": (theirs["Dr"] + theirs["Dw"]) / 1e6,
            "accesses %": 100 * subject.accesses / (theirs["Dr"] + theirs["Dw"]),
            "reads %": 100 * ours["reads"] / theirs["Dr"],
            "writes %": 100 * ours["writes"] / theirs["Dw"],
            "instructions %": 100 * ours["instructions"] / theirs["Ir"]}


def cache(subject: Subject) -> Row:
    recording, cachegrind = subject.traced(Mode.TRACE).cpu, subject.cachegrind
    misses = json.loads(subject.cache.output)["levels"][0]["misses"]
    return {"record s": recording,
            "cache s": subject.cache.cpu,
            "cachegrind s": cachegrind.cost.cpu,
            "both/cachegrind": (recording + subject.cache.cpu) / cachegrind.cost.cpu,
            "L1 misses %": 100 * misses / (cachegrind.events["D1mr"] + cachegrind.events["D1mw"])}


def reuse(subject: Subject) -> Row:
    count = subject.accesses
    part = max(count // 10, 2)
    whole = subject.report("reuse", "--json").cpu
    tenth = subject.report("reuse", "--json", recording=Recording(limit=part)).cpu
    return {"reuse s": whole,
            "reuse/cache": whole / subject.cache.cpu,
            "whole/first tenth": whole / tenth,
            "n log n would be": count * math.log(count) / (part * math.log(part))}


def dump(subject: Subject) -> Row:
    source, printer = Path(__file__).with_name("fprintf_lines.c"), subject.scratch / "printer"
    measure(shlex.join([subject.tools.clang, "-O2", str(source), "-o", str(printer)]))
    printing = best_of(subject.repeat,
                       lambda: measure(f"./printer {PRINTED_LINES} > /dev/null", subject.scratch))
    dumping = subject.report("dump", "--format", "rw", "-o", "/dev/null", cores=1)
    ours, theirs = subject.accesses / dumping.cpu, PRINTED_LINES / printing.cpu
    return {"dump": ours / 1e6, "fprintf": theirs / 1e6, "dump/fprintf": ours / theirs}


def threads(subject: Subject) -> Row:
    pairs = {"native": (subject.native(), subject.native("1 2"))}
    for mode in Mode.TRACE, Mode.BOTH:
        pairs[mode.value] = subject.traced(mode), subject.traced(mode, "1 2")
    row: Row = {f"{name} CPU": two.cpu / 2 / one.cpu for name, (one, two) in pairs.items()}
    row.update({f"{name} wall": two.wall / one.wall for name, (one, two) in pairs.items()})
    return row


def length(subject: Subject) -> Row:
    short, long = subject.traced(Mode.BOTH), subject.traced(Mode.BOTH, "10")
    return {"native time": subject.native("10").cpu / subject.native().cpu,
            "traced time": long.cpu / short.cpu,
            "short run MiB": short.peak_mib,
            "long run MiB": long.peak_mib}


def on_two_cores(subject: Subject, thread_count: int) -> Row:
    cost, = subject.pinned(Pinned(Mode.BOTH, 2))
    is_single, native = thread_count == 1, subject.native().cpu
    return {"2 cores, threads s": None if is_single else cost.wall,
            "2 cores, 1 thread s": cost.wall if is_single else None,
            "own CPU/native": cost.own_cpu / native if is_single else None,
            "all CPU/native": cost.cpu / native if is_single else None}


def four_busy(subject: Subject, thread_count: int) -> Optional[float]:
    if thread_count < 4 and not subject.program.is_workload:
        return None
    arguments = "1 4" if thread_count < 4 else ""
    default, without = subject.pinned(Pinned(Mode.BOTH, 2, arguments),
                                      Pinned(Mode.BOTH, 2, arguments, spare_cores="0"))
    return default.wall / without.wall


def drain(subject: Subject) -> Row:
    if len(os.sched_getaffinity(0)) < 2:
        raise Failure("this section needs two cores")
    modes = Mode.TRACE, Mode.STATS, Mode.BOTH
    thread_count = json.loads(subject.summary.output)["threads"]
    costs = subject.pinned(*(Pinned(mode, 1) for mode in modes))
    return {**{f"1 core {mode.value} s": cost.wall for mode, cost in zip(modes, costs)},
            **on_two_cores(subject, thread_count),
            "4 busy/no drainer": four_busy(subject, thread_count),
            "trace MB": subject.trace.stat().st_size / 1e6}


@dataclass(frozen=True)
class Section:
    row: Callable[[Subject], Row]
    title: str
    usual: tuple[str, ...] = ()  # a slow section runs only these workloads unless others are named
    needs_workload: bool = False
    is_sparse: bool = False  # each column has programs of its own, and shows its worst


SECTIONS = {section.row.__name__: section for section in (
    Section(cpu, "CPU time over native"),
    Section(wall, "Wall time over native"),
    Section(drain, "Wall time on one and on two cores", is_sparse=True),
    Section(memory, "Peak resident memory, MiB"),
    Section(trace, "Trace size, and the time that `summary` takes"),
    Section(views, "CPU time of the views over native"),
    Section(page, "Recording and `html`, against cachegrind"),
    Section(jobs, "Wall time on one core over that on more"),
    Section(build, "Compile time and code size over native"),
    Section(references, "What MemProf counts, against cachegrind"),
    Section(cache, "Recording and a two-level `cache`, against cachegrind",
            ("stencil", "hash", "containers", "stb_image")),
    Section(reuse, "`reuse` against `cache`, and its growth", ("hash", "containers")),
    Section(dump, "Millions of `rw` lines a second, on one core"),
    Section(slices, "The last of fifty slices over the first"),
    Section(policies, "One level of `cache` under each policy", ("hash", "stb_image")),
    Section(python, "Python's batches on one core, and Parquet"),
    Section(threads, "Each of two threads over one thread alone", ("stencil", "sort"), True),
    Section(length, "A run ten times as long", ("chase",), True),
    Section(growth, "The views on a run ten times as long", ("hash", "containers"), True),
    Section(cliffs, "Hard cases for the views, against easy ones"))}
