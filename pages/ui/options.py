"""The Compare page's controls: what is known, a typed formula, and how to fit."""

from contextlib import suppress
from functools import partial

import streamlit as st

from core.analysis.analysis import Analysis
from core.analysis.edits import constrained, with_formula
from core.data.read import read_number
from core.data.spelling import spelled
from core.families.catalogue import ON_REQUEST
from core.families.family import Shape
from core.formula.tokens import FormulaError
from core.notices import InputError, listing
from core.spec import SCHEMES

from . import state, text

_SCALES = {"linear": "Direct: gaps in y", "log": "Log: gaps in ln y"}
_ROBUST = {"": "Off", "huber": "Huber: soften outliers", "bisquare": "Bisquare: ignore outliers"}
_LIMITS = {"fixed": "fixed at", "low": "at least", "high": "at most", "start": "start near"}


def knowledge(analysis: Analysis) -> None:
    state.bound(
        st.pills,
        "What do you know about it?",
        analysis.choices.knows,
        lambda new: state.choose(knows=new, family=None),
        "knows",
        options=[shape.name for shape in Shape],
        format_func=lambda name: f"It {Shape[name].value}",
        selection_mode="multi",
        wrap=True,
    )
    if not analysis.known_families:
        text.warn(
            "No built-in family has all of these at once, so all are shown. Untick one, or type a"
            " formula."
        )


def _set_formula(formula: str) -> None:
    state.keep(with_formula(state.analysis(), formula))


def formula(analysis: Analysis) -> None:
    typed = analysis.choices.formula
    state.bound(
        st.text_input,
        "Your own formula",
        typed,
        _set_formula,
        "formula",
        placeholder="y = a*e^(-k*x) + c",
        label_visibility="collapsed",
    )
    if not typed:
        return
    try:
        family = analysis.family_called(typed)
    except InputError as error:
        text.warn(error.reason if isinstance(error, FormulaError) else str(error))
        if isinstance(error, FormulaError):
            st.code(error.pointer, language=None)
        return
    st.latex(f"y = {family.latex}")
    text.aside(f"Parameters found: {listing(family.parameters, 30)}.")
    with suppress(InputError):  # the top of the page says why there is no fit
        if analysis.family.id == family.id:
            text.say("It is now the curve at the top of this page:")
            st.latex(analysis.fit.equation("latex"))


def _optional(label: str, name: str, titles: dict[str, str], disabled: bool = False) -> None:
    value = getattr(state.analysis().choices, name) or ""
    state.bound(
        st.selectbox,
        label,
        value,
        lambda new: state.choose(**{name: new or None}),
        name,
        options=list(titles),
        format_func=titles.get,
        disabled=disabled,
    )


def fitting(analysis: Analysis) -> None:
    has_errors = analysis.choices.columns.errors is not None
    with st.container(horizontal=True):
        state.choice(st.selectbox, "Scale", "scale", options=list(_SCALES), format_func=_SCALES.get)
        equal = "From the error column" if has_errors else "Equal"
        _optional("Weights", "scheme", {"": equal, **{name: name for name in SCHEMES}}, has_errors)
        _optional("Robust", "robust", _ROBUST)
    titles = {family.id: family.title for family in ON_REQUEST}
    options = list(dict.fromkeys([*titles, *analysis.choices.more_families]))
    state.choice(
        st.multiselect,
        "More families to compare",
        "more_families",
        options=options,
        format_func=lambda name: titles.get(name, name),
    )


def constraints(analysis: Analysis) -> None:
    family = analysis.wanted_family
    text.aside(
        f"For {family.title}. Leave a box empty to let the fit decide; a start is never needed."
    )
    if failure := st.session_state.pop("constraint failure", None):
        text.warn(failure)
    for name in family.parameters:
        rule = analysis.constraint(family, name)
        with st.container(horizontal=True):
            for field, words in _LIMITS.items():
                change = partial(_constrain, name, field)
                state.bound(
                    st.text_input,
                    text.literal(f"{name} {words}"),
                    spelled(getattr(rule, field)),
                    change,
                    f"{field} {name}",
                    width=150,
                )


def _constrain(name: str, field: str, typed: str) -> None:
    analysis = state.analysis()
    try:
        rule = analysis.constraint(analysis.wanted_family, name)
        state.keep(constrained(analysis, rule._replace(**{field: read_number(typed)})))  # type: ignore[arg-type]
    except InputError as error:
        st.session_state["constraint failure"] = str(error)
