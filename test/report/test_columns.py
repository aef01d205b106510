"""dump picks and orders columns, tells the kinds of traffic behind a cache apart, and marks
prefetches and non-temporal accesses."""
# ctest: sanitized

import csv
import io
import platform
import random
import unittest
from collections import Counter
from itertools import groupby

from support import ROOT, Case
from views.common import lines_of
from views.policies import Level, random_levels, simulate

BASE = 0x1a00000
RELEASED = "thread,op,address,size,function,file,line,space,operand,trace,value".split(",")
OURS = f"--address={BASE:#x}-{BASE + 0xffff:#x}"


class ColumnCase(Case):
    def rows(self, columns, *arguments):
        text = self.report("dump", "--format=csv", "--columns", columns, *arguments).stdout
        header, *rows = map(tuple, csv.reader(io.StringIO(text)))
        self.assertEqual(",".join(header), columns)
        return rows

    def fixed(self, body, flags="-O1", head="", **options):
        source = self.write("app.c", f'#include "report/fixed.h"\n{head}\n'
                                     f"int main(void) {{ {body} }}")
        return self.record(self.compile(source, flags=flags, **options)).trace

    def scatter(self, *arguments):
        return self.record(self.compile(ROOT / "test/views/scatter.c", flags="-O1"),
                           *arguments).trace


class Columns(ColumnCase):
    def test_released_columns_in_any_order(self):
        traces = [self.record(self.compile("known.c", flags="-O1", mode="values")).trace,
                  self.scatter(1, 3, 300)]
        usual = self.report("dump", "--format=csv", *traces).stdout
        self.assertEqual(self.report("dump", "--format=csv", "--columns", ",".join(RELEASED),
                                     *traces).stdout, usual)
        table = list(csv.DictReader(io.StringIO(usual)))
        self.assertTrue(any(row["value"] for row in table))
        for names in RELEASED[::-1], ["value"], ["size", "file"]:
            for jobs in 1, 3:
                self.assertSameSequence(self.rows(",".join(names), "--jobs", jobs, *traces),
                                        [tuple(row[name] for name in names) for row in table])

    def test_instructions_are_those_of_the_filter(self):
        trace = self.scatter(2, 1, 20)
        rows = self.rows("instruction,address,size,site,line,write,kind,op", trace)
        first, last = int(rows[100][0]), int(rows[200][0])
        self.assertEqual(self.rows("instruction,address", f"--instructions={first}+{last - first}",
                                   trace), [row[:2] for row in rows[100:200]])
        self.assertEqual({row[5:] for row in rows}, {("0", "read", "R"), ("1", "write", "W")})
        ips = self.report("dump", "--format=pinatrace", trace).stdout.splitlines()[:-1]
        self.assertSameSequence([0x400000 + 4 * int(row[3]) for row in rows],
                                [int(line.split(":")[0], 16) for line in ips])

    def test_time_passes_as_threads_take_turns(self):
        rows = self.rows("thread,time", self.scatter(2, 2, 20))
        turns = [int(next(turn)[1]) for _, turn in groupby(rows, key=lambda row: row[0])]
        self.assertGreater(len(turns), 30)
        self.assertEqual(turns, sorted(set(turns)))

    def test_objects_follow_allocations(self):
        trace = self.fixed("""char *volatile first = malloc(64); *(volatile char *)first = 1;
            free(first); volatile char *second = malloc(64); *second = 2; plain = 3;""",
                           head="volatile short plain;")
        self.assertEqual([name for name, size in self.rows("object,size", trace) if size != "8"],
                         ["heap at app.c:3", "heap at app.c:4", "plain"])
        trace = self.record(self.compile(ROOT / "test/views/owners.cpp")).trace
        for depth in 1, 2:
            listed = Counter()
            for row in self.view("objects", "--depth", depth, trace)["objects"]:
                listed[row["name"],] += row["accesses"]
            self.assertEqual(Counter(self.rows("object", "--depth", depth, trace)), +listed)

    def test_spelling_and_errors(self):
        trace = self.fixed("AT(int, 0) = 1;")
        self.assertEqual(self.report("dump", "--format=csv", "--columns", " Size , OP",
                                     "--columns=kind", trace).stdout, "size,op,kind\n4,W,write\n")
        for options, message in [
                ("--format=csv --columns=size,colour", "'colour'; choose from thread, op"),
                ("--format=csv --columns=size,,op", "''; choose from"),
                ("--format=csv --columns=size,op,size", "size twice"),
                ("--columns=size", "needs --format csv"),
                ("--format=csv --gpu --columns=size", "--gpu takes neither"),
                ("--format=rw --prefetches", "text, csv or gem5"),
                ("--prefetches --after-cache=1K:1:64", "exclude each other")]:
            self.assertIn(message, self.report("dump", *options.split(), trace, status=2).stderr)


