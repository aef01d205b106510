"""Arrow and Parquet, through pyarrow."""

import contextlib
import io
import itertools
import os
from typing import TYPE_CHECKING, Any, Callable, Iterable, Iterator

from . import _rows
from ._batch import Column, Columns
from ._errors import optional_module

if TYPE_CHECKING:
    from ._trace import Trace

ROW_GROUP = 1 << 20
# These mostly differ little from the row before. DuckDB cannot read BYTE_STREAM_SPLIT of integers.
_STEPPING = ("instruction", "time", "address")


def _pyarrow(module: str = "pyarrow") -> Any:
    return optional_module(module, "Arrow or Parquet")


def _type(name: str) -> Any:
    pa = _pyarrow()
    kind = _rows.TYPES[name]
    plain = pa.string() if kind.hasobject else pa.from_numpy_dtype(kind)
    return pa.dictionary(pa.int32(), plain) if _rows.is_coded(name) else plain


def _record_batches(rows: Iterable[_rows.Rows], schema: Any) -> Iterator[Any]:
    pa = _pyarrow()
    dictionaries: dict[str, tuple[Column, Any]] = {}

    def convert(name: str, column: Any) -> Any:
        if not isinstance(column, _rows.Coded):
            return pa.array(column)
        if name not in dictionaries or dictionaries[name][0] is not column.values:
            dictionaries[name] = column.values, pa.array(column.values, _type(name).value_type)
        return pa.DictionaryArray.from_arrays(column.codes, dictionaries[name][1], safe=False)

    for columns in rows:
        yield pa.RecordBatch.from_arrays([convert(*each) for each in columns.items()],
                                         schema=schema)


def stream(openers: Iterable[Callable[[], "Trace"]], columns: Columns, size: int,
           closes: bool) -> Any:
    """The rows of one trace after another. Each is opened in its turn."""
    pa = _pyarrow()
    names = _rows.choose(columns)
    schema = pa.schema([pa.field(name, _type(name), nullable=False) for name in names])

    def read_all() -> Iterator[_rows.Rows]:
        for number, opener in enumerate(openers):
            with contextlib.ExitStack() as stack:
                trace = stack.enter_context(opener()) if closes else opener()
                yield from _rows.read(trace, number, names, size)

    return pa.RecordBatchReader.from_batches(schema, _record_batches(read_all(), schema))


class _Sink(io.RawIOBase):
    """Takes nothing after a failure. pyarrow would end the file, and make a part look whole."""

    def __init__(self, file: Any) -> None:
        self.file = file

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.file:
            self.file.write(data)
        return len(data)


def _write(reader: Any, destination: Any, make_writer: Callable[[_Sink], Any]) -> None:
    """The first batch is read first, so that a bad trace leaves the destination alone."""
    batches = iter(reader)
    first = list(itertools.islice(batches, 1))
    is_path = isinstance(destination, (str, os.PathLike))
    with contextlib.ExitStack() as stack:
        sink = _Sink(stack.enter_context(open(destination, "wb")) if is_path else destination)
        with make_writer(sink) as writer:
            try:
                for batch in itertools.chain(first, batches):
                    writer.write_batch(batch)
            except BaseException:
                sink.file = None
                raise


def write_stream(reader: Any, destination: Any) -> None:
    _write(reader, destination,
           lambda sink: _pyarrow("pyarrow.ipc").new_stream(sink, reader.schema))


def write_parquet(reader: Any, destination: Any) -> None:
    names = reader.schema.names
    _write(reader, destination, lambda sink: _pyarrow("pyarrow.parquet").ParquetWriter(
        sink, reader.schema, compression="zstd",
        use_dictionary=[name for name in names if name not in _STEPPING],
        column_encoding={name: "DELTA_BINARY_PACKED" for name in names if name in _STEPPING},
        write_statistics=[name for name in names if not _rows.is_coded(name)]))
