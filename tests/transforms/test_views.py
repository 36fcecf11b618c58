"""Straightening, on the worked examples."""

import math

import numpy as np
import pytest
from pytest import approx

import leastwise as lw
from core.transforms import working
from tests.references import COLONIES, POWER_LAW, R_TESTS, table


@pytest.mark.parametrize(
    ("data", "family", "base", "line", "params"),
    [
        (COLONIES, "exponential", 10, (math.log10(2) / 2, -math.log10(2)), {"a": 0.5, "b": 2**0.5}),
        (COLONIES, "exponential", "e", (math.log(2) / 2, -math.log(2)), {"a": 0.5, "b": 2**0.5}),
        (POWER_LAW, "power", 10, (2, math.log10(3)), {"a": 3, "b": 2}),
    ],
)
def test_gradient_intercept_and_the_way_back(data, family, base, line, params):
    view = lw.straighten(*data, family, base=base)
    assert (view.gradient, view.intercept) == approx(line)
    assert view.fit.params == approx(params)
    assert working.read_back(view) == approx(params)


def test_the_four_mistakes_give_their_wrong_numbers():
    messages = [own.message for own in working.mistakes(lw.straighten(*COLONIES), 10)]
    wrong_log = np.polyval(np.polyfit(np.log([2, 4, 6, 8]), [1, 2, 4, 8], 1), np.log(10))
    for message, wrong in zip(
        messages, ["8.5", "0.1505", f"{wrong_log:.4g}", "1.204"], strict=True
    ):
        assert wrong in message


def test_a_zero_is_never_dropped():
    with pytest.raises(lw.InputError, match=r"row 2.*direct fit"):
        lw.straighten([1, 2, 3], [1, 0, 4])


def test_the_reciprocal_view_is_only_a_display():
    data = table(R_TESTS["puromycin_groups"]).query("group == 'untreated'")
    view = lw.straighten(data.x, data.y, "michaelis_menten")
    assert (working.read_back(view)["km"], view.fit.params["km"]) == approx(
        (0.031, 0.048), abs=5e-4
    )


def test_a_decay_is_straight_in_the_log_of_its_gap():
    x = np.arange(8.0)
    assert lw.straighten(x, 20 - 5 * np.exp(-0.3 * x), "decay", "e").gradient == approx(-0.3)
