"""The golden traces of each version of the format read as they were made, in every view."""
# ctest: sanitized

import re
import shutil

from simulators.records import ChampSimCase
from support import BUILD, ROOT, Case, byte_set_model
from trace import chunks, forge, invalid
from trace.sample import ACCESSES, LIMIT, RUNS, SKIP, golden, side_file

VIEWS = ["summary", "sites", "objects", "cache", "reuse", "sharing", "timeline"]


class Golden(Case):
    version = 2

    def setUp(self):
        super().setUp()
        shutil.copytree(golden(self.version), self.folder, dirs_exist_ok=True)
        (self.folder / "killed.bin.live").write_bytes(side_file(self.version))

    def test_accesses_and_statistics(self):
        for name in RUNS:
            with self.subTest(name):
                expected = ACCESSES[SKIP:SKIP + LIMIT] if name == "window" else ACCESSES
                self.assertSameSequence([access[:5] for access in self.dump(f"{name}.bin")],
                                        [access[:5] for access in expected])
                model = byte_set_model([access[1:4] for access in expected])
                model.update(complete=name != "killed", lost=0)
                summary = self.summary(f"{name}.bin")
                self.assertEqual({key: summary[key] for key in model}, model)

    def test_values(self):
        lines = self.report("dump", "--format", "values", "values.bin").stdout.splitlines()
        self.assertSameSequence(lines, [
            f"I am storing {value} at address {address:#x}" if op == "W"
            else f"I am loading address {address:#x}" for _, op, address, _, _, value in ACCESSES])

    def test_marks_and_names(self):
        named = sum(op == "W" and address % 2**20 < 1024 for _, op, address, *_ in ACCESSES)
        for trace in "fast.bin", "ordered.bin", "killed.bin":
            self.assertEqual(self.summary("--phase", "second", trace)["accesses"],
                             len(ACCESSES) - 100)
            objects = {each["name"]: each for each in self.view("objects", trace)["objects"]}
            self.assertEqual(objects["cells"]["writes"], named)

    def test_kernels(self):
        """Two launches each move 32 by 32 floats through a tile. In the first, which has no
        padding, each warp reads a column from one bank."""
        self.assertEqual(chunks.version_of((self.folder / "gpu.bin").read_bytes()), self.version)
        view = self.view("gpu", "gpu.bin")
        self.assertEqual((view["launches"], view["reads"], view["writes"]), (2, 4096, 4096))
        self.assertEqual(sorted(row["bank_conflicts"] for row in view["spaces"]
                                if row["space"] == "shared"), [0, 32 * 31])

    def test_the_side_file_of_another_run_is_left_alone(self):
        cut = (self.folder / "fast.bin").read_bytes()[:-1]
        (self.folder / "killed.bin").write_bytes(cut)
        self.assertIn("cut short", self.report("killed.bin").stderr)

    def test_invalid_traces_get_one_line(self):
        for name, _, message in invalid.cases(self.version):
            for view in "summary", "dump":
                with self.subTest(name=name, view=view):
                    run = self.report(view, f"invalid/{name}.bin", status=1)
                    self.assertRegex(run.stderr, rf"\A.*{name}\.bin.*{re.escape(message)}.*\n\Z")
                    self.assertEqual(run.stdout, "")

    def test_the_example_in_the_librarys_manual(self):
        text = (ROOT / "docs/library.md").read_text()
        source = self.write("analysis.c", re.search(r"```c\n(.*?)```", text, re.S)[1])
        program = self.compile(source, plugin=False,
                               flags=f"-L{BUILD}/lib -Wl,-rpath,{BUILD}/lib -lmemprof-trace")
        self.assertIn("cannot open", self.command(program, status=1).stderr)
        shutil.copy(self.folder / "fast.bin", self.folder / "trace.bin")
        written = sum(size for _, op, _, size, *_ in ACCESSES if op == "W")
        self.assertEqual(self.command(program).stdout, f"{written} bytes written\n")


class GoldenOfVersion1(Golden):
    version = 1


