"""Naive caches with each replacement policy, as docs/views.md defines them. They take one touch at
a time, and search where the product keeps keys and trees."""

from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from math import inf

POLICIES = ("lru", "fifo", "plru", "srrip", "random", "opt")
CLASSES = ("cold", "capacity", "conflict", "coherence")
COUNTS = (*CLASSES, "accesses", "misses", "read_misses", "write_misses", "writebacks",
          "invalidations")


class Level(namedtuple("Level", "size ways line policy")):
    def __str__(self):
        return ":".join(map(str, self))


def splitmix64(state):
    while True:
        bits = state = (state + 0x9e3779b97f4a7c15) % 2**64
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb % 2**64
        yield bits ^ bits >> 31


class Way:
    def __init__(self, line, time):
        self.line, self.filled, self.used, self.dirty, self.prediction = line, time, time, False, 2


class Cache:
    """`history` has, for each line, the times of its uses and None for each loss. That of an
    earlier run with the same requests is the `future`."""

    def __init__(self, level, seed, future):
        self.level, self.random, self.time = level, splitmix64(seed), 0
        self.sets = [[None] * level.ways for _ in range(level.size // level.line // level.ways)]
        self.points_right = defaultdict(bool)
        self.history = defaultdict(list)
        self.future = defaultdict(deque, {line: deque(times) for line, times in future.items()})
        self.twin, self.invalid = OrderedDict(), set()

    def find(self, line):
        ways = self.sets[line % len(self.sets)]
        return ways, next((n for n, way in enumerate(ways) if way and way.line == line), None)

    def note(self, line, time):
        self.history[line].append(time)
        if self.future[line]:
            self.future[line].popleft()

    def next_use(self, way):
        times = self.future[way.line]
        return times[0] if times and times[0] else inf

    def victim(self, ways):
        policy, numbers = self.level.policy, range(len(ways))
        if None in ways:
            return ways.index(None)
        if policy == "random":
            return next(self.random) % len(ways)
        if policy == "plru":
            node = 0
            while node < len(ways) - 1:
                node = 2 * node + 1 + self.points_right[id(ways), node]
            return node - (len(ways) - 1)
        while policy == "srrip" and all(way.prediction < 3 for way in ways):
            for way in ways:
                way.prediction += 1
        order = {"lru": lambda way: way.used, "fifo": lambda way: way.filled,
                 "srrip": lambda way: -way.prediction,
                 "opt": lambda way: (-self.next_use(way), way.used)}[policy]
        return min(numbers, key=lambda n: order(ways[n]))

    def cause(self, line):
        return ("cold" if line not in self.history else "coherence" if line in self.invalid else
                "conflict" if line in self.twin else "capacity")

    def touch(self, line, write):
        """The class of the miss or None, and the dirty victim or None."""
        (ways, number), why, victim = self.find(line), None, None
        self.time += 1
        if number is None:
            why, number = self.cause(line), self.victim(ways)
            victim = ways[number].line if ways[number] and ways[number].dirty else None
            ways[number] = Way(line, self.time)
        else:
            ways[number].used, ways[number].prediction = self.time, 0
        ways[number].dirty |= write
        node = number + len(ways) - 1
        while node:
            node, is_right = divmod(node - 1, 2)
            self.points_right[id(ways), node] = not is_right
        self.note(line, self.time)
        self.invalid.discard(line)
        self.twin[line] = self.twin.pop(line, None)
        if len(self.twin) > self.level.size // self.level.line:
            self.twin.popitem(last=False)
        return why, victim

    def snoop(self, line, write):
        """Whether the line was dirty, and whether it is dropped."""
        ways, number = self.find(line)
        dirty = number is not None and ways[number].dirty
        if number is not None:
            ways[number].dirty = False
            ways[number] = None if write else ways[number]
        if write and line in self.history:
            self.note(line, None)
            self.twin.pop(line, None)
            self.invalid.add(line)
        return dirty, write and number is not None


class Hierarchy:
    """`traffic` has what leaves the last level, as (kind, address)."""

    def __init__(self, levels, private, seed, earlier):
        self.levels, self.private, self.seed, self.earlier = levels, private, seed, earlier
        self.caches, self.counts, self.traffic = {}, [Counter() for _ in levels], []
        self.cores, self.served = set(), []

    def cache(self, level, core):
        key = level, core if level < self.private else 0
        if key not in self.caches:
            self.caches[key] = Cache(self.levels[level], self.seed + (level << 32) + (key[1] << 40),
                                     self.earlier.caches[key].history if self.earlier else {})
        return self.caches[key]

    def transfer(self, core, level, line, kind):
        """The outermost level that is reached; memory is the one after the last."""
        size = self.levels[level].line
        if level + 1 == len(self.levels):
            self.traffic.append((kind, line * size))
            return level + 1
        addresses = range(line * size, (line + 1) * size, self.levels[level + 1].line)
        return max(self.touch(core, level + 1, at, kind == "write-back", kind) for at in addresses)

    def touch(self, core, level, address, write, kind):
        line, counts, reached = address // self.levels[level].line, self.counts[level], level
        why, victim = self.cache(level, core).touch(line, write)
        counts["accesses"] += 1
        if why:
            counts.update([why, "misses", "write_misses" if write else "read_misses"])
            reached = self.transfer(core, level, line, "fill" if write else kind)
        if victim is not None:
            counts["writebacks"] += 1
            self.transfer(core, level, victim, "write-back")
        return reached

    def snoop(self, core, line, write):
        answers = [self.cache(level, core).snoop(line, write) for level in range(self.private)]
        for counts, (_, dropped) in zip(self.counts, answers):
            counts["invalidations"] += dropped
        if any(dirty for dirty, _ in answers):
            self.counts[self.private - 1]["writebacks"] += 1
            self.transfer(core, self.private - 1, line, "write-back")

    def access(self, core, address, write):
        self.cores.add(core)
        for other in self.cores - {core} if self.private else ():
            self.snoop(other, address // self.levels[0].line, write)
        self.served.append(self.touch(core, 0, address, write, "miss"))


def simulate(touches, levels, private=0, seed=0):
    """`touches` are (core, address, write). Each run makes the future of one more level right."""
    model = None
    for _ in range(1 + sum(level.policy == "opt" for level in levels)):
        model = Hierarchy(levels, private, seed, model)
        for touch in touches:
            model.access(*touch)
    return model


def random_levels(rng, count, private=0):
    """Few and many ways, and numbers of sets and of ways that are no powers of two."""
    levels, first_line = [], rng.choice([16, 64, 64])
    for number in range(count):
        line = first_line if number < max(private, 1) else rng.choice([32, 64, 128])
        ways = rng.choice([1, 2, 3, 4, 8, 12, 33, 64])
        sets = rng.choice([1, 2, 3] if ways > 12 else [1, 4, 5, 16]) << number
        levels.append(Level(sets * ways * line, ways, line, rng.choice(POLICIES)))
    return levels
