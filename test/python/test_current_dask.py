"""test_cluster.py once more with conda-forge's Dask, whose data frames were written anew since
Debian's."""

from support.pythons import import_memprof

import_memprof("dask", "distributed", "pandas", "pyarrow")
from python.test_cluster import Cluster  # noqa: E402

__all__ = ["Cluster"]
