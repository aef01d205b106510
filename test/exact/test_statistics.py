"""The statistics, at exit and from the report, equal those of a naive set of bytes.

The accesses are random, overlap, and have every size, stride and alignment. MEMPROF_TEST_SEEDS
chooses others.
"""
# ctest: cross

import json
import random
import re

from exact.expectations import PROGRAMS
from exact.seeds import seeds
from support import REPORT, Case, byte_set_model, native, parse_block, statistics_of

# Where accesses gather: at the boundaries at which a table of pages may split.
CENTRES = [0, 1 << 12, 1 << 16, 1 << 21, -(1 << 30), 123456789]

LARGE = 1 << 30  # as in large.c


def random_step(chance, centres, writing):
    def place():
        return chance.choice(centres) + chance.randint(-spread, spread) // alignment * alignment

    spread = chance.choice([8, 200, 5000, 40000])
    kernel = chance.choice("wcmsub" if chance.random() < writing else "rrqnt")
    size = 1 << chance.randrange(7)
    alignment = chance.choice([1, size])
    stride = chance.choice([size, size, -size, 0, 1, 2 * size, 3 * size, 64, 4096,
                            chance.randint(-100, 100)])
    count = chance.choice([0, 1, 2, 3, 9, 64, chance.randrange(400)])
    if kernel in "ms":
        size = chance.choice([0, 1, 3, 63, 64, 65, 4096, chance.randrange(10000)])
    return kernel, size, place(), stride, count, place()


def accesses_of(kernel, size, first, stride, count, second):
    starts = [first + i * stride for i in range(count)]
    made = {
        "r": [("R", start) for start in starts],
        "w": [("W", start) for start in starts],
        "c": [access for i, start in enumerate(starts)
              for access in (("R", start), ("W", second + i * size))],
        "q": [("R", first + i * i % 251 * stride) for i in range(count)],
        "n": [("R", start + row * 100) for row in range(5) for start in starts],
        "t": [("R", start + column * size) for column in range(6) for start in starts],
        "u": [("W", start - column * 2 * size) for column in range(6) for start in starts],
        "b": [access for i in range(count) for near in [first + i * i % 23 * stride]
              for access in [("R", near), ("W", near)] + [("R", near + size)] * (i % 97 == 96)],
        "m": [("R", first), ("W", second)],
        "s": [("W", first)],
    }[kernel]
    return [(op, start, size) for op, start in made if size]


