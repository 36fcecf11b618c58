"""The editable table. Its cells are text, since a number column would read 2,5 as 25."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.choices import Point
from core.analysis.edits import with_cells, with_rows_used

from . import loading, state

_MOST_CELLS, _MOST_ROWS = 20_000, 1000
_serial = count()


@dataclass
class _Editor:
    """Streamlit reports all edits since the table was first drawn, so they apply to `base`."""

    base: Analysis
    rows: slice
    latest: Analysis
    key: str = field(default_factory=lambda: f"table {next(_serial)}")
    notation: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        cells = self.base.source.cells(self.rows)
        self.labels = cells.index.tolist()
        self.names = {f"column {place}": str(name) for place, name in enumerate(cells)}
        left_out, y = set(self.base.choices.left_out), self.base.choices.columns.y
        used = [not (y and all(Point(row, name) in left_out for name in y)) for row in self.labels]
        marks = pd.DataFrame({"row": pd.array(self.labels, "Int64"), "use": pd.array(used, bool)})
        self.frame = marks.join(cells.set_axis(list(self.names), axis=1).reset_index(drop=True))

    def is_showing(self, analysis: Analysis, rows: slice) -> bool:
        latest = self.latest
        same = (
            latest.choices.left_out == analysis.choices.left_out
            and latest.choices.columns.y == analysis.choices.columns.y
        )
        return (
            same
            and latest.source is analysis.source
            and rows == self.rows
            and self.key in st.session_state
        )

    def apply(self, **notation: Any) -> None:
        self.notation |= notation
        edits = st.session_state[self.key]

        def cells(row: dict[str, Any]) -> dict[str, Any]:
            return {self.names[key]: text for key, text in row.items() if key in self.names}

        changed = {
            self.labels[int(place)]: row_edits for place, row_edits in edits["edited_rows"].items()
        }
        texts = {row: cells(row_edits) for row, row_edits in changed.items() if cells(row_edits)}
        added, deleted = (
            edits["added_rows"],
            [self.labels[place] for place in edits["deleted_rows"]],
        )
        before = Analysis(
            self.base.source, state.analysis().choose(left_out=self.base.choices.left_out).choices
        )
        after = with_cells(before, texts, list(map(cells, added)), deleted, **self.notation)
        labels = after.source.table.index
        changed |= zip(labels[len(labels) - len(added) :].tolist(), added, strict=True)
        used = {
            row: bool(row_edits["use"])
            for row, row_edits in changed.items()
            if "use" in row_edits and row in labels
        }
        self.latest = with_rows_used(after, used)
        state.keep(self.latest)


def show(analysis: Analysis, height: int) -> None:
    table = analysis.source.table
    size = min(_MOST_ROWS, _MOST_CELLS // table.shape[1])
    first, is_long = 0, len(table) > size
    place = st.container()
    if is_long:
        ends = int(table.index[0]), int(table.index[-1])
        row = st.number_input(
            f"Showing {size:,} rows, from row", *ends, step=size, key=f"first row {ends}"
        )
        first = int(table.index.searchsorted(row))
    rows = slice(first, first + size)
    editor: _Editor | None = st.session_state.get("editor")
    if editor is None or not editor.is_showing(analysis, rows):
        st.session_state["editor"] = editor = _Editor(analysis, rows, analysis)
    columns: dict[str, Any] = {
        key: st.column_config.TextColumn(name) for key, name in editor.names.items()
    }
    columns["row"] = st.column_config.NumberColumn(disabled=True, width=45, format="%d")
    columns["use"] = st.column_config.CheckboxColumn(default=True, width=60)
    place.data_editor(
        editor.frame,
        key=editor.key,
        column_config=columns,
        hide_index=True,
        num_rows="dynamic",
        placeholder="",
        height=height - 85 * is_long,
        on_change=loading.attempt,
        args=(editor.apply,),
        alt="The data, cell by cell",
    )
