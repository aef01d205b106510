"""bench/run counts a program from a suite table rightly, refuses one that leaves no trace, and
gives a second MemProf the same runs in turn. No time is checked."""

import os
import re
import shutil
import unittest

from support import REPORT, Case
from support.pythons import python_with
from support.toolchain import BUILD, CLANG, PLUGIN, ROOT

# Notes each view that it runs. One that is `old` knows no --jobs.
LOGGING_REPORT = """#!/bin/sh
case "{name} $*" in
  old*--help*) exit 0;;
  old*--jobs*) exit 2;;
  *--help*) ;;
  *) echo "{name} $(nproc) $*" >> {log};;
esac
exec {report} "$@"
"""


def tables(text):
    """Each title's rows, as {row: {column: cell}}."""
    found = {}
    for title, body in re.findall(r"### (.*)\n\n((?:\|.*\n)+)", text):
        head, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]]
                          for line in body.splitlines())
        found[title] = {row[0]: dict(zip(head[1:], row[1:])) for row in rows}
    return found


@unittest.skipUnless(shutil.which("time"), "needs GNU time")
class Bench(Case):
    def bench(self, *options, build=BUILD, status=0):
        return self.command(ROOT / "bench/run", "--build", build, "--clang", CLANG, *options,
                            status=status)

    def suite(self, plugin=True):
        self.write("table.csv", "name,directory,command\nstraddle,.,./straddle\n")
        for tree in "native", "traced":
            (self.folder / tree).mkdir()
            self.compile("straddle.c", output=f"{tree}/straddle",
                         plugin=plugin and tree == "traced")
        return "--suite", "table.csv", "--native-tree", "native", "--memprof-tree", "traced"

    def install(self, name):
        self.write(f"{name}/bin/memprof-report", LOGGING_REPORT.format(
            name=name, log=self.folder / "log", report=REPORT)).chmod(0o755)
        (self.folder / name / "lib").symlink_to(PLUGIN.parent)
        return name

    def logged(self):
        return [line.split() for line in (self.folder / "log").read_text().splitlines()]

    def test_counts(self):
        self.assertRegex(self.bench(*self.suite(), "--sections", "trace").stdout,
                         r"\| straddle \| +0\.000122 \|")

    def test_program_without_the_plugin(self):
        run = self.bench(*self.suite(plugin=False), "--sections", "cpu", status=1)
        self.assertIn("straddle: it left no trace", run.stderr)

    def test_two_memprofs_take_turns_at_every_view(self):
        run = self.bench(*self.suite(), "--sections", "views", "--repeat", 2, "--against",
                         self.install("old"), "--against-tree", "traced", build=self.install("new"))
        views = ["summary", "sites", "objects", "cache", "sharing", "html"]
        self.assertEqual([(words[0], words[2]) for words in self.logged()],
                         [(name, view) for view in views for name in ("new", "old") * 2])
        ours, theirs, ratios = (table["straddle"] for table in tables(run.stdout).values())
        self.assertEqual(ours["native s"], theirs["native s"])
        for view in views:
            self.assertAlmostEqual(float(ratios[view]) * float(theirs[view]) / float(ours[view]), 1,
                                   delta=0.02)

    def test_the_other_memprof_has_its_own_tree(self):
        options = *self.suite(), "--sections", "trace", "--against", BUILD
        self.assertIn("--against-tree goes with", self.bench(*options, status=2).stderr)
        (self.folder / "other").mkdir()
        source = self.write("a.c", "volatile int x; int main(void) { x = 1; x = 2; x = 3; }")
        self.compile(source, output="other/straddle")
        ours, theirs, _ = tables(self.bench(*options, "--against-tree", "other").stdout).values()
        self.assertEqual(ours["straddle"]["M accesses"], "0.000122")
        self.assertEqual(theirs["straddle"]["M accesses"], "0.00000300")

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")
    def test_jobs_go_up_to_all_cores(self):
        self.bench(*self.suite(), "--sections", "jobs", "--against", self.install("old"),
                   "--against-tree", "traced", build=self.install("new"))
        for name in "new", "old":
            runs = [words for words in self.logged() if words[0] == name]
            for view in "html", "cache":
                cores = {int(words[1]) for words in runs if words[2] == view}
                self.assertLessEqual({1, 2, len(os.sched_getaffinity(0))}, cores)
            for words in runs:
                self.assertEqual(words[-2:] == ["--jobs", words[1]], name == "new")

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")
    def test_each_column_of_the_drain_has_its_own_programs(self):
        options = self.suite()
        self.write("table.csv", "name,directory,command\none,.,./straddle\nfive,.,./five at_once 4")
        for tree in "native", "traced":
            self.compile("../runtime/threads.c", output=f"{tree}/five", plugin=tree == "traced")
        ours, _, ratios = tables(self.bench(*options, "--sections", "drain", "--against", BUILD,
                                            "--against-tree", "traced").stdout).values()
        for column in "2 cores, 1 thread s", "own CPU/native", "all CPU/native":
            self.assertEqual((ours["five"][column], ours["worst"][column]),
                             ("-", ours["one"][column]))
        for column in "2 cores, threads s", "4 busy/no drainer":
            self.assertEqual((ours["one"][column], ours["worst"][column]),
                             ("-", ours["five"][column]))
        self.assertAlmostEqual(float(ratios["one"]["trace MB"]), 1, delta=0.05)

    @unittest.skipUnless(shutil.which("valgrind"), "needs Valgrind")
    def test_the_page_against_cachegrind(self):
        options = self.suite()
        self.compile("straddle.c", output="native/straddle", plugin=False, flags="-O2 -gdwarf-4")
        table, = tables(self.bench(*options, "--sections", "page").stdout).values()
        record, html, cachegrind, ratio = map(float, table["straddle"].values())
        self.assertAlmostEqual((record + html) / cachegrind / ratio, 1, delta=0.02)

    def test_slices_are_the_first_and_the_last_of_the_main_thread(self):
        options = self.suite()
        self.bench(*options, "--sections", "slices,policies", build=self.install("new"))
        count = self.summary(self.record(self.folder / "traced/straddle").trace)["instructions"]
        self.assertEqual([word for words in self.logged() for word in words if "--instr" in word],
                         [f"--instructions={first}+{count // 50}"
                          for first in (0, count - count // 50)] * 3)
        self.assertIn("--level=32K:8:64:opt", self.logged()[-1])

    def test_python_is_measured_with_the_one_that_is_named(self):
        run = self.command(ROOT / "bench/run", "--build", BUILD, "--clang", CLANG, *self.suite(),
                           "--sections", "python", env={"MEMPROF_PYTHON": python_with("pyarrow")})
        table, = tables(run.stdout).values()
        self.assertGreater(float(table["straddle"]["Parquet bytes/access"]), 1)

    def test_a_cliff_is_read_in_both_its_forms(self):
        run = self.bench("--sections", "cliffs,views", "--workloads", "phases-distinct",
                         build=self.install("new"))
        self.assertEqual([list(table) for table in tables(run.stdout).values()],
                         [["phases-distinct"]])
        easy, hard = self.logged()
        self.assertEqual([easy[2], hard[2]], ["timeline", "timeline"])
        self.assertNotEqual(easy[-1], hard[-1])
