"""`dump --format gem5` gives a packet for each line that an access touches, and for each prefetch.
protoc reads the messages, without their definition."""
# ctest: sanitized

import re
import shutil
import unittest

from support import Case
from trace.chunks import unsigned

TICK, COMMAND, ADDRESS, SIZE, FLAGS, PC = 1, 2, 3, 4, 5, 7
READ, WRITE, PREFETCH, EVICT_NEXT = 1, 4, 0x1000000, 0x4000000


@unittest.skipUnless(shutil.which("protoc"), "protoc is not installed")
class Packets(Case):
    def packets(self, *arguments):
        path = self.fresh_path("packets-")
        self.report("dump", "--format", "gem5", "-o", path, *arguments)
        data, at, fields = path.read_bytes(), 4, []
        self.assertEqual(data[:4], b"gem5")
        while at < len(data):  # each message becomes field 1 of a larger one
            fields.append(unsigned(1 << 3 | 2) + data[at:at + 1 + data[at]])
            at += 1 + data[at]
        text = self.command("protoc", "--decode_raw", input=b"".join(fields)).stdout
        header, *packets = (dict(re.findall(r"(\d+): (.*)", message))
                            for message in text.split("}")[:-1])
        self.assertEqual(header, {"1": '"memprof"', "3": str(10**12)})
        return [{int(key): int(value) for key, value in each.items()} for each in packets]

    def operands(self):
        return self.record(self.compile("operands.ll", flags="-Wno-override-module")).trace

    def test_known_packets(self):
        packets = self.packets(self.operands())
        base = packets[0][ADDRESS]
        self.assertEqual(
            [(each[COMMAND], each[ADDRESS] - base, each[SIZE], each.get(FLAGS)) for each in packets],
            [(WRITE, 0, 1, None),
             *((command, start + line, 64, None) for line in range(0, 256, 64)
               for command, start in ((READ, 64), (WRITE, 512))),
             *((READ, lane, 4, None) for lane in range(1024, 1536, 64)), (WRITE, 2048, 32, None),
             (READ, 2620, 4, None), (READ, 2624, 4, None), (READ, 3072, 1, PREFETCH),
             (WRITE, 3584, 4, EVICT_NEXT)])
        self.assertEqual([each[TICK] // 1000 for each in packets],
                         [1, *range(2, 10), *[11] * 8, 12, 13, 13, 13, 15])

    def test_a_prefetch_is_not_an_access(self):
        trace = self.operands()
        for option in "--last=3", "--no-libc", "--after-cache=32K:8:64", "--instructions=0+6":
            self.assertNotIn(PREFETCH, [each.get(FLAGS) for each in self.packets(trace, option)])
        self.assertEqual(self.packets(trace, "--thread=1"), [])

    def test_threads_and_traces_share_one_clock(self):
        program = self.compile("phases.c")
        traces = [self.record(program, 200, "twice").trace for _ in range(2)]
        packets = self.packets(*traces)
        self.assertSameSequence([(each[COMMAND], each[ADDRESS], each[SIZE]) for each in packets],
                                [(READ if each.op == "R" else WRITE, each.address, each.size)
                                 for trace in traces for each in self.dump(trace)])
        ticks = [each[TICK] for each in packets]
        self.assertSameSequence(ticks, sorted(ticks))
        sites = self.report("dump", "--format", "pinatrace", *traces).stdout
        self.assertSameSequence([each[PC] for each in packets],
                                [int(ip, 16) for ip in re.findall(r"(\w+):", sites)])

    def test_behind_a_cache(self):
        trace = self.record(self.compile("phases.c"), 500).trace
        level, = self.view("cache", "--level=1K:2:128", trace)["levels"]
        packets = self.packets(trace, "--after-cache=1K:2:128")
        self.assertEqual(sum(each[COMMAND] == READ for each in packets), level["misses"])
        self.assertEqual({(each[ADDRESS] % 128, each[SIZE]) for each in packets}, {(0, 128)})

    def test_packed_pages(self):
        trace = self.record(self.compile("phases.c"), 500).trace
        pages = {}
        self.assertSameSequence(
            [each[ADDRESS] for each in self.packets(trace, "--pack-pages")],
            [pages.setdefault(each.address // 4096, len(pages)) * 4096 + each.address % 4096
             for each in self.dump(trace)])
        self.assertIn("only for the gem5", self.report("dump", "--pack-pages", trace,
                                                       status=2).stderr)
