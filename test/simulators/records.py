"""Reads ChampSim's records, and works out from their registers alone what a processor would."""

import struct
from collections import namedtuple

from support import Case

STACK_POINTER, FLAGS, INSTRUCTION_POINTER = SPECIAL = 6, 25, 26
LISTED = {"MEMPROF_INSTRUCTIONS": "1"}

Record = namedtuple("Record", "ip is_branch taken destinations sources stores loads")


def parse(data):
    return [Record(*row[:3], *(tuple(filter(None, row[start:end]))
                               for start, end in ((3, 5), (5, 9), (9, 11), (11, 15))))
            for row in struct.iter_unpack("<Q8B6Q", data)]


def kind(record):
    """By the registers, as ChampSim tells it. Any other pattern is an error."""
    reads, writes = (frozenset(each) & set(SPECIAL) for each in (record.sources,
                                                                 record.destinations))
    has_value = any(source not in SPECIAL for source in record.sources)
    ip, both = frozenset({INSTRUCTION_POINTER}), frozenset({INSTRUCTION_POINTER, STACK_POINTER})
    if not reads and not writes:
        return None
    return {(ip, frozenset(), False): "jump", (ip, frozenset(), True): "indirect",
            (ip, ip, True): "conditional", (ip, ip | {FLAGS}, False): "conditional",
            (both, both, False): "call", (both, both, True): "indirect call",
            (both, frozenset({STACK_POINTER}), False): "return"}[writes, reads, has_value]


def awaited_loads(records, is_marked):
    """For each record: the marked addresses whose loads its operands come from, with no other
    marked load between."""
    holds, result = {}, []
    for record in records:
        awaited = frozenset().union(*(holds.get(source, ()) for source in record.sources
                                      if source not in SPECIAL))
        result.append(awaited)
        own = frozenset(filter(is_marked, record.loads))
        holds.update(dict.fromkeys(record.destinations, own or awaited))
    return result


class ChampSimCase(Case):
    def records(self, *arguments, **options):
        path = self.fresh_path("records-")
        self.warnings = self.report("dump", "--format", "champsim", "-o", path, *arguments,
                                    **options).stderr
        return parse(path.read_bytes())
