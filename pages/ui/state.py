"""One visitor's analysis. It is the only record of their choices: widgets merely show it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.link import from_query
from core.analysis.source import Source
from core.notices import InputError

FIRST_EXAMPLE = "arch"


def analysis() -> Analysis:
    if "analysis" not in st.session_state:
        st.session_state["analysis"] = Analysis.of(Source.of_example(FIRST_EXAMPLE))
    return st.session_state["analysis"]


def keep(changed: Analysis) -> None:
    st.session_state["analysis"] = changed


def choose(**changes: Any) -> None:
    keep(analysis().choose(**changes))


def replace_data(new: Analysis) -> None:
    """The user's own data can always be brought back."""
    if (old := analysis()).source.example is None:
        st.session_state["previous"] = old
    keep(new)


def previous() -> Analysis | None:
    earlier = st.session_state.get("previous")
    return None if earlier is None or earlier.source is analysis().source else earlier


def open_link() -> None:
    """The query is then cleared, so that data stays in the address no longer than it must."""
    try:
        if linked := from_query(st.query_params.to_dict()):
            replace_data(linked)
            st.query_params.clear()
    except InputError:
        st.query_params.clear()
        raise


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    on_change: Callable[[Any], object],
    key: str,
    **options: Any,
) -> None:
    """Show `value` in a widget, and hand any new one to `on_change`."""
    value = list(value) if isinstance(value, tuple) else value
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        new = st.session_state[key]
        on_change(tuple(new) if isinstance(new, list) else new)

    widget(label, key=key, on_change=changed, **options)


def choice(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
    """A widget for one field of the choices. `value` overrides what the field holds."""
    value = options.pop("value", getattr(analysis().choices, name))
    bound(widget, label, value, lambda new: choose(**{name: new}), name, **options)
