"""Formulas are read as people write them, and nothing in one is ever run."""

import math

import numpy as np
import pytest
from pytest import approx

import leastwise as lw
from core.formula.parse import parse
from core.formula.render import render
from core.formula.tape import evaluate


@pytest.mark.parametrize(
    ("text", "parameters", "expected"),
    [
        ("y = a*e^(-k*x)", "a k", 2 * math.exp(-1.5)),
        ("3x^2 + a", "a", 2.75),
        ("a sin(b x + c)", "a b c", 2 * math.sin(6.5)),
        ("a×x² − b", "a b", -2.5),
        ("a*π*x", "a", math.pi),
        ("α + β·x", "α β", 3.5),
        ("N*E^x + I", "N E I", 2 * 3**0.5 + 5),
        ("beta + lambda*x", "beta lambda", 3.5),
        ("d*x + e", "d e", 4),
        ("-x^2*a", "a", -0.5),
        ("a**x**2", "a", 2**0.25),
        ("N(t) = N0*2^(t/T)", "N0 T", 2 * 2 ** (1 / 6)),
        ("a*log(x) + log10(b*x)", "a b", 2 * math.log(0.5) + math.log10(1.5)),
        ("a*|x - b|", "a b", 5),
        ("bx + a*x", "bx a", 3.5),
    ],
)
def test_spellings(text, parameters, expected):
    formula = parse(text)
    assert formula.parameters == tuple(parameters.split())
    values = dict(zip(formula.parameters, (2.0, 3.0, 5.0), strict=False))
    assert evaluate(formula.tree, {**values, "x": 0.5}) == approx(expected)
    assert parse(render(formula.tree)).parameters == formula.parameters


@pytest.mark.parametrize("name", ["time", "time (s)", "dose level"])
def test_the_x_columns_own_name_stands_for_x(name):
    assert parse(f"a*exp(-k*{name})", name).tree is parse("a*exp(-k*x)").tree


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a*(x + b", "character 3.*never closed"),
        ("a*x +", "stops short"),
        ("a*sinn(x)", "Did you mean sin"),
        ("a/b x", "above or below"),
        ("ax + b", "letters written together"),
        ("2*x", "no parameter"),
        ("0,5*a*x", "decimals with a point"),
        ("a*x+" * 600 + "1", "2,000"),
        ("+".join(f"a{n}*x" for n in range(31)), "limit is 30"),
        ("(" * 500 + "a*x" + ")" * 500, "levels deep"),
        ("__import__('os').system('x')", "character 1"),
        ("a*x.__class__", "character 4"),
        ("a*x + 9^9^9^9", "no finite value"),
        ("exponental", "Did you mean exponential"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(lw.InputError, match=message):
        lw.fit(np.arange(1, 40), np.arange(1, 40), text)
