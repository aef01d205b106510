"""Prints rows of figures as a Markdown table that also reads well in a terminal."""

import math
from statistics import geometric_mean
from typing import Optional

from exports import Row


def show(value: Optional[float]) -> str:
    """Three significant digits, and never an exponent."""
    if value is None:
        return "-"
    return f"{value:.{max(0, 2 - math.floor(math.log10(value))) if value else 0}f}"


def column_mean(values: list[Optional[float]]) -> Optional[float]:
    """A mean over only some of the rows could not be compared with its neighbours."""
    known = [value for value in values if value]
    return geometric_mean(known) if len(known) == len(values) else None


def summaries(rows: list[Row], is_sparse: bool) -> dict[str, list[Optional[float]]]:
    columns = [[row[column] for row in rows] for column in rows[0]]
    if not is_sparse:
        return {"geometric mean": [column_mean(column) for column in columns]}
    known = [[value for value in column if value] for column in columns]
    return {"geometric mean": [geometric_mean(column) if column else None for column in known],
            "worst": [max(column, default=None) for column in known]}


def print_table(title: str, rows: dict[str, Row], is_sparse: bool) -> None:
    lines = [["", *next(iter(rows.values()))]]
    lines += [[name, *map(show, row.values())] for name, row in rows.items()]
    if len(rows) > 1:
        lines += [[name, *map(show, values)]
                  for name, values in summaries(list(rows.values()), is_sparse).items()]
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print(f"\n### {title}\n")
    for name, *cells in lines:
        padded = [name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]
        print(f"| {' | '.join(padded)} |", flush=True)
