"""The reader's memory follows neither the length of a trace, nor its number of threads, nor the
sizes that it claims."""

import random
import struct

from support import REPORT, Case
from trace import chunks, forge

MIB = 1 << 20
ROWS_IN_CHUNK = 16_000

SCATTER = """
#include <stdint.h>
volatile char noise[1 << 20];
int main(void) {
  for (uint64_t i = 0, state = 0; i < %d; i++)
    noise[(state = state * 6364136223846793005U + 1) >> 44] = 1;
}
""" % ROWS_IN_CHUNK


def padding(size):
    """A zstd frame that decoders skip, for a chunk as large as one of a long run."""
    return struct.pack("<II", 0x184D2A50, size) + random.Random(0).randbytes(size)


class Memory(Case):
    def peak(self, *arguments, **options):
        """The report's run, and its largest resident size in bytes."""
        run = self.command("time", "-f", "%M", "-o", "peak", REPORT, *arguments, **options)
        return run, 1024 * int((self.folder / "peak").read_text().split()[-1])

    def repeat(self, places, extra=b""):
        """A trace with one real chunk of rows at each (thread, sequence)."""
        recorded = chunks.split(self.record(self.compile(self.write("a.c", SCATTER))).trace
                                .read_bytes())
        modules = [chunk for chunk in recorded if chunk.kind == chunks.MODULE]
        body, = (chunks.without_outline(chunk) for chunk in recorded if chunk.kind == chunks.ROWS)
        rows = [(chunks.ROWS, struct.pack("<II", *place) + body[8:] + extra) for place in places]
        (self.folder / "t").write_bytes(forge.trace(*modules, *rows))

    def assertStreams(self, count):
        for view in ["summary"], ["cache", "--private", "0"]:  # each private cache takes its own
            run, peak = self.peak(*view, "--json", "t")
            self.assertIn(str(count * ROWS_IN_CHUNK), run.stdout)
            self.assertLess(peak, 128 * MIB, view)

    def test_a_trace_larger_than_the_readers_memory(self):
        self.repeat([(0, sequence) for sequence in range(600)], padding(MIB // 4))
        self.assertGreater((self.folder / "t").stat().st_size, 160 * MIB)
        self.assertStreams(600)
        with self.subTest("pipe"):
            _, peak = self.peak("check", "-", input=(self.folder / "t").read_bytes())
            self.assertLess(peak, 128 * MIB)

    def test_a_merge_of_600_threads_at_once(self):
        self.repeat([(thread, 0) for thread in range(600)])
        self.assertStreams(600)

    def test_a_size_that_the_file_does_not_have_is_not_allocated(self):
        (self.folder / "t").write_bytes(chunks.join(forge.BEGINNING)
                                        + chunks.chunk_header((chunks.MODULE, b""), 256 * MIB))
        run = self.command("sh", "-c", 'ulimit -v 200000; "$0" dump t', REPORT)
        self.assertIn("cut short", run.stderr)

    def test_tables_that_are_small_only_in_the_file(self):
        kind, body = forge.module(forge.table(bytes(10 * MIB)))
        modules = [(kind, struct.pack("<I", 5 + i) + body[4:]) for i in range(100)]
        (self.folder / "t").write_bytes(forge.trace(*modules))
        run, peak = self.peak("check", "t", status=1)
        self.assertIn("tables so far are past the limit", run.stderr)
        self.assertLess(peak, 640 * MIB)
