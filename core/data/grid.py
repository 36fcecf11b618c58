"""Cells as text: the form that every source takes before its table is found and typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .limits import check_shape

# An Arrow array of trimmed strings, with "" for a blank. Patterns run on it in linear time.
Cells: TypeAlias = Any
Mask: TypeAlias = NDArray[np.bool_]
Positions: TypeAlias = NDArray[np.intp]

# Zero-width spaces and byte-order marks come along with text copied from pages and PDFs.
PADDING = " \t\r\n\f\v\x1a\xa0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
# Enough of a cell or a line to recognise it in a message.
QUOTED_LENGTH = 40
# Enough cells to show how a long column is written.
SAMPLE_CELLS = 1_000


@dataclass(frozen=True)
class Grid:
    """Columns of cells, the source's number for each row, and what separated the cells."""

    columns: Sequence[Cells]
    rows: Positions
    delimiter: str = ""
    # Rows with more cells than is usual, where the delimiter may have cut a number in two.
    long_rows: Sequence[int] = ()

    @classmethod
    def of(cls, rows: Any, first_row: int = 1) -> Self:
        """Pad rows (lists of str, in Python or in Arrow) to the length of the longest."""
        lists = rows if isinstance(rows, pa.Array) else pa.array(rows, pa.list_(pa.string()))
        offsets = lists.offsets.to_numpy()
        lengths = np.diff(offsets)
        width = int(lengths.max(initial=0))
        check_shape(len(lists), width)
        places = (pa.array(offsets[:-1] + at, mask=lengths <= at) for at in range(width))
        columns = [trimmed(lists.values.take(place).fill_null("")) for place in places]
        return cls(columns, np.arange(first_row, first_row + len(lists)))

    def select(self, keep: Mask) -> Self:
        columns = [selected(column, keep) for column in self.columns]
        return replace(self, columns=columns, rows=selected(self.rows, keep))

    def line(self, position: int) -> list[str]:
        return [column[int(position)].as_py() for column in self.columns]


def selected(cells: Cells, keep: Mask) -> Cells:
    """The cells to keep, with no copy where they lie together, as most tables' rows do."""
    start = int(keep.argmax()) if len(keep) else 0
    stop = start + np.count_nonzero(keep)
    if keep[start:stop].all():
        return cells[start:stop]
    return cells[keep] if isinstance(cells, np.ndarray) else cells.filter(keep)


def spread_sample(cells: Cells) -> Cells:
    """Cells drawn at random, since a fixed stride could keep step with a pattern in the rows."""
    if len(cells) <= SAMPLE_CELLS:
        return cells
    return cells.take(np.random.default_rng(0).integers(len(cells), size=SAMPLE_CELLS))


def trimmed(cells: Cells) -> Cells:
    # As signed bytes, whitespace and all that is not ASCII lie at or below the space.
    letters = np.frombuffer(cells.buffers()[2] or b"", np.int8)
    return cells if letters.min(initial=127) > ord(" ") else pc.utf8_trim(cells, PADDING)


def filled(cells: Cells) -> Mask:
    return pc.binary_length(cells).to_numpy() > 0


def nullable(cells: Cells) -> Cells:
    present = filled(cells)
    return cells if present.all() else pc.if_else(present, cells, None)


def matches(cells: Cells, pattern: str) -> Mask:
    """Which cells the pattern matches in full."""
    is_match = pc.match_substring_regex(cells, f"^(?:{pattern})$")
    return is_match.to_numpy(zero_copy_only=False)


def rewritten(cells: Cells, *rules: tuple[str, str]) -> Cells:
    for pattern, replacement in rules:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def quoted(text: str) -> str:
    text = " ".join(text[: 10 * QUOTED_LENGTH].split())
    return f"“{text if len(text) <= QUOTED_LENGTH else text[:QUOTED_LENGTH] + '…'}”"
