"""Compare families: the verdict, the curve, the ranking, and the detail folded away."""

from functools import partial

import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.points import MOST_GROUPS_COMPARED
from core.analysis.verdict import Verdict, look_of, verdict
from core.charts.curves import has_bands
from core.charts.points import has_replicates
from core.explain.methods import how_fitted
from core.explain.verdict import CHOICE_BELONGS_TO_SCIENCE
from core.notices import listing
from core.results.groups import GroupFit
from pages.ui import details, options, state, text, widgets
from pages.ui.header import header


def show_curve_and_gaps(analysis: Analysis, said: Verdict) -> None:
    widgets.chart(said.chart, "The curve on the data, with the gaps below")
    estimate, look = analysis.fit.estimate, look_of(analysis)
    with st.container(horizontal=True):
        state.choice(st.toggle, "Draw the gaps", "gaps")
        if has_bands(estimate) and not analysis.groups:
            state.choice(st.toggle, "Bands", "bands")
        if look.log_x or analysis.points.allows_log_x:
            state.choice(st.toggle, "Log x axis", "log_x", value=look.log_x)
        if has_replicates(estimate.data):
            state.choice(st.toggle, "Mean ± SD", "means")


def show_equation(analysis: Analysis) -> None:
    fit = analysis.fit
    if groups := analysis.groups:
        st.latex(f"y = {analysis.family.latex}")
        state.choice(
            st.multiselect,
            "Same in every group",
            "shared",
            value=groups.shared,
            options=groups.estimates.spec.free,
            placeholder=(
                "Robust fits share nothing" if analysis.choices.robust else "Nothing is shared"
            ),
            disabled=bool(analysis.choices.robust),
        )
    else:
        st.latex(fit.equation("latex"))
        if other := fit.other_form("latex"):
            st.latex(other)
    text.aside(fit.data.x_axis.note)
    if ways := how_fitted(fit.estimate):
        text.aside(f"Fitted {listing(ways)}.")


def show_ranking(analysis: Analysis) -> None:
    comparison = analysis.comparison
    names = list(comparison.shown_table.index)

    def pick() -> None:
        for row in st.session_state["ranking"]["selection"]["rows"]:
            widgets.choose_family(names[row])

    st.session_state["ranking"] = {"selection": {"rows": [names.index(analysis.family.id)]}}
    st.markdown("#### The families, best first")
    widgets.table(
        comparison.shown_table,
        most=6,
        hide_index=True,
        key="ranking",
        on_select=pick,
        selection_mode="single-row-required",
    )
    if groups := analysis.groups:
        many = len(groups.labels) > MOST_GROUPS_COMPARED
        st.caption(
            f"Ranked on a separate curve for {'a sample of the groups' if many else 'each group'}."
        )
    widgets.chart(comparison.gaps_chart, "The gaps of the leading families, on one scale")


def show_differences(groups: GroupFit, analysis: Analysis) -> None:
    widgets.figures(groups.tests)
    reference = analysis.reference_group
    state.choice(
        st.selectbox,
        "Set each group against",
        "reference_group",
        value=reference,
        options=list(groups.fits),
    )
    widgets.sortable(groups.differences(reference, analysis.choices.level))


analysis = header()
said = None
with widgets.explained():
    widgets.fit_with_progress(analysis)
    with st.spinner("Weighing the families…"):
        said = verdict(analysis)
    text.answer(said.headline)
    text.say(" ".join(said.remarks))

picture, controls = st.columns([3, 2], gap="medium")
if said:
    with picture:
        show_curve_and_gaps(analysis, said)
    with controls:
        widgets.pick_family(analysis)
        show_equation(analysis)
        text.findings(said.findings)
with controls if said else picture:
    options.knowledge(analysis)
    st.caption(CHOICE_BELONGS_TO_SCIENCE)

if said:
    if groups := analysis.groups:
        widgets.sortable(groups.table)
        widgets.fold("How the groups differ", partial(show_differences, groups))
    show_ranking(analysis)
    widgets.pick_group(analysis, "Group for the detail below")
    widgets.fold("Parameters, with intervals and meanings", details.parameters)
    widgets.fold("Checks of the assumptions", details.checks)
    widgets.fold("The straight line, worked by hand", details.line_by_hand)
    widgets.fold("Bias and skew: how far from linear", details.nonlinearity)
    if analysis.comparison.skipped:
        widgets.fold("Families that do not apply", details.skipped)
with st.expander("Your own formula"):
    options.formula(analysis)
widgets.fold("Scale, weights, robust fitting and more families", options.fitting)
widgets.fold("Fixed values and bounds", options.constraints)
