"""In ChampSim's records, each load of a pointer chase waits for the load before it and for no
other, however the pointer gets there; independent loads wait for none."""
# ctest: each-llvm sanitized

from simulators.records import LISTED, ChampSimCase, awaited_loads, kind

NODES, STEP, HOPS, LINE = 64, 5, 40, 64  # as in ring.h
WALK = [hop * STEP % NODES for hop in range(HOPS)]
CHASE = [(node, {before} - {None}) for node, before in zip(WALK, [None, *WALK])]


class Dependences(ChampSimCase):
    def hops(self, program, *arguments, filters=()):
        """Each node that is loaded, with the nodes whose loads its address comes from."""
        run = self.record(program, *arguments)
        nodes = {int(run.stdout, 16) + node * LINE: node for node in range(NODES)}
        self.all = self.records(run.trace, *filters)
        self.trace = run.trace
        awaited = awaited_loads(self.all, nodes.__contains__)
        return [(nodes[address], {nodes[each] for each in earlier})
                for record, earlier in zip(self.all, awaited)
                for address in record.loads if address in nodes]

    def chases(self, mode=None):
        return self.compile("chases.c", "elsewhere.c", mode=mode, env=LISTED)

    def test_a_chase_in_every_way(self):
        for mode in "fast", "ordered":
            program = self.chases(mode)
            for way in ("loop", "calls", "pointers", "files", "recursion", "tail_calls", "across",
                        "callbacks", "signals", "jumps", "cases"):
                with self.subTest(mode=mode, way=way):
                    self.assertEqual(self.hops(program, way), CHASE)

    def test_independent_loads(self):
        self.assertEqual(self.hops(self.chases(), "independent"), [(node, set()) for node in WALK])

    def test_phis_that_swap(self):
        order = [(node + half) % NODES for node in WALK[:HOPS // 2] for half in (0, NODES // 2)]
        self.assertEqual(self.hops(self.chases(), "swaps"),
                         [(node, {before} - {None})
                          for node, before in zip(order, [None, None, *order])])

    def test_exceptions(self):
        self.assertEqual(self.hops(self.compile("throws.cpp", env=LISTED)), CHASE)

    def test_a_slice_that_begins_deep_in_a_recursion(self):
        program = self.chases()
        self.hops(program, "recursion")
        calls = [index for index, record in enumerate(self.all) if kind(record) == "call"]
        hops = self.hops(program, "recursion", filters=["--instructions", f"{calls[-5]}+1M"])
        self.assertGreater(len(hops), HOPS // 2)
        self.assertEqual(hops[1:], CHASE[1 - len(hops):])

    def test_calls_and_returns_pair_up(self):
        program = self.chases()
        for way in "recursion", "tail_calls", "callbacks", "signals", "cases":
            with self.subTest(way):
                self.hops(program, way)
                stack = []
                for record, following in zip(self.all, self.all[1:]):
                    if kind(record) in ("call", "indirect call"):
                        stack.append(record.ip + 4)
                    elif kind(record) == "return":
                        self.assertEqual(following.ip, stack.pop())
                self.assertEqual(stack, [])

    def test_a_recursion_deeper_than_what_is_kept(self):
        """More results are live than there are names, of which ChampSim can afford few."""
        source = self.write("deep.c", """
            volatile int cell = 30000;
            __attribute__((noinline)) int down(int n) {
              int own = cell;
              return n ? down(n - 1) / own : 1;
            }
            int main(void) { return down(cell); }""")
        trace = self.record(self.compile(source, env=LISTED)).trace
        records = self.records(trace)
        self.assertEqual(len(records), self.summary(trace)["instructions"])
        self.assertLess(len({name for record in records for name in record.destinations}), 64)
        returns = [index for index, record in enumerate(records) if kind(record) == "return"]
        for before, after in zip(returns[1:-2], returns[2:-1]):
            made = [name for record in records[before - 2:before] for name in record.destinations]
            self.assertTrue(set(made) & set(records[before + 1].sources) - {26}, after)
