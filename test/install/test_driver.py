"""memprof-cc and memprof-c++ can stand in for a compiler."""

import shutil

from install.installation import ProjectCase
from link.common import FREESTANDING
from support import BUILD, CLANG, clang_version

CC, CXX = BUILD / "bin/memprof-cc", BUILD / "bin/memprof-c++"
SOURCES = ["-O2", "main.c", "fill.cpp"]


class Driver(ProjectCase):
    def cc(self, *arguments, **options):
        return self.command(CC, *arguments, **options)

    def prints_values(self, program="./a.out"):
        return "I am storing" in self.execute(program).stdout

    def test_no_step_warns_of_the_drivers_flags(self):
        self.write("empty.S", '#define NOTHING\n.section .note.GNU-stack,"",%progbits\n')
        self.write("plain.s", '.section .note.GNU-stack,"",%progbits\n')
        steps = [("-E", "main.c", "-o", "main.i"), ("-O2", "-S", "main.i"), ("-c", "main.s"),
                 ("-O2", "-c", "fill.cpp", "empty.S", "plain.s"), ("-M", "main.c"),
                 ("-r", "fill.o", "empty.o", "plain.o", "-o", "part.o"), ("main.o", "part.o")]
        for step in steps:
            self.assertEqual(self.cc("-Wall", "-Werror", *step).stderr, "")
        self.assertTraced("a.out")

    def test_static_programs(self):
        for flags in (["-static"], ["-static-pie"], ["-static", "-x", "c++"], ["@static.rsp"]):
            with self.subTest(flags=flags):
                self.write("static.rsp", "-static")
                self.cc("-O2", "main.c", *flags, "fill.cpp")
                self.assertIn("static", self.command("file", "a.out").stdout)
                self.assertTraced("a.out")

    def test_static_programs_that_choose_their_own_libraries(self):
        self.cc(*SOURCES, "-static", "-nodefaultlibs", "-Wl,--start-group", "-lc", "-lgcc",
                "-lgcc_eh", "-Wl,--end-group")
        self.assertTraced("a.out")
        self.cc(self.write("bare.c", FREESTANDING), "-static", "-nostdlib")
        self.assertIn("nothing is recorded", self.execute("./a.out", status=45).stderr)

    def test_the_names_with_clang_in_them(self):
        self.write("new.cpp", "int *made = new int;")
        self.command(BUILD / "bin/memprof-clang", "-O2", "-c", "main.c")
        self.command(BUILD / "bin/memprof-clang++", "-O2", "main.o", "fill.cpp", "new.cpp")
        self.assertTraced("a.out", writes=1001)

    def test_a_shared_library_and_its_program_share_one_runtime(self):
        self.command(CXX, "-O2", "-shared", "-fPIC", "-Wl,-z,defs", "fill.cpp", "-o", "fill.so")
        self.cc("-O2", "main.c", self.folder / "fill.so")
        self.assertTraced("a.out")

    def test_cxx_links_the_cxx_library(self):
        self.write("throw.cpp", "int main() { try { throw 7; } catch (int n) { return n; } }")
        self.command(CXX, "throw.cpp")
        self.assertIn("MemProf Results", self.execute("./a.out", status=7).stderr)

    def test_standard_input_and_files_after_two_dashes(self):
        self.cc("-O2", "-c", "-x", "c", "-", "-o", "main.o",
                input=(self.folder / "main.c").read_text())
        self.cc("-O2", "-static", "--", "main.o", "fill.cpp")
        self.assertTraced("a.out")

    def test_ways_to_give_the_mode(self):
        self.write("outer.rsp", '-O2\r\n@inner.rsp\r\n-o "a b"\r\n')
        self.write("inner.rsp", "\ufeff'--memprof-mode'=val\\ues")
        for words, variable, values in [(["--memprof-mode=Values "], None, True),
                                        (["--memprof-mode", "values"], "ordered", True),
                                        ([], " VALUES", True), ([], "", False),
                                        (["--memprof-mode=fast"], "values", False)]:
            with self.subTest(words=words, variable=variable):
                self.cc(*words, *SOURCES, env={"MEMPROF_MODE": variable})
                self.assertEqual(self.prints_values(), values)
        self.cc("@outer.rsp", *SOURCES)
        self.assertTrue(self.prints_values("./a b"))

    def test_ways_to_list_instructions(self):
        for words, variable, listed in [(["--memprof-instructions"], "0", True), ([], " On", True),
                                        (["--memprof-instructions=0"], "1", False),
                                        ([], None, False)]:
            with self.subTest(words=words, variable=variable):
                self.cc(*words, *SOURCES, env={"MEMPROF_INSTRUCTIONS": variable})
                self.report("dump", "--format=champsim", self.record("./a.out").trace,
                            status=0 if listed else 1)

    def test_a_response_file_too_long_for_a_command_line(self):
        self.write("long.rsp", f"-DPADDING={'x' * 200000} main.c fill.cpp")
        self.cc("-O2", "@long.rsp")
        self.assertTraced("a.out")

    def test_excluded_files_are_left_out(self):
        self.write("list", "\r\n*/nothing/*\r\n*fill.cpp\r\n")
        self.cc("--memprof-exclude=list", *SOURCES)
        self.assertTraced("a.out", writes=0)

    def test_a_file_is_excluded_by_where_it_is_however_that_is_spelt(self):
        self.write("proj/src/vendor/z.cpp", (self.folder / "fill.cpp").read_text())
        build = self.folder / "proj/build"
        build.mkdir()
        (build / "link").symlink_to("../src/vendor")
        self.cc("-O2", "-c", "main.c")
        for pattern, source, flag, writes in [("proj/src/vendor", "../src/vendor", "-g", 0),
                                              ("proj/src/vendor", "../src/vendor", "-g0", 0),
                                              ("proj/src/vendor", "link", "-g", 0),
                                              ("build/link", "link", "-g", 0),
                                              ("../src/vendor", "../src/vendor", "-g", 0),
                                              ("proj/build", "../src/vendor", "-g", 1000)]:
            with self.subTest(pattern=pattern, source=source, flag=flag):
                self.cc("--memprof-exclude", self.write("list", pattern), "-O2", flag,
                        f"{source}/z.cpp", self.folder / "main.o", cwd=build)
                self.assertTraced(build / "a.out", writes=writes)

    def test_openmp_takes_the_clang_that_has_it(self):
        for name in "without", "with":
            fake = self.write(f"{name}/bin/clang-{clang_version()}", f"#!/bin/sh\necho {name}\n")
            fake.chmod(0o755)
        self.write(f"with/lib/clang/{clang_version()}/include/omp.h", "")
        path = {"PATH": f"{self.folder}/without/bin:{self.folder}/with/bin"}
        for flag, chosen in ("-fopenmp", "with\n"), ("-fopenmp-simd", "without\n"):
            self.assertEqual(self.cc(flag, env=path).stdout, chosen)

    def test_wrong_usage_gets_one_line_with_the_choices(self):
        for word, hint in [("--memprof-mode=slow", "fast, ordered and values"),
                           ("--memprof-mode=fast values", "fast, ordered and values"),
                           ("--memprof-mood=fast", "--memprof-mode=MODE"),
                           ("--memprof-mode", "no value"),
                           ("--memprof-instructions=2", "take 1 or 0"),
                           ("--memprof-exclude=absent", "'absent': No such file")]:
            with self.subTest(word=word):
                (line,) = self.cc("main.c", word, status=2).stderr.splitlines()
                self.assertIn(hint, line)

    def test_a_response_file_that_includes_itself_is_refused(self):
        self.write("loop.rsp", "@loop.rsp")
        self.assertIn("loop.rsp", self.cc("@loop.rsp", status=1).stderr)

    def test_the_clang_is_the_one_named_or_else_the_first_on_path(self):
        fake = self.write(f"bin/clang-{clang_version()}", "#!/bin/sh\necho fake\n")
        fake.chmod(0o755)
        path = {"PATH": f"{fake.parent}:/usr/bin"}
        self.assertEqual(self.cc("--version", env=path).stdout, "fake\n")
        named = self.cc("-dumpversion", env={**path, "MEMPROF_CLANG": shutil.which(CLANG)})
        self.assertRegex(named.stdout, rf"^{clang_version()}\.")
        self.assertIn("no 'absent' on PATH", self.cc("--memprof-clang=absent", status=1).stderr)


