"""What `memprof-report dump --format arrow` and `--format parquet` run. The report has checked the
options and found the traces. This writes to standard output, and speaks in the report's name."""

import argparse
import functools
import signal
import sys
import warnings

from . import _arrow
from ._errors import Error, InvalidArgumentError
from ._trace import Trace


def _say(message: object) -> None:
    safe = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(message))
    print("memprof-report:", safe, file=sys.stderr)


def _export(arguments: argparse.Namespace) -> None:
    options = [(name, value if sign else None)
               for name, sign, value in (each.partition("=") for each in arguments.filter)]
    is_parquet = arguments.format == "parquet"
    reader = _arrow.stream([functools.partial(Trace, path, options) for path in arguments.traces],
                           arguments.columns, _arrow.ROW_GROUP if is_parquet else 1 << 17, True)
    (_arrow.write_parquet if is_parquet else _arrow.write_stream)(reader, sys.stdout.buffer)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--format", choices=["arrow", "parquet"], required=True)
    parser.add_argument("--column", action="append", dest="columns")
    parser.add_argument("--filter", action="append", default=[], metavar="NAME[=VALUE]")
    parser.add_argument("traces", nargs="+")
    for number in signal.SIGPIPE, signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)
    warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
    try:
        _export(parser.parse_args())
    except (Error, ImportError) as error:
        _say(error)
        return 2 if isinstance(error, InvalidArgumentError) else 1
    return 0
