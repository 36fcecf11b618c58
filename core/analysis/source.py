"""A user's table, where it came from, and the ways in which it can be changed."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from ..data.columns import Unread
from ..data.examples import EXAMPLES
from ..data.read import as_cells, read_cells
from ..notices import Finding, InputError
from .choices import Columns
from .memo import Memo

_COUNTER = re.compile(r"(?i)#|id|no\.?|nr\.?|index|row|obs|rownames|column 1|unnamed.*")
_REPLICATE = re.compile(r"(?i)(.*?)[ _.-]*(?:\(\d+\)|\d+|(?<=[ _.-])[a-f])( \([^()]*\))?")
_REPLICATE_STEMS = re.compile(r"(?i)\brep|trial|read|dup|well|^od|^abs")
_ERROR = re.compile(r"(?i)(?<![a-z])(?:sd|sem?|stde?v?|sigma|err(?:or)?|uncertainty)(?![a-z])|[±σ]")
_FEWEST_IN_GROUP = 4


@dataclass(frozen=True, eq=False)
class Source:
    """Never changed: an edit makes a new one, so nothing remembered can be stale."""

    name: str
    table: pd.DataFrame
    example: str | None = None
    memo: Memo = field(default_factory=lambda: Memo(2), init=False, repr=False)

    @staticmethod
    def of_example(example: str) -> Source:
        if example not in EXAMPLES:
            raise InputError(f"There is no such example. Choose from {', '.join(EXAMPLES)}.")
        record = EXAMPLES[example]
        cells = pd.DataFrame({name: cells.split() for name, cells in record.columns.items()})
        return Source(record.title, read_cells(cells.set_axis(cells.index + 1)), example)

    @staticmethod
    def blank() -> Source:
        return Source(
            "Typed data", pd.DataFrame(index=range(1, 9), columns=["x", "y"], dtype=float)
        )

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(self.table.attrs.get("findings", ()))

    @property
    def unread(self) -> Mapping[str, pd.Series[str]]:
        return self.table.attrs["unread"].cells if "unread" in self.table.attrs else {}

    def names(self, kinds: str = "fMmO") -> list[str]:
        """Columns by NumPy's kinds: numbers, dates, durations and text."""
        return [str(name) for name, dtype in self.table.dtypes.items() if dtype.kind in kinds]

    @cached_property
    def guessed_columns(self) -> Columns:
        values = [name for name in self.names("fMm") if self.table[name].notna().any()]
        values = values if len(values) > 1 else self.names("fMm")
        measured = [name for name in values if not _COUNTER.fullmatch(name)]
        values = measured if len(measured) > 1 else values
        named = {name.lower(): name for name in values}
        x = named.get("x") or next(iter([*self.names("Mm"), *values]), None)
        others = [name for name in values if name != x and name not in self.names("M")]
        if x is None or not others:
            return Columns(x)
        y = named["y"] if named.get("y") in others else others[0]
        if replicates := _replicates_of(y, others):
            return Columns(x, replicates, "replicates")
        return Columns(
            x, (y,), group=next((n for n in self.names("O") if self._is_grouping(n, x)), None)
        )

    def possible_y(self, columns: Columns) -> tuple[str, ...]:
        """The columns of measured numbers that have no other part to play."""
        taken = columns.x, columns.group, columns.errors
        return tuple(
            name
            for name in self.names("f")
            if not (name in taken or _COUNTER.fullmatch(name) or _ERROR.search(name))
        )

    def possible_errors(self, columns: Columns) -> str | None:
        """A spare column whose name says that it holds errors."""
        taken = columns.x, columns.group, *columns.y
        return next((n for n in self.names("f") if n not in taken and _ERROR.search(n)), None)

    def _is_grouping(self, name: str, x: str) -> bool:
        some = self.table[[name, x]].dropna()
        sizes = some[:: 1 + len(some) // 200_000].groupby(name)[x].nunique()
        return len(sizes) > 1 and sizes.median() >= _FEWEST_IN_GROUP

    def cells(self, rows: slice) -> pd.DataFrame:
        return as_cells(self.table.iloc[rows])

    def edited(
        self,
        changed: Mapping[Any, Mapping[str, Any]],
        added: Sequence[Mapping[str, Any]],
        deleted: Sequence[Any],
        **notation: Any,
    ) -> Source:
        """Cells are text. Rows are known by their labels, and new ones continue the numbering."""
        cells = as_cells(self.table)
        for row, texts in changed.items():
            for name, text in texts.items():
                cells.loc[row, name] = text or ""
        first = max(cells.index[-1:], default=0) + 1
        new = pd.DataFrame(list(added), range(first, first + len(added)), cells.columns)
        cells = pd.concat(
            [cells.drop(index=list(deleted)), new.astype(object).fillna("").astype(cells.dtypes)]
        )
        table = read_cells(cells, **notation)
        aside = [note for note in self.findings if note.code == "set_aside"]
        table.attrs["findings"] = (*aside, *table.attrs["findings"])
        return Source(f"{self.name} (edited)" if self.example else self.name, table)

    def renamed(self, old: str, new: str) -> Source:
        if not new or new in self.table:
            raise InputError("Give each column a name of its own.")
        table = self.table.rename(columns={old: new})
        table.attrs["unread"] = Unread({new if n == old else n: v for n, v in self.unread.items()})
        return Source(self.name, table)


def common_name(names: Sequence[str]) -> str:
    """What "OD 1" and "OD 2" are both called, or nothing."""
    stems = {
        (match[1] + (match[2] or "") if (match := _REPLICATE.fullmatch(name)) else name)
        for name in names
    }
    return stems.pop() if len(stems) == 1 else ""


def _replicates_of(y: str, names: Sequence[str]) -> tuple[str, ...]:
    alike = tuple(name for name in names if common_name([y, name]))
    is_repeated_name = f"{y} (2)" in alike
    return alike if len(alike) > 1 and (is_repeated_name or _REPLICATE_STEMS.search(y)) else ()
