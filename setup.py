"""For pip: builds libmemprof-trace with CMake, and puts it into the Python package."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from setuptools import Extension, setup  # type: ignore
from setuptools.command.build_ext import build_ext  # type: ignore

ROOT = Path(__file__).resolve().parent
LIBRARY = "libmemprof-trace.so.0"


class BuildLibrary(build_ext):  # type: ignore
    def get_ext_filename(self, fullname: str) -> str:
        return str(Path(*fullname.split(".")).with_name(LIBRARY))

    def build_extension(self, extension: Any) -> None:
        subprocess.run(["cmake", "-S", ROOT, "-B", self.build_temp, "-DMEMPROF_ONLY_LIBRARY=ON"],
                       check=True)
        subprocess.run(["cmake", "--build", self.build_temp, "--target", "memprof-trace",
                        "--parallel", str(len(os.sched_getaffinity(0)))], check=True)
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(self.build_temp, "lib", LIBRARY), target)


# setuptools would otherwise build in build/, and take all that CMake has put into build/lib.
with tempfile.TemporaryDirectory() as scratch:
    setup(version=re.findall(r"MemProf VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
          ext_modules=[Extension("memprof.library", [])], cmdclass={"build_ext": BuildLibrary},
          options={"build": {"build_base": scratch}})
