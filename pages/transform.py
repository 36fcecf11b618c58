"""Transform: straighten the data with logarithms, and read the curve back from the line."""

from typing import Any, Literal

import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.forecast import asked_x
from core.analysis.straightening import chosen_view, direct_fit, straightened
from core.charts.plain import two_curves
from core.families.catalogue import FAMILIES
from core.figures import figure
from core.notices import InputError
from core.transforms import working
from core.transforms.views import LOG_VIEWS, VIEWS, Change, NoView, Straightened
from pages.ui import state, text, widgets
from pages.ui.header import header


def pick_view(
    analysis: Analysis, name: str, label: str, width: Literal["stretch", "content"]
) -> None:
    st.button(
        text.literal(label),
        type="primary" if name == chosen_view(analysis) else "secondary",
        on_click=state.choose,
        kwargs={"view": name},
        width=width,
        size="small",
    )


def show_small_views(analysis: Analysis) -> None:
    for place, name in zip(st.columns(len(LOG_VIEWS)), LOG_VIEWS, strict=True):
        with place.container(gap="xsmall"):
            pick_view(analysis, name, VIEWS[name].title, "stretch")
            try:
                straight = straightened(analysis, name)
            except InputError as error:
                text.aside(error.reason if isinstance(error, NoView) else str(error))
                continue
            widgets.chart(straight.small_chart, VIEWS[name].title)
            text.aside(f"{FAMILIES[name].title}: R² {figure(straight.line.r2)}")


def take_on(label: str, family: str, scale: str, **options: Any) -> None:
    if st.button(label, icon=":material/ads_click:", **options):
        state.choose(family=family, scale=scale, direction="y from x")
        st.switch_page("pages/prediction.py")


def show_view(straight: Straightened) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.chart(straight.chart, "The straightened data, with its line")
    with right:
        widgets.chart(straight.curve_chart, "The same fit on the original axes")


def show_working(straight: Straightened) -> None:
    steps, fits = st.columns(2, gap="medium")
    with steps:
        st.markdown("#### The working")
        if {Change.LOG, Change.LOG_GAP} & {straight.view.x, straight.view.y}:
            state.choice(
                st.segmented_control,
                "Base",
                "base",
                options=["10", "e"],
                required=True,
                format_func=lambda base: f"base {base}",
                label_visibility="collapsed",
            )
        text.numbered(working.steps(straight))
        widgets.figures(straight.table(), 5, most=6)
    with fits:
        if straight.view.y is not Change.NONE:
            st.markdown("#### Two ways to fit")
            widgets.figures(working.side_by_side(straight), 5)
            text.say(working.which_fit(straight))
        with st.container(horizontal=True):
            if straight.view.y is Change.LOG:
                take_on("Predict with the log fit", straight.family.id, "log", type="primary")
            take_on("Predict with the direct fit", straight.family.id, "linear")


def show_unequal_errors(analysis: Analysis) -> None:
    straight = straightened(analysis, chosen_view(analysis))
    error = working.equal_error(straight)
    text.say(working.unequal_errors(straight, error))
    widgets.chart(straight.drawn(260, error), "Equal errors in y, after the transform")


def show_mistakes(analysis: Analysis) -> None:
    straight = straightened(analysis, chosen_view(analysis))
    for mistake in working.mistakes(
        straight, float(straight.data.x_axis.numbers(asked_x(analysis))[0])
    ):
        st.markdown(f"**{mistake.title}.** {text.literal(mistake.message)}")


def show_other_views(analysis: Analysis) -> None:
    with st.container(horizontal=True):
        for name in list(VIEWS)[len(LOG_VIEWS) :]:
            pick_view(analysis, name, f"{VIEWS[name].title}: {FAMILIES[name].name}", "content")


def show_direct_fit(analysis: Analysis, reason: str) -> None:
    text.warn(reason)
    fit = direct_fit(analysis, chosen_view(analysis))
    st.latex(fit.equation("latex"))
    widgets.chart(two_curves(fit.estimate, None, ("direct fit", ""), 260), "The direct fit")
    take_on("Predict with the direct fit", fit.family, "linear")


analysis = header()
with widgets.explained():
    widgets.fit_with_progress(analysis)
    straight, reason = None, ""
    try:
        with st.spinner("Straightening…"):
            straight = straightened(analysis, chosen_view(analysis))
    except InputError as error:
        reason = str(error)
    text.answer(
        working.headline(straight)
        if straight
        else f"The plot of {VIEWS[chosen_view(analysis)].title} cannot be drawn for these data."
    )
    widgets.pick_group(analysis)
    show_small_views(analysis)
    if straight:
        show_view(straight)
        show_working(straight)
        if straight.view.y is Change.LOG:
            widgets.fold("The four usual mistakes", show_mistakes)
        if straight.view.y is not Change.NONE:
            widgets.fold("What the transform does to the errors", show_unequal_errors)
    else:
        with widgets.explained():
            show_direct_fit(analysis, reason)
    with st.expander("More views: hyperbolas and decay"):
        show_other_views(analysis)
