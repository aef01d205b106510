"""libFuzzer finds no input that harms the reader, starting from real and forged traces of
every version.

MEMPROF_TEST_FUZZ_SECONDS makes this a long run with a new seed, in place of a short one with
seed 1. Inputs that fail are left in the build folder.
"""

import os
import re
import struct
import unittest

from exact.generator import generate
from simulators.records import LISTED
from support import BUILD, ROOT, Case
from trace import chunks, forge, growth, sample

FUZZER = BUILD / "sanitized/bin/fuzz-reader"
SECONDS = int(os.environ.get("MEMPROF_TEST_FUZZ_SECONDS") or 0)
SIDE = 100  # see fuzz.h


def with_side_file(trace, side):
    pieces = re.finditer(rb"[^\0](?:\0{0,300}[^\0])*", side)
    return chunks.join(chunks.split(trace) + [
        (SIDE, struct.pack("<I", piece.start()) + piece[0] + bytes(64)) for piece in pieces],
        chunks.version_of(trace))


@unittest.skipUnless(FUZZER.exists(), "needs -DMEMPROF_TEST_SANITIZERS=ON")
class Fuzz(Case):
    def recorded(self, source, mode, *arguments, env=None, **settings):
        trace, side = self.folder / "t", self.folder / "t.live"
        self.execute(self.compile(ROOT / "test" / source, mode=mode, env=env), *arguments,
                     status=None, MEMPROF_OUT=trace, **settings)
        return with_side_file(trace.read_bytes(), side.read_bytes() if side.exists() else b"")

    def first_inputs(self):
        for version in chunks.VERSIONS:
            for name in sample.RUNS:
                yield with_side_file((sample.golden(version) / f"{name}.bin").read_bytes(),
                                     sample.side_file(version) if name == "killed" else b"")
            yield forge.gpu_trace(version)
        yield growth.grown((sample.golden(2) / "values.bin").read_bytes())
        yield growth.with_fewest_fields()
        yield forge.one_row(70, op=dict(kind=forge.READ, stride=6),
                            node=dict(period=1, steps_column=1))
        yield self.recorded("trace/sample.c", "fast", "killed", MEMPROF_SKIP=110, MEMPROF_LIMIT=20)
        yield self.recorded("exact/programs/stored_types.c", "values")
        for scenario in "stop", "fibers", "foreign_jump":
            yield self.recorded("paths/scenarios.c", "fast", scenario)
        yield self.recorded("paths/deep_throw.cpp", "fast")
        yield self.recorded("fields/programs/members.c", "fast")
        yield self.recorded("exact/programs/lanes.ll", "fast")
        for source in "branches.ll", "operands.ll", "throws.cpp":
            yield self.recorded(f"simulators/{source}", "fast", env=LISTED)
        yield self.recorded("simulators/phases.c", "fast", 9, env=LISTED, MEMPROF_SKIP=7,
                            MEMPROF_LIMIT=50)
        yield self.recorded(self.write("random.c", generate(3)), "fast", MEMPROF_LIMIT=1500,
                            MEMPROF_LIMIT_EXIT=1)

    def test_the_reader(self):
        (self.folder / "corpus").mkdir()
        for number, data in enumerate(self.first_inputs()):
            (self.folder / f"corpus/{number}").write_bytes(data)
        length = [f"-max_total_time={SECONDS}"] if SECONDS else ["-seed=1", "-runs=500"]
        run = self.command(FUZZER, "corpus", "-max_len=32768", "-timeout=100", *length,
                           f"-artifact_prefix={BUILD}/fuzz-", timeout=SECONDS + 250,
                           env={"ASAN_OPTIONS": "quarantine_size_mb=8"})
        print(*run.stderr.splitlines()[-2:], sep="\n")
        self.assertRegex(run.stderr, r"Done \d+ runs")
