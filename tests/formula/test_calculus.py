"""Derivatives agree with sympy's, and keep their limits at 0 and in overflow."""

import numpy as np
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from core.formula.calculus import derivative, linear_parameters
from core.formula.parse import expression
from core.formula.tape import evaluate, evaluate_with_slopes

FUNCTIONS = [
    "exp",
    "ln",
    "sqrt",
    "sin",
    "cos",
    "tan",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "asinh",
    "erf",
    "erfc",
    "gamma",
    "asin",
    "acos",
    "atanh",
]
formulas = st.recursive(
    st.sampled_from(["x", "a", "b", "2", "0.5"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from([*"+-*/", "**"]), inner)
        | st.builds("{}({})".format, st.sampled_from(FUNCTIONS), inner)
    ),
    max_leaves=7,
)
AT = {"x": 0.37, "a": 0.81, "b": 1.23}


@settings(max_examples=200)
@given(formulas, st.sampled_from(list(AT)))
def test_derivatives_match_sympy(text, name):
    tree, values = expression(text), {key: np.float64(value) for key, value in AT.items()}
    found = float(evaluate(derivative(tree, name), values))
    assume(name in tree.names and abs(evaluate(tree, values)) < 1e6 and 1e-6 < abs(found) < 1e6)
    expected = complex(sympy.diff(sympy.sympify(text), name).subs(AT).evalf(30))
    assume(np.isfinite(expected))
    assert found == approx(expected.real, rel=1e-7)


def slopes(text, **values):
    tree = expression(text)
    return evaluate_with_slopes(tree, tuple(derivative(tree, name) for name in "ab"), values)[:, 0]


def test_a_power_has_no_slope_in_its_exponent_at_zero():
    assert list(slopes("a*x^b", a=2.0, b=1.5, x=np.zeros(1))) == [0, 0, 0]


def test_a_logistic_far_out_on_its_tail_is_flat_and_finite():
    assert list(slopes("a/(1 + exp(-b*x))", a=2.0, b=1.0, x=np.array([-1e5]))) == [0, 0, 0]


def test_parameters_are_linear_only_jointly():
    assert linear_parameters(expression("a*b*x + c*exp(k*x)"), "abck") == ("a", "c")
