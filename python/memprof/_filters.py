"""The filters of memprof-report, as Python values."""

import numbers
import os
from dataclasses import dataclass
from typing import Iterable, Iterator, Optional, Union, cast

from ._errors import InvalidArgumentError

Names = Union[str, Iterable[str], None]
Threads = Union[int, str, Iterable[int], None]
Stretch = Union[tuple[float, float], range, str, None]
Addresses = Union[Stretch, Iterable[Stretch]]
Option = tuple[str, Optional[str]]


def _whole(value: object, name: str) -> int:
    """1e9 will do."""
    if not isinstance(value, numbers.Real) or value < 0 or value % 1:
        raise InvalidArgumentError(f"{name} takes whole numbers from 0, not {value!r}")
    return int(cast(float, value))


def _stretch(value: object, name: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, range) and value.step == 1:
        value = value.start, value.stop - value.start
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise InvalidArgumentError(f"{name} takes (first, count) or a range, not {value!r}")
    return "+".join(str(_whole(number, name)) for number in value)


def _several(value: object, name: str) -> list[object]:
    if value is None:
        return []
    if isinstance(value, bytes):
        return [os.fsdecode(value)]
    values = [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
    if not values:
        raise InvalidArgumentError(f"{name} is empty, and would select nothing; None selects all")
    return values


def _is_one_stretch(value: object) -> bool:
    return isinstance(value, range) or (isinstance(value, (tuple, list)) and len(value) == 2
                                        and isinstance(value[0], numbers.Real))


@dataclass(frozen=True)
class Filters:
    """Each narrows the selection, and several values of one widen it. A string is read as the
    option of memprof-report is."""

    threads: Threads = None
    instructions: Stretch = None  # (first, count) of each thread, counted from 0
    phases: Names = None
    addresses: Addresses = None   # (first, bytes), or several such
    functions: Names = None
    objects: Names = None
    within: Names = None
    no_stack: bool = False
    no_libc: bool = False
    depth: int = 1                # the frames that tell heap objects apart

    def options(self) -> Iterator[Option]:
        for thread in _several(self.threads, "threads"):
            yield "thread", thread if isinstance(thread, str) else str(_whole(thread, "threads"))
        if self.instructions is not None:
            yield "instructions", _stretch(self.instructions, "instructions")
        addresses = [self.addresses] if _is_one_stretch(self.addresses) else self.addresses
        for stretch in _several(addresses, "addresses"):
            yield "address", _stretch(stretch, "addresses")
        for option, field in [("phase", "phases"), ("function", "functions"),
                              ("object", "objects"), ("within", "within")]:
            yield from ((option, str(name)) for name in _several(getattr(self, field), field))
        yield from ((option, None) for option, is_set
                    in [("no-stack", self.no_stack), ("no-libc", self.no_libc)] if is_set)
        yield "depth", str(_whole(self.depth, "depth"))
