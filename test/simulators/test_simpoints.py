"""The example goes from a program to weighted slices that have its miss ratio."""

import csv
import lzma
import re
import sys

from simulators.records import LISTED
from support import REPORT, ROOT, Case

INTERVAL, WARM_UP = 20000, 5000


class SimPoints(Case):
    def example(self, program, *options, status=0):
        return self.command(sys.executable, ROOT / "examples/simpoints.py", "--report", REPORT,
                            "--interval", INTERVAL, "--warm-up", WARM_UP, "--level=4K:4:64",
                            "--simpoint=", *options, program, 60000, status=status)

    def slices(self):
        with open(self.folder / "slices/slices.csv", newline="") as file:
            return list(csv.DictReader(file))

    def test_k_means(self):
        run = self.example(self.compile("phases.c", env=LISTED))
        estimate, whole = map(float, re.findall(r"\d\.\d+", run.stdout))
        self.assertAlmostEqual(estimate / whole, 1, delta=0.05)
        self.assertIn(len(self.slices()), range(4, 11))
        self.assertAlmostEqual(sum(float(row["weight"]) for row in self.slices()), 1, places=4)
        for row in self.slices():
            records = lzma.decompress((self.folder / "slices" / row["file"]).read_bytes())
            self.assertEqual(len(records), 64 * (int(row["warm_up"]) + int(row["instructions"])))

    def test_it_takes_simpoints_choice(self):
        stand_in = self.write("simpoint", '#!/bin/sh\nprintf "7 0\\n0 1\\n" >"$6"\n'
                                          'printf "0.75 0\\n0.25 1\\n" >"$8"\n')
        stand_in.chmod(0o755)
        self.example(self.compile("phases.c", env=LISTED), "--simpoint", stand_in)
        self.assertEqual([(float(row["weight"]), int(row["first"]), int(row["warm_up"]))
                          for row in self.slices()], [(0.25, 0, 0), (0.75, 7 * INTERVAL, WARM_UP)])

    def test_programs_that_were_not_built_for_it(self):
        self.assertIn("MEMPROF_INSTRUCTIONS=1",
                      self.example(self.compile("phases.c"), status=1).stderr)
        self.assertIn("left no trace", self.example("true", status=1).stderr)
