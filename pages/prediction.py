"""Predict: y from x, or x from y, with a warning beyond the data."""

import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.forecast import Forecast, forecast, usual_x
from core.analysis.readings import Readings, direction, readings, usual_y
from core.explain.tables import say_effective_x, shown_recovery
from core.exports.spreadsheets import csv_bytes
from core.inference.calibration import can_read_back
from core.notices import Severity
from pages.ui import details, share, state, text, widgets
from pages.ui.header import header


def ask_for_x(analysis: Analysis) -> None:
    label = text.literal(f"{analysis.data.x_axis.name}: one value, or several")
    state.choice(st.text_input, label, "predict_at", placeholder=usual_x(analysis))


def ask_for_y(analysis: Analysis) -> None:
    label = text.literal(f"{analysis.data.y_axis.name}: one value, or a sample on each line")
    example = f"{usual_y(analysis):g}\nor a name and its replicates:  A 0.48 0.51"
    state.choice(st.text_area, label, "unknowns", placeholder=example, height=112)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.button("Read off")  # leaving the box is what applies it
        if not analysis.data.x_axis.is_time:
            state.choice(
                st.number_input,
                "Dilution factor",
                "dilution",
                min_value=1e-12,
                step=1.0,
                format="%.15g",
                width=150,
            )
        if names := analysis.points.name_columns:
            state.choice(
                st.selectbox,
                "Samples are named in",
                "sample_names",
                value=analysis.points.name_column(analysis.choices.sample_names),
                options=[*names, ""],
                format_func=lambda name: name or "No column",
            )


def ask_for_error(analysis: Analysis) -> None:
    if (columns := analysis.choices.columns).errors is not None:
        label = f"A new reading's {columns.errors_are.removesuffix('s')}"
        state.choice(
            st.number_input,
            label,
            "new_error",
            min_value=1e-300,
            format="%.15g",
            placeholder="needed for its interval",
        )


def show_log_steps(analysis: Analysis, result: Forecast) -> None:
    if steps := result.log_steps:
        text.numbered([f"On the straight line: {steps[0]}", f"Undo the logarithm: {steps[1]}"])
        text.aside(f"{analysis.fit.data.x_axis.note} {result.other_scale}".strip())
        if result.other_scale:
            other = "linear" if analysis.choices.scale == "log" else "log"
            label = f"Use the {'log' if other == 'log' else 'direct'} fit"
            st.button(
                label,
                on_click=state.choose,
                kwargs={"scale": other, "family": analysis.family.id},
                size="small",
            )


def show_table(result: Forecast | Readings) -> None:
    if len(result.table) > 1 or (isinstance(result, Readings) and result.is_assay):
        widgets.table(result.shown_table, most=8)
        share.download(
            "These results, as CSV",
            lambda: csv_bytes(result.table),
            "leastwise-results.csv",
            size="small",
        )


def show_effective_x(analysis: Analysis) -> None:
    state.choice(
        st.number_input,
        "Percent of the response",
        "ec_percent",
        min_value=0.01,
        max_value=99.99,
        step=10.0,
        format="%.15g",
        width=200,
    )
    percents = sorted({50.0, analysis.choices.ec_percent})
    for sentence in say_effective_x(
        analysis.fit.estimate,
        analysis.fit.ec(percents, analysis.choices.level),
        analysis.choices.level,
    ):
        text.say(sentence)


def show_recovery(analysis: Analysis) -> None:
    widgets.table(shown_recovery(analysis.fit.recovery()))
    st.caption(
        "Each standard is read through the curve as if it were unknown. Assays usually ask for 80"
        " to 120 % recovery, and a CV under 20 %."
    )


analysis = header()
with widgets.explained():
    widgets.fit_with_progress(analysis)
    is_forward = direction(analysis) == "y from x"
    estimate = analysis.fit.estimate
    answer = st.container()
    question, picture = st.columns([2, 3], gap="medium")
    with question:
        state.choice(
            st.segmented_control,
            "Find",
            "direction",
            value=direction(analysis),
            options=["y from x", "x from y"],
            required=True,
            label_visibility="collapsed",
        )
        (ask_for_x if is_forward else ask_for_y)(analysis)
        ask_for_error(analysis)
        with widgets.explained():
            result = forecast(analysis) if is_forward else readings(analysis)
            with answer:
                st.header(text.literal(result.answer), anchor=False)
                group = f"Group {analysis.group}. " if analysis.groups else ""
                text.say(group + result.sureness)
            text.warn(*result.warnings)
            text.findings(
                (note for note in analysis.fit.findings if note.severity is Severity.SERIOUS), 1
            )
            if isinstance(result, Forecast):
                show_log_steps(analysis, result)
            with picture:
                show_table(result)
                widgets.chart(
                    result.chart, "The curve with the prediction marked, shaded beyond the data"
                )
        with st.container(horizontal=True):
            widgets.pick_family(analysis)
            widgets.pick_group(analysis)
            details.pick_level(analysis)
    if estimate.family.effective_x:
        widgets.fold("EC50, and any other ECx", show_effective_x)
    if not is_forward and can_read_back(estimate.data):
        widgets.fold("The standards, read back through the curve", show_recovery)
