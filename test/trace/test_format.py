"""docs/format.md is true: a reader written from it gets what the library gets."""

from exact.generator import generate
from support import Case
from trace import chunks, reference
from trace.forge import SAME_STEPS, LOOP_STARTS
from trace.sample import ACCESSES, LIMIT, SKIP, STREAK_ACCESSES, golden


def by_thread(accesses):
    return sorted((access[:5] for access in accesses), key=lambda access: access[0])


class Format(Case):
    def setUp(self):
        super().setUp()
        self.codings = set()

    def assertAgree(self, trace):
        expected = by_thread(self.dump(trace))
        self.assertGreater(len(expected), 1000)
        self.assertSameSequence(reference.read(trace.read_bytes(), self.codings), expected)

    def test_the_golden_traces(self):
        for version in chunks.VERSIONS:
            codings = set()
            samples = {**dict.fromkeys(["fast", "ordered", "values"], ACCESSES),
                       "window": ACCESSES[SKIP:SKIP + LIMIT]}
            if version > 1:
                samples.update(listed=ACCESSES, streak=STREAK_ACCESSES)
            for name, expected in samples.items():
                data = (golden(version) / f"{name}.bin").read_bytes()
                self.assertEqual(chunks.version_of(data), version)
                self.assertSameSequence(by_thread(self.dump(golden(version) / f"{name}.bin")),
                                        by_thread(expected))
                self.assertSameSequence(reference.read(data, codings), by_thread(expected))
            self.assertEqual(codings, {"rows", "streaks", *range(8)})

    def test_a_random_program(self):
        source = self.write("random.c", generate(3))
        for flags in "-O0", "-O2":
            self.assertAgree(self.record(self.compile(source, flags=flags)).trace)
        self.assertLessEqual({LOOP_STARTS, SAME_STEPS}, self.codings)

    def test_rows_that_signals_interrupt(self):
        program = self.compile("../runtime/signals.c")
        run = self.record(program, "timer", 2, MEMPROF_SKIP=99, MEMPROF_LIMIT=30000)
        self.assertAgree(run.trace)
