"""A trace of mixed.c, and its rows as memprof-report writes them."""

import csv
import io

from support import Case


class MixedCase(Case):
    def record_mixed(self, rounds=1, **settings):
        return self.record(self.compile("../python/mixed.c"), rounds, **settings).trace

    def csv_rows(self, *arguments):
        """(thread, write, address, size, function, line) for each access."""
        rows = csv.DictReader(io.StringIO(self.report("dump", "--format=csv", *arguments).stdout))
        return [(int(row["thread"]), row["op"] == "W", int(row["address"], 16), int(row["size"]),
                 row["function"], int(row["line"] or 0)) for row in rows]
