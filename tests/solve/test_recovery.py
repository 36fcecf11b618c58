"""With no start, the fit reaches what SciPy reaches from the truth."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import leastwise as lw
from benchmarks.batch import awkward
from benchmarks.curves import TRUTHS, drawn, noisy
from benchmarks.formulas import FRESH, TUNED_ON
from benchmarks.peers import curve
from benchmarks.recovery import family_trials, formula_trials
from core.families.catalogue import DEFAULT, FAMILIES

families, seeds = st.sampled_from(list(TRUTHS)), st.integers(0, 10_000)


def codes(fit):
    return {finding.code for finding in fit.findings}


def test_every_family_in_every_kind_of_unit():
    assert [name for name, reached, _ in family_trials(3, seed=0) if not reached] == []


def test_formulas_from_the_sciences():
    assert [
        name for name, reached, _ in formula_trials(TUNED_ON | FRESH, 1, seed=0) if not reached
    ] == []


@given(families, families, seeds, st.sampled_from([6, 15, 60]))
def test_even_of_the_wrong_shape_the_parameters_give_the_rss(source, family, seed, rows):
    problem = drawn(source, rows, np.random.default_rng(seed))
    fit = lw.fit(problem.x, problem.y, family)
    gaps = problem.y - curve(family, (problem.x - fit.x_origin) / fit.x_unit, fit.params)
    assert gaps @ gaps == approx(fit.rss, rel=1e-3)


@given(families, seeds)
def test_the_order_of_rows_changes_nothing(family, seed):
    generator = np.random.default_rng(seed)
    problem, order = drawn(family, 25, generator), generator.permutation(25)
    first, second = (
        lw.fit(problem.x, problem.y, family),
        lw.fit(problem.x[order], problem.y[order], family),
    )
    assert first.params == second.params
    assert first.residuals[order] == approx(second.residuals)
    assert codes(first) ^ codes(second) <= {"correlated_neighbours"}


@pytest.mark.parametrize("family", TRUTHS)
def test_many_rows_get_the_least_rss_of_all_rows(family):
    problem = drawn(family, 30_000, np.random.default_rng(1), even=False)
    assert lw.fit(problem.x, problem.y, family).rss == approx(problem.rss_from_truth(), rel=1e-8)


@pytest.mark.parametrize("name", ["12 values of x", "a narrow peak", "10,000 cycles"])
def test_awkward_large_inputs(name):
    problem = awkward(60_000, np.random.default_rng(1))[name][0]
    assert lw.fit(problem.x, problem.y, problem.model).rss == approx(
        problem.rss_from_truth(), rel=1e-8
    )


@pytest.mark.parametrize(
    ("family", "truth"),
    [
        ("proportional", {"a": 3}),
        ("reciprocal", {"a": 2, "b": -3}),
        ("polynomial_4", {"c0": 1, "c1": -2, "c2": 3, "c3": -1, "c4": 0.1}),
        ("dose_response_5", {"bottom": 1, "top": 9, "c": 2, "hill": 2.5, "s": 0.6}),
        ("lorentzian", {"base": 1, "height": 4, "center": 3, "width": 0.7}),
        ("damped_sine", {"a": 3, "b": 4, "c": -1, "d": 2, "k": 0.3}),
        ("sine_trend", {"a": 3, "b": 4, "c": 2.5, "d": 2, "m": -0.4}),
        ("log_shift", {"alpha": 0.3}),
        ("reciprocal_one", {"alpha": -0.12}),
        ("exp_shift", {"alpha": 4}),
    ],
)
def test_the_families_on_request_find_their_own_exact_curves(family, truth):
    x = np.linspace(0.5, 7, 40)
    fit = lw.fit(x, curve(family, x, truth), family)
    assert fit.params == approx(truth, rel=1e-6)
    assert "exact_fit" in codes(fit)
    assert set(FAMILIES[family].meanings) == set(truth)


def test_a_sine_takes_the_lowest_alias_and_the_canonical_form():
    x = np.arange(30.0)
    fit = lw.fit(x, 2 - 3 * np.sin((0.9 + 2 * np.pi) * x + 0.5), "sine")
    assert fit.params == approx({"a": 3, "b": 0.9, "c": 0.5 - np.pi, "d": 2})


class TestEndings:
    x = np.linspace(1, 9, 20)
    noise = np.random.default_rng(0).normal(0, 0.01, 20)

    @pytest.mark.parametrize(
        ("family", "y", "limit"),
        [
            ("sine", (x - 5) ** 2, "a parabola"),
            ("decay", 2 * x, "a straight line"),
            ("logistic", 1.0 * (x > 5), "a step"),
        ],
    )
    def test_a_runaway_names_its_limit_and_has_no_errors(self, family, y, limit):
        fit = lw.fit(self.x, y, family)
        assert fit.findings[0].code == "no_best_fit"
        assert limit in fit.findings[0].message
        assert np.isnan(list(fit.stderr.values())).all()

    def test_parameters_that_cannot_be_told_apart_are_named(self):
        fit = lw.fit(self.x, 6 * self.x + 1 + self.noise, "a*b*x + c")
        assert "cannot tell a and b apart" in fit.findings[0].message
        assert fit.stderr["c"] > 0

    def test_an_ill_conditioned_fit_is_still_sound(self):
        years = 1950 + 8 * self.x
        assert not codes(lw.fit(years, np.sin(self.x) + self.noise, "polynomial_10")) & {
            "no_best_fit",
            "not_unique",
        }


def test_zero_over_zero_is_no_pole():
    formula, x = "A*(sin(b*(x - c))/(b*(x - c)))^2", np.linspace(4, 16, 80)
    for seed in range(8):
        generator = np.random.default_rng(seed)
        truth = {"A": 3, "b": generator.uniform(1, 3), "c": generator.uniform(8, 12)}
        problem = noisy(formula, x, truth, 0.02, generator)
        assert lw.fit(x, problem.y, formula).rss == approx(problem.rss_from_truth(), rel=1e-6)


@given(seeds)
def test_a_redundant_parameter_costs_no_accuracy(seed):
    problem = drawn("decay", 30, np.random.default_rng(seed))
    fit = lw.fit(problem.x, problem.y, "A*exp(-k*(x - x0)) + c")
    assert fit.rss == approx(problem.rss_from_truth(), rel=1e-8)
    assert "not_unique" in codes(fit)


def test_the_generator_covers_every_default_family():
    assert list(TRUTHS) == [family.id for family in DEFAULT]
