"""An open trace."""

import ctypes
import os
import threading
import warnings
import weakref
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Iterator, NamedTuple, Optional, Union

from . import _arrow, _batch, _errors, _native, _tables
from ._batch import Batch, Columns
from ._errors import InvalidArgumentError
from ._filters import Addresses, Filters, Names, Option, Stretch, Threads

Path = Union[str, "os.PathLike[str]"]


@dataclass(frozen=True)
class Info:
    program: str
    host: str
    pid: int
    rank: Optional[int]
    format_version: int
    run_start: int  # nanoseconds since 1970, or 0
    complete: bool  # the runtime finished the trace, and `lost` is 0
    partial: bool   # a skip, a limit or a stop took effect
    lost: int


class Partition(NamedTuple):
    """For open(path, threads=thread, instructions=instructions)."""

    thread: int
    instructions: tuple[int, int]


def _info_of(info: _native.Info) -> Info:
    return Info(_native.text(info.program), _native.text(info.host), info.pid,
                info.rank if info.rank >= 0 else None, info.format_version, info.run_start,
                info.complete, info.partial, info.lost)


def _is_trace(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    failure = _native.Failure()
    _native.close(_native.open(os.fsencode(path), _native.BY_THREAD, failure))
    return (_errors.BY_STATUS.get(failure.status) is not _errors.UnreadableTraceError
            or os.fspath(path).endswith(".live"))


class Trace:
    """Use open(). It has one position: to begin a reading ends the one before."""

    def __init__(self, path: Path, options: Iterable[Option], warns: bool = True) -> None:
        self.path = os.fspath(path)
        self._options = list(options)
        self._warns = warns
        # The library runs without the interpreter's lock, and Arrow's readers use other threads.
        self._lock = threading.RLock()
        self._reading: Optional[object] = None
        self._extras = self._extras_known = 0  # of that reading; of those that have ended
        self._tables: dict[str, _tables.Table] = {}
        failure = _native.Failure()
        self._handle: int = _native.open(os.fsencode(path), _native.MERGED_LAZILY, failure)
        failure.check(self.path)
        self._close = weakref.finalize(self, _native.close, self._handle)
        self._close.atexit = False
        self._select(0)
        info = _native.info(self._handle).contents
        self.info = _info_of(info)
        if warns and not info.complete:
            warnings.warn(f"{self.path}: {_native.text(info.warning)}",
                          _errors.IncompleteTraceWarning, stacklevel=3)

    def close(self) -> None:
        """The tables that have been asked for stay."""
        with self._lock:
            self._close()

    def __enter__(self) -> "Trace":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Trace {self.path!r} of {self.info.program}>"

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        with self._lock:
            if not self._close.alive:
                raise InvalidArgumentError(f"{self.path}: the trace is closed")
            return function(self._handle, *arguments)

    def _try(self, function: Callable[..., Any], *arguments: object) -> Any:
        failure = _native.Failure()
        result = self._call(function, *arguments, failure)
        failure.check(self.path)
        return result

    def _select(self, extras: int) -> None:
        filters = (_native.Filter * len(self._options))(
            *(_native.Filter(name.encode(), value if value is None else os.fsencode(value))
              for name, value in self._options))
        self._reading = None
        self._try(_native.select, filters, len(filters), extras)

    def batches(self, columns: Columns = None, size: int = 1 << 14) -> Iterator[Batch]:
        """Reads from the start, in one order over all threads. All batches but the last have `size`
        accesses. `columns` are those of Batch; by default all but `call_path`."""
        names = _batch.choose(columns, _batch.TYPES, _batch.USUAL)
        if size < 1:
            raise InvalidArgumentError(f"a batch has at least one access, not {size}")
        self._extras = ((_native.WITH_OBJECTS if "object" in names else 0)
                        | (_native.WITH_CALL_PATHS if "call_path" in names else 0))
        self._select(self._extras)
        self._reading = object()
        return self._read(names, int(size), self._reading)

    def __iter__(self) -> Iterator[Batch]:
        return self.batches()

    def _read(self, names: list[str], size: int, reading: object) -> Iterator[Batch]:
        layout, count, total = _batch.Layout(names, size), size, 0
        try:
            while count == size:
                if self._reading is not reading:
                    raise InvalidArgumentError(f"{self.path}: another reading has begun since; "
                                               "open the trace twice to read it twice at once")
                block, addresses = layout.new_block()
                pointers = (ctypes.c_void_p * len(addresses))(*addresses)
                count = self._try(_native.read, pointers, len(pointers), size)
                total += count
                if count < size:
                    self._end_reading(total)
                if count:
                    yield layout.batch(block, count)
        finally:
            if self._reading is reading:
                self._reading = None

    def _warn(self, warning: str) -> None:
        if self._warns:
            warnings.warn(f"{self.path}: {warning}", _errors.TraceWarning, stacklevel=4)

    def _end_reading(self, accesses: int) -> None:
        if not accesses and any(name != "depth" for name, _ in self._options):
            self._warn("no access passes the filters")
        self._extras_known |= self._extras
        if self._extras & _native.WITH_OBJECTS:
            self._tables["objects"] = self._call(_tables.objects)
        warning = _native.text(self._call(_native.call_path_warning))
        if warning and self._extras & _native.WITH_CALL_PATHS:
            self._warn(warning)

    def _table(self, name: str, count: Callable[..., Any]) -> _tables.Table:
        if name not in self._tables or len(self._tables[name]) != self._call(count):
            self._tables[name] = self._call(getattr(_tables, name))
        return self._tables[name]

    def _learn(self, column: str, extra: int) -> None:
        """Objects and call paths are numbered as they are read."""
        if self._extras_known & extra or (self._reading and self._extras & extra):
            return
        if self._reading:
            raise InvalidArgumentError(f"{self.path}: the reading under way lacks the column "
                                       f"{column!r}, so its table must be asked for before")
        for _ in self.batches([column]):
            pass

    @property
    def sites(self) -> _tables.Table:
        """A row for each value of `site`."""
        if "sites" not in self._tables:
            self._tables["sites"] = self._call(_tables.sites)
        return self._tables["sites"]

    @property
    def objects(self) -> _tables.Table:
        """A row for each value of `object`: during a reading those so far, else all."""
        self._learn("object", _native.WITH_OBJECTS)
        if self._extras_known & _native.WITH_OBJECTS:
            return self._tables["objects"]
        return self._table("objects", _native.object_count)

    @property
    def call_paths(self) -> _tables.Table:
        """A row for each value of `call_path`, likewise: its last call, and its parent."""
        self._learn("call_path", _native.WITH_CALL_PATHS)
        return self._table("call_paths", _native.call_path_count)

    def frames(self, site: int, call_path: int = 0) -> list[_tables.Place]:
        """The function, file and line of each frame of an access, innermost first."""
        if not (0 <= site < self._call(_native.site_count)
                and 0 <= call_path < max(self._call(_native.call_path_count), 1)):
            raise InvalidArgumentError(f"{self.path}: no site {site} or no call path {call_path}")
        found: list[_tables.Place] = self._call(_tables.frames, int(site), int(call_path))
        return found

    def partitions(self, instructions: int) -> list[Partition]:
        """Cuts the selection into stretches of at most so many instructions of one thread."""
        if instructions < 1:
            raise InvalidArgumentError("a partition must hold at least one instruction")
        self._select(0)
        count = ctypes.c_size_t()
        parts = self._try(_native.partition, min(int(instructions), 2**64 - 1), count)
        return [Partition(part.thread, (part.first, part.count)) for part in parts[:count.value]]

    def arrow(self, columns: Columns = None, size: int = 1 << 17) -> Any:
        """Reads from the start, as a pyarrow.RecordBatchReader."""
        return _arrow.stream([lambda: self], columns, size, closes=False)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.arrow().__arrow_c_stream__(requested_schema)

    def to_parquet(self, destination: Any, columns: Columns = None) -> None:
        """Writes to a path or a binary file, but never over a trace."""
        if isinstance(destination, (str, os.PathLike)) and _is_trace(destination):
            raise InvalidArgumentError(f"{os.fspath(destination)} is a trace; name another file")
        _arrow.write_parquet(self.arrow(columns, _arrow.ROW_GROUP), destination)


def find_traces(path: Path) -> list[str]:
    """The traces that memprof-report would read for a file or a folder, in its order."""
    paths: list[str] = []
    left_out: list[str] = []
    failure = _native.Failure()
    _native.find_traces(os.fsencode(path),
                        _native.TextTaker(lambda _, found: paths.append(os.fsdecode(found))),
                        _native.TextTaker(lambda _, text: left_out.append(_native.text(text))),
                        None, failure)
    if failure.status and not os.path.exists(path):
        raise _errors.TraceNotFoundError(_native.text(failure.message))
    failure.check(None)
    for warning in left_out:
        warnings.warn(warning, _errors.TraceWarning, stacklevel=2)
    return paths


def open(path: Path, *, threads: Threads = None, instructions: Stretch = None,
         phases: Names = None, addresses: Addresses = None, functions: Names = None,
         objects: Names = None, within: Names = None, no_stack: bool = False,
         no_libc: bool = False, depth: int = 1) -> Trace:
    """Opens one trace, or standard input for "-". The rest is as in Filters."""
    filters = Filters(threads, instructions, phases, addresses, functions, objects, within,
                      no_stack, no_libc, depth)
    paths = find_traces(path)
    if len(paths) != 1:
        raise InvalidArgumentError(f"{os.fspath(path)} stands for {len(paths)} traces; open one of "
                                   "memprof.find_traces(), or all with memprof.dask()")
    return Trace(paths[0], filters.options())
