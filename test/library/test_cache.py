"""A client of memprof/cache.h gets the cache view's totals, and for each access and transfer what a
naive model gives."""

import json
import random
from collections import Counter, defaultdict

from support import BUILD, ROOT, Case
from views.common import lines_of, pick
from views.policies import COUNTS, POLICIES, Level, random_levels, simulate

KEYS = (*COUNTS, "hits", "size", "private")
LINKING = ["-O1", "-Wall", "-Werror", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib",
           "-lmemprof-trace"]


class CacheLibrary(Case):
    def setUp(self):
        super().setUp()
        self.client = self.compile("simulate.c", flags=LINKING, plugin=False)

    def trace(self, source, *arguments):
        program = self.compile(ROOT / "test/views" / source, flags="-O1")
        return self.record(program, *arguments).trace

    def told(self, *arguments):
        told = defaultdict(list)
        for line in self.command(self.client, *arguments).stdout.splitlines():
            kind, *rest = json.loads(line)
            told[kind].append(tuple(rest) if rest[1:] else rest[0])
        return told

    def test_the_totals_are_the_views(self):
        rng = random.Random(1)
        for trace in self.trace("scatter.c", 1, 4, 300), self.trace("copies.c", 1, 500):
            hierarchies = [([Level(2048, 4, 64, policy), Level(16384, 8, 64, policy)], 1)
                           for policy in POLICIES]
            hierarchies += [(random_levels(rng, 3, private), private) for private in (0, 1, 2, 3)]
            for levels, private in hierarchies:
                view = self.view("cache", "--private", private, "--seed=5",
                                 *(f"--level={level}" for level in levels), trace)
                self.assertEqual(self.told(trace, "counts", private, 5, *levels)["level"],
                                 [pick(level, KEYS) for level in view["levels"]], levels)
            self.assertEqual(self.told(trace, "counts", "-", 0)["level"],
                             [pick(level, KEYS) for level in self.view("cache", trace)["levels"]])

    def test_each_access_and_transfer(self):
        trace, rng = self.trace("scatter.c", 2, 3, 40), random.Random(2)
        accesses = self.dump(trace)
        for count, private in (1, 0), (1, 1), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (3, 2):
            levels = random_levels(rng, count, private)
            parts = [lines_of(access, levels[0].line) for access in accesses]
            model = simulate([(access.thread, address, access.op == "W") for access, addresses
                              in zip(accesses, parts) for address in addresses], levels, private)
            told, served = self.told(trace, "all", private, 0, *levels), iter(model.served)
            farthest = [max([next(served) for _ in addresses]) for addresses in parts]
            self.assertSameSequence(told["served"], farthest)
            self.assertSameSequence(told["transfer"], model.traffic)
            self.assertEqual({(access, level) for access, level, _, of_write_back in told["miss"]
                              if not of_write_back},
                             {(n, level) for n, by in enumerate(farthest) for level in range(by)})
            classes = "cold", "coherence", "capacity", "conflict"
            self.assertEqual(Counter((level, classes[why]) for _, level, why, _ in told["miss"]),
                             +Counter({(level, why): counts[why] for why in classes
                                       for level, counts in enumerate(model.counts)}))

    def test_batches_of_ones_own_and_misuse(self):
        other = "the cache has rehearsed with other accesses than these"
        run = self.command(self.compile("own_batches.c", flags=LINKING, plugin=False))
        self.assertEqual(dict(line.split(": ", 1) for line in run.stdout.splitlines()), {
            "wrong": "0", "empty": "done", "more": other, "afterwards": other, "others": other,
            "no rehearsal": "the cache is not rehearsing",
            "size": "access 1 of the batch is empty, or wraps around",
            "ways": "L1: SIZE must be a multiple of WAYS times LINE, and none of them 0",
            "policy": "L1: this library does not know its policy"})

    def test_failures_are_returned_and_not_printed(self):
        trace = self.trace("scatter.c", 1, 1, 5)
        for words, message in [([0, 0, "1K:2:64:mru"], "choose from lru"),
                               ([2, 0, "1K:2:64"], "at most 1"),
                               ([2, 0, "1K:2:64", "4K:2:32"], "same line size"),
                               ([0, 0, *["1K:2:64"] * 9], "at most 8 levels"),
                               ([0, 0, "1K:2:64:opt"], "/no/such/folder")]:
            run = self.command(self.client, trace, "counts", *words, status=1,
                               env={"TMPDIR": "/no/such/folder"})
            self.assertIn(message, run.stdout)
            self.assertEqual(run.stderr, "")
        run = self.command("sh", "-c", 'ulimit -v 200000; exec "$@"', "sh", self.client, trace,
                           "counts", 0, 0, "8G:8:64:fifo", status=1)
        self.assertIn("out of memory", run.stdout)
