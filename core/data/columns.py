"""Typing columns: numbers, dates, durations or text, with every unreadable cell named."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..notices import Finding, Severity, counted, listing
from .dates import (
    DATES,
    DURATIONS,
    Fields,
    folded,
    month_numbers,
    plain_dates,
    read_dates,
    read_durations,
)
from .grid import Cells, Mask, filled, matches, quoted, selected, spread_sample
from .notation import Notation, Reading
from .numbers import Numerals, plain_numbers
from .spelling import spelled_cells

MISSING = (
    r"(?i:|[-–—−.?*_]+|#?n[/.]?a\.?|<na>|-?nan|nat|null|none|nil|missing|no data|n[/.]?d\.?"
    r"|k\.a\.|#nv|\\n)"
)
# In a column of labels, "none" and "-" may well be the names of treatments.
MISSING_LABEL = r"|NA|#?N/A|n/a|NaN|<NA>"
# Cells that stand where a number would, and so are no sign that the column is text.
NEAR_NUMBER = (
    r"[^\pL]*\d[^\pL]*|[<>≤≥~≈].*|#[A-Z/0]+[!?]|(?i:b?lo[dq]|b[dl][lq]|bql|overflow|ovrflw|ovr)"
)
# A finding names this many cells, and counts the rest.
NAMED_CELLS = 8


@dataclass(frozen=True)
class Unread:
    """The text of unreadable cells, by column and row. It travels in a table's attrs."""

    cells: "dict[str, pd.Series[str]]"

    def __deepcopy__(self, memo: object) -> Self:
        return self  # pandas copies attrs at every step, and nothing changes this

    def __eq__(self, other: object) -> bool:
        return self is other


@dataclass(frozen=True)
class Column:
    values: Any
    findings: tuple[Finding, ...] = ()
    unread: "pd.Series[str] | None" = None


def read_column(
    values: "pd.Series[Any]", *, decimal: str | None = None, dayfirst: bool | None = None
) -> "tuple[pd.Series[Any], tuple[Finding, ...]]":
    """Type one Series of text or mixed objects. Findings name rows by the Series' index."""
    cells, own_points = spelled_cells(values)
    notation = Notation(decimal, dayfirst, own_points=own_points)
    column = typed_column(cells, values.name, values.index, notation)
    return pd.Series(column.values, values.index, name=values.name, copy=True), column.findings


def typed_table(
    names: Sequence[str],
    columns: Sequence[Cells],
    rows: "pd.Index[Any]",
    notation: Notation,
    findings: Sequence[Finding] = (),
) -> pd.DataFrame:
    """Type each column, letting the others settle what it leaves open."""

    @cache
    def marks() -> set[str]:
        proven: set[str] = set()
        for cells in map(spread_sample, columns):
            numerals = Numerals.of(cells)
            if 2 * numerals.readable.sum() >= filled(cells).sum():  # labels are no evidence
                proven |= numerals.proven_marks(notation)
        return proven

    @cache
    def orders() -> set[bool]:
        return set().union(*(Fields.of(spread_sample(c), DATES).proven_orders() for c in columns))

    informed = replace(notation, marks_elsewhere=marks, orders_elsewhere=orders)
    typed = {
        name: typed_column(cells, name, rows, informed)
        for name, cells in zip(names, columns, strict=True)
    }
    table = pd.DataFrame({name: column.values for name, column in typed.items()}, index=rows)
    table.attrs["findings"] = (*findings, *(f for each in typed.values() for f in each.findings))
    if unread := {name: each.unread for name, each in typed.items() if each.unread is not None}:
        table.attrs["unread"] = Unread(unread)
    return table


def typed_column(cells: Cells, name: Hashable, rows: "pd.Index[Any]", notation: Notation) -> Column:
    if plain := plain_numbers(cells, notation) or plain_dates(cells):
        return Column(plain.values)
    title = "the column" if name is None else f"column {quoted(str(name))}"
    kind, reading = best_reading(cells, notation, lambda at: f"Row {rows[at]} of {title}")
    if reading is None:
        labels = pc.if_else(matches(cells, MISSING_LABEL), None, cells)
        return Column(pd.array(labels, dtype=pd.StringDtype(na_value=np.nan)))

    findings = [
        Finding("read_as", f"In {title}, {remark}.", severity)
        for remarks, severity in (
            (reading.remarks, Severity.NOTE),
            (reading.doubts, Severity.CAUTION),
        )
        for remark in remarks
    ]
    unread = present(cells, among=pd.isna(reading.values))
    if not unread.any():
        return Column(reading.values, tuple(findings))
    text = selected(cells, unread).to_pandas().set_axis(rows[unread])
    named = [f"row {row} ({quoted(cell)})" for row, cell in text.iloc[:NAMED_CELLS].items()]
    message = (
        f"In {title}, {counted(len(text), 'cell')} could not be read as {kind} and "
        f"{'is' if len(text) == 1 else 'are'} left out: "
        f"{listing(named + [''] * (len(text) - len(named)), NAMED_CELLS)}."
    )
    findings.append(Finding("rows_left_out", message, Severity.CAUTION))
    return Column(reading.values, tuple(findings), text)


def present(cells: Cells, among: Mask) -> Mask:
    """Which of the marked cells hold something other than a spelling of a missing value."""
    result = among.copy()
    result[among] = ~matches(selected(cells, among), MISSING)
    return result


def best_reading(
    cells: Cells, notation: Notation, where: Callable[[int], str]
) -> tuple[str, Reading | None]:
    """Read the kind of value that most cells hold, unless still more of them hold words."""
    numerals = Numerals.of(cells)
    others = present(cells, among=~numerals.readable)
    numbers = np.count_nonzero(numerals.readable)
    if numbers >= np.count_nonzero(others):
        return "a number", numerals.read(notation, where)

    dates, durations = Fields.of(cells, DATES), Fields.of(cells, DURATIONS)
    months = month_numbers(folded(cells))
    if not np.isnan(months[others]).any() and len(np.unique(months[others])) > 2 and not numbers:
        return "a month", Reading(months, ("the months are read as 1 to 12",))
    most = max(numbers, dates.found.sum(), durations.found.sum())
    near = matches(cells, NEAR_NUMBER) | dates.found | durations.found
    words = np.count_nonzero(others & ~near)
    if most == 0 or words > numbers + np.count_nonzero(others & near):
        return "text", None
    if numbers == most:
        return "a number", numerals.read(notation, where)
    if dates.found.sum() == most:
        kind, reading = "a date", read_dates(dates, notation, where)
    else:
        kind, reading = "a duration", read_durations(durations)
    # Ranges such as 2020-21 look like dates, and are labels.
    return kind, None if pd.isna(reading.values).all() else reading
