"""The invalid golden traces: how each was made, and what the reader must say of it."""

import struct

from trace.chunks import HEADER, MODULE, ROWS, chunk_header, join, unsigned
from trace.forge import (BEGINNING, ECHO, FIRST_REGION, RESTARTS, STRIDE, frame, module, one_row,
                         rows, series_frame, table, trace)

NO_TABLE, NO_ROWS = "its table makes no sense or is past a limit", "its rows make no sense"


def cases():
    """The name, the bytes and the message of each."""
    code, valid = module(table()), one_row()
    # A zstd frame that claims 2^40 bytes.
    vast = b"\x28\xb5\x2f\xfd\xe0" + struct.pack("<Q", 1 << 40) + b"\x01\0\0"

    def series(*numbers, **counts):
        return trace(code, rows(series_frame(*numbers, **counts)))

    def restarts(count, distance, coding=RESTARTS):
        return series(coding, 8, count, STRIDE, 2 * distance, STRIDE, 0)

    # The second column belongs to a node that runs in two rows of three.
    two_columns = table(columns=[dict(word=1), dict(node=1, word=2)],
                        nodes=[dict(op_count=1), dict(bit=32)],
                        regions=[dict(words=3, node_count=2, column_count=2)])
    uneven_echo = unsigned(0, 0, 2, FIRST_REGION, 0, FIRST_REGION, 1, 2 * 3, 1, 2, 2,
                           0, STRIDE, 0, 0, ECHO, 0)
    return [
        ("newer", HEADER[:8] + b"\2" + valid[9:], "format version 2 is newer"),
        ("cut-header", valid[:50], "truncated inside its header"),
        ("no-start", join([BEGINNING[0], code]), "offset 36: a trace does not begin with"),
        ("checksum", valid[:-1] + b"\1", "its body does not match its checksum"),
        ("large-chunk", join(BEGINNING) + chunk_header(ROWS, (16 << 20) + 1, 0), "limit"),
        ("large-module", join(BEGINNING) + chunk_header(MODULE, (256 << 20) + 1, 0), "limit"),
        ("large-table", trace((MODULE, code[1][:8] + vast)), NO_TABLE),
        ("large-frames", trace(code, rows(bytes(2 << 20))), "does not decompress within"),
        ("many-addresses", trace((MODULE, struct.pack("<II", 5, 2**32 - 1))), "too short"),
        ("many-records", trace(module(b"\1\0" + unsigned(2**32 - 1))), NO_TABLE),
        ("many-regions", trace(module(table(), first_region=1 << 24)), NO_TABLE),
        ("many-rows", trace(code, rows(frame(row_count=2**32 + 1))), NO_ROWS),
        ("many-threads", trace(threads=(1 << 24) + 1), "number of threads is past the limit"),
        ("high-thread", trace(code, rows(frame(), thread=1 << 24)), "number is past the limit"),
        ("long-name", one_row(strings=b"\0" + b"x" * 65537 + b"\0"), NO_TABLE),
        ("inlined-in-itself", one_row(locations=[dict(inlined_at=1)]), NO_TABLE),
        ("word-outside-row", one_row(columns=[dict(word=2)]), NO_TABLE),
        ("loop-outside-region", one_row(node=dict(period=2)), NO_TABLE),
        ("module-twice", trace(code, code), NO_TABLE),
        ("module-missing", trace(rows(frame())), NO_ROWS),
        ("frame-cut", trace(code, rows(frame()[:-1])), NO_ROWS),
        ("long-streak", series(STRIDE, 8, streak=9), NO_ROWS),
        ("streak-outside-buffer", series(STRIDE, 8, count=16385, streak=16385), NO_ROWS),
        ("one-restart", restarts(1, 4), NO_ROWS),
        ("many-restarts", restarts(5, 1), NO_ROWS),
        ("restart-twice", restarts(2, 0), NO_ROWS),
        ("restart-outside-series", restarts(2, 9), NO_ROWS),
        ("shifted-restarts", restarts(2, 4, 1 << 3 | RESTARTS), NO_ROWS),
        ("echo-of-itself", series(ECHO, 0), NO_ROWS),
        ("echo-in-restarts", series(RESTARTS, 8, 2, STRIDE, 8, ECHO, 0), NO_ROWS),
        ("uneven-echo", trace(module(two_columns), rows(uneven_echo)), NO_ROWS),
        ("rows-twice", trace(code, rows(frame()), rows(frame())), "out of its thread's sequence"),
        ("rows-missing", trace(code, count=2), "another number of chunks"),
    ]
