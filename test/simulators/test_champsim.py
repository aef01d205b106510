"""`dump --format champsim` gives every instruction of one thread, with its accesses and its kind of
branch, and the setting that it needs changes neither the code nor the rows."""
# ctest: each-llvm sanitized

import collections

from exact.generator import generate
from simulators.records import LISTED, ChampSimCase, awaited_loads, kind
from support import ROOT
from trace import chunks, forge, growth, reference, sample

AS_WRITTEN = "-O0 -Wno-override-module"


def without_names(records):
    return [(record.ip, kind(record), record.taken, record.stores, record.loads)
            for record in records]


def lines_of(accesses, op):
    return [line for each in accesses if each.op == op
            for line in range(each.address // 64, (each.address + each.size - 1) // 64 + 1)]


class Records(ChampSimCase):
    def traced(self, source, *arguments, flags="-O2", mode=None, **settings):
        program = self.compile(source, flags=flags, mode=mode, env=LISTED)
        return self.record(program, *arguments, **settings).trace

    def test_each_kind_of_branch(self):
        records = self.records(self.traced("branches.ll", flags=AS_WRITTEN))
        self.assertEqual(len(records), 2 * 21 + 2 + 1 + 7 * 10 + 2 + 1)
        self.assertEqual(len({record.ip for record in records}), 2 + 2 + 1 + 7 + 2 + 1)
        self.assertEqual(collections.Counter((kind(record), record.is_branch, record.taken)
                                             for record in records if kind(record)),
                         {("jump", 1, 1): 2, ("conditional", 1, 1): 9, ("conditional", 1, 0): 1,
                          ("indirect", 1, 1): 1, ("call", 1, 1): 11, ("indirect call", 1, 1): 10,
                          ("return", 1, 1): 22})
        for record, following in zip(records, records[1:]):
            self.assertEqual(record.is_branch, kind(record) is not None)
            if not record.taken:
                self.assertEqual(following.ip, record.ip + 4)

    def test_ranges_lanes_and_prefetches(self):
        records = self.records(self.traced("operands.ll", flags=AS_WRITTEN))
        base, first = records[0].stores[0], records[0].ip
        self.assertEqual([((each.ip - first) // 4, [address - base for address in each.loads],
                           [address - base for address in each.stores]) for each in records],
                         [(0, [], [0]),
                          *(row for line in range(0, 256, 64)
                            for row in ((1, [64 + line], []), (1, [], [512 + line]))),
                          (2, [], []), (3, [1024, 1088, 1152, 1216], []),
                          (3, [1280, 1344, 1408, 1472], []), (3, [], []), (4, [], [2048]),
                          (5, [2620, 2624], []), (6, [], []), (7, [], [3584]), (8, [], [])])
        awaited = [sorted(address - base for address in each)
                   for each in awaited_loads(records, bool)]
        self.assertEqual(awaited[1:9], [[], [64], [], [128], [], [192], [], [256]])
        self.assertEqual(awaited[10:14], [[], [], *[list(range(1024, 1536, 64))] * 2])
        self.assertIn("1 prefetches", self.warnings)

    def test_random_programs_have_the_accesses_of_dump(self):
        for seed, flags, settings in ((1, "-O0", {}), (2, "-O2", {}), (3, "-O3", {}),
                                      (4, "-O2", dict(MEMPROF_SKIP=777, MEMPROF_LIMIT=1001))):
            with self.subTest(seed=seed):
                trace = self.traced(self.write("random.c", generate(seed)), flags=flags, **settings)
                first = trace, "--thread=0"
                records, accesses = self.records(*first), self.dump(*first)
                self.assertSameSequence([at // 64 for each in records for at in each.loads],
                                        lines_of(accesses, "R"))
                self.assertSameSequence([at // 64 for each in records for at in each.stores],
                                        lines_of(accesses, "W"))
                repeats = sum(before.ip == record.ip and not before.is_branch
                              for before, record in zip(records, records[1:]))
                self.assertEqual(len(records) - repeats, self.summary(*first)["instructions"])

    def test_the_modes_agree(self):
        fast, ordered = ([(record.ip, record.taken, record.sources, record.destinations)
                          for record in self.records(self.traced("phases.c", 300, mode=mode))]
                         for mode in ("fast", "ordered"))
        self.assertSameSequence(ordered, fast)

    def test_slices_are_parts_of_the_whole(self):
        trace = self.traced("phases.c", 6000)
        whole = without_names(self.records(trace))
        for first in [*range(0, len(whole), len(whole) // 13), *range(5000, 5012)]:
            with self.subTest(first):
                self.assertSameSequence(
                    without_names(self.records(trace, "--instructions", f"{first}+1001")),
                    whole[first:first + 1001])
        self.assertEqual(self.records(trace, "--instructions", f"{len(whole)}+1"), [])
        self.assertIn("no instruction passes", self.warnings)

    def test_a_phase_of_a_thread_from_a_pipe(self):
        trace = self.traced("phases.c", 500, "twice")
        filters = "--thread", "1", "--phase", "far"
        records = self.records("-", *filters, input=trace.read_bytes())
        self.assertEqual(len(records), self.summary(trace, *filters)["instructions"])
        self.assertSameSequence([address for record in records for address in record.loads],
                                [each.address for each in self.dump(trace, *filters)])

    def refused(self, *arguments, status=2):
        run = self.report("dump", "--format", "champsim", *arguments, status=status)
        self.assertEqual(run.stdout, "")
        return run.stderr

    def test_what_it_cannot_do_is_refused(self):
        one, two = self.traced("phases.c", 5), self.traced("phases.c", 5, "twice")
        self.assertIn("there are 2, from 0 to 1; choose one with --thread", self.refused(two))
        self.assertIn("2 traces", self.refused(one, two))
        for option in ("--last=5", "--after-cache=32K:8:64", "--no-stack", "--no-libc",
                       "--function=main", "--address=0+4K", "--object=cells", "--within=main"):
            self.assertIn(option.split("=")[0], self.refused(one, option))

    def test_code_without_the_setting_is_refused(self):
        plain = self.record(self.compile("phases.c"), 5).trace
        for trace in plain, sample.golden(1) / "ordered.bin":
            self.assertIn("MEMPROF_INSTRUCTIONS=1", self.refused(trace, status=1))
        other = self.compile("elsewhere.c", flags="-O2 -c", output="elsewhere.o")
        mixed = self.compile("chases.c", other, env=LISTED)
        self.assertIn("elsewhere was compiled without MEMPROF_INSTRUCTIONS=1",
                      self.refused(self.record(mixed, "files").trace, status=1))
        self.assertTrue(self.records(self.record(mixed, "loop").trace))


class Setting(ChampSimCase):
    def test_only_the_table_changes(self):
        for source in "chases.c", "throws.cpp", ROOT / "test/trace/sample.c":
            with self.subTest(source):
                without, listed = (
                    self.compile(source, flags="-O2 -S -emit-llvm", env=env).read_text().split("\n")
                    for env in ({}, LISTED))
                self.assertEqual(len(without), len(listed))
                changed = [line for line, other in zip(listed, without) if line != other]
                self.assertTrue(changed)
                self.assertEqual([line for line in changed if not line.startswith("@__mprof_")], [])

    def test_the_rows_mean_the_same(self):
        def meaning(env):
            trace = self.record(self.compile("phases.c", flags="-O2 -no-pie", env=env), 300).trace
            module = next(each for each in chunks.split(trace.read_bytes())
                          if each.kind == chunks.MODULE)
            table = reference.read_table(module.rest[8 * module.fields("<II")[1]:])
            self.assertEqual(bool(table.instructions), bool(env))
            base = min(each.address for each in self.dump(trace))
            return (table.ops, table.columns, table.fragments,
                    [{**vars(node), "listed": 0} for node in table.nodes],
                    [each._replace(address=each.address - base)
                     for each in self.dump(trace, "--no-stack")])
        self.assertEqual(meaning({}), meaning(LISTED))

    def test_its_spellings(self):
        def table(value):
            return self.compile("elsewhere.c", flags="-c",
                                env={"MEMPROF_INSTRUCTIONS": value}).read_bytes()
        on, off = table("1"), table(None)
        self.assertNotEqual(on, off)
        self.assertEqual([table(value) for value in (" 1 ", "On", "TRUE\t", "yes")], [on] * 4)
        self.assertEqual([table(value) for value in ("", "0", " Off", "no")], [off] * 4)
        with self.assertRaisesRegex(AssertionError, "MEMPROF_INSTRUCTIONS is '2', but must be"):
            table("2")


class ForgedListings(ChampSimCase):
    """A function of one store, of its parameter."""
    FUNCTION, STORE = dict(parameter_count=1, value_count=1), dict(input_count=1)

    def forged(self, node=(), **arrays):
        arrays = dict(functions=[self.FUNCTION], instructions=[self.STORE],
                      inputs=[dict(value=1)]) | arrays
        path = self.fresh_path("forged-")
        path.write_bytes(forge.one_row(node=dict(listed=1) | dict(node), **arrays))
        return path

    def test_a_sound_one_also_with_more_fields_and_an_unknown_kind(self):
        sound, grown = self.forged(), self.folder / "grown"
        grown.write_bytes(growth.grown(sound.read_bytes()))
        for trace in sound, grown, self.forged(instructions=[dict(self.STORE, kind=99)]):
            self.assertEqual(self.records(trace), [(0x400000, 0, 0, (), (), (4096,), ())])

    def test_each_fault_is_found(self):
        phi = [dict(self.STORE, phi_count=1)]
        for changes in (
                dict(functions=[]), dict(functions=[dict(self.FUNCTION, first=1)]),
                dict(functions=[self.FUNCTION] * 2), dict(functions=[dict(value_count=2)]),
                dict(functions=[dict(parameter_count=2, value_count=1)]),
                dict(functions=[dict(parameter_count=65537, value_count=65537)]),
                dict(inputs=[]), dict(inputs=[dict(value=2)]), dict(inputs=[dict(value=1)] * 2),
                dict(instructions=[dict(self.STORE, result=2)]),
                dict(instructions=[dict(kind=5)], inputs=[]),
                dict(instructions=phi), dict(phis=[dict(result=1)]),
                dict(instructions=phi, phis=[dict(result=0)]),
                dict(instructions=phi, phis=[dict(result=2)]),
                dict(instructions=phi, phis=[dict(result=1, value=2)]),
                dict(node=dict(listed=2)), dict(node=dict(before=1)), dict(node=dict(after=1)),
                dict(node=dict(instructions=2), instructions=[self.STORE, {}],
                     functions=[self.FUNCTION, dict(first=1)])):
            with self.subTest(changes):
                self.assertIn("its table makes no sense",
                              self.report("check", self.forged(**changes), status=1).stderr)
