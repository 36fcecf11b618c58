"""The one reader behind uploads, pasted text, the editable table and the Predict box."""

from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any

import pandas as pd
import pyarrow as pa

from ..notices import Finding, InputError, listing
from .columns import TEXT, typed_table
from .dates import DATES, DURATIONS, Fields, read_dates, read_durations
from .delimited import text_grid
from .grid import Grid, quoted, rewritten
from .header import unique
from .layout import NoTable, find_table
from .limits import check_shape, check_size
from .notation import Ambiguous, Notation
from .numbers import SIGNS, Numerals
from .sources import File, check_not_markup, content, decoded
from .spelling import spelled_cells
from .textbook import typed_pieces
from .workbook import Workbook, is_workbook

__all__ = [
    "Ambiguous",
    "as_cells",
    "read_cells",
    "read_number",
    "read_table",
    "read_text",
    "read_values",
    "sheet_names",
]


def read_table(
    source: File,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
) -> pd.DataFrame:
    """Read a text file or a workbook into columns of numbers, dates, durations and text.

    The index holds the file's own row numbers, and `attrs["findings"]` lists what was set aside.
    `sheet` is a name, or a position from 0. `decimal` ("." or ",") and `dayfirst` settle cells
    such as 1,234 and 03/04/2026; where nothing settles them, `Ambiguous` is raised.
    """
    data = content(source)
    if isinstance(data, bytes) and is_workbook(data):
        return read_workbook(Workbook(data), sheet, Notation(decimal, dayfirst))
    data = data if isinstance(data, str) else decoded(data, encoding)
    return read_text(data, decimal=decimal, dayfirst=dayfirst)


def read_text(
    text: str, *, decimal: str | None = None, dayfirst: bool | None = None
) -> pd.DataFrame:
    """Read pasted text as `read_table` reads a file."""
    check_size(len(text))
    check_not_markup(text)
    return read_grid(text_grid(text), Notation(decimal, dayfirst))


def sheet_names(data: bytes) -> list[str]:
    """A workbook's sheets, with hidden ones last. Other files have none."""
    return Workbook(data).names if is_workbook(data) else []


def read_workbook(book: Workbook, sheet: str | int | None, notation: Notation) -> pd.DataFrame:
    def read(name: str) -> pd.DataFrame:
        grid, own_points = book.grid(name)
        return read_grid(grid, replace(notation, own_points=own_points))

    def named(names: list[str]) -> str:
        return listing([quoted(name) for name in names])

    if isinstance(sheet, int) and 0 <= sheet < len(book.names):
        return read(book.names[sheet])
    if sheet is not None:
        if sheet not in book.names:
            raise InputError(f"There is no sheet {quoted(str(sheet))}, only {named(book.names)}.")
        return read(str(sheet))
    tables = {}
    for name in book.names:
        with suppress(NoTable):
            tables[name] = table = read(name)
            if len(table) > 1 and len(table.select_dtypes(exclude=TEXT).columns) > 1:
                break  # anything less may be a cover sheet with a date on it
    else:
        if not tables:
            raise NoTable
        name = next(iter(tables))
    table = tables[name]
    if others := [other for other in book.names if other != name]:
        message = f"Read sheet {quoted(name)}. The workbook also has {named(others)}."
        table.attrs["findings"] = (Finding("other_sheets", message), *table.attrs["findings"])
    table.attrs["sheet"] = name
    return table


def read_grid(grid: Grid, notation: Notation) -> pd.DataFrame:
    layout = find_table(grid)
    notation = replace(notation, delimiter=grid.delimiter)
    rows = pd.Index(layout.body.rows)
    table = typed_table(layout.names, layout.body.columns, rows, notation, layout.findings)
    if all(dtype == TEXT for dtype in table.dtypes):
        raise NoTable
    return table


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """The table as text that `read_cells` reads back exactly. Unreadable cells keep their text."""
    unread = table.attrs["unread"].cells if "unread" in table.attrs else {}
    columns = {}
    for name, values in table.items():
        cells = pd.Series(spelled_cells(values)[0], dtype=TEXT).set_axis(table.index)
        if name in unread and unread[name].index.is_unique:
            cells = cells.mask(values.isna(), unread[name].reindex(table.index, fill_value=""))
        columns[name] = cells.array
    return pd.DataFrame(columns, index=table.index)


def read_cells(
    cells: pd.DataFrame, *, decimal: str | None = None, dayfirst: bool | None = None
) -> pd.DataFrame:
    """Type an edited table. A lone point is a decimal point here, whatever `decimal` says."""
    check_shape(*cells.shape)
    names = unique([str(name) for name in cells.columns])
    columns = [spelled_cells(values)[0] for _, values in cells.items()]
    return typed_table(names, columns, cells.index, Notation(decimal, dayfirst, own_points=True))


def read_values(
    text: str, *, dates: bool = False, decimal: str | None = None, dayfirst: bool | None = None
) -> "pd.Series[Any]":
    """Read a few typed numbers or durations, or dates if `dates` is set."""
    pieces = typed_pieces(text)
    cells = pa.array(pieces, pa.string())
    notation = Notation(decimal, dayfirst, own_points=True)

    def where(at: int) -> str:
        return quoted(pieces[at])

    if dates:
        days = Fields.of(rewritten(cells, (r"^\d{4}$", r"\0-01-01")), DATES)
        kind, example, reading = "a date", "2027-03-01", read_dates(days, notation, where)
    elif (lengths := Fields.of(cells, DURATIONS)).found.any():
        kind, example, reading = "a duration", "1:30:00", read_durations(lengths)
    else:
        numerals = Numerals.of(cells, units=SIGNS)
        kind, example, reading = "a number", "10, 12.5, 14", numerals.read(notation, where)
    values = pd.Series(reading.values)
    if values.isna().any():
        piece = where(int(values.isna().to_numpy().argmax()))
        raise InputError(f"{piece} could not be read as {kind}. Type values such as {example}.")
    return values


def read_number(text: str) -> float | None:
    """One typed number, or None for an empty box."""
    values = read_values(text)
    if len(values) > 1 or (len(values) and (values.dtype.kind != "f" or abs(values[0]) == inf)):
        raise InputError(f"{quoted(text)} is not one finite number. Type a value such as 2.5.")
    return float(values[0]) if len(values) else None
