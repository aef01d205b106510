"""Each known problem is the first finding, at its line; a program with none has no finding; and a
trial predicts the misses of the mended program."""
# ctest: each-llvm

from findings.common import PROBLEMS, FindingsCase
from views.common import line_with


class Kinds(FindingsCase):
    def first(self, name, rounds, kind, *advice):
        finding = self.findings(self.problem(name, rounds))[0]
        self.assertHas(finding, kind=kind, line=line_with(PROBLEMS / name, "/* here */"))
        for words in advice:
            self.assertIn(words, finding["advice"])
        return finding

    def tried(self, name, rounds, kind, *advice):
        finding = self.first(name, rounds, kind, *advice)
        fixed = self.problem(name, rounds, fix=1)
        misses = self.cache(fixed)["levels"][0]["misses"]
        self.assertAlmostEqual(finding["misses_after"], misses, delta=misses / 10)
        self.assertGreater(finding["misses_before"], 1.5 * misses)
        self.assertNotIn(kind, [other["kind"] for other in self.findings(fixed)])

    def test_stride(self):
        for name, rounds in ("columns.c", 10), ("row_pointers.c", 1), ("vectors.cpp", 1):
            with self.subTest(name):
                line = line_with(PROBLEMS / name, "/* here */")
                finding = self.first(name, rounds, "stride", "Swap", f"{name}:{line - 1}",
                                     f"{name}:{line - 2}")
                self.assertHas(finding, misses_before=None, misses_after=None)
                self.assertEqual(self.findings(self.problem(name, rounds, fix=1)), [])

    def test_conflict(self):
        self.tried("aligned_arrays.c", 10, "conflict", "64 bytes")
        self.tried("tile.c", 10, "conflict", "`tile` by 64 bytes")

    def test_a_trial_has_the_policy_of_the_first_level(self):
        broken, fixed = (self.problem("aligned_arrays.c", 10, fix=fix) for fix in (0, 1))
        for policy in "plru", "opt":
            level = f"--level=32K:8:64:{policy}"
            finding = self.only(self.view("findings", level, broken)["findings"], kind="conflict")
            before, after = (self.view("cache", level, trace)["levels"][0]["misses"]
                             for trace in (broken, fixed))
            self.assertEqual(finding["misses_before"], before)
            self.assertAlmostEqual(finding["misses_after"], after, delta=after / 10)

    def test_a_stride_is_found_under_every_policy(self):
        trace = self.problem("columns.c", 10)
        for policy in "fifo", "plru", "srrip", "random", "opt":
            findings = self.view("findings", f"--level=32K:8:64:{policy}", trace)["findings"]
            self.assertEqual([finding["kind"] for finding in findings[:1]], ["stride"], policy)

    def test_capacity(self):
        self.first("sweeps.c", 1, "capacity", "512 KiB", "sweeps.c:15")
        self.first("transpose.c", 1, "capacity", "32 by 32")

    def test_a_chase_comes_before_a_stream_that_misses_more(self):
        self.first("list.c", 2, "chase", "list.c:15")
        self.first("tree.cpp", 1, "chase", "tree.cpp:14")

    def test_layout(self):
        self.tried("far_members.c", 3, "layout", "put `balance`, `limit` and `visits` first")
        self.tried("cold_members.c", 4, "layout", "Split `particle`: keep `x` and `speed`")

    def test_sharing(self):
        finding = self.first("counters.c", 1, "false_sharing", "`counters.hits`", "64 bytes")
        self.assertIn("Threads 1 and 2", finding["text"])
        self.assertIn("bytes 0-7 and 8-15", finding["text"])
        self.assertLess(finding["misses_after"], 20)
        self.first("total.c", 1, "true_sharing", "`total`")

    def test_allocations(self):
        self.first("temporaries.cpp", 1, "churn", "temporaries.cpp:17")
        self.first("scratch_arrays.c", 10, "churn", "scratch_arrays.c:13 once")
        self.first("spare_buffer.c", 1, "unused", "spare_buffer.c:7")

    def test_nothing_to_mend(self):
        for name in "none_stream.c", "none_table.c", "none_tiled.c", "none_threads.c":
            with self.subTest(name):
                self.assertEqual(self.findings(self.problem(name, 1)), [])

    def test_several_problems_are_ranked(self):
        findings = self.findings(self.problem("several.c", 1))
        self.assertEqual([finding["kind"] for finding in findings[:2]], ["chase", "stride"])
        self.assertGreater(findings[0]["share"], findings[1]["share"])
        self.assertLessEqual(sum(finding["share"] for finding in findings), 1)
