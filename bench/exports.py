"""The sections on slices, policies and Python."""

import json
import os
import shlex
from typing import Optional

from subject import Recording, Subject
from timing import best_of, measure, on_cores

Row = dict[str, Optional[float]]
SLICES, EXPORTED_ACCESSES = 50, 10_000_000
PLAIN_COLUMNS = "address,size,write,site,thread,instruction"
READ_BATCHES = """import memprof, sys, time
start = time.process_time()
with memprof.open(sys.argv[1]) as trace:
    accesses = sum(map(len, trace.batches(sys.argv[2] or None)))
print(accesses / (time.process_time() - start))"""


def slices(subject: Subject) -> Row:
    """Of the main thread."""
    count = json.loads(subject.report("summary", "--json", "--thread=0").output)["instructions"]
    size = max(count // SLICES, 1)
    row: Row = {}
    for name, words in [("dump", ("dump", "--format=rw", "-o", "/dev/null")),
                        ("totals", ("cache", "--totals", "--json", "--level=32K:8:64")),
                        ("cache", ("cache", "--json", "--level=32K:8:64"))]:
        first, last = (subject.report(*words, "--thread=0", f"--instructions={start}+{size}").cpu
                       for start in (0, count - size))
        row.update({f"{name} first s": first, f"{name} last/first": last / first})
    return row


def policies(subject: Subject) -> Row:
    def cost(policy: str) -> float:
        return subject.report("cache", "--json", f"--level=32K:8:64:{policy}").cpu

    return {"lru s": cost("lru"), **{f"{policy}/lru": cost(policy) / cost("lru")
                                     for policy in ("fifo", "plru", "srrip", "random", "opt")}}


def batch_rate(subject: Subject, interpreter: str, columns: str) -> float:
    packages = subject.tools.report.parent.parent / "lib/python3/dist-packages"
    command = shlex.join([*on_cores(1), interpreter, "-c", READ_BATCHES, str(subject.trace),
                          columns])
    return max(float(measure(command, None, {"PYTHONPATH": str(packages)}).output)
               for _ in range(subject.repeat))


def python(subject: Subject) -> Row:
    interpreter = os.environ.get("MEMPROF_PYTHON", "python3")
    dump = [str(subject.tools.report), "dump",
            str(subject.trace_of(Recording(limit=EXPORTED_ACCESSES)))]
    csv, parquet = (best_of(subject.repeat, lambda: measure(
        shlex.join([*dump, *words]), subject.scratch, {"MEMPROF_PYTHON": interpreter}))
        for words in (["--format=csv", "-o", "/dev/null"], ["--format=parquet", "-o", "parquet"]))
    exported = min(subject.accesses, EXPORTED_ACCESSES)
    plain = batch_rate(subject, interpreter, PLAIN_COLUMNS)
    return {"M/s, six columns": plain / 1e6,
            "M/s, all": batch_rate(subject, interpreter, "") / 1e6,
            "six columns/summary": subject.accesses / plain / subject.summary.cpu,
            "Parquet/CSV time": parquet.cpu / csv.cpu,
            "Parquet bytes/access": (subject.scratch / "parquet").stat().st_size / exported}
