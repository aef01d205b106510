"""The package's NumPy batches and tables agree with memprof-report, and its errors name their
cause."""

import os
import signal
import sys
import warnings

from python.common import MixedCase
from support import ROOT
from support.pythons import PACKAGES, import_memprof, python_with

memprof = import_memprof()
import numpy as np  # noqa: E402

SELECTIONS = [
    ({}, []),
    (dict(threads=[0, 2]), ["--thread=0,2"]),
    (dict(threads=np.uint32(1), instructions=(1e4, 5e4)), ["--thread=1", "--instructions=10K+50K"]),
    (dict(threads="1-2", instructions=range(7, 900)), ["--thread=1-2", "--instructions=7-900"]),
    (dict(phases="last"), ["--phase=last"]),
    (dict(functions=["work", "ma*"], no_libc=True),
     ["--function=work", "--function=ma*", "--no-libc"]),
    (dict(no_stack=True, functions="main"), ["--no-stack", "--function=main"]),
    (dict(objects="heap at *"), ["--object=heap at *"]),
    (dict(within="round_of", threads=1), ["--within=round_of", "--thread=1"]),
    (dict(addresses=(0x7000 << 32, 1 << 44)), [f"--address={0x7000 << 32}+{1 << 44}"]),
]


def rows_of(trace, **options):
    return [row for batch in trace.batches(**options) for row in zip(
        batch.thread.tolist(), batch.write.tolist(), batch["address"].tolist(), batch.size.tolist(),
        trace.sites["function"][batch.site], trace.sites["line"][batch.site].tolist())]


class Batches(MixedCase):
    def test_filters_select_as_the_reports_do(self):
        path = self.record_mixed()
        for filters, options in SELECTIONS:
            with self.subTest(options), memprof.open(path, **filters) as trace:
                expected = self.csv_rows(*options, path)
                self.assertTrue(expected)
                self.assertSameSequence(rows_of(trace), expected)

    def test_batches_have_the_size_asked_for_and_can_be_kept(self):
        path = self.record_mixed()
        with memprof.open(path) as trace:
            batches = list(trace.batches(" Address,write ", size=1000))
            self.assertEqual({len(batch) for batch in batches[:-1]}, {1000})
            self.assertEqual(list(dict(batches[0])), ["address", "write"])
            self.assertEqual(np.concatenate([batch.address for batch in batches]).tolist(),
                             [row[2] for row in self.csv_rows(path)])
            times = np.concatenate([batch.time for batch in trace])
        self.assertTrue((times[1:] >= times[:-1]).all() and times[-1] > times[0])

    def test_objects_are_those_of_the_view(self):
        path = self.record_mixed(2)
        expected = {row["name"]: (row["reads"] + row["writes"], row["blocks"], row["kind"])
                    for row in self.view("objects", "--top=0", path)["objects"]
                    if row["reads"] + row["writes"]}
        with memprof.open(path) as trace:
            objects = trace.objects
            counts = sum(np.bincount(batch.object, minlength=len(objects)) for batch in trace)
        self.assertEqual({row["name"]: (count, row["blocks"], row["kind"])
                          for row, count in zip(trace.objects, counts) if count}, expected)
        lines = (ROOT / "test/python/mixed.c").read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "owner of" in text)
        self.assertEqual(expected[f"heap at mixed.c:{line}"][1], 3)

    def test_call_paths_are_those_of_the_view(self):
        path = self.record_mixed()
        counts = {}
        with memprof.open(path) as trace:
            for batch in trace.batches(["site", "call_path"]):
                pairs = np.unique(np.stack([batch.site, batch.call_path], 1), True, False, True, 0)
                for (site, call_path), count in zip(pairs[0], pairs[2]):
                    name = ";".join(frame[0] for frame in trace.frames(site, call_path)[::-1])
                    counts[name] = counts.get(name, 0) + count
        self.assertCountEqual([f"{name} {count}" for name, count in counts.items()],
                              self.report("calls", "--format=folded", path).stdout.splitlines())

    def test_sites_are_marked(self):
        source = self.write("a.c", "long cells[3];\nint main(void) {\n"
                            "__builtin_nontemporal_store(1, &cells[0]);\n"
                            "__atomic_store_n(&cells[1], 1, __ATOMIC_RELAXED);\n"
                            "__builtin_prefetch(&cells[2]); }")
        with memprof.open(self.record(self.compile(source)).trace) as trace:
            sites = trace.sites[trace.sites["function"] == "main"]
        self.assertEqual(sites[["line", "kind", "non_temporal", "atomic"]].tolist(),
                         [(3, "write", True, False), (4, "write", False, True),
                          (5, "prefetch", False, False)])

    def test_memory_is_flat(self):
        source = self.write("a.c", "#include <stdlib.h>\nvolatile char cell;\n"
                            "int main(int c, char **v) {"
                            "for (long i = atol(v[1]); i--;) cell = 1; }")
        program, peaks = self.compile(source), []
        for count in 10**6, 10**8:
            script = ("import memprof, resource, sys\n"
                      "print(sum(b.write.sum() for b in memprof.open(sys.argv[1])),"
                      "resource.getrusage(0).ru_maxrss, *sys.modules)")
            writes, peak, *modules = self.command(
                sys.executable, "-c", script, self.record(program, count).trace,
                env={"PYTHONPATH": PACKAGES}).stdout.split()
            self.assertEqual(int(writes), count)
            self.assertFalse({"pandas", "pyarrow", "dask"} & set(modules))
            peaks.append(int(peak))
        self.assertLess(peaks[1], peaks[0] + 8000)

    def test_the_example_plots(self):
        python = python_with("numpy", "matplotlib")
        run = self.command(python, ROOT / "examples/plot.py", path := self.record_mixed(2), "a.svg",
                           env={"PYTHONPATH": PACKAGES, "MPLCONFIGDIR": self.folder})
        self.assertIn(f"{self.summary(path)['accesses']:,} accesses", run.stdout)
        self.assertIn("heap at mixed.c", (self.folder / "a.svg").read_text())


