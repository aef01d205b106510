"""The package works from a moved installation, and after pip has built it from the checkout."""

import shutil

from python.common import MixedCase
from support import BUILD, ROOT
from support.pythons import python_with

COUNT = ("import memprof, sys; print(sum(map(len, memprof.open(sys.argv[1]))));"
         "print(*{line.split()[-1] for line in open('/proc/self/maps') if 'libmemprof' in line})")


class Installing(MixedCase):
    def assertWorksFrom(self, python, packages, prefix):
        trace = self.record_mixed()
        count, library = self.command(python, "-c", COUNT, trace,
                                      env={"PYTHONPATH": packages}).stdout.split()
        self.assertEqual(int(count), self.summary(trace)["accesses"])
        self.assertTrue(library.startswith(str(prefix)), library)
        self.assertTrue((packages / "memprof/py.typed").exists())

    def test_cmake(self):
        python = python_with("numpy")
        self.command("cmake", "--install", BUILD, "--prefix", "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.assertWorksFrom(python, prefix / "lib/python3/dist-packages", prefix)

    def test_pip(self):
        python = python_with("numpy", "pip", "setuptools", "wheel")
        source, packages = self.folder / "source", self.folder / "packages"
        shutil.copytree(ROOT, source, ignore=lambda folder, names: [
            name for name in names if folder == str(ROOT) and name.startswith((".", "build"))])
        self.command(python, "-m", "pip", "install", "--no-index", "--no-deps",
                     "--no-build-isolation", "--no-cache-dir", "--target", packages, source,
                     timeout=280)
        shutil.rmtree(source)
        self.assertWorksFrom(python, packages, packages)
        self.assertEqual({path.name.split("-")[0] for path in packages.iterdir()}, {"memprof"})
