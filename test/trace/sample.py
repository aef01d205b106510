"""What sample.c does, and the golden traces of it.

`python3 -m trace.sample`, in test/, makes those of the build's version of the format anew, with the
invalid ones. That is only for a version that no release has written: their purpose is to show that
old traces stay readable.
"""

import gzip
import os
import subprocess
import tempfile
from pathlib import Path

from cuda.building import build_for_shim
from support import CLANG, PLUGIN, ROOT, clean_environment
from trace import chunks, invalid

AREA, SKIP, LIMIT = 0x10000000, 41, 50

# Thread, operation, address, size, function and stored value, in the only possible order.
ACCESSES = [
    *((0, "W", AREA + 4 * i, 4, "fill", str(i)) for i in range(100)),
    *((1, "R", AREA + 2048 + i % 2, 1, "repeat", None) for i in range(600)),
    *((1, "R", AREA + 4096 + i**3, 1, "scatter", None) if i % 3 else
      (1, "W", AREA + 64 * (i // 16), 2, "scatter", "-7") for i in range(48)),
    (1, "W", AREA + 2048, 8, "second", "0.25"),
    (0, "R", AREA + 8, 300, "main", None),
    (0, "W", AREA + 1024, 300, "main", "300 bytes"),
    (0, "R", AREA + 2048, 8, "main", None),
    *((0, "R", AREA + offset, size, "roam", None) for i in range(40) for offset, size in (
        (8192 + i // 8 * 100 + i % 8 * 4, 4), (i * i % 61, 1), (i * i % 61 + 500, 1),
        (i**3 % 40 * 9999, 1), (i * i % 7 % 2 * 2**44 + i, 1))),
]

# The mode, the program's arguments and the settings.
RUNS = {
    "fast": ("fast", [], {}),
    "ordered": ("ordered", [], {}),
    "values": ("values", [], {}),
    "window": ("fast", [], {"MEMPROF_SKIP": SKIP, "MEMPROF_LIMIT": LIMIT}),
    "killed": ("fast", ["killed"], {}),
}

# A first buffer with nothing but like rows is stored by streak. Version 1's samples have that too.
STREAK = """int main(void) {
  char *area = mmap((void *)%d, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
#pragma clang loop unroll(disable)
  for (long i = 0; i < 600; i++)
    (void)*(volatile char *)(area + OPAQUE(i) %% 2);
}""" % AREA
STREAK_ACCESSES = [(0, "R", AREA + i % 2, 1, "main", None) for i in range(600)]

# Keeps the checkout's place out of the tables.
RELATIVE_PATHS = [f"-ffile-prefix-map={ROOT}/=", "-fdebug-compilation-dir=."]


def golden(version):
    return Path(__file__).resolve().parent / f"golden/v{version}"


def side_file(version):
    """Of killed.bin. It is a few megabytes, nearly all zeros."""
    return gzip.decompress((golden(version) / "killed.bin.live.gz").read_bytes())


def without_host(data):
    def rename(chunk):
        return chunk._replace(body=chunk.body[:chunk.fixed] + b"sample\0host\0")

    return chunks.join((rename(chunk) if chunk.kind == chunks.START else chunk
                        for chunk in chunks.split(data)), chunks.version_of(data))


def keep(name):
    data = Path(name).read_bytes()
    folder = golden(chunks.version_of(data))
    (folder / f"{name}.bin").write_bytes(without_host(data))
    for side in Path().glob(f"{name}.live"):
        (folder / f"{name}.bin.live.gz").write_bytes(gzip.compress(side.read_bytes(), mtime=0))


def record(name, mode, arguments, settings, source=ROOT / "test/trace/sample.c", **compiling):
    subprocess.run([CLANG, "-O2", "-g", *RELATIVE_PATHS, f"-fpass-plugin={PLUGIN}",
                    f"-I{ROOT}/include", f"-I{ROOT}/test", source],
                   env=clean_environment(MEMPROF_MODE=mode, **compiling), check=True)
    subprocess.run(["./a.out", *arguments], check=not arguments,
                   env=clean_environment(MEMPROF_OUT=name, MEMPROF_STATS=0, **settings))
    keep(name)


def record_gpu():
    """The scenario `transpose` of test/cuda, under the shim."""
    program = build_for_shim(Path.cwd(), "kernels.cu", "second.cu", flags=RELATIVE_PATHS)
    subprocess.run([program, "transpose"], check=True, stdout=subprocess.DEVNULL,
                   env=clean_environment(MEMPROF_OUT="gpu", MEMPROF_STATS=0))
    keep("gpu")


def main():
    (golden(chunks.VERSION) / "invalid").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, run in RUNS.items():
            record(name, *run)
        record("listed", *RUNS["fast"], MEMPROF_INSTRUCTIONS=1)
        Path("streak.c").write_text('#include "support/probe.h"\n#include <sys/mman.h>\n' + STREAK)
        record("streak", *RUNS["fast"], "streak.c")
        record_gpu()
    for name, data, _ in invalid.cases(chunks.VERSION):
        (golden(chunks.VERSION) / f"invalid/{name}.bin").write_bytes(data)


if __name__ == "__main__":
    main()
