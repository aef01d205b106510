"""What can go wrong, by its cause."""

import importlib
from typing import Any


class Error(Exception):
    """The base of all the package's own errors."""


class UnreadableTraceError(Error, OSError):
    """The system refused, or the file is no trace."""


class TraceNotFoundError(UnreadableTraceError, FileNotFoundError):
    """There is no such file."""


class TruncatedTraceError(Error):
    """The file ends inside its header. A later cut only makes a trace incomplete."""


class CorruptTraceError(Error):
    """A checksum or a limit does not hold."""


class UnsupportedTraceError(Error):
    """The trace is of a newer format, or lacks what was asked for."""


class OutOfMemoryError(Error, MemoryError):
    """The reader has run out of memory."""


class InvalidArgumentError(Error, ValueError):
    """A filter or a column makes no sense, or the trace is closed."""


class TraceWarning(UserWarning):
    """A result may not be what was meant."""


class IncompleteTraceWarning(TraceWarning):
    """The program was killed, the file is cut short, or accesses were lost."""


# By enum memprof_status.
BY_STATUS: dict[int, type[Error]] = {
    1: UnreadableTraceError, 2: TruncatedTraceError, 3: CorruptTraceError,
    4: UnsupportedTraceError, 5: OutOfMemoryError, 6: InvalidArgumentError}


def optional_module(name: str, purpose: str) -> Any:
    """Imports what only some users need."""
    try:
        return importlib.import_module(name)
    except ImportError as cause:
        raise ImportError(f"{purpose} needs the Python package {name.split('.')[0]}, which cannot "
                          f"be imported: {cause}", name=name) from cause
