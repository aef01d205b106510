"""A Dask data frame whose partitions are stretches of threads. A task holds no data: it names a
file and a stretch, so any worker that sees the file can run it, or run it again."""

import itertools
import os
from dataclasses import dataclass, replace
from typing import Any, Iterable, NamedTuple, Optional, Union

import numpy as np

from . import _rows
from ._batch import Column, Columns
from ._errors import InvalidArgumentError, UnreadableTraceError, optional_module
from ._filters import Filters, Option
from ._trace import Info, Partition, Path, Trace, find_traces

_BATCH = 1 << 20


class _Task(NamedTuple):
    path: str
    number: int
    info: Info
    partition: Partition


def _pandas() -> Any:
    return optional_module("pandas", "memprof.dask")


def _series(column: Union[Column, _rows.Coded], categories: Any) -> Any:
    pandas = _pandas()
    if not isinstance(column, _rows.Coded):
        return pandas.Series(column, copy=False)
    if not column.values.dtype.hasobject:
        return pandas.Series(column.values.take(column.codes), copy=False)
    values = pandas.Index(column.values, dtype=str)
    if categories is None:
        return pandas.Series(values.take(column.codes))
    codes = categories.categories.get_indexer(values).astype(np.int32).take(column.codes)
    return pandas.Series(pandas.Categorical.from_codes(codes, dtype=categories))


def _frame(names: list[str], rows: Iterable[_rows.Rows], categories: dict[str, Any]) -> Any:
    pandas = _pandas()
    empty: _rows.Rows = {name: _rows.Coded(np.empty(0, np.int32), np.empty(0, _rows.TYPES[name]))
                         for name in names}
    parts = [pandas.DataFrame({name: _series(part[name], categories.get(name)) for name in names},
                              copy=False) for part in itertools.chain([empty], rows)]
    return pandas.concat(parts[1:] or parts, ignore_index=True)


@dataclass(frozen=True)
class _Reader:
    """Only the columns that a query uses are read. Dask passes them as an argument, or before 2024
    through project_columns."""

    options: list[Option]
    columns: list[str]
    categories: dict[str, Any]

    def project_columns(self, columns: list[str]) -> "_Reader":
        return replace(self, columns=list(columns) or ["write"])

    def __call__(self, task: _Task, columns: Optional[list[str]] = None) -> Any:
        names = self.columns if columns is None else list(columns) or ["write"]
        own = Filters(task.partition.thread, task.partition.instructions).options()
        options = [*own, *(each for each in self.options
                           if each[0] not in ("thread", "instructions"))]
        with Trace(task.path, options, warns=False) as trace:
            if trace.info != task.info:
                raise UnreadableTraceError(f"{task.path}: the file has changed since the data "
                                           "frame was made")
            return _frame(names, _rows.read(trace, task.number, names, _BATCH), self.categories)


def _plan(paths: list[str], options: list[Option], names: list[str],
          instructions: int) -> tuple[_Reader, list[_Task]]:
    """The sites' names are categories. Those of objects are not known until all is read."""
    texts: dict[str, set[str]] = {name: set() for name in names
                                  if name in _rows.OF_SITE and _rows.TYPES[name].hasobject}
    tasks = []
    for number, path in enumerate(paths):
        if not os.path.isfile(path):
            raise InvalidArgumentError(f"{path}: workers need a regular file, which all can open")
        with Trace(path, options) as trace:
            for name, known in texts.items():
                known.update(trace.sites[name][np.isin(trace.sites["kind"], ["read", "write"])])
            # A data frame needs a partition, even for no rows.
            parts = trace.partitions(instructions) or [Partition(0, (2**63, 1))]
            tasks += [_Task(os.path.abspath(path), number, trace.info, part) for part in parts]
            next(trace.batches("write", 1), None)  # warns if the filters leave nothing
    pandas = _pandas()
    categories = {name: pandas.CategoricalDtype(pandas.Index(sorted(known), dtype=str))
                  for name, known in texts.items()}
    return _Reader(options, names, categories), tasks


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
    reader, tasks = _plan(paths, options, _rows.choose(columns), partition_instructions)
    return frames.from_map(reader, tasks, meta=_frame(reader.columns, [], reader.categories),
                           label="read-memprof", enforce_metadata=False)
