"""The three ways in. A load that fails says why and leaves the data that was there."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.source import Source
from core.analysis.storage import is_analysis, load_analysis
from core.data.examples import EXAMPLES
from core.data.read import Ambiguous, read_table, read_text, sheet_names
from core.notices import InputError

from . import state, text

_ENCODINGS = {
    None: "Unicode or Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Mac Roman",
}


def attempt(load: Callable[..., None], **options: Any) -> None:
    """Run a load. If it raises a question, remember how to run it again with the answer."""
    st.session_state["failure"] = None
    try:
        load(**options)
    except InputError as error:
        st.session_state["failure"] = error, partial(attempt, load, **options)


def show_failure() -> None:
    if not (failure := st.session_state.get("failure")):
        return
    error, again = failure
    if not isinstance(error, Ambiguous):
        st.error(text.literal(f"{error} The data below are unchanged."), icon=":material/error:")
        return
    text.warn(f"{error.subject} can be read in two ways. Which is right?")
    with st.container(horizontal=True):
        for value, reading in error.choices.items():
            st.button(
                text.literal(reading),
                on_click=partial(again, **{error.keyword: value}),
                type="primary",
            )


@dataclass
class _Upload:
    name: str
    content: bytes
    options: dict[str, Any] = field(default_factory=dict)
    sheets: list[str] | None = None

    def load(self, **options: Any) -> None:
        self.options = options
        if is_analysis(self.content):
            state.replace_data(load_analysis(self.content))
            return
        if self.sheets is None:
            self.sheets = sheet_names(self.content)
        table = read_table(self.content, **options)
        self.options = {**options, "sheet": table.attrs.get("sheet")}
        state.replace_data(Analysis.of(Source(self.name, table)))

    def change(self, name: str, value: Any) -> None:
        attempt(self.load, **{"sheet": self.options.get("sheet"), name: value})


def _on_upload() -> None:
    file = st.session_state["file"]
    st.session_state["upload"] = upload = file and _Upload(file.name, file.getvalue())
    st.session_state["failure"] = None
    if upload:
        attempt(upload.load)


def _load(analysis: Analysis) -> None:
    st.session_state["upload"] = st.session_state["failure"] = None
    state.replace_data(analysis)


def _load_pasted(**notation: Any) -> None:
    if (pasted := st.session_state["pasted"]).strip():
        _load(Analysis.of(Source("Pasted data", read_text(pasted, **notation))))


def _load_example(example: str | None) -> None:
    if example:
        _load(Analysis.of(Source.of_example(example)))


def ways_in(analysis: Analysis) -> None:
    example, paste, upload = st.columns(3)
    with example:
        state.bound(
            st.selectbox,
            "Try an example",
            analysis.source.example,
            _load_example,
            "example",
            options=list(EXAMPLES),
            format_func=lambda name: EXAMPLES[name].title,
            placeholder="Choose one",
        )
        if previous := state.previous():
            label = text.literal(f"Back to {previous.source.name}")
            st.button(
                label, on_click=_load, args=(previous,), icon=":material/undo:", type="tertiary"
            )
    with paste:
        st.text_area(
            "Paste or type",
            key="pasted",
            placeholder="hour  count\n0  120\n1  185",
            height=108,
            persist_state="session",
            on_change=attempt,
            args=(_load_pasted,),
        )
        with st.container(horizontal=True):
            st.button("Use these data", on_click=attempt, args=(_load_pasted,), size="small")
            st.button(
                "Start a blank table",
                on_click=lambda: _load(Analysis.of(Source.blank())),
                type="tertiary",
                size="small",
            )
    with upload:
        st.file_uploader(
            "Upload a CSV, a workbook or a saved analysis", key="file", on_change=_on_upload
        )
        if file := st.session_state.get("upload"):
            _file_options(file)


def _file_options(file: _Upload) -> None:
    if file.sheets and len(file.sheets) > 1:
        state.bound(
            st.selectbox,
            "Sheet",
            file.options.get("sheet"),
            partial(file.change, "sheet"),
            "sheet",
            options=file.sheets,
            format_func="Sheet: {}".format,
            label_visibility="collapsed",
        )
    elif file.sheets == [] and not file.content.isascii():
        labels = {name: code for code, name in _ENCODINGS.items()}
        state.bound(
            st.selectbox,
            "Encoding, if the names look wrong",
            _ENCODINGS[file.options.get("encoding")],
            lambda name: file.change("encoding", labels[name]),
            "encoding",
            options=list(labels),
            format_func="Encoding: {}".format,
            label_visibility="collapsed",
        )
