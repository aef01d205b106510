"""What the numbers in a batch stand for, as structured arrays. Row N describes number N."""

from typing import Any, Iterator, Optional

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._native import text

Table = NDArray[Any]
Place = tuple[str, str, int]

_PLACE = [("function", "O"), ("file", "O"), ("line", "u4")]
_SITE = [("site", "u4"), ("kind", "O"), *_PLACE, ("column", "u4"), ("user_function", "O"),
         ("user_file", "O"), ("user_line", "u4"), ("detail", "O"), ("operand", "u4"),
         ("space", "u4"), ("libc", "?"), ("atomic", "?"), ("non_temporal", "?"), ("chases", "?")]
_OBJECT = [("object", "u4"), ("name", "O"), ("kind", "O"), *_PLACE, ("blocks", "u8"),
           ("bytes", "u8")]
_CALL_PATH = [("call_path", "u4"), ("parent", "u4"), ("depth", "u4"), *_PLACE]

_SITE_KINDS = {0: "read", 1: "write", 2: "untraced", 3: "allocate", 4: "free", 27: "prefetch"}
_OBJECT_KINDS = ["other", "global", "heap", "stack", "named", "thread_local"]


def _locations(address: Optional[int]) -> Iterator[_native.Location]:
    """One, and the calls that it was inlined at."""
    while address:
        location = _native.Location.from_address(address)
        yield location
        address = location.inlined_at


def _place(record: Any) -> Place:
    return text(record.function), text(record.file), record.line


def _site(trace: int, number: int) -> tuple[object, ...]:
    site = _native.site(trace, number).contents
    frames = list(_locations(site.location))
    user = next((frame for frame in frames if not frame.system), frames[-1])
    return (number, _SITE_KINDS.get(site.kind, "event"), *_place(frames[0]), frames[0].column,
            *_place(user), text(site.detail), site.operand, site.space, site.libc, site.atomic,
            site.non_temporal, site.chases)


def sites(trace: int) -> Table:
    return np.array([_site(trace, number) for number in range(_native.site_count(trace))], _SITE)


def _object(trace: int, number: int) -> tuple[object, ...]:
    known = _native.object(trace, number).contents
    return (number, text(known.name), _OBJECT_KINDS[known.kind], *_place(known), known.blocks,
            known.bytes)


def objects(trace: int) -> Table:
    return np.array([_object(trace, number) for number in range(_native.object_count(trace))],
                    _OBJECT)


def _call_path(trace: int, number: int) -> tuple[object, ...]:
    path = _native.call_path(trace, number).contents
    call = _place(next(_locations(path.call))) if path.call else ("", "", 0)
    return (number, path.parent, path.depth, *call)


def call_paths(trace: int) -> Table:
    return np.array([_call_path(trace, number) for number in range(_native.call_path_count(trace))],
                    _CALL_PATH)


def frames(trace: int, site: int, call_path: int) -> list[Place]:
    found = [_place(at) for at in _locations(_native.site(trace, site).contents.location)]
    while call_path:
        path = _native.call_path(trace, call_path).contents
        found += map(_place, _locations(path.call))
        call_path = path.parent
    return found
