"""Data: get a table in, say which columns are x and y, and leave points out."""

import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.edits import toggled
from core.charts.points import PICK
from core.data.examples import EXAMPLES
from pages.ui import columns, editor, loading, state, text, widgets
from pages.ui.header import header


def show_points(analysis: Analysis) -> None:
    points = analysis.points
    # A new key clears the selection, so that a second click brings the point back.
    key = f"points {hash(analysis.choices.left_out)}"

    def toggle() -> None:
        for picked in st.session_state[key]["selection"].get(PICK, ()):
            state.keep(toggled(state.analysis(), points.point(int(picked["id"]))))

    widgets.chart(
        points.chart(analysis.choices.log_x),
        "A scatter plot of the data",
        key=key,
        on_select=toggle,
    )
    st.caption("Click a point, or untick its row, to leave it out.")


analysis = header()
loading.ways_in(analysis)
loading.show_failure()

status = st.container()
table, plot = st.columns([2, 3], gap="medium")
with table:
    editor.show(analysis, height=370)
    if analysis.source.example:
        text.aside(EXAMPLES[analysis.source.example].credit)
with plot:
    columns.x_and_y(analysis)
    with widgets.explained():
        show_points(analysis)
        with status, widgets.explained():
            text.answer(analysis.points.usage)
            text.findings(analysis.points.findings)

widgets.fold("Groups, errors and names", columns.more)
