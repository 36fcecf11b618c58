"""Choosing what the table's columns stand for."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.edits import renamed, with_columns

from . import loading, state, text


def _set(**changes: Any) -> None:
    state.keep(with_columns(state.analysis(), **changes))


def _pick(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
    value = getattr(state.analysis().choices.columns, name)
    state.bound(widget, label, value, lambda new: _set(**{name: new}), f"column {name}", **options)


def x_and_y(analysis: Analysis) -> None:
    columns, names = analysis.choices.columns, analysis.source.names()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _pick(st.selectbox, "x", "x", options=names)
        swap = partial(_set, x=next(iter(columns.y), None), y=tuple(filter(None, [columns.x])))
        st.button("Swap", icon=":material/swap_horiz:", on_click=swap, disabled=len(columns.y) > 1)
        if len(names) > 2:
            _pick(st.multiselect, "y", "y", options=names)
        else:
            state.bound(
                st.selectbox,
                "y",
                next(iter(columns.y), None),
                lambda new: _set(y=(new,)),
                "only y",
                options=names,
            )
        if len(columns.y) > 1:
            _pick(st.selectbox, "These columns are", "several_y", options=["groups", "replicates"])
        elif len(every := analysis.source.possible_y(columns)) > 1:
            st.button(
                f"Use all {len(every):,} as y" if len(every) > 2 else "Use both as y",
                on_click=partial(_set, y=every),
                help="Fit every column of numbers, as groups or as replicates.",
            )
        if columns.group is not None:
            _group(analysis)
        if columns.errors is None and (errors := analysis.source.possible_errors(columns)):
            st.button(
                text.literal(f"Use {errors} as errors"), on_click=partial(_set, errors=errors)
            )


def _spare(analysis: Analysis, kinds: str, current: str | None) -> list[str]:
    columns = analysis.choices.columns
    return [
        name
        for name in analysis.source.names(kinds)
        if name == current or name not in (columns.x, *columns.y)
    ]


def _group(analysis: Analysis) -> None:
    options = _spare(analysis, "fMmO", analysis.choices.columns.group)
    _pick(st.selectbox, "Group", "group", options=options, index=None, placeholder="None")


def more(analysis: Analysis) -> None:
    columns = analysis.choices.columns
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if columns.group is None:
            _group(analysis)
        options = _spare(analysis, "f", columns.errors)
        _pick(
            st.selectbox,
            "Errors in y",
            "errors",
            options=options,
            index=None,
            placeholder="All equal",
        )
        if columns.errors is not None:
            _pick(
                st.selectbox,
                "These errors are",
                "errors_are",
                options=["standard deviations", "weights"],
            )
    with st.container(horizontal=True):
        for role, name in (("x", columns.x), ("y", next(iter(columns.y), None))):
            if name is not None:
                state.bound(
                    st.text_input,
                    f"Name of {role}, with any unit in brackets",
                    name,
                    partial(_rename, name),
                    f"name {role}",
                )


def _rename(old: str, new: str) -> None:
    loading.attempt(lambda: state.keep(renamed(state.analysis(), old, new.strip())))