class Ccache(ProjectCase):
    def build(self, *words, **environment):
        """Returns whether the object came from the cache, and what the program then prints."""
        log = self.fresh_path("log")
        environment.update(CCACHE_DIR=self.folder / "cache", CCACHE_STATSLOG=log,
                           CCACHE_DISABLE=None, CCACHE_SLOPPINESS="include_file_mtime,"
                           "include_file_ctime")
        self.command("ccache", CC, "-O2", "-MD", "-c", "main.c", *words, env=environment)
        self.command(CC, "-O2", "main.o", "fill.cpp")
        return "cache_hit" in log.read_text(), self.execute("./a.out").stdout

    def test_a_change_of_mode_is_not_masked(self):
        self.assertEqual(self.build(), (False, ""))
        self.assertIn("I am loading", self.build(MEMPROF_MODE="values")[1])
        self.assertEqual(self.build(), (True, ""))
        self.assertIn("I am loading", self.build("--memprof-mode=values")[1])

    def test_nor_a_listing(self):
        self.assertEqual([self.build(MEMPROF_INSTRUCTIONS=value)[0] for value in ("", "1", "0")],
                         [False, False, True])

    def test_nor_in_depend_mode(self):
        self.assertEqual(self.build(CCACHE_DEPEND=1)[1], "")
        self.assertIn("I am loading", self.build(CCACHE_DEPEND=1, MEMPROF_MODE="values")[1])

    def test_a_change_in_the_list_is_not_masked(self):
        for pattern, reads in (("*main.c", 0), ("*mane.c", 300)):
            self.write("list", pattern)
            self.build("--memprof-exclude=list")
            self.assertTraced("a.out", reads=reads)
