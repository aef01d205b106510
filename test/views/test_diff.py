"""diff gives the differences of what the dumps hold, and follows what an edit has moved."""
# ctest: sanitized

from collections import Counter

from views.common import ViewCase

PROGRAM = """#include <stdlib.h>
%s
int main(void) {
  volatile char *a = aligned_alloc(64, 6400);
  volatile char *b = aligned_alloc(64, 6400);
  for (int i = 0; i < 6400; i++) a[i] = 1;
  for (int i = 0; i < %d; i++) b[i] = 1;
}
"""


class DiffView(ViewCase):
    def test_random_traces(self):
        (first, before), (second, after) = self.scatter(9, 1, 100), self.scatter(10, 1, 100)
        result = self.view("diff", first, second)
        self.assertHas(self.only(result["totals"], name="accesses"), before=len(before),
                       after=len(after), change=len(after) - len(before))
        change = Counter((access.function, access.line, access.op) for access in after)
        change.subtract((access.function, access.line, access.op) for access in before)
        self.assertEqual({(row["function"], row["line"], op): row["change"][key]
                          for row in result["sites"]
                          for op, key in (("R", "reads"), ("W", "writes")) if row["change"][key]},
                         {key: count for key, count in change.items() if count})

    def test_an_edit_that_moves_lines(self):
        before, after = (self.record(self.compile(self.write(name, PROGRAM % values))).trace
                         for name, values in (("old.c", ("", 6400)), ("new.c", ("\n", 640))))
        result = self.view("diff", "--level", "32K:8:64", before, after)
        self.assertHas(self.only(result["totals"], name="L1 misses"), before=200, after=110)
        [row] = result["objects"]
        self.assertEqual(row["name"], "heap at new.c:6")
        self.assertHas(row["change"], writes=640 - 6400, misses=-90)
        [row] = result["sites"]
        self.assertEqual((row["line"], row["change"]["writes"]), (8, 640 - 6400))
        [row] = result["functions"]
        self.assertHas(row["change"], writes=640 - 6400, misses=-90)
        self.assertRegex(self.report("diff", before, after).stdout,
                         r"100 -> 10 +6,400 -> 640 +heap at new.c:6")
        twice = self.report("diff", "-", "-", input=before.read_bytes(), status=2)
        self.assertIn("only one of the traces", twice.stderr)
        piped = self.report("diff", "--json", "-", after, input=before.read_bytes())
        self.assertIn('"heap at new.c:6"', piped.stdout)
        self.report("diff", before, status=2)

    def test_heap_blocks_are_followed_without_lines(self):
        extra = "volatile char c; void f(void) { c = 1; c = 2; }"
        sources = (self.write("old.c", PROGRAM % ("", 6400)),
                   self.write("new.c", PROGRAM % (extra, 640)))
        before, after = (self.record(self.compile(source, flags=["-O2", "-g0"])).trace
                         for source in sources)
        [row] = self.view("diff", before, after)["objects"]
        self.assertEqual((row["before"]["writes"], row["after"]["writes"]), (6400, 640))

    def test_a_directory_is_the_sum_of_its_traces(self):
        trace = self.record(self.compile(self.write("a.c", PROGRAM % ("", 640)))).trace
        for folder, ranks in (("old", 3), ("new", 2)):
            (self.folder / folder).mkdir()
            for rank in range(ranks):
                (self.folder / folder / f"t.{rank}").write_bytes(trace.read_bytes())
        result = self.view("diff", "old", "new")
        self.assertHas(result, before="old", after="new", complete=True)
        self.assertHas(self.only(result["totals"], name="writes"), before=3 * 7040, after=2 * 7040)
        self.assertRegex(self.report("html", "--before", "old", "new").stdout, r'"before": ?"old"')
