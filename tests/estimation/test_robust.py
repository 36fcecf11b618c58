"""Robust fits find the curve that most points follow, and are ranked fairly."""

import numpy as np
import pytest
from pytest import approx

import leastwise as lw
from benchmarks.curves import drawn
from benchmarks.peers import curve
from core.estimation.weighting import among_neighbours


@pytest.mark.parametrize("family", ["gaussian", "logistic", "dose_response", "sine"])
def test_a_flexible_curve_does_not_chase_one_outlier(family):
    for seed in range(6):
        generator = np.random.default_rng(seed)
        problem = drawn(family, 24, generator, 0.02)
        truth, y = curve(family, problem.x, problem.truth), problem.y.copy()
        y[generator.integers(2, 22)] += 8 * np.ptp(truth)
        fit = lw.fit(problem.x, y, family, robust="bisquare")
        assert fit.predict(problem.x).y.to_numpy() == approx(truth, abs=0.1 * np.ptp(truth))


@pytest.mark.parametrize("method", ["huber", "bisquare"])
@pytest.mark.parametrize("outlier", [0, 30])
def test_a_clear_line_on_few_rows_gets_the_line(method, outlier):
    x, suggested = np.arange(1.0, 9), []
    for seed in range(10):
        y = 2 * x + np.random.default_rng(seed).normal(0, 0.3, 8) + outlier * (x == 4)
        families = ["line", "quadratic", "cubic"]
        suggested.append(lw.compare(x, y, families, robust=method).suggested)
    assert suggested.count("line") >= 8


def test_points_exactly_on_a_line_but_one():
    x = np.arange(12.0)
    fit = lw.fit(x, 3 * x + 1 + 40 * (x == 5), "line", robust="bisquare")
    assert fit.params == approx({"a": 1, "b": 3})
    assert "row 6" in next(note.message for note in fit.findings if note.code == "outliers")


def test_neither_of_two_rows_is_an_outlier():
    x, y = np.array([1.0, 2]), np.array([3.5, 1])
    least_squares = -np.log(y @ np.exp(x) / np.exp(2 * x).sum())
    fit = lw.fit(x, y, "exp_shift", robust="huber")
    assert fit.params["alpha"] == approx(least_squares)
    assert among_neighbours(fit.estimate).tolist() == [1, 1]
