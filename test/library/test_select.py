"""A C client selects, seeks and names objects as memprof-report does, in every order of calls."""

import csv
import io
import resource
import subprocess

from library.test_cache import LINKING
from python.common import MixedCase

MERGED, BY_THREAD, LAZILY = range(3)
UNSUPPORTED, NO_MEMORY, INVALID = 4, 5, 6


class Select(MixedCase):
    def setUp(self):
        super().setUp()
        self.client = self.compile("select.c", flags=LINKING, plugin=False)
        self.trace = self.record_mixed(2)

    def printed(self, order, commands):
        return self.command(self.client, self.trace, order, *commands.split()).stdout.splitlines()

    def expected(self, options, more=""):
        text = self.report("dump", "--format=csv", "--columns=thread,instruction,address" + more,
                           *options.split(), self.trace).stdout
        lines = [" ".join([*row[:2], str(int(row[2], 16)), *row[3:]])
                 for row in list(csv.reader(io.StringIO(text)))[1:]]
        self.assertTrue(lines)
        return lines

    def test_seeks_go_back_and_forth_and_keep_the_filters(self):
        early, late = (self.expected(f"--thread=1 --instructions={first}+5000", ",object")
                       for first in (100, 600_000))
        for order in MERGED, LAZILY:
            self.assertSameSequence(
                self.printed(order, "thread=1 select=1 seek=600000+5000 print seek=100+5000 print "
                                    "rewind print"), late + early + early)

    def test_a_new_selection_replaces_the_old(self):
        self.assertSameSequence(self.printed(MERGED, "thread=1 select=3 phase=last select=0 print"),
                                self.expected("--phase=last"))

    def test_by_thread(self):
        self.assertCountEqual(self.printed(BY_THREAD, "no-libc select=0 seek=70+900 print"),
                              self.expected("--no-libc --instructions=70+900"))
        for commands in "select=1", "no-stack select=0", "print=1 seek=0+1":
            self.assertRegex(self.printed(BY_THREAD, commands)[-1], f"^error {UNSUPPORTED}: ")

    def test_calls_may_be_followed_before_a_seek_or_after(self):
        whole = [line for line in self.printed(MERGED, "calls print")
                 if line[0] == "0" and 500_000 <= int(line.split()[1]) < 500_900]
        self.assertEqual({line.split()[3] for line in whole}, {"3"})  # main, work, round_of
        for commands in "calls seek=500000+900", "seek=500000+900 calls":
            self.assertSameSequence([line for line in self.printed(MERGED, commands + " print")
                                     if line[0] == "0"], whole)

    def test_an_allocation_tells_its_object(self):
        run = self.command(self.client, self.trace, MERGED, "select=1", "print")
        told = run.stderr.splitlines()
        for row in self.view("objects", "--top=0", self.trace)["objects"]:
            if row["kind"] == "heap":
                self.assertEqual(told.count(row["name"]), row["blocks"])
        self.assertGreaterEqual(len(told), 3)

    def test_a_refusal_changes_nothing(self):
        expected = self.expected("--instructions=9+90")
        for bad, words in [("thraed=1 select=0", "no filter 'thraed'"),
                           ("thread select=0", "a value"),
                           ("no-libc=1 select=0", "no value"), ("thread=x select=0", "not 'x'"),
                           ("select=64", "extras"), ("seek=5+0", "no instruction")]:
            refusal, *lines = self.printed(MERGED, f"Instructions=9+90 select=0 {bad} print")
            self.assertRegex(refusal, f"^error {INVALID}: .*{words}")
            self.assertEqual(lines, expected)

    def test_running_out_of_memory_is_an_error(self):
        source = self.write("a.c", "#include <stdlib.h>\nvoid *volatile kept;\n"
                            "int main(void) { for (int i = 4000000; i--;) kept = malloc(1); }")
        trace = self.record(self.compile(source)).trace

        limit = 100 << 20, 100 << 20

        def run(extras):
            return self.command(
                self.client, trace, MERGED, "thread=9", f"select={extras}", "print",
                stderr=subprocess.DEVNULL,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, limit)).stdout

        self.assertEqual(run(0), "")
        self.assertRegex(run(1), f"^error {NO_MEMORY}: ")
