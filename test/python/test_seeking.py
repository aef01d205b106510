"""A stretch of instructions has just the accesses that the whole trace has there, wherever its
edges fall, and the chunks before it are not read."""

import os
import random
import struct
import warnings
from collections import Counter

from exact import generator
from python.common import MixedCase
from support import ROOT
from support.pythons import import_memprof
from trace import chunks

memprof = import_memprof()
import numpy as np  # noqa: E402

COLUMNS = ["thread", "instruction", "address", "size", "write", "site"]


def read(path, columns=COLUMNS, **filters):
    """Thread after thread, with objects by name and call paths by their frames."""
    with memprof.open(path, **filters) as trace, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*no access passes")
        batches = list(trace.batches(columns))
        rows = {name: np.concatenate([batch[name] for batch in batches] or [np.empty(0, "u4")])
                for name in columns}
        if "object" in rows:
            rows["object"] = trace.objects["name"][rows["object"]]
        if "call_path" in rows:
            frames = [str(trace.frames(0, path)) for path in trace.call_paths["call_path"]]
            rows["call_path"] = np.array(frames, object)[rows["call_path"]]
    order = np.argsort(rows["thread"], kind="stable")
    return {name: column[order] for name, column in rows.items()}


def spoil_chunk(trace, place):
    """Zeroes the rows of that chunk of rows, and leaves its outline."""
    data = trace.read_bytes()
    rows = [chunk.rest for chunk in chunks.split(data) if chunk.kind == chunks.ROWS][place]
    trace.write_bytes(data.replace(rows, bytes(len(rows))))


