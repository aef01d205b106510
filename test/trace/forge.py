"""Builds traces that no runtime would write, with all checksums right."""

import struct

from trace.chunks import (END, GPU_REQUESTS, GPU_SITES, LOSS, MODULE, ROWS, START, VERSION,
                          compress, join, signed, unsigned)

# The records of a table, with their fields in order: in version 1, and now.
FIRST_FIELDS = {
    "locations": "function file line column inlined_at",
    "globals": "name file line size_low size_high",
    "ops": "kind flags location detail type operand space instruction global_ address_column "
           "address stride_column stride size_column size lane",
    "columns": "node word",
    "nodes": "bit op_count instructions blocks before after period steps_column steps",
    "fragments": "words node_count column_count",
}
FIELDS = {
    **FIRST_FIELDS,
    "locations": FIRST_FIELDS["locations"] + " flags unit",
    "globals": FIRST_FIELDS["globals"] + " unit variable position",
    "ops": FIRST_FIELDS["ops"] + " position loop outer_loop",
    "nodes": FIRST_FIELDS["nodes"] + " caller moves landing listed",
    "callers": "location function pad",
    "types": "name file line size flags member_count",
    "members": "name offset size bit_offset bit_size flags element",
    "positions": "type offset stride first_member member_count flags",
    "functions": "first parameter_count value_count symbol",
    "instructions": "kind result input_count phi_count target callee",
    "inputs": "value",
    "phis": "target result value",
}
FIRST_FRAGMENT = 5
READ, WRITE, UNTRACED, MARK = 0, 1, 2, 5
STRIDE, LOOP_STARTS, SAME_STEPS = 0, 6, 7

BEGINNING = [(LOSS, bytes(8)),
             (START, struct.pack("<QQIiQ", 1, 0, 1, -1, 0) + b"forged\0host\0")]


def array(records, fields, version=VERSION):
    plain = unsigned(len(records)) + (b"" if version == 1 else unsigned(len(fields)))
    for field in fields:
        values = [record.get(field, 0) for record in records]
        plain += signed(*(value - last for value, last in zip(values, [0, *values])))
    return plain


def image(strings, arrays, version=VERSION):
    """A table before compression, from arrays that are encoded already."""
    if version == 1:
        return unsigned(len(strings)) + strings + b"".join(arrays)
    return unsigned(0, len(strings)) + strings + unsigned(len(arrays)) + b"".join(arrays)


def table(strings=b"\0f\0", op=(), node=(), version=VERSION, layout=None, **records):
    """By default one fragment, of one write of 4 bytes in `f`, whose operand is the address. `op`
    and `node` change fields of those records, and `layout` lists the fields to store."""
    layout = layout or (FIRST_FIELDS if version == 1 else FIELDS)
    records = {
        "locations": [dict(function=1)],
        "ops": [{**dict(kind=WRITE, instruction=1, address_column=1, size=4), **dict(op)}],
        "columns": [dict(word=1)],
        "nodes": [{**dict(op_count=1, instructions=1, blocks=1), **dict(node)}],
        "fragments": [dict(words=2, node_count=1, column_count=1)],
        **records,
    }
    return image(strings, [array(records.get(name, []), fields.split(), version)
                           for name, fields in layout.items()], version)


def module(plain, first_fragment=FIRST_FRAGMENT, addresses=()):
    fixed = struct.pack(f"<II{len(addresses)}Q", first_fragment, len(addresses), *addresses)
    return MODULE, fixed + compress(plain)


def row_group(operand=4096, fragment=FIRST_FRAGMENT, skipped=None, row_count=1):
    """One row, of a fragment that has one operand."""
    window = unsigned(0, 0) if skipped is None else unsigned(0, 1, skipped, 0)
    return window + unsigned(1, fragment, 0) + unsigned(2 * row_count, 1) + signed(operand)


def series_group(*numbers, count=8, streak=8):
    """Such rows in a streak. The numbers follow the first value of their series."""
    paths = unsigned(0, 0, 1, FIRST_FRAGMENT, 0, 2 * count + 1, 1, streak)
    return paths + signed(4096) + unsigned(*numbers)


def rows(row_groups, thread=0, sequence=0):
    return ROWS, struct.pack("<IIQQ", thread, sequence, 1, 1) + compress(row_groups)


def trace(*chunks, count=None, threads=1, version=VERSION):
    end = struct.pack("<QQQ", len(chunks) if count is None else count, 0, threads)
    loss, (_, start) = BEGINNING
    if version == 1:  # which does not tell when its run began
        start = start[:24] + start[32:]
    return join([loss, (START, start), *chunks, (END, end)], version)


def one_row(operand=4096, skipped=None, version=VERSION, **changes):
    return trace(module(table(version=version, **changes)),
                 rows(row_group(operand, skipped=skipped)), version=version)


def gpu_table(strings=b"\0f\0", **changes):
    """Site 0 is a write, and site 1 a kernel."""
    return table(strings, node=dict(op_count=2), ops=[dict(kind=WRITE), dict(kind=MARK, detail=1)],
                 **changes)


def gpu_trace(version=VERSION, **changes):
    """A launch, a request of all lanes 4 bytes apart, and one that lists two addresses."""
    launch = unsigned(0, 0, 0, 1, 1, 32)
    strided = unsigned(1, 4 << 4 | 1, 0, 0, 0) + signed(4096, 4)
    listed = unsigned(1, 4 << 4 | 8 | 3, 2**32 - 4, 0, 0) + signed(-4000, 20)
    return trace((GPU_SITES, bytes(4) + compress(gpu_table(version=version, **changes))),
                 (GPU_REQUESTS, bytes(4) + compress(launch + strided + listed)), version=version)
