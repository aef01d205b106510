"""Each replacement policy agrees with a naive model on random traces and geometries, and with
misses that are known by construction, in every view."""
# ctest: sanitized

import random
import resource
import signal
from collections import Counter
from functools import lru_cache

from views.common import lines_of, pick, pieces_of
from views.pages import PageCase, data_of
from views.policies import COUNTS, POLICIES, Level, random_levels, simulate, splitmix64


def touches_of(accesses, line, cores=256, cut=lines_of):
    return [(access.thread % cores, address, access.op == "W")
            for access in accesses for address in cut(access, line)]


def options_of(levels, name="level"):
    return [f"--{name}={level}" for level in levels]


def fewest_misses(lines, ways):
    """Tries every choice of a victim."""
    @lru_cache(maxsize=None)
    def rest(at, held):
        if at == len(lines):
            return 0
        if lines[at] in held:
            return rest(at + 1, held)
        choices = [held] if len(held) < ways else [held - {victim} for victim in held]
        return 1 + min(rest(at + 1, kept | {lines[at]}) for kept in choices)
    return rest(0, frozenset())


class AgainstTheModel(PageCase):
    def compare(self, trace, accesses, levels, private=0, cores=256, seed=0, cut=lines_of):
        model = simulate(touches_of(accesses, levels[0].line, cores, cut), levels, private, seed)
        options = ["--private", private, "--cores", cores, "--seed", seed, *options_of(levels)]
        result = self.view("cache", trace, *options, *["--pieces"] * (cut is pieces_of))
        self.assertEqual([pick(level, COUNTS) for level in result["levels"]],
                         [pick(counts, COUNTS) for counts in model.counts], options)
        lines = [access.line for access in accesses for _ in cut(access, levels[0].line)]
        by_line = Counter()
        for row in result["levels"][0]["sites"]:
            by_line[row["line"]] += row["misses"]
        self.assertEqual(by_line, Counter(line for line, by in zip(lines, model.served) if by))
        return model.counts

    def test_each_policy_alone(self):
        trace, accesses = self.scatter(1, 2, 80)
        for policy in POLICIES:
            for shape in [(2048, 4, 64), (3 * 12 * 32, 12, 32), (2 * 40 * 64, 40, 64),
                          (8192, 128, 64), (64, 2, 1), (1024, 1, 64), (16384, 2, 4096)]:
                self.compare(trace, accesses, [Level(*shape, policy)])
            self.compare(trace, accesses, [Level(2048, 4, 64, policy)], cut=pieces_of)

    def test_each_policy_in_private_levels(self):
        trace, accesses = self.scatter(2, 3, 60)
        for policy in POLICIES:
            levels = [Level(1024, 4, 64, policy), Level(4096, 64, 64, policy),
                      Level(8192, 8, 64, policy)]
            counts = self.compare(trace, accesses, levels, private=2, seed=7)
            self.assertTrue(counts[0]["invalidations"] and counts[1]["coherence"])
            self.compare(trace, accesses, levels[:1], private=1, cores=2)

    def test_random_hierarchies(self):
        for seed in range(8):
            rng = random.Random(seed)
            threads = rng.choice([1, 2, 5])
            trace, accesses = self.scatter(seed, threads, 120 // threads)
            for _ in range(4):
                count = rng.randint(2, 3)
                private = rng.randint(0, count)
                self.compare(trace, accesses, random_levels(rng, count, private), private,
                             seed=rng.getrandbits(64))

    def test_more_than_64_cores(self):
        self.compare(*self.scatter(4, 70, 2), [Level(1024, 2, 64, "opt")], private=1)

    def test_a_future_of_many_blocks(self):
        trace, accesses = self.scatter(5, 2, 900)
        levels = [Level(1024, 2, 64, "opt"), Level(8192, 4, 64, "opt")]
        counts = self.compare(trace, accesses, levels, private=1)
        self.assertGreater(counts[0]["misses"], 6 * 8192)

    def test_every_view_has_the_same_misses(self):
        trace, accesses = self.scatter(6, 3, 60)
        for policy in POLICIES[1:]:
            levels = [Level(2048, 4, 64, policy), Level(8192, 8, 64, "opt")]
            options = [*options_of(levels), "--private=1", "--seed=3", trace]
            model = simulate(touches_of(accesses, 64), levels, 1, 3)
            misses = [counts["misses"] for counts in model.counts]
            calls = self.view("calls", "--metric=misses", *options)
            self.assertHas(calls, total=misses[0], policies=[policy])
            diff = self.view("diff", *options, trace)
            self.assertHas(self.only(diff["totals"], name="L2 misses"), before=misses[1])
            self.assertEqual(diff["policies"], [policy, "opt"])
            page = self.fresh_path("page", ".html")
            self.report("html", "-o", page, *options)
            self.assertEqual([(level["policy"], level["misses"]) for level in
                              data_of(page.read_text(encoding="utf-8"))["cache"]["levels"]],
                             [(policy, misses[0]), ("opt", misses[1])])

    def test_what_comes_after_a_cache(self):
        trace, accesses = self.scatter(7, 2, 60)
        rng = random.Random(7)
        for levels in ([[Level(2048, 4, 64, policy)] for policy in POLICIES] +
                       [[Level(1024, 2, 64, "opt"), Level(4096, 4, 32, "opt")]] +
                       [random_levels(rng, 3) for _ in range(6)]):
            options = [*options_of(levels, "after-cache"), "--seed=9", trace]
            model = simulate(touches_of(accesses, levels[0].line), levels, seed=9)
            self.assertSameSequence(
                self.report("dump", "--format=rw", *options).stdout.splitlines(),
                [f"{'W' if kind == 'write-back' else 'R'} {at:#x}" for kind, at in model.traffic])
            reuse, last = self.view("reuse", *options), {}
            self.assertHas(reuse["after_cache"], **pick(model.counts[-1], ["accesses", "misses"]))
            found, fetched = Counter(), [at for kind, at in model.traffic if kind != "write-back"]
            for time, at in enumerate(fetched):
                found[(time - last.get(at, time)).bit_length()] += 1
                last[at] = time
            self.assertEqual({0: reuse["cold"], **{row["min"].bit_length(): row["count"]
                                                   for row in reuse["access_distance"]}}, found)

    def test_jobs_pipes_and_focus_change_nothing(self):
        trace, _ = self.scatter(8, 4, 400)
        options = ["--level=1K:4:64:random", "--level=4K:4:64:opt", "--level=8K:8:64:opt",
                   "--private=2"]
        whole = self.view("cache", "--jobs=1", *options, trace)["levels"]
        self.assertEqual(self.view("cache", "--jobs=5", *options, trace)["levels"], whole)
        self.assertEqual(self.report("cache", *options, "-", input=trace.read_bytes()).stdout,
                         self.report("cache", *options, trace).stdout)
        plain = self.report("cache", *options, trace,
                            env={"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2"})
        self.assertEqual(plain.stdout, self.report("cache", *options, trace).stdout)
        focused = self.view("cache", "--object=large", *options, trace)["levels"][0]
        self.assertEqual(focused["misses"], self.only(whole[0]["objects"], name="large")["misses"])
        copy = self.fresh_path("copy", ".bin")
        copy.write_bytes(trace.read_bytes())
        twice = self.view("cache", *options, trace, copy)["levels"]
        self.assertEqual([row["misses"] for row in twice], [2 * row["misses"] for row in whole])
        self.assertNotEqual(self.view("cache", "--seed=1", *options, trace)["levels"], whole)


class ByConstruction(PageCase):
    def setUp(self):
        super().setUp()
        self.program = self.compile("replay.c", flags="-O1")

    def misses(self, lines, level):
        trace = self.record(self.program, *lines).trace
        return self.view("cache", "--level", level, trace)["levels"][0]["misses"]

    def test_no_choice_of_victims_beats_opt(self):
        rng = random.Random(1)
        for _ in range(25):
            ways, lines = rng.randint(2, 4), [rng.randrange(7) for _ in range(30)]
            self.assertEqual(self.misses(lines, f"{64 * ways}:full:64:opt"),
                             fewest_misses(lines, ways), lines)

    def test_beladys_anomaly(self):
        lines = [1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5]
        self.assertEqual([self.misses(lines, f"{size}:full:64:{policy}")
                          for policy in ("fifo", "lru", "opt") for size in (192, 256)],
                         [9, 10, 10, 8, 7, 6])

    def test_the_tree_forgets_the_order_of_its_halves(self):
        # After 0 the root points at {2, 3}, so 4 replaces 2 where LRU replaces 1.
        lines = [0, 1, 2, 3, 0, 4, 1]
        self.assertEqual([self.misses(lines, f"256:4:64:{p}") for p in ("plru", "lru")], [5, 6])

    def test_srrip_keeps_what_has_hit_through_a_scan(self):
        lines = [0, 0, 1, 1, 10, 11, 12, 13, 0, 1]
        self.assertEqual([self.misses(lines, f"256:4:64:{p}") for p in ("srrip", "lru")], [6, 8])

    def test_fields_counts_each_access_once(self):
        source = self.write("pairs.c", """
            _Alignas(64) volatile struct pair { char hot[64], cold[64]; } pairs[2];
            int main(void) {
              for (int i = 0; i < 10; i++)
                pairs[0].hot[0], pairs[0].cold[0], pairs[0].hot[0], pairs[1].cold[0];
            }""")
        trace = self.record(self.compile(source, flags="-O1 -w")).trace
        # Of two ways, fifo gives up the hot line once in each round.
        for policy, misses in ("opt", [1, 20]), ("fifo", [10, 20]):
            [pair] = self.view("fields", f"--level=128:2:64:{policy}", trace)["types"]
            self.assertEqual([(field["reads"], field["misses"]) for field in pair["fields"]],
                             [(20, count) for count in misses])

    def test_the_models_generator_is_splitmix64(self):
        self.assertEqual(next(splitmix64(0)), 0xe220a8397b1dcdaf)

    def test_the_policy_is_shown(self):
        trace = self.record(self.program, 1, 2).trace
        options = ["--level", " 1k : 2 : 64 : RanDom ", "--level=4K:4:64", "--seed=12", trace]
        result = self.view("cache", *options)
        self.assertHas(result, policies=["random", "lru"], seed=12)
        self.assertEqual([level["policy"] for level in result["levels"]], ["random", "lru"])
        for view in ["cache"], ["findings"], ["diff", trace]:
            self.assertIn("Replacement: random in L1, lru in L2 (seed 12)\n",
                          self.report(*view, *options).stdout)
        for view in ["fields"], ["calls", "--metric=misses"]:
            self.assertIn("Replacement: random in L1 (seed 12)\n",
                          self.report(*view, *options).stdout)
        self.assertNotIn("Replacement", self.report("cache", "--level=1K:2:64:lru", trace).stdout)

    def test_bad_settings_are_named(self):
        trace = self.record(self.program, 1).trace
        choices = "choose from lru, fifo, plru, srrip, random, opt"
        for option, message in [("--level=1K:2:64:mru", "'mru'; " + choices),
                                ("--level=1K:2:64:", choices), ("--level=1K:2:64:opt:1", choices),
                                ("--level=1K:2:opt", "SIZE:WAYS:LINE[:POLICY]"),
                                ("--seed=x", "--seed takes a count")]:
            self.assertIn(message, self.report("cache", option, trace, status=2).stderr)
        self.assertIn("--seed has no effect", self.report("cache", "--seed=1", trace).stderr)

    def test_no_room_for_the_future(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        trace = self.record(self.program, 1).trace
        for words in ["cache", "--level=1K:2:64:opt"], ["dump", "--after-cache=1K:2:64:opt"]:
            run = self.report(*words, trace, status=1, env={"TMPDIR": "/no/such/folder"})
            self.assertRegex(run.stderr, "cannot create .* opt .*/no/such/folder.*No such file")
            self.assertEqual(run.stdout, "")
            run = self.report(*words, trace, status=1, preexec_fn=limit_files)
            self.assertRegex(run.stderr, "cannot write .* opt .*File too large")
