"""Writes a random C or C++ program that is deterministic and free of undefined behaviour.

`python3 generator.py SEED` prints one. Indices stay in bounds because every term comes with its
largest magnitude, and runs stay short because every statement is given a budget of executions.
"""

import random
import sys
from collections import namedtuple

# A C expression, and how far from zero its value can be.
Term = namedtuple("Term", "text bound")
# `counters` are the enclosing loops' variables, as Terms.
Scope = namedtuple("Scope", "counters budget depth")

REACH, NEAR, MAX_N, MAX_STRIDE = 4096, 32, 9, 3
# Ways to name an element, given an index, and how far the index may reach.
ELEMENTS = [(f"({name} + REACH)[{{}}]", REACH)
            for name in ("bytes", "halves", "words", "words", "longs", "port", "private_words")]
ELEMENTS += [(f"(records + REACH)[{{}}].{field}", REACH) for field in ("wide", "key", "tags[1]")]
ELEMENTS += [("far[{}]", REACH), ("far[{}]", REACH), ("(s > 0 ? far : words + REACH)[{}]", REACH),
             ("near[{}]", NEAR), (f"(local + {NEAR})[{{}}]", NEAR),
             ("grid[64 + {}][64 + s]", 64), ("grid[n][64 + {}]", 64)]
PRAGMAS = ["", "", "", "unroll_count(2)", "unroll_count(5)", "vectorize(enable)",
           "vectorize_width(8) interleave_count(2)", "vectorize_predicate(enable)",
           "vectorize(disable) unroll(disable)", "vectorize(disable) unroll(disable)"]
FUNCTION_BUDGET = 600


def indent(lines):
    return ["  " + line for line in lines]


