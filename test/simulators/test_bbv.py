"""`bbv` counts each block's instructions in each interval, exactly where --instructions cuts."""
# ctest: sanitized

import collections

from simulators.records import LISTED, ChampSimCase
from trace import chunks, forge, sample


class Vectors(ChampSimCase):
    def vectors(self, interval, *arguments, **options):
        run = self.report("bbv", "--interval", interval, *arguments, **options)
        self.warnings = run.stderr
        for line in run.stdout.splitlines():
            self.assertRegex(line, r"^T:[1-9]\d*:[1-9]\d*( :[1-9]\d*:[1-9]\d*)*$")
        return [dict(map(int, pair.split(":")[1:]) for pair in line.split())
                for line in run.stdout.splitlines()]

    def assertIntervals(self, vectors, interval, total):
        self.assertEqual([sum(vector.values()) for vector in vectors],
                         [min(interval, total - first) for first in range(0, total, interval)])

    def test_known_counts(self):
        """As on the machine, a call ends a block."""
        trace = self.record(self.compile("branches.ll", flags="-Wno-override-module")).trace
        vector, = self.vectors(1000, trace)
        self.assertEqual(sorted(vector.values()), [1, 1, 1, 1, 2, 10, 10, 20, 30, 42])

    def test_each_line_has_the_instructions_of_champsims_records(self):
        trace = self.record(self.compile("phases.c", env=LISTED), 3000).trace
        ips = [record.ip for record in self.records(trace)]
        block_of = {}
        for ip, vector in zip(ips, self.vectors(1, trace), strict=True):
            self.assertEqual([block_of.setdefault(ip, *vector)], list(vector))
        for interval in 7, 1000, 50001, len(ips):
            self.assertSameSequence(self.vectors(interval, trace), [
                collections.Counter(map(block_of.get, ips[first:first + interval]))
                for first in range(0, len(ips), interval)])

    def test_a_line_is_a_stretch_of_a_long_run(self):
        trace = self.record(self.compile("phases.c"), 1500000).trace
        self.assertGreater([chunk.kind for chunk in chunks.split(trace.read_bytes())]
                           .count(chunks.ROWS), 3)
        interval = 9999991
        vectors = self.vectors(interval, trace)
        self.assertIntervals(vectors, interval, self.summary(trace)["instructions"])
        for index, vector in enumerate(vectors):
            self.assertEqual(self.vectors(interval, trace, "--instructions",
                                          f"{index * interval}+{interval}"), [vector])

    def test_a_loop_is_counted_without_running_it(self):
        trace = self.folder / "loop.bin"
        trace.write_bytes(forge.one_row(10**15, node=dict(period=1, steps_column=1,
                                                          instructions=3)))
        self.assertEqual(self.vectors(2 * 10**15, trace), [{1: 2 * 10**15}, {1: 10**15}])

    def test_golden_traces_of_each_version(self):
        for version in chunks.VERSIONS:
            for name in sample.RUNS:
                with self.subTest(version=version, name=name):
                    trace = sample.golden(version) / f"{name}.bin"
                    self.assertEqual(sum(sum(each.values()) for each in self.vectors(97, trace)),
                                     self.summary(trace)["instructions"])

    def test_skips_and_limits(self):
        program = self.compile("phases.c")
        for skip, limit in (0, 1), (5, 1000), (1501, 1), (2700, 333), (3000, 10**6):
            trace = self.record(program, 500, MEMPROF_SKIP=skip, MEMPROF_LIMIT=limit).trace
            self.assertIntervals(self.vectors(100, trace), 100, self.summary(trace)["instructions"])

    def test_threads_and_phases(self):
        trace = self.record(self.compile("phases.c"), 500, "twice").trace
        each = [self.vectors(1000, trace, "--thread", thread) for thread in (0, 1)]
        self.assertEqual(self.warnings, "")
        self.assertEqual(self.vectors(1000, trace), each[0] + each[1])
        self.assertIn("--thread", self.warnings)
        for filters in (["--phase=far"], ["--phase=far", "--phase=calls", "--instructions=3K+9K"]):
            self.assertIntervals(self.vectors(1000, trace, "--thread=1", *filters), 1000,
                                 self.summary(trace, "--thread=1", *filters)["instructions"])

    def test_as_any_view(self):
        program = self.compile("phases.c")
        trace, other = (self.record(program, turns).trace for turns in (100, 200))
        vectors = self.vectors(999, trace)
        self.assertEqual(self.vectors(999, "-", input=trace.read_bytes()), vectors)
        self.assertEqual(self.vectors(999, trace, other), vectors + self.vectors(999, other))
        self.assertEqual([list(each.values()) for each in self.vectors(999, trace, "--top=1")],
                         [[max(each.values())] for each in vectors])
        self.assertEqual(self.vectors(999, trace, "--no-stack"), vectors)
        self.assertIn("--no-stack chooses accesses", self.warnings)
        self.assertEqual(self.view("bbv", "--interval=999", trace), dict(
            interval=999, complete=True, lost=0, intervals=[
                dict(trace=0, thread=0, first=999 * index, instructions=sum(vector.values()),
                     blocks=[dict(block=block, instructions=count)
                             for block, count in vector.items()])
                for index, vector in enumerate(vectors)]))
        self.assertIn("from 1 up", self.report("bbv", "--interval=0", trace, status=2).stderr)

    def test_a_trace_that_is_cut_short(self):
        data = self.record(self.compile("phases.c"), 100).trace.read_bytes()
        cut = self.folder / "cut.bin"
        cut.write_bytes(data[:-1])
        self.assertFalse(self.view("bbv", cut)["complete"])