class BehindACache(ColumnCase):
    def test_known_kinds(self):
        trace = self.fixed("AT(int, 4) = 1; (void)AT(int, 64); (void)AT(int, 128);")
        self.assertEqual(self.rows("op,address,kind", "--after-cache=64:1:64", trace),
                         [("R", "0x1a00000", "fill"), ("R", "0x1a00040", "miss"),
                          ("W", "0x1a00000", "write-back"), ("R", "0x1a00080", "miss")])
        text = self.report("dump", "--after-cache=64:1:64", trace).stdout
        self.assertEqual([line.split("app.c:3")[1] for line in text.splitlines()],
                         ["  fill", "", "  write-back", ""])
        self.assertEqual(self.rows("kind", "--after-cache=64:1:64", "--last=2", trace),
                         [("write-back",), ("miss",)])

    def test_kinds_through_several_levels(self):
        trace, rng = self.scatter(3, 2, 40), random.Random(3)
        accesses = self.dump(trace)
        for levels in ([[Level(1024, 2, 64, "lru"), Level(2048, 1, 64, "opt")]] +
                       [random_levels(rng, count) for count in (1, 2, 2, 3, 3)]):
            model = simulate([(0, address, access.op == "W") for access in accesses
                              for address in lines_of(access, levels[0].line)], levels)
            options = [*(f"--after-cache={level}" for level in levels), trace]
            self.assertSameSequence(self.rows("kind,address", *options),
                                    [(kind, hex(address)) for kind, address in model.traffic])
            self.assertEqual(len(self.rows("kind", "--last=7", *options)), 2 * 7)

    def test_a_miss_has_the_object_that_was_wanted(self):
        trace = self.fixed('memprof_name(BASE, 8, "front"); memprof_name(BASE + 8, 8, "back");'
                           "AT(int, 8) = 1;")
        self.assertEqual(self.rows("address,object", "--after-cache=64:1:32",
                                   "--after-cache=1K:1:64", trace), [(hex(BASE), "back")])


class Hints(ColumnCase):
    EXPECTED = [("0", "P", "0x1a01000", "prefetch", "0"), ("0", "W", "0x1a01000", "write", "0"),
                ("1", "P", "0x1a02000", "prefetch", "0"), ("1", "W", "0x1a02000", "write", "0"),
                ("0", "P", "0x1a03000", "prefetch", "1"), ("0", "R", "0x1a03000", "read", "1"),
                ("0", "W", "0x1a03040", "write", "1"), ("0", "W", "0x1a03080", "write", "0")]

    def hints(self, flags="-O1", mode=None):
        return self.record(self.compile("hints.c", flags=flags, mode=mode)).trace

    def test_prefetches_are_rows_only_when_asked_for(self):
        columns = "thread,op,address,kind,non_temporal"
        for flags, mode in ("-O0", None), ("-O2", None), ("-O2", "ordered"), ("-O2", "values"):
            trace = self.hints(flags, mode)
            for jobs in 1, 3:
                self.assertEqual(self.rows(columns, "--prefetches", "--jobs", jobs, OURS, trace),
                                 self.EXPECTED, flags)
            self.assertEqual(self.rows(columns, OURS, trace),
                             [row for row in self.EXPECTED if row[1] != "P"])
            self.assertEqual(self.summary(OURS, trace)["reads"], 1)

    def test_text_and_the_usual_csv(self):
        trace = self.hints()
        lines = self.report("dump", "--prefetches", OURS, trace).stdout.splitlines()
        self.assertEqual([(line.split()[1], line.endswith("  non-temporal")) for line in lines],
                         [(row[1], row[4] == "1") for row in self.EXPECTED])
        self.assertEqual([access.op for access in self.dump("--prefetches", OURS, trace)],
                         [row[1] for row in self.EXPECTED])

    def test_filters_treat_prefetches_as_accesses(self):
        trace = self.hints()
        for options, functions in [
                ("--thread=1", ["other"]), ("--function=ahead", ["ahead"]),
                ("--phase=late", ["streams", "look_up", "look_up"]),
                ("--phase=late --no-stack", ["streams", "look_up"]),
                ("--address=0x1a02000-0x1a02fff", ["other"]), ("--object=table", ["look_up"]),
                ("--within=streams", ["streams"]), (f"{OURS} --last=2", ["other"])]:
            rows = self.rows("function,op", "--prefetches", *options.split(), trace)
            self.assertEqual([name for name, op in rows if op == "P"], functions, options)

    def test_a_prefetch_has_its_own_instruction(self):
        trace = self.fixed("for (int i = 0; i < 1000; i++) {"
                           "__builtin_prefetch(BASE + 64 * i); AT(char, i) = 1; }", flags="-O2")
        rows = self.rows("instruction,op", "--prefetches", trace)
        self.assertEqual("".join(op for _, op in rows), "PW" * 1000)
        numbers = [int(number) for number, _ in rows]
        self.assertEqual(numbers, sorted(set(numbers)))
        self.assertEqual(self.rows("instruction,op", "--prefetches",
                                   f"--instructions={numbers[500]}+1", trace), [rows[500]])

    @unittest.skipUnless(platform.machine() == "x86_64", "needs x86-64")
    def test_streaming_intrinsics(self):
        body = """__m128i one = _mm_stream_load_si128((__m128i *)BASE);
            _mm_stream_si128((__m128i *)(BASE + 64), one);
            _mm_stream_si32((int *)(BASE + 128), 1);
            _mm_stream_pd((double *)(BASE + 192), _mm_set1_pd(1));
            _mm_store_si128((__m128i *)(BASE + 256), one);
            _mm_prefetch(BASE + 320, _MM_HINT_NTA);
            _mm_prefetch(BASE + 384, _MM_HINT_T1);"""
        for level in "-O0", "-O2":
            trace = self.fixed(body, f"{level} -msse4.1", "#include <immintrin.h>")
            self.assertEqual(self.rows("op,size,non_temporal", "--prefetches", OURS, trace),
                             [("R", "16", "1"), ("W", "16", "1"), ("W", "4", "1"), ("W", "16", "1"),
                              ("W", "16", "0"), ("P", "1", "1"), ("P", "1", "0")], level)
