"""The rows of Arrow, Parquet and Dask: a batch's columns, joined with the trace's tables."""

from typing import TYPE_CHECKING, Any, Iterator, NamedTuple, Union

import numpy as np

from . import _batch
from ._batch import Column, Columns

if TYPE_CHECKING:
    from ._trace import Trace

USUAL = ["trace", "thread", "instruction", "time", "address", "size", "write", "site", "object",
         "function", "file", "line"]
# The types of the sites' fields.
OF_SITE = {name: np.dtype(kind) for name, kind in dict(
    function="O", file="O", line="u4", user_function="O", user_file="O", user_line="u4",
    operand="u4", space="u4", libc="?", atomic="?", non_temporal="?").items()}
TYPES: dict[str, "np.dtype[Any]"] = {
    "trace": np.dtype("u4"), **{name: _batch.TYPES[name] for name in _batch.USUAL},
    "object": np.dtype("O"), **OF_SITE}


class Coded(NamedTuple):
    """A column as places in a list of distinct values."""

    codes: Column
    values: Column


Rows = dict[str, Union[Column, Coded]]


def choose(columns: Columns) -> list[str]:
    return _batch.choose(columns, TYPES, USUAL)


def is_coded(name: str) -> bool:
    return TYPES[name].hasobject or name == "line"


def _coded(field: Column) -> Coded:
    values, codes = np.unique(field, return_inverse=True)
    return Coded(codes.astype(np.int32), values)


def _sources(names: list[str]) -> list[str]:
    needed = {"site" if name in OF_SITE else name for name in names}
    return [name for name in _batch.TYPES if name in needed] or ["write"]


def read(trace: "Trace", number: int, names: list[str], size: int) -> Iterator[Rows]:
    """`number` is for the column `trace`. The same `values` come again for as long as they hold."""
    fields = {name: _coded(trace.sites[name]) for name in names if name in OF_SITE}
    for batch in trace.batches(_sources(names), size):
        if "object" in names and ("object" not in fields
                                  or len(fields["object"].codes) != len(trace.objects)):
            fields["object"] = _coded(trace.objects["name"])
        rows: Rows = {}
        for name in names:
            if name in fields:
                codes, values = fields[name]
                codes = codes.take(batch["object" if name == "object" else "site"])
                rows[name] = Coded(codes, values) if is_coded(name) else values.take(codes)
            else:
                rows[name] = (np.full(len(batch), number, TYPES[name]) if name == "trace"
                              else batch[name])
        yield rows
