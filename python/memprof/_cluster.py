"""A Dask data frame whose partitions are stretches of threads. A task holds no data: it names a
file and a stretch, so any worker that sees the file can run it, or run it again."""

import os
from dataclasses import dataclass, replace
from typing import Any, Iterable, NamedTuple, Optional, Union

import numpy as np

from . import _rows
from ._batch import Columns
from ._errors import InvalidArgumentError, UnreadableTraceError, optional_module
from ._filters import Filters, Option
from ._trace import Info, Partition, Path, Trace, find_traces

_BATCH = 1 << 20


class _Task(NamedTuple):
    path: str
    number: int
    info: Info
    partition: Partition


def _join(name: str, parts: list[Any]) -> Any:
    """Categories are those that occur, or grouping by several columns would multiply them all."""
    pandas = optional_module("pandas", "Dask")
    kind = _rows.TYPES[name]
    if not kind.hasobject:
        plain = [part.values.take(part.codes) if _rows.is_coded(name) else part for part in parts]
        return np.concatenate(plain) if plain else np.empty(0, kind)
    none = _rows.Coded(np.empty(0, np.int32), np.empty(0, kind))
    return pandas.api.types.union_categoricals(
        [_categorical(pandas, part) for part in parts or [none]], sort_categories=True)


def _categorical(pandas: Any, column: _rows.Coded) -> Any:
    occurs = np.bincount(column.codes, minlength=len(column.values)) > 0
    codes = (np.cumsum(occurs, dtype=np.int32) - 1).take(column.codes)
    return pandas.Categorical.from_codes(codes, pandas.Index(column.values[occurs], dtype=object))


def _frame(names: list[str], rows: list[_rows.Rows]) -> Any:
    return optional_module("pandas", "Dask").DataFrame(
        {name: _join(name, [part.pop(name) for part in rows]) for name in names}, copy=False)


@dataclass(frozen=True)
class _Reader:
    """Dask's DataFrameIOFunction, so that only the columns that a query uses are read."""

    options: list[Option]
    columns: list[str]

    def project_columns(self, columns: list[str]) -> "_Reader":
        return replace(self, columns=list(columns) or ["write"])

    def __call__(self, task: _Task) -> Any:
        own = Filters(task.partition.thread, task.partition.instructions).options()
        options = [*own, *(each for each in self.options
                           if each[0] not in ("thread", "instructions"))]
        with Trace(task.path, options, warns=False) as trace:
            if trace.info != task.info:
                raise UnreadableTraceError(f"{task.path}: the file has changed since the data "
                                           "frame was made")
            return _frame(self.columns, list(_rows.read(trace, task.number, self.columns, _BATCH)))


def _tasks(paths: list[str], options: list[Option], instructions: int) -> list[_Task]:
    tasks = []
    for number, path in enumerate(paths):
        if not os.path.isfile(path):
            raise InvalidArgumentError(f"{path}: workers need a regular file, which all can open")
        with Trace(path, options) as trace:
            # A data frame needs a partition, even for no rows.
            parts = trace.partitions(instructions) or [Partition(0, (2**63, 1))]
            tasks += [_Task(os.path.abspath(path), number, trace.info, part) for part in parts]
    return tasks


def dask(traces: Union[Path, Iterable[Path]], filters: Optional[Filters] = None, *,
         columns: Columns = None, partition_instructions: int = 10_000_000, **more: Any) -> Any:
    """A dask.dataframe.DataFrame of the accesses in a trace, a folder of traces, or several such.

    Filters are given as one object, or as the keywords of open(). Rows come by trace, then by
    thread, then in program order. Every worker must see the files under the same paths.
    """
    frames = optional_module("dask.dataframe", "memprof.dask")
    given = [traces] if isinstance(traces, (str, os.PathLike)) else traces
    paths = list(dict.fromkeys(path for name in given for path in find_traces(name)))
    if not paths:
        raise InvalidArgumentError("name at least one trace")
    options = list(replace(filters or Filters(), **more).options())
    reader = _Reader(options, _rows.choose(columns))
    meta = frames.utils.clear_known_categories(_frame(reader.columns, []))
    return frames.from_map(reader, _tasks(paths, options, partition_instructions), meta=meta,
                           label="read-memprof", enforce_metadata=False)
