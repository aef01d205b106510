"""Takes traces apart and puts them together, as docs/format.md says and with none of MemProf's
code. zstd and xxHash are the system's."""

import ctypes
import struct
from collections import namedtuple

MAGIC, VERSION, VERSIONS = b"\x89MPROF\r\n", 2, (1, 2)
LOSS, START, MODULE, ROWS, END, GPU_SITES, GPU_REQUESTS = range(1, 8)
# The size of each kind's fixed part, where a chunk does not state it.
FIXED = {LOSS: 8, START: 32, MODULE: 8, ROWS: 24, END: 24, GPU_SITES: 4, GPU_REQUESTS: 4}


class Chunk(namedtuple("Chunk", "kind body stated", defaults=[None])):
    """`stated` is the size of the fixed part, or None for the usual one."""

    @property
    def fixed(self):
        return FIXED.get(self.kind, 0) if self.stated is None else self.stated

    @property
    def rest(self):
        return self.body[self.fixed:]

    def fields(self, layout):
        """The first fields of the fixed part. Those that it lacks are 0."""
        size = struct.calcsize(layout)
        return struct.unpack_from(layout, self.body[:self.fixed].ljust(size, b"\0"))


def without_outline(chunk):
    """The body of a chunk of rows, with the fixed part that FIXED states."""
    return chunk.body[:FIXED[ROWS]] + chunk.rest


_zstd, _xxhash = ctypes.CDLL("libzstd.so.1"), ctypes.CDLL("libxxhash.so.0")
_size = ctypes.c_size_t
_zstd.ZSTD_compress.restype = _zstd.ZSTD_decompress.restype = _size
_xxhash.XXH64.restype = ctypes.c_uint64


def checksum(data):
    return _xxhash.XXH64(data, _size(len(data)), ctypes.c_uint64(0)) % 2**32


def _convert(function, data, room, *more):
    output = ctypes.create_string_buffer(room)
    size = function(output, _size(room), data, _size(len(data)), *more)
    if size > room:
        raise ValueError("zstd refuses the data")
    return ctypes.string_at(output, size)


def compress(data):
    return _convert(_zstd.ZSTD_compress, data, len(data) * 9 // 8 + 512, 1)


def decompress(data):
    return _convert(_zstd.ZSTD_decompress, data, 1 << 20)


def file_header(version):
    return MAGIC + struct.pack("<I", version)


def version_of(data):
    return struct.unpack_from("<I", data, len(MAGIC))[0]


def chunk_header(chunk, size, version=VERSION):
    chunk = Chunk(*chunk)
    kind = chunk.kind if version == 1 else chunk.kind | chunk.fixed << 16
    fields = struct.pack("<III", kind, size, checksum(chunk.body))
    return fields + struct.pack("<I", checksum(fields))


def join(chunks, version=VERSION):
    """Each chunk is a Chunk, or a tuple of its fields."""
    return file_header(version) + b"".join(chunk_header(chunk, len(chunk[1]), version) + chunk[1]
                                           for chunk in chunks)


def split(data):
    chunks, version = [], version_of(data)
    at = len(file_header(version))
    while at < len(data):
        kind, size = struct.unpack_from("<II", data, at)
        stated, kind = (None, kind) if version == 1 else divmod(kind, 1 << 16)
        chunks.append(Chunk(kind, data[at + 16:at + 16 + size], stated))
        at += 16 + size
    if version not in VERSIONS or join(chunks, version) != data:
        raise ValueError("a header or a checksum is not as specified")
    return chunks


def unsigned(*values):
    data = bytearray()
    for value in values:
        while value >= 0x80:
            data.append(value % 0x80 + 0x80)
            value >>= 7
        data.append(value)
    return bytes(data)


def signed(*values):
    return unsigned(*((value << 1 ^ -(value >> 63 & 1)) % 2**64 for value in values))


class Input:
    def __init__(self, data):
        self.data, self.at = data, 0

    def __bool__(self):
        return self.at < len(self.data)

    def bytes(self, size):
        self.at += size
        return self.data[self.at - size:self.at]

    def unsigned(self):
        byte, = self.bytes(1)
        return byte if byte < 0x80 else byte - 0x80 + (self.unsigned() << 7)

    def signed(self):
        value = self.unsigned()
        return value >> 1 ^ -(value & 1)