def random_scripts(chance):
    """One list of steps for each thread. Steps come again, as they do in real programs."""
    centres = chance.sample(CENTRES, chance.randint(1, 3))
    writing = chance.choice([0.05, 0.2, 0.5])
    steps = [random_step(chance, centres, writing) for _ in range(chance.choice([10, 120]))]
    threads = chance.choice([1, 2, 5])
    return [chance.choices(steps, k=200 // threads) for _ in range(threads)]


class Statistics(Case):
    def test_random_overlapping_accesses(self):
        programs = [self.compile(PROGRAMS / "scripted.c", mode=mode, flags=flags) for mode, flags
                    in (("fast", "-O2"), ("fast", "-O1"), ("ordered", "-O1"))]
        for seed in seeds(0, 12):
            with self.subTest(seed=seed):
                self.check(programs[seed % len(programs)], random_scripts(random.Random(seed)))

    def test_a_read_is_not_read_only_if_another_thread_writes_one_of_its_bytes(self):
        reads = [("r", 8, 4092, 8, 3, 0)] * 1000
        expected = self.check(self.compile(PROGRAMS / "scripted.c"),
                              [reads, [("w", 1, 4107, 0, 1, 0)]])
        self.assertEqual(expected["read_only_reads"], 2000)

    @native
    def test_counts_of_reads_are_given_up_once_their_bytes_are_written(self):
        program = self.compile(PROGRAMS / "visited.c", flags="-O2")
        run = self.command("time", "-f", "%M", program)
        visits = 2**26 // 32
        self.assertEqual(parse_block(run.stderr)["read_only_reads"],
                         visits + visits // 8192 * 16 * 30000)
        flag_pages = 2**26 // 4096
        peak_kib = int(run.stderr.split()[-1])
        self.assertLess(peak_kib, 64 * 1024 + (4 + 2) * flag_pages)

    def test_long_runs_with_wide_strides_are_read_only_but_where_they_are_written(self):
        program = self.compile(PROGRAMS / "scripted.c")
        for stride in 65, 200, 256, 1024, 1025:
            with self.subTest(stride=stride):
                reads = [("r", 8, 4092, stride, 3000, 0), ("r", 8, 4092 + stride, stride, 700, 0)]
                writes = [("w", 1, 4099 + 500 * stride, stride, 3, 0), ("w", 1, 4100, stride, 9, 0)]
                expected = self.check(program, [reads + writes])
                self.assertEqual(expected["read_only_reads"], 3000 + 700 - 2 * 3)

    def test_ranges_that_follow_each_other(self):
        pieces = [("m", 300, 300 * i, 0, 0, 1 << 20) for i in range(700)]
        others = [("m", 299, 300 * 700, 0, 0, 1 << 20), ("m", 0, 0, 0, 0, 0),
                  ("s", 2, 300 * 400 - 1, 0, 0, 0)]
        expected = self.check(self.compile(PROGRAMS / "scripted.c"), [pieces + others + pieces[:5]])
        self.assertEqual(expected["read_only_reads"], 700 - 2 + 1 + 5)

    def test_nests_and_short_loops_that_come_again(self):
        """A filter makes the report take single accesses, which none of the shortcuts sees."""
        program = self.compile(PROGRAMS / "sweeps.c", flags="-O1")
        for spare_cores in 0, 1:
            run = self.record(program, MEMPROF_SPARE_CORES=spare_cores)
            expected = statistics_of(self.summary("--thread", 0, run.trace))
            self.assertGreater(expected["read_only_reads"], 400 * (3 * 22 * 22 - 1))
            self.assertEqual(parse_block(run.stderr), expected)
            self.assertEqual(statistics_of(self.summary(run.trace)), expected)

    def small_run(self, case, shadow=0):
        """The statistics of large.c, which the runtime and the reader each get in little memory."""
        run = self.command("time", "-f", "%M", "-o", "recording",
                           self.compile(PROGRAMS / "large.c"), case, env={"MEMPROF_OUT": "t"})
        summary = json.loads(self.command("time", "-f", "%M", "-o", "reading", REPORT, "summary",
                                          "--jobs", "1", "--json", "t").stdout)
        self.assertEqual(parse_block(run.stderr), statistics_of(summary))
        for name in "recording", "reading":
            peak = int((self.folder / name).read_text()) * 1024
            self.assertLess(peak, shadow + LARGE // 32, name)
        return summary

    @native
    def test_a_large_calloc_costs_only_what_is_touched(self):
        self.assertEqual(self.small_run("calloc")["footprint"]["total"], 1)

    @native
    def test_a_large_mapping_that_is_read_once_takes_no_memory_for_each_read(self):
        # Copies with gaps between them mark parts of pages, so two bits a byte, as writes would.
        for case, size, shadow in [("plain", 64, 0), ("unrolled", 64, 0), ("copies", 512, 0),
                                   ("calls", 512, 0), ("unrolled copies", 512, LARGE // 4)]:
            with self.subTest(case):
                summary = self.small_run(case, shadow)
                self.assertEqual(summary["read_only_reads"], LARGE // size)
                self.assertEqual(summary["footprint"]["read_only"], LARGE)

    def check(self, program, scripts):
        expected = byte_set_model([access for script in scripts for step in script
                                   for access in accesses_of(*step)])
        files = [self.write(f"script{number}", "\n".join(" ".join(map(str, s)) for s in script))
                 for number, script in enumerate(scripts)]
        run = self.record(program, *files)
        summary = self.summary(run.trace)
        self.assertEqual({key: summary[key] for key in expected}, expected)
        self.assertEqual(parse_block(run.stderr), statistics_of(summary))

        reported = self.report(run.trace).stdout
        self.assertIn(reported.strip(), run.stderr)
        self.assertIn(reported.strip(), self.execute(program, *files).stderr)
        sizes = [int(size) for size in re.findall(r": (\d+)KB", reported)]
        self.assertEqual(sizes, [size // 1024 for size in expected["footprint"].values()])
        return expected
