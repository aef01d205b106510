"""Builds traces that no runtime would write, with all checksums right."""

import struct

from trace.chunks import END, LOSS, MODULE, ROWS, START, compress, join, signed, unsigned

# The records of a table, with their fields in order.
FIELDS = {
    "locations": "function file line column inlined_at",
    "globals": "name file line size_low size_high",
    "ops": "kind flags location detail type operand space instruction global_ address_column "
           "address stride_column stride size_column size lane",
    "columns": "node word",
    "nodes": "bit op_count instructions blocks before after period steps_column steps",
    "regions": "words node_count column_count",
}
FIRST_REGION = 5
READ, WRITE, UNTRACED, MARK = 0, 1, 2, 5
STRIDE, RESTARTS, ECHO = 0, 6, 7
GPU_SITES, GPU_REQUESTS = 6, 7

BEGINNING = [(LOSS, bytes(8)), (START, struct.pack("<QQIi", 1, 0, 1, -1) + b"forged\0host\0")]


def table(strings=b"\0f\0", op=(), node=(), **records):
    """By default one region, of one write of 4 bytes in `f`, whose operand is the address. `op`
    and `node` change fields of those records."""
    records = {
        "locations": [dict(function=1)],
        "ops": [{**dict(kind=WRITE, instruction=1, address_column=1, size=4), **dict(op)}],
        "columns": [dict(word=1)],
        "nodes": [{**dict(op_count=1, instructions=1, blocks=1), **dict(node)}],
        "regions": [dict(words=2, node_count=1, column_count=1)],
        **records,
    }
    plain = unsigned(len(strings)) + strings
    for name, fields in FIELDS.items():
        plain += unsigned(len(records.get(name, [])))
        for field in fields.split():
            values = [record.get(field, 0) for record in records.get(name, [])]
            plain += signed(*(value - last for value, last in zip(values, [0, *values])))
    return plain


def module(plain, first_region=FIRST_REGION, addresses=()):
    fixed = struct.pack(f"<II{len(addresses)}Q", first_region, len(addresses), *addresses)
    return MODULE, fixed + compress(plain)


def frame(operand=4096, region=FIRST_REGION, skipped=None, row_count=1):
    """One row, of a region that has one operand."""
    window = unsigned(0, 0) if skipped is None else unsigned(0, 1, skipped, 0)
    return window + unsigned(1, region, 0) + unsigned(2 * row_count, 1) + signed(operand)


def series_frame(*numbers, count=8, streak=8):
    """Such rows in a streak. The numbers follow the first value of their series."""
    paths = unsigned(0, 0, 1, FIRST_REGION, 0, 2 * count + 1, 1, streak)
    return paths + signed(4096) + unsigned(*numbers)


def rows(frames, thread=0, sequence=0):
    return ROWS, struct.pack("<IIQQ", thread, sequence, 1, 1) + compress(frames)


def trace(*chunks, count=None, threads=1):
    end = struct.pack("<QQQ", len(chunks) if count is None else count, 0, threads)
    return join([*BEGINNING, *chunks, (END, end)])


def one_row(operand=4096, skipped=None, **changes):
    return trace(module(table(**changes)), rows(frame(operand, skipped=skipped)))


def gpu_table(strings=b"\0f\0"):
    """Site 0 is a write, and site 1 a kernel."""
    return table(strings, node=dict(op_count=2), ops=[dict(kind=WRITE), dict(kind=MARK, detail=1)])


def gpu_trace():
    """A launch, a request of all lanes 4 bytes apart, and one that lists two addresses."""
    launch = unsigned(0, 0, 0, 1, 1, 32)
    strided = unsigned(1, 4 << 4 | 1, 0, 0, 0) + signed(4096, 4)
    listed = unsigned(1, 4 << 4 | 8 | 3, 2**32 - 4, 0, 0) + signed(-4000, 20)
    return trace((GPU_SITES, bytes(4) + compress(gpu_table())),
                 (GPU_REQUESTS, bytes(4) + compress(launch + strided + listed)))