class Seeking(MixedCase):
    def assertSameRows(self, actual, expected, chosen=slice(None)):
        for name in actual:
            np.testing.assert_array_equal(actual[name], expected[name][chosen], name)

    def assertStretchesAgree(self, trace, columns=COLUMNS, tries=12):
        whole, choices = read(trace, columns), random.Random(1)
        counts = whole["instruction"]
        edges = [0, *(int(choices.choice(counts)) + choices.choice([0, 0, 1])
                      for _ in range(tries))]
        for first in edges + [end - back for end in self.chunk_ends(trace)[:3] for back in (0, 1)]:
            count = choices.choice([1, 2, 50, 3000, int(counts.max()) // 3 + 1, 2**62])
            thread = choices.choice([None, int(choices.choice(whole["thread"]))])
            with self.subTest(first=first, count=count, thread=thread):
                chosen = (counts >= first) & (counts < first + count)
                if thread is not None:
                    chosen &= whole["thread"] == thread
                self.assertSameRows(read(trace, columns, instructions=(first, count),
                                         threads=thread), whole, chosen)

    def assertPartitionsAgree(self, trace, most):
        with memprof.open(trace) as opened:
            parts = opened.partitions(most)
        self.assertLessEqual(max(part.instructions[1] for part in parts), most)
        self.assertEqual(sum(part.instructions[1] for part in parts),
                         self.summary(trace)["instructions"])
        rows = [read(trace, threads=part.thread, instructions=part.instructions) for part in parts]
        self.assertSameRows({name: np.concatenate([each[name] for each in rows])
                             for name in COLUMNS}, read(trace))

    def chunk_ends(self, trace, thread=0):
        fixed = (chunk.fields("<IIQQQ") for chunk in chunks.split(trace.read_bytes())
                 if chunk.kind == chunks.ROWS)
        ends = np.cumsum([fields[4] for fields in fixed if fields[0] == thread])
        return [int(end) for end in ends if end]

    def test_threads_of_many_chunks(self):
        for spare_cores in 0, 1:
            trace = self.record_mixed(12, MEMPROF_SPARE_CORES=spare_cores)
            self.assertGreater(len(self.chunk_ends(trace)), 1)
            self.assertStretchesAgree(trace)
            self.assertPartitionsAgree(trace, 900_000)

    def test_objects_and_call_paths_are_those_of_the_whole_run(self):
        trace = self.record_mixed(8)
        self.assertStretchesAgree(trace, COLUMNS + ["object"], 5)
        self.assertStretchesAgree(trace, COLUMNS + ["call_path"], 5)

    def test_owners_and_lines_that_depend_on_calls_from_long_ago(self):
        trace = self.record(self.compile("long_calls.cpp", flags="-O1 -fno-inline")).trace
        self.assertGreater(len(self.chunk_ends(trace)), 8)
        self.assertStretchesAgree(trace, COLUMNS + ["object"], 8)
        count = self.summary(trace)["instructions"] // 6 + 1

        def accesses_by_line(*options):
            return Counter({(row["file"], row["line"]): row["reads"] + row["writes"] for row in
                            self.view("sites", "--user-code", "--top=0", *options, trace)["sites"]})

        slices = [f"--instructions={count * index}+{count}" for index in range(6)]
        self.assertEqual(sum(map(accesses_by_line, slices), Counter()), accesses_by_line())
        for option in slices:
            rows = self.view("cache", "--level=4K:2:64", option, trace)["levels"][0]["sites"]
            self.assertEqual({os.path.basename(row["file"]) for row in rows}, {"long_calls.cpp"})

    def test_blocks_from_before_a_slice_are_not_judged(self):
        source = self.write("a.c", "#include <stdlib.h>\n#include <memprof.h>\nchar *volatile kept;"
                            "int main(int c, char **v) { for (int i = atoi(v[1]); i--;)"
                            '{ kept = malloc(8); *kept = 1; free(kept); } memprof_mark("late");'
                            "for (int i = 0; i < 99999; i++) *(volatile int *)&c = i; }")
        program = self.compile(source)
        few, many = (self.record(program, count).trace for count in (1, 100_000))
        self.assertEqual([self.view("diff", *options, few, many)["verdict"] for options in
                          ([], ["--phase=late"], ["--instructions=600K+9K"])],
                         ["slower", "same", "incomparable"])
        self.assertEqual([[each["kind"] for each in self.view("findings", *how, many)["findings"]]
                          for how in ([], ["--phase=late"])], [["churn"], []])

    def test_random_programs(self):
        for seed, mode in (1, "fast"), (2, "fast"), (3, "fast"), (4, "ordered"), (5, "values"):
            source = self.write("random.c", generator.generate(seed))
            trace = self.record(self.compile(source, mode=mode)).trace
            self.assertStretchesAgree(trace, tries=30)
            self.assertCountsAddUp(trace, 7)

    def test_a_skip_and_a_limit(self):
        trace = self.record_mixed(8, MEMPROF_SKIP=100_001, MEMPROF_LIMIT=700_003)
        self.assertStretchesAgree(trace)
        self.assertPartitionsAgree(trace, 700_000)

    def test_a_trace_of_the_first_release(self):
        trace = ROOT / "test/trace/golden/v1/fast.bin"
        self.assertStretchesAgree(trace)
        self.assertPartitionsAgree(trace, self.summary(trace)["instructions"] // 5)

    def assertCountsAddUp(self, trace, slices):
        whole = self.summary("--thread", 0, trace)
        size = whole["instructions"] // slices + 1
        parts = [self.summary("--thread", 0, "--instructions", f"{size * index}+{size}", trace)
                 for index in range(slices)]
        self.assertEqual([part["instructions"] for part in parts[:-1]], [size] * (slices - 1))
        for key in "instructions", "basic_blocks", "reads", "writes", "bytes_read", "untraced":
            self.assertEqual(sum(part[key] for part in parts), whole[key], key)

    def test_the_counts_of_slices_add_up(self):
        self.assertCountsAddUp(self.record_mixed(8), 11)

    def test_a_slice_of_a_loop_that_could_never_be_expanded(self):
        source = self.write("long.c", "volatile char cell;\n"
                            "int main(void) { for (long i = 0; i < 2000000000; i++) cell = 1; }")
        trace = self.record(self.compile(source, flags="-O1")).trace
        whole = self.summary(trace)["instructions"]
        turn = whole // 2_000_000_000
        rows = read(trace, instructions=(whole - 1000 * turn, 100 * turn))
        self.assertEqual(list(np.diff(rows["instruction"])), [turn] * 99)

    def test_earlier_chunks_are_not_read(self):
        trace = self.record_mixed(12)
        stretch = f"{self.chunk_ends(trace)[-1] - 1000}+500"
        before = self.csv_rows("--instructions", stretch, trace)
        spoil_chunk(trace, 0)
        self.assertTrue(before)
        self.assertEqual(self.csv_rows("--instructions", stretch, trace), before)
        self.assertIn("checksum", self.report("dump", "--instructions", "0+9", trace,
                                              status=1).stderr)

    def test_only_sharing_reads_chunks_for_their_barriers(self):
        trace = self.record(self.compile("barriers.c", flags="-O1 -pthread")).trace
        ends = self.chunk_ends(trace)
        self.assertGreater(len(ends), 4)
        options = "--level=4K:2:64", "--thread=0", f"--instructions={ends[-2] + 1}+5000"
        before = self.view("cache", *options, trace)
        self.assertIn("barriers.c", before["levels"][0]["objects"][0]["name"])
        spoil_chunk(trace, 2)
        self.assertEqual(self.view("cache", *options, trace), before)
        self.assertIn("checksum", self.report("sharing", options[-1], trace, status=1).stderr)

    def test_the_totals_of_a_cache_need_no_earlier_chunk(self):
        def run(*options):
            return self.view("cache", "--level=4K:2:64", "--level=64K:4:64", *options, trace)

        trace = self.record(self.compile("long_calls.cpp", flags="-O1 -fno-inline")).trace
        late = f"--instructions={self.chunk_ends(trace)[-3] + 1}+200K"
        whole, part = run(), run(late)
        for result in whole, part:
            del result["stall"], result["cycles"]
            for level in result["levels"]:
                del level["sites"], level["objects"], level["stall"]
        self.assertGreater(part["levels"][0]["misses"], 0)
        self.assertEqual(run("--totals"), whole)
        spoil_chunk(trace, 0)
        self.assertEqual(run("--totals", late), part)
        self.assertIn("checksum", self.report("cache", late, trace, status=1).stderr)
        text = self.report("cache", "--totals", "--top=3", late, trace)
        self.assertNotIn("misses by", text.stdout)
        self.assertIn("no effect with --totals", text.stderr)

    def test_a_wrong_count_in_a_chunk_is_found(self):
        trace = self.record_mixed(1)
        data, parts = trace.read_bytes(), chunks.split(trace.read_bytes())
        place = next(place for place, chunk in enumerate(parts) if chunk.kind == chunks.ROWS)
        body = parts[place].body
        wrong = body[:24] + struct.pack("<Q", 7) + body[32:]
        trace.write_bytes(data.replace(body, wrong))
        self.assertIn("checksum", self.report("dump", "--instructions", "1e9+1", trace,
                                              status=1).stderr)
        parts[place] = parts[place]._replace(body=wrong)
        trace.write_bytes(chunks.join(parts))
        for view in "check", "dump":
            self.assertIn("do not have the instructions that it states",
                          self.report(view, trace, status=1).stderr)

    def test_spellings(self):
        trace = self.record_mixed(1)
        expected = self.csv_rows("--instructions", "1000+2000", trace)
        self.assertTrue(expected)
        for text in "1000-3000", " 1k + 2K ", "1e3-3E3":
            self.assertEqual(self.csv_rows("--instructions", text, trace), expected)
        piped = self.report("summary", "--json", "--instructions", "1k+2k", "-",
                            input=trace.read_bytes())
        self.assertIn(f'"accesses": {len(expected)},', piped.stdout)
        for text, complaint in [("1000", "FROM+COUNT"), ("9-3", "no instruction"),
                                ("5+0", "no instruction"), ("-1+3", "FROM+COUNT"),
                                (f"{2**63}+{2**63}", "FROM+COUNT")]:
            self.assertIn(complaint, self.report("--instructions", text, trace, status=2).stderr)
