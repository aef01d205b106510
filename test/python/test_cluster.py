"""A Dask data frame has memprof-report's totals on a `distributed` cluster on the loopback, also if
a worker is killed while it reads."""

import os
import signal
import sys
from unittest import mock

from python.common import MixedCase
from support.pythons import PACKAGES, import_memprof

memprof = import_memprof("dask", "distributed", "pandas")
from distributed import Client, LocalCluster  # noqa: E402


def die_once(partition, marker, partition_info=None):
    """Kills its own worker, half way through the job."""
    if partition_info["number"] == 5 and not os.path.exists(marker):
        with open(marker, "w") as file:
            print(os.getpid(), file=file)
        os.kill(os.getpid(), signal.SIGKILL)
    return partition


class Cluster(MixedCase):
    def setUp(self):
        super().setUp()
        self.job = self.folder / "job"
        self.job.mkdir()
        program = self.compile("mixed.c")
        for rank in range(3):
            self.execute(program, rank + 1, MEMPROF_OUT="job/trace", env={"PMI_RANK": rank})

    def start_cluster(self):
        os.environ["PYTHONPATH"] = os.pathsep.join([str(PACKAGES), *sys.path])
        cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1",
                               dashboard_address=None, local_directory=str(self.folder),
                               worker_dashboard_address="127.0.0.1:0", silence_logs=50,
                               scheduler_kwargs={"dashboard_address": "127.0.0.1:0"})
        self.addCleanup(cluster.close)
        self.addCleanup(Client(cluster).close)

    def assertTotals(self, frame, *options):
        totals = frame.groupby(["trace", "write"])["size"].agg(["count", "sum"]).compute()
        expected = {}
        for number, trace in enumerate(self.summary(*options, self.job)["traces"]):
            expected[number, False] = {"count": trace["reads"], "sum": trace["bytes_read"]}
            expected[number, True] = {"count": trace["writes"], "sum": trace["bytes_written"]}
        self.assertEqual(totals.to_dict("index"), expected)

    def test_totals_on_a_cluster(self):
        self.start_cluster()
        frame = memprof.dask(self.job, partition_instructions=300_000)
        self.assertGreater(frame.npartitions, 20)
        self.assertTotals(frame)
        self.assertEqual(len(frame), self.summary(self.job)["accesses"])
        objects = self.view("objects", "--top=0", self.job)["objects"]
        self.assertEqual(frame["object"].value_counts().compute().to_dict(),
                         {row["name"]: row["reads"] + row["writes"] for row in objects
                          if row["reads"] + row["writes"]})
        self.assertEqual(frame.groupby("function")["size"].count().compute()["scatter"],
                         self.summary("--function=scatter", self.job)["accesses"])
        self.assertTotals(memprof.dask(self.job, threads=[1, 2], instructions=(1000, 900_000),
                                       partition_instructions=300_000),
                          "--thread=1,2", "--instructions=1000+900K")

    def test_a_worker_is_killed(self):
        self.start_cluster()
        frame = memprof.dask(self.job, columns="trace,write,size", partition_instructions=500_000)
        marker = self.folder / "killed"
        self.assertTotals(frame.map_partitions(die_once, str(marker), meta=frame._meta))
        self.assertRaises(ProcessLookupError, os.kill, int(marker.read_text()), 0)

    def test_rows_and_types(self):
        path = self.job / "trace.0"
        frame = memprof.dask([path], partition_instructions=400_000)
        rows = frame.compute()
        self.assertEqual(rows.dtypes.map(str).to_dict(), frame.dtypes.map(str).to_dict())
        rows = rows[["thread", "write", "address", "size", "function", "line"]]
        self.assertSameSequence(rows.itertuples(False, None),
                                sorted(self.csv_rows(path), key=lambda row: row[0]))
        self.assertEqual(len(memprof.dask(path, threads=99)), 0)

    def test_a_query_reads_only_its_columns(self):
        frame = memprof.dask(self.job, functions="round_of", partition_instructions=400_000)
        with mock.patch("memprof._rows.read", wraps=memprof._rows.read) as read:
            counts = frame["function"].value_counts().compute()
        self.assertEqual(counts.sum(), self.summary("--function=round_of", self.job)["writes"])
        self.assertEqual({tuple(call.args[2]) for call in read.call_args_list}, {("function",)})
        with self.assertWarnsRegex(memprof.TraceWarning, "no access"):
            memprof.dask(self.job, phases="none")

    def test_a_trace_that_is_replaced_meanwhile_is_refused(self):
        frame = memprof.dask(self.job / "trace.0")
        (self.job / "trace.1").replace(self.job / "trace.0")
        self.assertRaisesRegex(memprof.UnreadableTraceError, "has changed", frame.compute)
