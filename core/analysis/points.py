"""From a table and a choice of columns to the points that are fitted, left out or unknown."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..charts.points import data_chart, thinned
from ..charts.vega import Chart
from ..data.dataset import Dataset, dataset, name_rows
from ..data.groups import Grouped, grouped
from ..data.spelling import spelled
from ..formula.tape import Array
from ..notices import Finding, InputError, Severity, counted, worst_first
from .choices import Columns, Point
from .memo import Memo
from .source import Source, common_name

MOST_GROUPS_COMPARED = 6
"""Families are ranked on this many of the groups, and the chosen one is fitted to all."""
_MOST_ANSWERS, _MOST_FITS = 48, 200


@dataclass(frozen=True, eq=False)
class Points:
    """The table in long form: every row once for each y column. A point's id is its place here."""

    source: Source
    columns: Columns
    left_out: tuple[Point, ...]
    memo: Memo = field(default_factory=lambda: Memo(_MOST_ANSWERS), init=False, repr=False)
    fits: Memo = field(default_factory=lambda: Memo(_MOST_FITS), init=False, repr=False)

    def _repeated(self, name: str) -> pd.Series[Any]:
        values = self.source.table[name]
        return values if len(self.columns.y) == 1 else pd.concat([values] * len(self.columns.y))

    @cached_property
    def x(self) -> pd.Series[Any]:
        if self.columns.x is None or not self.columns.y:
            raise InputError(
                "Choose a column for x and one for y. The table needs two columns of numbers."
            )
        return self._repeated(self.columns.x)

    @cached_property
    def y(self) -> pd.Series[Any]:
        table, names = self.source.table, self.columns.y
        if len(names) == 1:
            return table[names[0]]
        if others := [name for name in names if table[name].dtype.kind != "f"]:
            raise InputError(f"{others[0]} does not hold numbers. Take it out of y.")
        return pd.concat([table[name] for name in names]).rename(common_name(names) or "y")

    @cached_property
    def group(self) -> pd.Series[Any] | None:
        """Labels as text."""
        columns, labels = self.columns, None
        if columns.group is not None:
            labels = self._repeated(columns.group).astype("category").cat.rename_categories(spelled)
        if len(columns.y) < 2 or columns.several_y == "replicates":
            return labels
        names = pd.Series(np.repeat(columns.y, len(self.source.table)), self.x.index)
        return names if labels is None else names + ", " + labels.astype(object).to_numpy()

    @cached_property
    def errors(self) -> pd.Series[Any] | None:
        return None if self.columns.errors is None else self._repeated(self.columns.errors)

    def point(self, id: int) -> Point:
        column, place = divmod(id, len(self.source.table))
        return Point(int(self.source.table.index[place]), self.columns.y[column])

    @cached_property
    def is_left_out(self) -> Array:
        index = self.source.table.index
        if not self.left_out:
            return np.zeros(len(self.x), bool)
        rows = (
            [point.row for point in self.left_out if point.column == name]
            for name in self.columns.y
        )
        return np.concatenate([index.isin(labels) for labels in rows])

    @cached_property
    def _unread_x(self) -> pd.Series[str]:
        return self.source.unread.get(self.columns.x or "", pd.Series(dtype=str))

    @cached_property
    def is_unknown(self) -> Array:
        """Points with y and no x. A word in place of x is the sample's name; <0.05 is not."""
        is_unknown = self.x.isna().to_numpy() & self.y.notna().to_numpy() & ~self.is_left_out
        if not is_unknown.any():
            return is_unknown
        garbled = self._unread_x.index[~self._unread_x.str.match(r"[^\W\d]")]
        return is_unknown & ~self.x.index.isin(garbled)

    @cached_property
    def is_offered(self) -> Array:
        """Points that go to the fit, which reports any with a gap. A blank row is no point."""
        offered = ~(self.is_left_out | self.is_unknown)
        if self.x.isna().any():
            offered &= np.tile(self.source.table.notna().any(axis=1), len(self.columns.y))
        return offered

    @cached_property
    def _offered(self) -> tuple[Dataset, Array | None]:
        some: Any = slice(None) if self.is_offered.all() else self.is_offered
        errors = {} if self.errors is None else {self.columns.error_keyword: self.errors[some]}
        data, kept = dataset(self.x[some], self.y[some], **errors)
        findings = list(data.findings)
        if self.is_left_out.any():
            findings.append(
                Finding("rows_left_out", f"Left out by you: {self._rows(self.is_left_out)}.")
            )
        if self.is_unknown.any():
            message = (
                f"Not fitted, having {self.y.name} and no {self.x.name}:"
                f" {self._rows(self.is_unknown)}. Predict reads such rows as unknowns."
            )
            findings.append(Finding("rows_left_out", message))
        return replace(data, findings=tuple(findings)), kept

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """The reader's and the fit's, with no cell that could not be read reported twice."""
        notes, (data, kept) = list(self.data.findings), self._offered
        unread = (self.source.unread.get(name or "") for name in (self.columns.x, *self.columns.y))
        named = [cells.index for cells in unread if cells is not None]
        if named and kept is not None:
            dropped = self.x.index[self.is_offered][~kept]
            if dropped.isin(np.concatenate(named)).all():
                repeats = [note for note in data.findings if note.severity is Severity.CAUTION]
                notes = [note for note in notes if note not in repeats]
        return worst_first([*self.source.findings, *notes])

    def _rows(self, chosen: Array) -> str:
        return name_rows(self.source.table.index, self._by_row(chosen))

    def _by_row(self, chosen: Array) -> Array:
        return np.logical_or.reduce(chosen.reshape(len(self.columns.y), -1))

    @cached_property
    def groups(self) -> Grouped | None:
        if self.group is None:
            return None
        return grouped(*self._offered, self.group[self.is_offered])

    @property
    def data(self) -> Dataset:
        return self._offered[0] if self.groups is None else self.groups.data

    @cached_property
    def compared_rows(self) -> list[Dataset]:
        """All the rows, or a few groups spread among those that are not much short of rows."""
        if (groups := self.groups) is None:
            return [self.data]
        largest = max(map(len, groups.places))
        full = [places for places in groups.places if 2 * len(places) > largest]
        return groups.data.parts(full[:: math.ceil(len(full) / MOST_GROUPS_COMPARED)])

    @cached_property
    def summary(self) -> str:
        data, noun = self.data, "row" if len(self.columns.y) == 1 else "point"
        groups = f", in {counted(len(self.groups.labels), 'group')}" if self.groups else ""
        return (
            f"{counted(len(data), noun)} of {data.y_axis.name} against {data.x_axis.name}{groups}"
        )

    @property
    def usage(self) -> str:
        noun = "row" if len(self.columns.y) == 1 else "point"
        used = len(self.data)
        every = int((self.is_offered | self.is_left_out | self.is_unknown).sum())
        if used < every:
            return f"{used:,} of the {counted(every, noun)} {'is' if used == 1 else 'are'} used."
        return f"All {counted(used, noun)} are used." if used > 1 else f"There is just 1 {noun}."

    def _drawable(self, chosen: Array) -> Array:
        finite = (
            np.isfinite(column) if column.dtype.kind in "fMm" else False
            for column in (self.x.to_numpy(), self.y.to_numpy())
        )
        return np.flatnonzero(chosen & next(finite) & next(finite))

    def hollow(self, group: str | None = None) -> Dataset | None:
        """The points that the user left out, of one group or of all."""
        if not self.left_out:
            return None

        def gather() -> Dataset | None:
            chosen = self.is_left_out
            if group is not None and self.group is not None:
                chosen = chosen & (self.group == group).to_numpy()
            ids = self._drawable(chosen)
            return dataset(self.x.iloc[ids], self.y.iloc[ids])[0] if len(ids) else None

        return self.memo(("hollow", group), gather)

    @cached_property
    def _every(self) -> tuple[Dataset, Array]:
        ids = self._drawable(np.ones(len(self.x), bool))
        if len(ids) == len(self.x) and not self.left_out and self.errors is None:
            return self._offered[0], ids
        return dataset(self.x.iloc[ids], self.y.iloc[ids])[0], ids

    def chart(self, log_x: bool | None) -> Chart:
        log_x = self.suits_log_x if log_x is None else log_x

        def draw() -> Chart:
            data, ids = self._every
            groups = None if self.group is None else self.group.iloc[ids].to_numpy()
            return data_chart(data, ids, ~self.is_left_out[ids], groups, log_x)

        return self.memo(("chart", log_x), draw)

    @property
    def allows_log_x(self) -> bool:
        data = self._every[0]
        return not data.x_axis.is_time and 0 <= data.x_range[0] < data.x_range[1] / 20

    @cached_property
    def suits_log_x(self) -> bool:
        """Whether x runs like a series of dilutions."""
        data = self._every[0]
        x = np.unique(data.x[thinned(data)])
        if data.x_axis.is_time or x[0] < 0 or len(x := x[x > 0]) < 4:
            return False
        return bool(x[-1] >= 60 * x[0] and np.median(x) < 0.2 * x[-1])

    @cached_property
    def name_columns(self) -> list[str]:
        """Text columns that might name the unknown samples, the likeliest first."""
        rows = self._by_row(self.is_unknown)
        names = [name for name in self.source.names("O") if name != self.columns.group]
        counts = {name: self.source.table.loc[rows, name].nunique() for name in names}
        telling = [name for name in names if counts[name] > 1]
        return sorted(telling, key=lambda name: (counts[name] == rows.sum(), -counts[name]))

    def name_column(self, chosen: str | None) -> str:
        """The user's choice if it still can be, or else the likeliest; "" for none."""
        return (
            chosen
            if chosen in ("", *self.name_columns) and chosen is not None
            else next(iter(self.name_columns), "")
        )

    def unknowns(self, names: str | None, group: str | None) -> pd.Series[float]:
        """Readings by sample. Those in one row, or with one name, are replicates."""
        chosen = self.is_unknown
        if group is not None and self.group is not None:
            chosen = chosen & ((self.group == group) | self.group.isna()).to_numpy()
        readings = self.y[chosen]
        labels = np.array([f"row {row}" for row in readings.index], object)
        for given in (self._unread_x, self.source.table.get(self.name_column(names))):
            if given is not None:
                texts = given.reindex(readings.index)
                labels = np.where(texts.notna(), texts, labels)
        return readings.set_axis(pd.Index(labels, dtype=object))
