"""The one reader of rule tables, in whichever form a spreadsheet or an editor saved them."""

import csv
import math
import unicodedata
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TypeAlias, TypeVar

from levelport.core.errors import FormatError
from levelport.core.files import read_file
from levelport.core.text import decode_document, printable

T = TypeVar("T")
Tint: TypeAlias = tuple[float, float, float]
"""Linear red, green and blue."""


class CellError(ValueError):
    """A cell cannot be understood. `read_sheet` adds the file and the line."""


def read_sheet(path: Path, columns: Sequence[str], required: int, make: Callable[..., T]) -> list[T]:
    """What `make` makes of each row's cells, which it gets in lower case and in the order of `columns`.

    The first `required` columns must be filled. A row of column names can reorder the columns, and add others, which
    are ignored. A title above it, blank rows and rows that begin with `#` are skipped.
    """
    lines = unicodedata.normalize("NFC", decode_document(read_file(path))).lower().split("\n")
    reader = csv.reader(lines, delimiter=_delimiter(lines), skipinitialspace=True, strict=True)
    rows: list[T] = []
    order: list[int | None] | None = None
    width = len(columns)
    try:
        for cells in reader:
            # Nearly every row is whole and in order, and the built-in tables are read for each conversion.
            is_tidy = rows and not order and len(cells) == width and " " not in lines[reader.line_num - 1]
            if is_tidy and all(cells[:required]) and cells[0][0] != "#":
                rows.append(make(*cells))
                continue
            cells = [cell.strip() for cell in cells]
            # Where the columns are in another order, a tint can come first.
            if not any(cells) or (cells[0].startswith("#") and not (order and order[0] and any(cells[1:]))):
                continue
            if not rows and set(cells).issuperset(columns[:required]):
                width = len(cells)
                order = [cells.index(name) if name in cells else None for name in columns]
                order = None if cells == list(columns) else order
            elif rows or not _is_title(cells):
                cells = _arranged(cells, width, order)
                if not all(cells[:required]):
                    raise CellError(f"the {columns[cells.index('')]} is missing")
                rows.append(make(*cells))
    except (CellError, csv.Error) as error:
        raise FormatError(f"{path}: line {reader.line_num}: {printable(str(error))}") from None
    return rows


def _delimiter(lines: list[str]) -> str:
    """Tabs or semicolons where most of the first rows have them: a tint can hold commas."""
    first = [line for line in lines[:50] if line.strip() and not line.lstrip('"').startswith("#")]
    return next((mark for mark in "\t;" if 2 * sum(mark in line for line in first) >= max(len(first), 1)), ",")


def _is_title(cells: list[str]) -> bool:
    return not any(cells[1:]) and not any(mark in cells[0] for mark in "*?/")


def _arranged(cells: list[str], width: int, order: list[int | None] | None) -> list[str]:
    if any(cells[width:]):
        raise CellError(f"it has more than {width} cells")
    cells = (cells + [""] * width)[:width]
    return ["" if place is None else cells[place] for place in order] if order else cells


def one_of(cell: str, known: Collection[str], what: str) -> str:
    if cell not in known:
        raise CellError(f"there is no {what} called {cell!r}")
    return cell


def metres(cell: str) -> float:
    """A length above 0, with a decimal point or a decimal comma."""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise CellError(f"{cell!r} is not a length in metres")
    return number


def tint(cell: str) -> Tint:
    """From sRGB, written as `#rrggbb` or as `r,g,b` from 0 to 1."""
    try:
        if cell.startswith("#"):
            channels = [byte / 255 for byte in bytes.fromhex(cell[1:])]
        else:
            channels = [float(word) for word in cell.replace(",", " ").split()]
    except ValueError:
        channels = []
    if len(channels) != 3 or not all(0 <= channel <= 1 for channel in channels):
        raise CellError(f"{cell!r} is not a colour: write #rrggbb, or r,g,b from 0 to 1")
    # As `core.colour.srgb_to_linear`, which takes ten times as long for a single colour.
    red, green, blue = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return red, green, blue
