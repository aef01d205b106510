"""A merge of more threads than it keeps in memory gives each thread the batches that reading by
thread does, in the order of their times."""

import struct

from support import Case
from support.toolchain import BUILD
from trace import chunks, forge

THREADS = 700


class Crowds(Case):
    def assertMerges(self, *arguments, mode=None):
        trace = self.record(self.compile("crowd.c", mode=mode), *arguments, MEMPROF_STATS=0).trace
        digest = self.compile("digest_threads.c", plugin=False, flags=[
            "-O2", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lmemprof-trace"])
        expected = self.command(digest, trace, "by-thread").stdout.splitlines()
        self.assertEqual(len(expected), arguments[0] + 1)
        self.assertSameSequence(self.command(digest, trace, "merged").stdout.splitlines(), expected)
        run = self.report("dump", "-o", "/dev/null", trace, env={"TMPDIR": "missing"}, status=None)
        self.assertNotEqual(run.status, 0, "all threads fitted in memory")
        self.assertIn("TMPDIR", run.stderr)

    def test_long_chunks_and_streams_that_grow(self):
        self.assertMerges(130, 40, 20000)

    def test_values_and_more_threads_than_windows(self):
        self.assertMerges(2600, 0, 64, mode="values")

    def test_damage_is_told_after_the_batches_before_it(self):
        source = self.write("a.c", "volatile char bytes[1 << 16];\n"
                            "int main(void) { for (int i = 0; i < 4096; i++) bytes[i] = 1; }")
        recorded = chunks.split(self.record(self.compile(source)).trace.read_bytes())
        modules = [chunk for chunk in recorded if chunk.kind == chunks.MODULE]
        body, = (chunks.without_outline(chunk) for chunk in recorded if chunk.kind == chunks.ROWS)
        rows = [(chunks.ROWS, struct.pack("<II", thread, 0) + body[8:])
                for thread in range(THREADS)]
        dumps = []
        for tail, status in (b"", 0), (chunks.compress(b"\xff"), 1):
            (self.folder / "t").write_bytes(
                forge.trace(*modules, *rows[:-1], (chunks.ROWS, rows[-1][1] + tail)))
            run = self.report("dump", "--format", "rw", "t", status=status)
            dumps.append(run.stdout)
        self.assertIn("its rows make no sense", run.stderr)
        self.assertTrue(dumps[0].startswith(dumps[1]))
        self.assertGreaterEqual(dumps[1].count("\n"), (THREADS - 1) * 4096)
