"""libmemprof-trace, as include/memprof/ declares it. A structure that may grow at its end has only
the fields that are used."""

import ctypes as c
import os
from pathlib import Path
from typing import Any, Optional

from . import _errors

BY_THREAD, MERGED_LAZILY = 1, 2
WITH_OBJECTS, WITH_CALL_PATHS = 1, 2


class Failure(c.Structure):
    _fields_ = [("status", c.c_int), ("message", c.c_char * 252)]

    def check(self, path: Optional[str]) -> None:
        """Raises the error, if there is one. `path` is put before its message."""
        if not self.status:
            return
        kind = _errors.BY_STATUS.get(self.status, _errors.Error)
        if kind is _errors.UnreadableTraceError and path and not os.path.exists(path):
            kind = _errors.TraceNotFoundError
        raise kind(f"{path}: {text(self.message)}" if path else text(self.message))


class Filter(c.Structure):
    _fields_ = [("name", c.c_char_p), ("value", c.c_char_p)]


class Partition(c.Structure):
    _fields_ = [("first", c.c_uint64), ("count", c.c_uint64), ("thread", c.c_uint32)]


class Location(c.Structure):
    _fields_ = [("function", c.c_char_p), ("file", c.c_char_p), ("line", c.c_uint32),
                ("column", c.c_uint32), ("inlined_at", c.c_void_p), ("unit", c.c_char_p),
                ("module", c.c_uint32), ("wrapper", c.c_bool), ("system", c.c_bool)]


class Site(c.Structure):
    _fields_ = [("location", c.c_void_p), ("detail", c.c_char_p), ("kind", c.c_int),
                ("operand", c.c_uint32), ("space", c.c_uint32), ("libc", c.c_bool),
                ("atomic", c.c_bool), ("has_values", c.c_bool), ("position", c.c_void_p),
                ("size", c.c_uint32), ("chases", c.c_bool), ("loop", c.c_void_p),
                ("outer_loop", c.c_void_p), ("non_temporal", c.c_bool)]


class Object(c.Structure):
    _fields_ = [("name", c.c_char_p), ("kind", c.c_int), ("function", c.c_char_p),
                ("file", c.c_char_p), ("line", c.c_uint32), ("blocks", c.c_uint64),
                ("bytes", c.c_uint64)]


class CallPath(c.Structure):
    _fields_ = [("call", c.c_void_p), ("parent", c.c_uint32), ("depth", c.c_uint32)]


class Info(c.Structure):
    _fields_ = [("program", c.c_char_p), ("host", c.c_char_p), ("format_version", c.c_uint32),
                ("pid", c.c_uint32), ("rank", c.c_int32), ("complete", c.c_bool),
                ("has_values", c.c_bool), ("lost", c.c_uint64), ("warning", c.c_char_p),
                ("bytes_done", c.c_uint64), ("bytes_total", c.c_uint64),
                ("has_call_paths", c.c_bool), ("run_start", c.c_uint64), ("partial", c.c_bool)]


TextTaker = c.CFUNCTYPE(None, c.c_void_p, c.c_char_p)


def text(data: bytes) -> str:
    """Names and paths may hold any bytes."""
    return data.decode(errors="backslashreplace")


_library = c.CDLL(str(Path(__file__).with_name("libmemprof-trace.so.0")))


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    return c.CFUNCTYPE(result, *arguments)(("memprof_" + name, _library))


_TRACE, _FAILURE = c.c_void_p, c.POINTER(Failure)

find_traces = _declare("find_traces", c.c_bool, c.c_char_p, TextTaker, TextTaker, c.c_void_p,
                       _FAILURE)
open = _declare("trace_open", _TRACE, c.c_char_p, c.c_int, _FAILURE)
close = _declare("trace_close", None, _TRACE)
info = _declare("trace_info", c.POINTER(Info), _TRACE)
select = _declare("trace_select", c.c_bool, _TRACE, c.POINTER(Filter), c.c_size_t, c.c_uint,
                  _FAILURE)
read = _declare("trace_read", c.c_size_t, _TRACE, c.POINTER(c.c_void_p), c.c_size_t, c.c_size_t,
                _FAILURE)
partition = _declare("trace_partition", c.POINTER(Partition), _TRACE, c.c_uint64,
                     c.POINTER(c.c_size_t), _FAILURE)
site_count = _declare("trace_site_count", c.c_uint32, _TRACE)
site = _declare("trace_site", c.POINTER(Site), _TRACE, c.c_uint32)
object_count = _declare("trace_object_count", c.c_uint32, _TRACE)
object = _declare("trace_object", c.POINTER(Object), _TRACE, c.c_uint32)
call_path_count = _declare("trace_call_path_count", c.c_uint32, _TRACE)
call_path = _declare("trace_call_path", c.POINTER(CallPath), _TRACE, c.c_uint32)
call_path_warning = _declare("trace_call_path_warning", c.c_char_p, _TRACE)
