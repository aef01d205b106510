"""MemProf's traces as NumPy batches, Arrow streams and Dask data frames.

    with memprof.open("trace.bin", threads=[0]) as trace:
        for batch in trace.batches():
            print(batch.address[batch.write], trace.sites["line"][batch.site])
"""

from ._batch import Batch
from ._cluster import dask
from ._errors import (CorruptTraceError, Error, IncompleteTraceWarning, InvalidArgumentError,
                      OutOfMemoryError, TraceNotFoundError, TraceWarning, TruncatedTraceError,
                      UnreadableTraceError, UnsupportedTraceError)
from ._filters import Filters
from ._trace import Info, Partition, Trace, find_traces, open

__all__ = ["Batch", "CorruptTraceError", "Error", "Filters", "IncompleteTraceWarning", "Info",
           "InvalidArgumentError", "OutOfMemoryError", "Partition", "Trace", "TraceNotFoundError",
           "TraceWarning", "TruncatedTraceError", "UnreadableTraceError", "UnsupportedTraceError",
           "dask", "find_traces", "open"]