class Errors(MixedCase):
    def test_bad_files(self):
        data = self.record_mixed().read_bytes()
        middle = len(data) // 2
        for contents, kind, words in [
                (b"", memprof.UnreadableTraceError, "empty"),
                (b"text", memprof.UnreadableTraceError, "not a MemProf trace"),
                (data[:20], memprof.TruncatedTraceError, "truncated"),
                (data[:8] + b"\x63" + data[9:], memprof.UnsupportedTraceError, "version 99"),
                (data[:middle] + bytes(64) + data[middle + 64:], memprof.CorruptTraceError,
                 "offset")]:
            (self.folder / "bad").write_bytes(contents)
            with self.subTest(words), self.assertRaisesRegex(kind, f"/bad: .*{words}"):
                list(memprof.open(self.folder / "bad"))
        with self.assertRaisesRegex(FileNotFoundError, "missing: No such file"):
            memprof.open(self.folder / "missing")

    def test_bad_arguments(self):
        path = self.record_mixed()
        for filters, words in [(dict(threads=[-1]), "threads"), (dict(threads=[]), "empty"),
                               (dict(threads="one"), "'one'"), (dict(instructions=5), "count"),
                               (dict(instructions=(0.5, 1)), "whole"),
                               (dict(instructions=(5, 0)), "no instruction")]:
            with self.subTest(filters), self.assertRaisesRegex(ValueError, words):
                memprof.open(path, **filters)
        with memprof.open(path) as trace:
            self.assertRaisesRegex(ValueError, "no column 'adress'", trace.batches, ["adress"])
            self.assertRaisesRegex(ValueError, "no site", trace.frames, 10**6)
            first, second = trace.batches(), trace.batches()
            self.assertRaisesRegex(memprof.Error, "another reading", next, first)
        self.assertRaisesRegex(memprof.Error, "closed", next, second)

    def test_a_killed_run_warns_and_is_read(self):
        source = self.write("a.c", "#include <signal.h>\nvolatile char cell;\nint main(void) {"
                            "for (int i = 0; i < 77; i++) cell = 1; raise(SIGKILL); }")
        self.execute(self.compile(source), MEMPROF_OUT="killed", status=-signal.SIGKILL)
        with self.assertWarnsRegex(memprof.IncompleteTraceWarning, "was killed"):
            trace = memprof.open(self.folder / "killed")
        self.assertEqual((trace.info.complete, sum(map(len, trace))), (False, 77))

    def test_a_folder_is_several_traces(self):
        path = self.record_mixed()
        (self.folder / "job").mkdir()
        for rank in 10, 9:
            (self.folder / f"job/trace.{rank}").write_bytes(path.read_bytes())
        self.write("job/notes", "text")
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always")
            names = list(map(os.path.basename, memprof.find_traces(self.folder / "job")))
            self.assertRaisesRegex(ValueError, "2 traces", memprof.open, self.folder / "job")
        self.assertEqual(names, ["trace.9", "trace.10"])
        self.assertIn("notes is not a trace", str(heard[0].message))
