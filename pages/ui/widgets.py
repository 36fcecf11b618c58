"""Charts, tables, folds and progress, as every page shows them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis.analysis import Analysis
from core.charts.vega import Chart
from core.estimation.separate import Progress
from core.explain.tables import as_text
from core.figures import figure
from core.notices import InputError

from . import state, text

_PATIENCE = 0.3
"""Seconds of work before a progress bar is worth its flicker."""
_MANY_GROUPS = 200
_LARGEST_SHOWN = 2**53
"""Streamlit marks a larger number as an error, so its column is shown as text."""
_ROW_HEIGHT, _MOST_ROWS_IN_SIGHT = 35, 14


@contextmanager
def explained() -> Iterator[None]:
    """Anything that the user can mend ends just this part of the page, with its message."""
    try:
        yield
    except InputError as error:
        text.warn(str(error))


@contextmanager
def progress(label: str, patience: float = _PATIENCE) -> Iterator[Progress]:
    place, started = st.empty(), time.monotonic()
    shown = started + patience - _PATIENCE

    def report(share: float) -> None:
        nonlocal shown
        if time.monotonic() - shown >= _PATIENCE:
            shown = time.monotonic()
            place.progress(share, label)

    try:
        yield report
    finally:
        place.empty()


def fit_with_progress(analysis: Analysis) -> None:
    """Do the page's slow work first; what follows finds it remembered."""
    with progress("Fitting the families…") as report:
        analysis.compare(report)
    groups = analysis.points.groups
    patience = 0 if groups and len(groups.labels) >= _MANY_GROUPS else _PATIENCE
    with progress("Fitting the groups…", patience) as report:
        analysis.fit_groups(report)


def chart(drawn: Chart, alt: str, **options: Any) -> None:
    st.vega_lite_chart(drawn.spec, width="stretch", alt=alt, **options)
    text.aside(drawn.note)


def table(frame: pd.DataFrame, most: int = _MOST_ROWS_IN_SIGHT, **options: Any) -> None:
    height = _ROW_HEIGHT * (1 + min(len(frame), most)) + 3 + _ROW_HEIGHT // 2 * (len(frame) > most)
    st.dataframe(frame, height=height, placeholder="–", **options)


def figures(frame: pd.DataFrame, digits: int = 4, most: int = _MOST_ROWS_IN_SIGHT) -> None:
    table(as_text(frame, digits), most)


def sortable(frame: pd.DataFrame) -> None:
    """Numbers stay numbers, so that a click on a header sorts by size."""
    frame = frame.rename(columns={"ratio_low": "ratio: low", "ratio_high": "ratio: high"})
    sizes = frame.select_dtypes(float).abs().max()
    huge = [str(name) for name in sizes.index[sizes > _LARGEST_SHOWN]]
    number = st.column_config.NumberColumn(format="%.4g")
    table(
        frame.assign(**{name: frame[name].map(figure, na_action="ignore") for name in huge}),
        column_config={str(name): number for name in sizes.index.drop(huge)},
    )


def fold(label: str, show: Callable[[Analysis], None]) -> None:
    """Detail that costs nothing until it is opened."""
    expander = st.expander(label, key=label, on_change="rerun")
    if expander.open:
        with expander, explained(), st.spinner("Working…"):
            show(state.analysis())


def pick_family(analysis: Analysis) -> None:
    comparison = analysis.comparison
    titles = {
        name: estimate.family.title + (" (suggested)" if name == comparison.suggested else "")
        for name, estimate in comparison.ranking.estimates.items()
    }
    state.bound(
        st.selectbox,
        "Curve",
        analysis.family.id,
        choose_family,
        "family",
        options=list(titles),
        format_func=titles.get,
    )


def choose_family(name: str) -> None:
    state.choose(family=name)


def pick_group(analysis: Analysis, label: str = "Group") -> None:
    if groups := analysis.groups:
        state.choice(st.selectbox, label, "group", value=analysis.group, options=list(groups.fits))
