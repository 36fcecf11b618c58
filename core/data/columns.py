"""Typing columns: numbers, dates, durations or text, with every unreadable cell named."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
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
from .grid import Cells, filled, matches, quoted, selected, spread_sample
from .notation import Notation, Reading
from .numbers import Numerals, plain_numbers
from .spelling import spelled_cells

MISSING = (
    r"(?i:|[-–—−.?*_]+|#?n[/.]?a\.?|<na>|-?nan|nat|null|none|nil|missing|no data|n[/.]?d\.?"
    r"|k\.a\.|#nv|\\n)"
)
# In a column of labels, "none" and "-" may well be the names of treatments.
MISSING_LABELS = ("", "NA", "N/A", "#N/A", "n/a", "NaN", "<NA>")
TEXT = pd.StringDtype(na_value=np.nan)
# Cells that stand where a number would, and so are no sign that the column is text.
NEAR_NUMBER = (
    r"[^\pL]*\d[^\pL]*|[<>≤≥~≈].*|#[A-Z/0]+[!?]|(?i:b?lo[dq]|b[dl][lq]|bql|overflow|ovrflw|ovr)"
)
# Jan and April alone may be people.
FEWEST_MONTHS = 3
# A finding names this many rows, and counts the rest.
NAMED_ROWS = 8


class Kind(Enum):
    NUMBER = "a number"
    DATE = "a date"
    DURATION = "a duration"
    MONTH = "a month"
    TEXT = "text"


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
    if not filled(cells).any():
        return Column(np.full(len(cells), np.nan))
    if plain := plain_numbers(cells, notation) or plain_dates(cells):
        return Column(plain.values)
    title = "the column" if name is None else f"column {quoted(str(name))}"
    kind = kind_of(cells)
    reading = read_as(kind, cells, notation, lambda at: f"Row {rows[at]} of {title}")
    # Labels such as 2020-21 can look like dates, and yet none of them be one.
    if reading is None or (kind is Kind.DATE and pd.isna(reading.values).all()):
        labels = pc.if_else(pc.is_in(cells, pa.array(MISSING_LABELS)), None, cells)
        return Column(pd.array(labels, dtype=TEXT))

    findings = [
        Finding("read_as", f"In {title}, {remark}.", severity)
        for remarks, severity in (
            (reading.remarks, Severity.NOTE),
            (reading.doubts, Severity.CAUTION),
        )
        for remark in remarks
    ]
    unread = pd.isna(reading.values)
    unread[unread] = ~matches(selected(cells, unread), MISSING)
    if not unread.any():
        return Column(reading.values, tuple(findings))
    text = selected(cells, unread).to_pandas().set_axis(rows[unread])
    message = (
        f"In {title}, {counted(len(text), 'cell')} could not be read as {kind.value} and "
        f"{'is' if len(text) == 1 else 'are'} left out: "
        f"{row_listing(text.index, lambda at: text.iloc[at])}."
    )
    findings.append(Finding("rows_left_out", message, Severity.CAUTION))
    return Column(reading.values, tuple(findings), text)


def row_listing(rows: Any, text: Callable[[int], str]) -> str:
    """The first few rows with their text, as in "row 3 (“<0.05”) and 12 more"."""
    named = [f"row {row} ({quoted(text(at))})" for at, row in enumerate(rows[:NAMED_ROWS])]
    return listing(named + [""] * (len(rows) - len(named)), NAMED_ROWS)


def kind_of(cells: Cells) -> Kind:
    """The kind of value that most cells hold, unless still more of them hold words."""
    sample = spread_sample(cells)
    if matches(sample, MISSING).any():
        sample = spread_sample(selected(cells, ~matches(cells, MISSING)))
    numbers = Numerals.of(sample).readable
    if 2 * numbers.sum() >= len(sample):
        return Kind.NUMBER
    months = month_numbers(folded(sample))
    if not np.isnan(months).any() and len(set(months)) >= FEWEST_MONTHS:
        return Kind.MONTH
    readable = {
        Kind.NUMBER: numbers,
        Kind.DATE: Fields.of(sample, DATES).found,
        Kind.DURATION: Fields.of(sample, DURATIONS).found,
    }
    commonest = max(readable, key=lambda kind: int(readable[kind].sum()))
    values = np.any([matches(sample, NEAR_NUMBER), *readable.values()], axis=0)
    return commonest if readable[commonest].any() and 2 * values.sum() >= len(sample) else Kind.TEXT


def read_as(
    kind: Kind, cells: Cells, notation: Notation, where: Callable[[int], str]
) -> Reading | None:
    """`where` names the cell at a position, should it raise a question."""
    match kind:
        case Kind.NUMBER:
            return Numerals.of(cells).read(notation, where)
        case Kind.DATE:
            return read_dates(Fields.of(cells, DATES), notation, where)
        case Kind.DURATION:
            return read_durations(Fields.of(cells, DURATIONS))
        case Kind.MONTH:
            return Reading(month_numbers(folded(cells)), ["the months are read as 1 to 12"])
        case Kind.TEXT:
            return None
