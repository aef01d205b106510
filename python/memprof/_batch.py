"""Consecutive accesses, as a NumPy array for each column."""

from typing import Any, Collection, Iterable, Iterator, KeysView, Optional, Union

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidArgumentError

Column = NDArray[Any]
Columns = Union[str, Iterable[str], None]

# In the order of enum memprof_column.
TYPES: dict[str, "np.dtype[Any]"] = {name: np.dtype(kind) for name, kind in dict(
    address="u8", size="u8", write="?", site="u4", thread="u4", instruction="u8", time="u8",
    object="u4", call_path="u4").items()}
USUAL = [name for name in TYPES if name != "call_path"]


def choose(columns: Columns, known: Collection[str], usual: Iterable[str]) -> list[str]:
    """Takes a list of names, or a string with commas."""
    if columns is None:
        return list(usual)
    names = [str(name).strip().lower()
             for name in (columns.split(",") if isinstance(columns, str) else columns)]
    for name in names:
        if name not in known:
            raise InvalidArgumentError(f"there is no column {name!r}; the choices are "
                                       + ", ".join(known))
    if not names or len(set(names)) < len(names):
        raise InvalidArgumentError("name at least one column, and each only once")
    return names


class Batch:
    """A column is `batch.address` or `batch["address"]`, and `dict(batch)` has them all. The length
    is the number of accesses. Each batch has arrays of its own, which may be kept and changed."""

    address: NDArray[np.uint64]
    size: NDArray[np.uint64]
    write: NDArray[np.bool_]
    site: NDArray[np.uint32]         # a row of Trace.sites
    thread: NDArray[np.uint32]
    instruction: NDArray[np.uint64]  # of its thread, counted from 0
    time: NDArray[np.uint64]         # nanoseconds, shared by up to 512 accesses
    object: NDArray[np.uint32]       # a row of Trace.objects
    call_path: NDArray[np.uint32]    # a row of Trace.call_paths

    def __init__(self, columns: dict[str, Column]) -> None:
        vars(self).update(columns)

    def keys(self) -> KeysView[str]:
        return vars(self).keys()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getitem__(self, name: str) -> Column:
        column: Optional[Column] = vars(self).get(name)
        if column is None:
            raise KeyError(f"the batch has no column {name!r}, only " + ", ".join(self))
        return column

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} accesses: {', '.join(self)}>"


class Layout:
    """Where a batch's columns lie in one block, which malloc then reuses. It would give small ones
    back to the kernel, and page faults would double the time."""

    def __init__(self, names: list[str], rows: int) -> None:
        self.starts: dict[str, int] = {}
        self.bytes = 0
        for name in names:
            self.starts[name] = self.bytes
            # The gap keeps the columns out of each other's cache sets.
            self.bytes += -(-rows * TYPES[name].itemsize // 64) * 64 + 448

    def new_block(self) -> tuple[Column, list[Optional[int]]]:
        """Also gives the address of each column that there is."""
        block = np.empty(self.bytes, np.uint8)
        base = block.__array_interface__["data"][0]
        return block, [base + self.starts[name] if name in self.starts else None for name in TYPES]

    def batch(self, block: Column, rows: int) -> Batch:
        return Batch({name: np.ndarray(rows, TYPES[name], block, start)
                      for name, start in self.starts.items()})