class GoldenListing(ChampSimCase):
    def test_a_record_for_each_instruction(self):
        trace = golden(2) / "listed.bin"
        records = self.records("--thread", 1, trace)
        self.assertEqual(len(records), self.summary("--thread", 1, trace)["instructions"])
        self.assertSameSequence([at for each in records for at in each.loads + each.stores],
                                [access[2] for access in ACCESSES if access[0] == 1])


class Forged(Case):
    def save(self, data):
        path = self.fresh_path("forged-", ".bin")
        path.write_bytes(data)
        return path

    def test_unknown_chunks_are_skipped(self):
        wide = [2**32 - 1, 2**16 + chunks.MODULE]  # version 1's kinds have 32 bits
        for version, kinds in (2, [0, 99, 2**16 - 1]), (1, [0, 99, *wide]):
            unknown = [(kind, b"of a later version"[:kind]) for kind in kinds]
            trace = self.save(forge.trace(*unknown, forge.module(forge.table(version=version)),
                                          *unknown, forge.rows(forge.row_group()), version=version))
            self.report("check", trace)
            self.assertEqual([access[:5] for access in self.dump(trace)], [(0, "W", 4096, 4, "f")])

    def test_loop_starts_that_are_forged_rightly(self):
        group = forge.series_group(forge.LOOP_STARTS, 8, 2, forge.STRIDE, 2 * 5,
                                   forge.STRIDE, 2 * 100)
        trace = self.save(forge.trace(forge.module(forge.table()), forge.rows(group)))
        self.assertEqual([access.address - 4096 for access in self.dump(trace)],
                         [0, 4, 8, 12, 16, 100, 104, 108])

    def test_the_highest_numbers_and_the_longest_name(self):
        last, name = 2**24 - 1, "x" * 65536
        trace = self.save(forge.trace(forge.module(forge.table(f"\0{name}\0".encode()), last),
                                      forge.rows(forge.row_group(fragment=last), thread=last)))
        self.assertEqual([access[:5] for access in self.dump(trace)], [(last, "W", 4096, 4, name)])
        for view in VIEWS:
            self.view(view, trace)

    def test_an_access_at_the_end_of_the_address_space(self):
        trace = self.save(forge.one_row(2**64 - 2))
        self.assertEqual([access.address for access in self.dump(trace)], [2**64 - 5])
        for turns in 3, 2000:
            loop = forge.one_row(2**64 - 1 - turns, op=dict(stride=1),
                                 node=dict(period=1, steps=turns))
            self.assertEqual([access.address for access in self.dump(self.save(loop))],
                             [min(2**64 - 1 - turns + turn, 2**64 - 5) for turn in range(turns)])
        for view in VIEWS:
            self.view(view, trace)

    def test_vast_loops_that_give_nothing_take_no_time(self):
        loop = dict(period=1, steps_column=1)
        for op, skipped in [(dict(size=0), None), (dict(size=0, flags=4), None),
                            (dict(flags=4), 2**63), (dict(kind=forge.UNTRACED), 2**63)]:
            with self.subTest(op=op, skipped=skipped):
                trace = self.save(forge.one_row(2**62, skipped, op=op, node=loop))
                self.assertEqual(self.summary(trace)["accesses"], 0)
                self.assertEqual(self.report("dump", trace, timeout=30).stdout, "")

    def test_names_stay_text(self):
        name = b"</script>\"'\x1b[2J\xff\xc0\x80\r\n\xc2\x9b"
        trace = self.save(forge.trace(
            forge.module(forge.table(b"\0" + name + b"\0",
                                     locations=[dict(function=1, file=1, line=1)],
                                     globals=[dict(name=1, file=1, size_low=8)]),
                         addresses=[4096]), forge.rows(forge.row_group())))
        for words in ["dump"], *([view] for view in VIEWS):
            self.assertNotRegex(self.report(*words, trace).stdout, "[\x1b\r\x9b\ud800-\udfff]")
        for words in ["html"], ["dump", "--format", "csv"], *([view, "--json"] for view in VIEWS):
            self.assertNotRegex(self.report(*words, trace).stdout, "[\x1b\ud800-\udfff]", words)
        self.assertNotRegex(self.report("html", trace).stdout, r"""</script>\\?["&]""")
        for name in self.view("sites", trace)["sites"][0]["function"], self.dump(trace)[0].function:
            self.assertRegex(name, "^</script>\"'")
