"""Finds a Python that has the packages that a test needs. Debian's are for its own Python, which
need not be the one on the path, and conda-forge's are in the build folder."""

import functools
import os
import subprocess
import sys
import unittest

from .toolchain import BUILD

PACKAGES = BUILD / "lib/python3/dist-packages"
_CANDIDATES = [sys.executable, "/usr/bin/python3", str(BUILD / "conda/bin/python")]
_PROBE = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"


@functools.cache
def python_with(*modules):
    """Skips the test if there is none."""
    for python in filter(os.path.exists, _CANDIDATES):
        if subprocess.run([python, "-c", _PROBE, *modules]).returncode == 0:
            return python
    raise unittest.SkipTest("no Python has " + " and ".join(modules))


def import_memprof(*modules):
    """For the top of a test's file: starts the tests again in such a Python, unless this is one,
    and gives the build's package."""
    python = python_with("numpy", *modules)
    if python != sys.executable:
        os.execv(python, [python, "-B", "-m", sys.modules["__main__"].__spec__.name, *sys.argv[1:]])
    sys.path.insert(0, str(PACKAGES))
    import memprof
    return memprof
