"""Measures MemProf against native runs, cachegrind and -fmemory-profile."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Optional

from cliffs import CLIFFS, CliffProgram
from exports import Row
from markdown_table import print_table
from programs import WORKLOADS, Prebuilt, Program, Tools, Variant, Workload
from run_suite import TableError, read_table
from sections import SECTIONS, Section
from subject import Subject
from timing import Failure, measure

ROOT = Path(__file__).resolve().parent.parent


def name_list(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR",
                        help="MemProf's build tree or installation (default: build)")
    parser.add_argument("--against", type=Path, metavar="DIR",
                        help="another build tree or installation, to compare with")
    parser.add_argument("--clang", help="the compiler (default: the newest that MemProf serves)")
    parser.add_argument("--sections", type=name_list, default=[], metavar="A,B",
                        help=", ".join(SECTIONS))
    parser.add_argument("--workloads", type=name_list, default=[], metavar="A,B",
                        help=", ".join([*WORKLOADS, *CLIFFS]) + "; or names from the suite's table")
    parser.add_argument("--repeat", type=int, default=1, metavar="N",
                        help="keep the least time of N runs (default: 1)")
    suite = parser.add_argument_group("programs that are already built")
    suite.add_argument("--suite", type=Path, metavar="TABLE", help="name, directory and command")
    for variant in Variant:
        suite.add_argument(f"--{variant.value}-tree", dest=variant.name, type=Path, metavar="DIR",
                           help=f"the root of the {variant.value} build")
    suite.add_argument("--against-tree", type=Path, metavar="DIR",
                       help="the root of the build with the MemProf of --against")
    options = parser.parse_args()
    options.trees = {variant: tree.resolve() for variant in Variant
                     if (tree := getattr(options, variant.name))}
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    if (options.suite or options.trees) and not (
            options.suite and options.NATIVE and options.MEMPROF):
        parser.error("--suite, --native-tree and --memprof-tree go together")
    if bool(options.against_tree) != bool(options.against and options.suite):
        parser.error("--against-tree goes with --suite and --against, which need it")
    return options


def check_names(kind: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise Failure(f"no {kind} '{name}'; choose from {', '.join(known)}")


def newest_clang(plugin: Path) -> str:
    names = [*(f"clang-{version}" for version in range(40, 14, -1)), "clang"]
    for clang in (name for name in names if shutil.which(name)):
        probe = [clang, f"-fpass-plugin={plugin}", "-S", "-x", "c", os.devnull, "-o", "-"]
        if subprocess.run(probe, capture_output=True).returncode == 0:
            return clang
    raise Failure(f"found no clang that loads {plugin}; name one with --clang")


def find_tools(build: Path, clang: Optional[str]) -> Tools:
    plugin, report = build / "lib/libMemProf.so", build / "bin/memprof-report"
    for path in plugin, report:
        if not path.exists():
            raise Failure(f"{path} is missing; build MemProf, or say where it is with --build")
    if not shutil.which("time"):
        raise Failure("GNU time is missing; install the package `time`")
    return Tools(clang or newest_clang(plugin), plugin, report)


def find_subjects(options: argparse.Namespace, tools: Tools, trees: dict[Variant, Path],
                  scratch: Path) -> list[Subject]:
    scratch.mkdir()
    programs: list[Program] = [CliffProgram(name, tools, scratch) for name in CLIFFS
                               if not options.suite or "cliffs" in options.sections]
    if options.suite:
        programs += [Prebuilt(entry, trees) for entry in read_table(options.suite)]
    else:
        programs += [Workload(name, tools, scratch) for name in WORKLOADS]
    check_names("workload", options.workloads, [program.name.lower() for program in programs])
    return [Subject(program, tools, Path(tempfile.mkdtemp(dir=scratch)), options.repeat)
            for program in programs
            if not options.workloads or program.name.lower() in options.workloads]


def find_contests(options: argparse.Namespace, tools: Tools, scratch: Path) -> list[list[Subject]]:
    """For each program its subject, and then any rival."""
    ours = find_subjects(options, tools, options.trees, scratch / "ours")
    if not options.against:
        return [[subject] for subject in ours]
    trees = dict(options.trees)
    if options.against_tree:
        trees[Variant.MEMPROF] = options.against_tree.resolve()
    other_tools = find_tools(options.against.resolve(), tools.clang)
    theirs = find_subjects(options, other_tools, trees, scratch / "theirs")
    for subject, rival in zip(ours, theirs):
        subject.compete_with(rival)
    return [[subject, rival] for subject, rival in zip(ours, theirs)]


def describe_machine(tools: Tools) -> str:
    models = [line.partition(":")[2].strip()
              for line in Path("/proc/cpuinfo").read_text().splitlines()
              if line.startswith("model name")]
    compiler = measure(f"{tools.clang} --version").output.splitlines()[0]
    cores = len(os.sched_getaffinity(0))
    return f"{models[0] if models else platform.machine()}, {cores} cores; {compiler}"


def applies(section: Section, program: Program, named: bool) -> bool:
    if isinstance(program, CliffProgram) != (section is SECTIONS["cliffs"]):
        return False
    if not program.is_workload:
        return not section.needs_workload
    return named or not section.usual or program.name in section.usual


def quotient(ours: Row, theirs: Row) -> Row:
    return {column: value / other if value and (other := theirs[column]) else None
            for column, value in ours.items()}


def print_tables(title: str, rows: dict[str, list[Row]], is_sparse: bool) -> None:
    """Each program has its own row, and then any rival's."""
    print_table(title, {name: both[0] for name, both in rows.items()}, is_sparse)
    if all(len(both) == 2 for both in rows.values()):
        print_table(f"{title}: the other MemProf", {name: both[1] for name, both in rows.items()},
                    is_sparse)
        print_table(f"{title}: this MemProf over the other",
                    {name: quotient(*both) for name, both in rows.items()}, is_sparse)


def run_section(section: Section, contests: list[list[Subject]]) -> bool:
    """Prints the tables, without the programs that failed. Returns whether none did."""
    rows: dict[str, list[Row]] = {}
    for subjects in contests:
        name = subjects[0].program.name
        if sys.stderr.isatty():
            print(f"{name}...\033[K", end="\r", file=sys.stderr, flush=True)
        try:
            rows[name] = [section.row(subject) for subject in subjects]
        except (Failure, OSError) as error:
            print(f"bench/run: {name}: {error}", file=sys.stderr)
        subjects[0].discard_recordings()
    if sys.stderr.isatty():
        print("\033[K", end="", file=sys.stderr, flush=True)
    failed = len(contests) - len(rows)
    if rows:
        print_tables(section.title + (f" (without {failed} that failed)" if failed else ""), rows,
                     section.is_sparse)
    return not failed


def run(options: argparse.Namespace, scratch: Path) -> bool:
    check_names("section", options.sections, list(SECTIONS))
    tools = find_tools(options.build.resolve(), options.clang)
    contests = find_contests(options, tools, scratch)
    print(describe_machine(tools), flush=True)
    succeeded = True
    for section in (SECTIONS[name] for name in options.sections or SECTIONS):
        chosen = [subjects for subjects in contests
                  if applies(section, subjects[0].program, bool(options.workloads))]
        succeeded &= run_section(section, chosen)
    return succeeded


def main() -> int:
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="memprof-bench-") as scratch:
            return 0 if run(options, Path(scratch)) else 1
    except (Failure, TableError) as error:
        print(f"bench/run: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