def braces(head, lines, tail="}"):
    return [f"{head} {{".lstrip(), *indent(lines), tail]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.functions = []  # (name, budget)

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def pick(self, *choices):
        return self.random.choice(choices)

    # Expressions

    def term(self, scope):
        if not scope.counters or self.random.random() < 0.15:
            return self.pick(Term("s", MAX_STRIDE), Term("n", MAX_N), Term("(int)(x & 15)", 15),
                             Term("(bytes[n] & 7)", 7))
        counter = self.pick(scope.counters[-1], *scope.counters)
        text, bound = counter
        other, factor = self.pick(*scope.counters), self.random.randint(-9, 9)
        return self.pick(
            counter, counter, counter, counter, Term(f"-{text}", bound),
            Term(f"{text} * {factor}", bound * 9), Term(f"{text} * s", bound * MAX_STRIDE),
            Term(f"{text} * n", bound * MAX_N), Term(f"{text} * {other.text}", bound * other.bound),
            Term(f"{text} / 2", bound), Term(f"({text} & 3)", 3),
            Term(f"((bytes + REACH)[{text}] & 31)", 31))

    def index(self, scope, reach):
        terms = [Term(str(self.random.randint(-4, 4)), 4)]
        for _ in range(self.pick(0, 1, 1, 1, 1, 2, 2, 3)):
            term = self.term(scope)
            if sum(bound for _, bound in terms) + term.bound <= reach:
                terms.append(term)
        return " + ".join(text for text, _ in terms)

    def element(self, scope):
        pattern, reach = self.pick(*ELEMENTS)
        return pattern.format(self.index(scope, reach))

    def value(self, scope):
        operands = [self.element(scope) for _ in range(self.pick(0, 1, 1, 1, 2, 3))]
        return f" {self.pick('+', '^', '-')} ".join([self.pick("x", "7ul", "(uint64_t)n"),
                                                     *operands])

    def condition(self, scope):
        return self.pick(f"{self.element(scope)} & 1", f"{self.element(scope)} % 7 == 0",
                         f"{self.term(scope).text} > {self.random.randint(-1, 6)}", "x & 2")

    def rare_condition(self, scope):
        return self.pick(f"{self.element(scope)} % 19 == 0",
                         f"{self.term(scope).text} == {self.random.randint(2, 12)}")

    # Statements without a body

    def assign(self, scope):
        target = self.pick("x", self.element(scope), self.element(scope))
        return [f"{target} {self.pick('=', '+=', '^=')} {self.value(scope)};"]

    def floating(self, scope):
        to, source = (f"(reals + REACH)[{self.index(scope, REACH)}]" for _ in range(2))
        return [f"{to} = {source} + 1.5;"]

    def structure(self, scope):
        to, source = (f"(records + REACH)[{self.index(scope, REACH)}]" for _ in range(2))
        return [self.pick(f"{to} = {source};", f"x += by_value({source});")]

    def memory_call(self, scope):
        to, source = (self.index(scope, REACH) for _ in range(2))
        length = self.pick("0", "3", "16", "100", "n", "n * 8", "x & 63", "s > 0")
        return [self.pick(
            f"memcpy(bytes + REACH + {to}, far + {source}, {length});",
            f"memmove(halves + REACH + {to}, halves + REACH + {source}, {length});",
            f"memset(longs + REACH + {to}, s, {length});",
            f"x += memcmp(bytes + REACH + {to}, far + {source}, {length}) > 0;")]

    def atomic(self, scope):
        place = self.pick("&state.counter", f"far + {self.index(scope, REACH)}")
        order = self.pick("__ATOMIC_RELAXED", "__ATOMIC_SEQ_CST")
        return [self.pick(f"x += __atomic_fetch_add({place}, 3, {order});",
                          f"x += __sync_bool_compare_and_swap({place}, (uint32_t)x & 1, 0);",
                          f"x += __atomic_load_n({place}, {order});",
                          f"__atomic_store_n({place}, x, {order});")]

    def call(self, scope):
        affordable = [name for name, budget in self.functions if budget <= scope.budget]
        if not affordable:
            return self.assign(scope)
        callee, near = self.pick(*affordable), self.pick("near", f"local + {NEAR}", "far")
        sizes = f"{self.pick('n', 'x % 10', '0', '4')}, {self.pick('s', '-s', '1')}"
        return [self.pick(f"x += {callee}({near}, far, {sizes}, 1);",
                          f"x += guarded({callee}, {near}, {sizes});",
                          f"state.target = {callee}, x += state.target({near}, far, {sizes}, 0);")]

    def leave(self, scope):
        exits = ["return x", "goto done", "ESCAPE()"]
        if scope.counters:
            exits += ["break", "continue"] * 3
        return [f"if ({self.rare_condition(scope)}) {self.pick(*exits)};"]

    def straight(self, scope):
        count = min(scope.budget, self.pick(8, 8, 30, 150))
        return [line for _ in range(count) for line in self.assign(scope)]

    def ladder(self, scope):
        count = min(scope.budget, self.pick(3, 6, 40))
        return [f"if ({self.condition(scope)}) {self.assign(scope)[0]}" for _ in range(count)]

    # Statements with a body

    def branch(self, scope):
        lines = braces(f"if ({self.condition(scope)})", self.block(scope))
        return lines + (braces("else", self.block(scope)) if self.pick(True, False) else [])

    def switch(self, scope):
        lines = []
        for label in ("case 0:", "case 1:", "case 2:", "case 4:", "default:"):
            lines += braces(label, self.assign(scope) + self.pick([], ["break;"], ["break;"]))
        return braces(f"switch ({self.element(scope)} % 6)", lines)

    def variable_array(self, scope):
        name = self.name("array")
        return braces("", [f"uint32_t {name}[n + 1];", f"memset({name}, s, sizeof {name});",
                           *self.block(scope), f"x += {name}[x % (n + 1)];"])

    def trips(self, scope):
        choices = [Term(str(count), count) for count in (0, 1, 2, 3, 4, 7, 17, 64, 300)]
        choices += [Term("n", MAX_N)] * 3 + [Term("s", MAX_STRIDE), Term("(n * 7 + 5)", 68),
                                             Term("(n * 33)", 297), Term("(int)(x & 7)", 7)]
        choices += [counter for counter in scope.counters]
        return self.pick(*[choice for choice in choices if choice.bound <= scope.budget])

    def body(self, scope, trips, *counters):
        budget = max(scope.budget // max(trips.bound, 1), 1)
        return self.block(Scope(scope.counters + counters, budget, scope.depth))

    def loop_header(self, i, end):
        integer = self.pick("int", "int", "long")
        step = self.pick("2", "3", "(s & 3) + 1")
        up = f"for ({integer} {i} = 0; {i} < {end}; {i}++)"
        return self.pick(up, up, up, f"for ({integer} {i} = {end} - 1; {i} >= 0; {i}--)",
                         f"for ({integer} {i} = 0; {i} < {end}; {i} += {step})",
                         f"for ({integer} {i} = {end}; {i}-- > 0;)")

    def loop(self, scope):
        i, end, trips = self.name("i"), self.name("end"), self.trips(scope)
        pragma = self.pick(*PRAGMAS)
        return [f"int {end} = {trips.text};", *([f"#pragma clang loop {pragma}"] if pragma else []),
                *braces(self.loop_header(i, end),
                        self.body(scope, trips, Term(i, trips.bound + 1)))]

    def wrapping_loop(self, scope):
        """A narrow variable that runs past the end of its type, and is used as an index."""
        i, narrow, trips = self.name("i"), self.name("narrow"), self.trips(scope)
        integer, start, index = self.pick(
            ("uint8_t", 246, narrow), ("uint8_t", 120, f"(int8_t){narrow}"),
            ("uint16_t", 65520, f"(int16_t){narrow}"), ("uint32_t", 2**32 - 12, f"(int){narrow}"))
        bound = max(256, 20 + MAX_N + 3 * trips.bound)
        head = (f"for (int {i} = {trips.text}; {i} > 0; {i}--, "
                f"{narrow} += {self.pick('1', '3', '-1', 's')})")
        return [f"{integer} {narrow} = {start}u + n;",
                *braces(head, [f"x += far[{index}];",
                               *self.body(scope, trips, Term(f"({index})", bound))])]

    def pointer_loop(self, scope):
        i, pointer, trips = self.name("i"), self.name("p"), self.trips(scope)
        start, step, use = self.pick(
            (f"struct node *{pointer} = nodes + n", f"{pointer} = {pointer}->next",
             f"{pointer}->value += x;"),
            (f"uint32_t *{pointer} = far + s", f"{pointer} += s", f"x += *{pointer};"),
            (f"uint8_t *{pointer} = bytes + n", f"{pointer} += 1 + (*{pointer} & 3)",
             f"{pointer}[1] ^= x;"))
        head = f"for (int {i} = {trips.text}; {i} > 0; {i}--, {step})"
        body = self.pick([], self.body(scope, trips, Term(i, trips.bound)))
        return [f"{start};", *braces(head, [use, *body])]

    def search_loop(self, scope):
        """The number of trips is not known when the loop starts."""
        i, trips = self.name("i"), self.trips(scope)
        counter = Term(i, trips.bound + 1)
        test = self.rare_condition(scope._replace(counters=scope.counters + (counter,)))
        return [f"int {i} = 0;", *braces("do", self.body(scope, trips, counter),
                                         f"}} while (++{i} < {trips.bound} && !({test}));")]

    def tangle(self, scope):
        """A loop with two entries."""
        i, top, middle = self.name("i"), self.name("top"), self.name("middle")
        inner = scope._replace(counters=scope.counters + (Term(i, 4),))
        return [f"int {i} = 0;", f"if ({self.condition(scope)}) goto {middle};",
                f"{top}:", *self.assign(inner), f"{middle}:", *self.assign(inner),
                f"if (++{i} < 3) goto {top};"]

    def block(self, scope):
        weights = {self.assign: 16, self.floating: 1, self.structure: 1, self.memory_call: 1.5,
                   self.atomic: 0.7, self.call: 1.5, self.leave: 1.5, self.straight: 0.2,
                   self.ladder: 0.3}
        if scope.depth < 4:
            scale = 4 / (1 + scope.depth)
            nested = {self.loop: 5, self.branch: 1.5, self.switch: 0.4, self.wrapping_loop: 0.7,
                      self.pointer_loop: 0.7, self.search_loop: 0.7, self.tangle: 0.2,
                      self.variable_array: 0.2}
            weights.update({kind: weight * scale for kind, weight in nested.items()})
        count = self.pick(1, 1, 2, 3) if scope.depth else self.pick(2, 3, 4)
        kinds = self.random.choices(list(weights), list(weights.values()), k=count)
        return [line for kind in kinds for line in kind(scope._replace(depth=scope.depth + 1))]

    def function(self, budget):
        name = self.name("function")
        lines = braces("", self.pick([], ["CLEANUP();"]) + self.block(Scope((), budget, 0)))
        if self.random.random() < 0.3:
            lines += [f"if (depth) x += {name}(local + {NEAR}, far, n, -s, depth - 1);"]
        self.functions.append((name, budget))
        linkage = self.pick("", "static ", "__attribute__((noinline)) ")
        return braces(
            f"{linkage}uint64_t {name}(uint32_t *near, uint32_t *far, int n, int s, int depth)",
            ["uint64_t x = n;", f"uint32_t local[{2 * NEAR + 1}] = {{0}};", *lines, "done:",
             "return x + local[x % 64];"])

    # Shapes that the statistics take short cuts for. They need more rows than chance would give.

    def sweep_body(self, index):
        array = self.pick("bytes", "halves", "words", "longs")
        return [self.pick("x += {};", "x += {};", "{} ^= x;", "{} = x;").format(
            f"((volatile __typeof__(*{array}) *){array} + REACH + {self.random.randint(-3, 3)})"
            f"[{index}]") for _ in range(self.pick(1, 1, 2))]

    def sweeps(self):
        """Nests of every kind, short loops whose lengths vary, and scattered places that recur."""
        sign, start = self.pick("", "-"), self.random.randint(-999, 999)
        nests = [("n", f"{sign}i"), ("n", "j"), ("n", f"{sign}(j * n + i)"),
                 ("n", f"j + {sign}i * 70"), ("n", f"j * 99 + {sign}i * s"),
                 ("j % 5", "j * j % 31 + i"), ("j % 5", "j * j % 31 - i")]
        loop = "#pragma clang loop vectorize(disable) unroll(disable)"
        lines = []
        for trips, index in nests:
            inner = braces(f"for (long i = 0; i < {trips}; i++)",
                           self.sweep_body(f"{start} + {index}"))
            lines += [loop, *braces("for (long j = 0; j < n + 16; j++)", [loop, *inner])]
        for index in f"j / 16 + {sign}j % 16 * 70", "j * j % 23":
            lines += [loop, *braces("for (long j = 0; j < n * 16; j++)",
                                    self.sweep_body(f"{start} + {index}"))]
        return braces(
            "uint64_t sweeps(uint32_t *near, uint32_t *far, int n, int s, int depth)",
            ["uint64_t x = 0;", *lines, "return x;"])

    def walks(self):
        """Nests whose loops branch or call, and so write a row for each turn, with pointers that
        stay, step evenly or lie in one frame at varying depths."""
        loop = "#pragma clang loop vectorize(disable) unroll(disable)"
        step = self.pick("i", "-i", "i * s", "i * 5")
        turn = [f"x += ((volatile uint32_t *)far)[j * {self.random.randint(1, 40)}];",
                *self.sweep_body(f"{step} + {self.pick('j * 9', 'j * j % 50', 'k * 200')}"),
                f"if ({self.pick('x & 4', 'i > 2', 'j % 3')}) {self.sweep_body('i + k')[0]}"]
        lines = braces(f"for (long i = 0; i < {self.pick('n', 'n + j % 4')}; i++)", turn)
        lines = braces("for (long j = 0; j < n; j++)", [loop, *lines, "x += nested(j * j % 4);"])
        lines = braces("for (long k = 0; k < n; k++)", [loop, *lines])
        return [*braces("__attribute__((noinline)) uint64_t nested(int depth)",
                        ["volatile uint64_t one = depth, two = 2;",
                         "return (depth ? nested(depth - 1) : 0) * one + two;"]),
                *braces("uint64_t walks(uint32_t *near, uint32_t *far, int n, int s, int depth)",
                        ["uint64_t x = 0;", loop, *lines, "return x;"])]

    def program(self):
        lines = ['#include "exact/random_program.h"']
        for budget in (1, 12, FUNCTION_BUDGET, FUNCTION_BUDGET):
            lines += self.function(budget)
        calls = [f"guarded({name}, words + REACH, {n}, {self.random.randint(-3, 3)});"
                 for name, _ in self.functions for n in (self.pick(0, 1, 2), 5, MAX_N)]
        ending = self.pick("return 0;", "exit(0);")
        start = self.pick(["set_up();"], ["set_up();", "invite_company();"])
        lines += self.sweeps() + self.walks()
        calls += [f"guarded(sweeps, words + REACH, {MAX_N}, {self.random.randint(-3, 3)});"] * 2
        calls += [f"guarded(walks, words + REACH, {MAX_N}, {self.random.randint(-3, 3)});"]
        return "\n".join(lines + braces("int main(void)", [*start, *calls, ending])) + "\n"


def generate(seed):
    return Generator(seed).program()


if __name__ == "__main__":
    sys.stdout.write(generate(int(sys.argv[1])))
