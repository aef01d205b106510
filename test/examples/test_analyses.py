"""The example analyses, in C and in pandas, give the known answers for straddle.c."""

from support import Case
from support.pythons import python_with
from support.toolchain import BUILD, ROOT


class Analyses(Case):
    def setUp(self):
        super().setUp()
        self.trace = self.record(self.compile("straddle.c")).trace

    def test_reader_library(self):
        program = self.compile(ROOT / "examples/alignment.c", plugin=False,
                               flags=[f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib",
                                      "-lmemprof-trace"])
        run = self.execute(program, self.trace)
        self.assertEqual((run.stdout, run.stderr), ("7 in main, line 11\n", ""))
        self.assertIn("No such file", self.execute(program, "missing.bin", status=1).stderr)

    def test_pandas(self):
        python = python_with("pandas")
        table = self.report("dump", "--format", "csv", self.trace).stdout
        run = self.command(python, ROOT / "examples/query.py", input=table)
        self.assertEqual([line.split() for line in run.stdout.splitlines()],
                         [["function", "op", "accesses", "bytes", "pages"],
                          ["main", "R", "121", "968", "1"],
                          ["main", "W", "1", "1", "1"]])
