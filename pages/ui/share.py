"""The Share control. A file is made only when its button is clicked."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.link import link
from core.analysis.storage import dumps
from core.exports.contents import Contents
from core.exports.script import script
from core.exports.spreadsheets import csv_bytes, workbook_bytes
from core.report import report

from . import text, widgets

_LANGUAGES = {"excel": "Excel", "python": "Python", "r": "R", "latex": "LaTeX", "text": "Text"}


def download(label: str, make: Callable[[], Any], name: str, **options: Any) -> None:
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:", **options)


def _file_name(title: str, extension: str) -> str:
    return f"{title.lower().replace(' ', '-')}.{extension}"


def show(analysis: Analysis) -> None:
    send, curve, export = st.container(width=460).tabs(
        ["Send or save", "Copy the curve", "Charts and tables"]
    )
    with send:
        _send(analysis)
    with curve, widgets.explained():
        _curve(analysis)
    with export, widgets.explained():
        _export(analysis)


def _send(analysis: Analysis) -> None:
    with widgets.explained():
        Contents.of(analysis)
        download("Report", lambda: report(analysis), "leastwise-report.html", type="primary")
        st.caption("One page to read, print or send.")
    download("Analysis file", lambda: dumps(analysis), "leastwise-analysis.json")
    st.caption("The data and every choice. Upload it on the Data page to carry on.")
    if st.button("Make a link", icon=":material/link:"):
        with widgets.explained():
            st.code(link(analysis, st.context.url or ""), language=None)
    if analysis.source.example:
        st.caption("The link contains your choices, and opens this page.")
    else:
        st.caption("The link contains the whole table: anyone who has it can read your data.")


def _curve(analysis: Analysis) -> None:
    fit = analysis.fit
    language = st.segmented_control(
        "Language",
        list(_LANGUAGES),
        format_func=_LANGUAGES.__getitem__,
        default="excel",
        required=True,
        label_visibility="collapsed",
    )
    code = fit.equation() if language == "text" else fit.code(language)
    st.code(
        code, language=language if language in ("python", "r", "latex") else None, wrap_lines=True
    )
    if analysis.group:
        text.aside(f"This is group {analysis.group}.")
    if language == "excel":
        st.caption("Put x in cell A2, and paste this beside it.")
    elif language in ("text", "latex"):
        text.aside(fit.data.x_axis.note)
    download(
        "Python script of the whole analysis", lambda: script(analysis), "leastwise_analysis.py"
    )


def _export(analysis: Analysis) -> None:
    contents = Contents.of(analysis)
    charts, tables = contents.charts(), contents.tables()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chart = st.selectbox("Chart", list(charts))
        download("SVG", lambda: charts[chart]().svg(), _file_name(chart, "svg"))
        download("PNG", lambda: charts[chart]().png(), _file_name(chart, "png"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        table = st.selectbox("Table", list(tables))
        download("CSV", lambda: csv_bytes(tables[table]()), _file_name(table, "csv"))
    download(
        "All tables, as an Excel workbook", lambda: workbook_bytes(tables), "leastwise-tables.xlsx"
    )
