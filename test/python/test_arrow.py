"""Arrow streams and Parquet files have the rows of `dump --format csv`, and DuckDB reads both."""

import csv
import io
import subprocess
import sys

from python.common import MixedCase
from support import REPORT, clean_environment
from support.pythons import import_memprof

memprof = import_memprof("pyarrow", "duckdb")
import duckdb  # noqa: E402
import pyarrow as pa  # noqa: E402
import pyarrow.parquet  # noqa: E402

COLUMNS = "trace thread instruction time address size write site object function file line".split()
TEXTS = {"object", "function", "file"}
PYTHON = {"MEMPROF_PYTHON": sys.executable}


class Arrow(MixedCase):
    def expected(self, *arguments, columns=COLUMNS):
        run = self.report("dump", "--format=csv", "--columns", ",".join(columns), *arguments)
        rows = list(csv.DictReader(io.StringIO(run.stdout)))
        self.assertTrue(rows)
        return {name: [row[name] if name in TEXTS else int(row[name], 0) for row in rows]
                for name in columns}

    def exported(self, kind, *arguments, **options):
        self.report("dump", "--format", kind, "-o", "out", *arguments, env=PYTHON, **options)
        if kind == "parquet":
            return pa.parquet.read_table(self.folder / "out")
        return pa.ipc.open_stream((self.folder / "out").read_bytes()).read_all()

    def assertRows(self, table, expected):
        self.assertEqual(table.column_names, list(expected))
        for name in expected:
            self.assertSameSequence(table[name].to_pylist(), expected[name])

    def test_both_formats_have_the_rows_of_csv(self):
        traces = self.record_mixed(1), self.record_mixed(0)
        expected = self.expected(*traces)
        self.assertRows(self.exported("parquet", *traces), expected)
        stream = self.exported("arrow", *traces)
        self.assertRows(stream, expected)
        coded = {field.name for field in stream.schema if pa.types.is_dictionary(field.type)}
        self.assertEqual(coded, TEXTS | {"line"})

    def test_filters_columns_and_standard_input(self):
        trace = self.record_mixed(2)
        for filters in (["--thread=0,2", "--instructions=400K+300K", "--no-libc"],
                        ["--phase=last", "--function=scat*", "--no-stack"],
                        ["--object=heap at *", "--depth=2", "--within=round_of",
                         f"--address=1+{2**47}"]):
            columns = ["address", "object", "non_temporal", "instruction"]
            self.assertRows(self.exported("arrow", *filters, "--columns", ",".join(columns), "-",
                                          input=trace.read_bytes()),
                            self.expected(*filters, trace, columns=columns))
        self.assertIn("no access passes the filters", self.report(
            "dump", "--format=arrow", "--function=none", "-o", "out", trace, env=PYTHON).stderr)
        empty = self.exported("parquet", "--thread=9", trace)
        self.assertEqual((empty.num_rows, empty.column_names), (0, COLUMNS))

    def test_duckdb_reads_the_stream_and_the_file(self):
        path = self.record_mixed(2)
        summary = self.summary(path)
        expected = [(False, summary["reads"], summary["bytes_read"]),
                    (True, summary["writes"], summary["bytes_written"])]
        query = "select write, count(*), sum(size) from {} group by write order by write"
        with memprof.open(path) as trace, duckdb.connect() as database:
            trace.to_parquet(self.folder / "a.parquet")
            for table in f"'{self.folder}/a.parquet'", "stream":
                database.register("stream", trace.arrow())
                self.assertEqual(database.sql(query.format(table)).fetchall(), expected)
                database.register("stream", trace.arrow())
                self.assertEqual(
                    database.sql(f"select count(*), min(address) > 0, max(line) > 0 from {table} "
                                 "where function = 'scatter'").fetchall(),
                    [(self.summary("--function=scatter", path)["accesses"], True, True)])
            self.assertRaisesRegex(ValueError, "is a trace", trace.to_parquet, path)
            self.assertEqual(pa.table(trace).num_rows, summary["accesses"])

    def test_failures_name_their_cause_and_leave_no_file_that_looks_whole(self):
        trace = self.record_mixed(12)
        data = trace.read_bytes()
        self.write("out", "earlier")
        for arguments, python, status, words in [
                ([trace], "/no/python", 1, "cannot run /no/python"),
                (["--columns=value", trace], sys.executable, 2, "only csv has"),
                (["--last=3", trace], sys.executable, 2, "--last"),
                ([self.write("text", "text")], sys.executable, 1, "not a MemProf trace")]:
            run = self.report("dump", "--format=parquet", "-o", "out", *arguments, status=status,
                              env={"MEMPROF_PYTHON": python})
            self.assertIn(words, run.stderr)
            self.assertEqual((self.folder / "out").read_text(), "earlier")
        trace.write_bytes(data[:-200] + bytes(50) + data[-150:])
        run = self.report("dump", "--format=parquet", "-o", "out", trace, status=1, env=PYTHON)
        self.assertRegex(run.stderr, r"^memprof-report: .*corrupt chunk at offset.*\n$")
        self.assertRaises(pa.ArrowInvalid, pa.parquet.read_table, self.folder / "out")

    def test_a_python_without_the_packages_is_named(self):
        trace = self.record_mixed(0)
        for module in "pyarrow", "numpy":
            self.write(f"hiding/{module}.py", "raise ImportError('it is hidden')")
            run = self.report("dump", "--format=arrow", trace, status=1,
                              env={**PYTHON, "PYTHONPATH": self.folder / "hiding"})
            self.assertRegex(run.stderr, r"^memprof-report: .*pyarrow.*it is hidden.*\n$")

    def test_a_reader_that_leaves_ends_the_export_quietly(self):
        with subprocess.Popen([REPORT, "dump", "--format=arrow", self.record_mixed(2)],
                              env=clean_environment(**PYTHON), stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as export:
            export.stdout.read(10)
            export.stdout.close()
            self.assertEqual(export.stderr.read(), b"")
