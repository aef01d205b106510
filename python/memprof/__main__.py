"""memprof-report runs this folder as a script. The folder around it stays off the module path, as
it may hold the packages of another Python."""

import importlib
import importlib.util
import sys
from pathlib import Path

folder = Path(__file__).parent
sys.path[:] = [entry for entry in sys.path if Path(entry) != folder]
spec = importlib.util.spec_from_file_location("memprof", folder / "__init__.py")
assert spec and spec.loader
sys.modules["memprof"] = importlib.util.module_from_spec(spec)
try:
    spec.loader.exec_module(sys.modules["memprof"])
except ImportError as error:
    sys.exit(f"memprof-report: this format needs NumPy and pyarrow in {sys.executable}, or another "
             f"Python in MEMPROF_PYTHON: {error}")
sys.exit(importlib.import_module("memprof._export").main())
