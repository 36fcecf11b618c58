"""The line at the top of every page: the data's name and size, and the Share control."""

from contextlib import suppress

import streamlit as st

from core.analysis.analysis import Analysis
from core.notices import InputError

from . import share, state, text, widgets


def header() -> Analysis:
    line, messages = (
        st.container(horizontal=True, vertical_alignment="center", wrap=False),
        st.empty(),
    )
    with messages, widgets.explained():
        state.open_link()
    analysis = state.analysis()
    size = "nothing to fit yet"
    with suppress(InputError):  # the page itself says what is wrong
        size = analysis.points.summary
    with line:
        st.markdown(
            f"**{text.literal(analysis.source.name)}** · {text.literal(size)}", width="stretch"
        )
        control = st.popover("Share", icon=":material/ios_share:", key="share", on_change="rerun")
    if control.open:
        with control:
            share.show(analysis)
    return analysis
