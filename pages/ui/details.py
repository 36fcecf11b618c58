"""The folded detail of one fit on the Compare page."""

import pandas as pd
import streamlit as st

from core.analysis.analysis import Analysis
from core.charts.plain import check_chart, sampling_chart
from core.explain.checks import TOO_FEW
from core.explain.nonlinearity import curvature_verdict, forms_side_by_side, shown_nonlinearity
from core.explain.tables import goodness
from core.explain.worked_line import worked_line
from core.figures import percent
from core.notices import listing

from . import state, text, widgets

LEVELS = (0.68, 0.8, 0.9, 0.95, 0.99)


def pick_level(analysis: Analysis) -> None:
    levels = sorted({*LEVELS, analysis.choices.level})
    state.choice(
        st.selectbox, "Confidence", "level", options=levels, format_func=percent, width=130
    )


def parameters(analysis: Analysis) -> None:
    fit = analysis.fit
    st.latex(f"y = {fit.estimate.family.latex}")
    widgets.table(fit.parameter_table(analysis.choices.level))
    text.say(goodness(fit.estimate))
    st.code(
        "\n".join(filter(None, [fit.equation(), fit.other_form()])), language=None, wrap_lines=True
    )
    pick_level(analysis)


def checks(analysis: Analysis) -> None:
    fit = analysis.fit
    telling = [check for check in fit.checks if check.passed is not None]
    for row in range(0, len(telling), 2):
        for place, check in zip(st.columns(2), telling[row : row + 2], strict=False):
            with place.container(border=True, height="stretch"):
                badge = (
                    ":green-badge[:material/check: fine]"
                    if check.passed
                    else ":orange-badge[:material/warning: look at this]"
                )
                st.markdown(f"**{check.title}** {badge}")
                text.say(check.message)
                widgets.chart(check_chart(check.code, fit.estimate, fit.diagnostics), check.title)
    if untold := [check.title.lower() for check in fit.checks if check.passed is None]:
        text.aside(f"Not checked: {listing(untold)}. {TOO_FEW}")


def line_by_hand(analysis: Analysis) -> None:
    worked = worked_line(analysis.data)
    text.aside(analysis.data.x_axis.note)
    widgets.figures(worked.table, 6)
    text.numbered(worked.steps)
    text.say(worked.slope_meaning)
    text.say(worked.intercept_meaning)


def nonlinearity(analysis: Analysis) -> None:
    fit = analysis.fit
    measures = fit.nonlinearity()
    text.say(curvature_verdict(measures))
    if fit.estimate.family.expected_value_form:
        axis = fit.data.x_axis
        x1 = (
            None
            if axis.is_time
            else st.number_input(
                "x₁, where the curve's value y₁ stands in for α",
                *fit.data.x_range,
                None,
                format="%.15g",
                placeholder="the middle x",
            )
        )
        other = analysis.remembered((fit, x1), lambda: fit.expected_value_form(x1))
        widgets.figures(forms_side_by_side(fit.estimate, other.estimate))
    else:
        widgets.figures(shown_nonlinearity(measures))
    if st.toggle("Simulate 1,000 repeats of the experiment, at this size and at larger ones"):
        fits = [fit, other] if fit.estimate.family.expected_value_form else [fit]
        draws = pd.concat(
            [analysis.remembered(("draws", form), form.simulate) for form in fits], axis=1
        )
        truths = {name: value for form in fits for name, value in form.params.items()}
        name = st.selectbox("Parameter", list(map(str, draws)))
        widgets.chart(sampling_chart(draws[name], truths[name]), "The sampling distribution")
        st.caption(
            "The upright line is the true value in the simulation. With more rows, the estimates"
            " gather round it in a bell."
        )


def skipped(analysis: Analysis) -> None:
    for name, reason in analysis.comparison.skipped.items():
        st.markdown(
            f"**{text.literal(analysis.family_called(name).title)}.** {text.literal(reason)}"
        )
