"""Which family is suggested, and what is said about it."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import leastwise as lw
from benchmarks.rates import outcomes
from core.analysis.source import Source
from tests.references import ARCH, COLONIES, POWER_LAW

WORKED = [(ARCH, "quadratic"), (COLONIES, "exponential"), (POWER_LAW, "power")]


def test_a_line_through_the_arch_is_level_and_leaves_an_arch():
    fit = lw.fit(*ARCH, "line")
    assert fit.residuals == approx([-1.6, 0.8, 1.6, 0.8, -1.6])
    assert (fit.equation(), fit.rss, fit.r2) == ("y = 5.4", approx(8.96), 0)
    assert fit.findings[0].code == "residual_pattern"
    assert "below at both ends, above in the middle" in fit.findings[0].message


def test_the_arch_is_a_quadratic_and_the_cubic_only_contains_it():
    both = lw.compare(*ARCH)
    assert both.fits["quadratic"].equation() == "y = -0.2*x^2 + 2*x + 2"
    assert both.fits["quadratic"].other_form() == "y = 7 - 0.2*(x - 5)^2"
    assert "only because it contains the quadratic" in both.verdict
    assert both.table.rss[["quadratic", "cubic"]].tolist() == [0, 0]


@pytest.mark.parametrize(("data", "family"), WORKED)
def test_the_worked_examples_get_their_families_with_and_without_noise(data, family):
    x, y = data
    assert lw.compare(x, y).suggested == family
    noises = np.random.default_rng(0).normal(1, 0.01, (40, len(x)))
    assert np.mean([lw.compare(x, y * noise).suggested == family for noise in noises]) >= 0.95


def test_the_rainfall_repeats_every_359_days():
    table = Source.of_example("rainfall").table
    both = lw.compare(table["month"], table["rainfall (mm)"])
    fit = both.fits["sine"]
    assert both.suggested == "sine"
    assert [2 * np.pi / fit.params["b"], fit.params["a"], fit.params["d"]] == approx(
        [359.14, 62.850, 91.003], abs=5e-3
    )
    assert fit.rss == approx(132_988.06, abs=0.01)
    assert "dates" in both.skipped["power"]


def test_growth_in_calendar_years_is_an_exponential_and_not_a_power_of_the_year():
    years, generator = np.arange(2000, 2020), np.random.default_rng(0)
    found = {
        lw.compare(years, 1.12 ** (years - 2000) + generator.normal(0, 0.1, 20)).suggested
        for _ in range(8)
    }
    assert "exponential" in found
    assert "power" not in found


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1], [2]),
        ([1, 2], [2, 5]),
        ([2, 2, 2], [1, 2, 3]),
        ([1, 2, 3, 4, 5], [7] * 5),
        ([1, 2, 3, 4], [0] * 4),
    ],
)
def test_data_that_show_nothing_get_no_suggestion_and_no_nan(x, y):
    both = lw.compare(x, y)
    assert both.suggested is None
    assert not any("nan" in repr(own).lower().split() for own in [both, *both.fits.values()])


def test_an_f_test_needs_families_that_nest():
    with pytest.raises(lw.InputError, match="special case"):
        lw.compare(*COLONIES).f_test("line", "decay")


def test_a_typed_formula_is_ranked_with_the_rest():
    x = np.linspace(0, 8, 30)
    y = 4 * x * np.exp(-0.7 * x) + np.random.default_rng(0).normal(0, 0.02, 30)
    assert lw.compare(x, y, ["line", "gaussian", "a x exp(-k x)"]).suggested == "a x exp(-k x)"


def test_rates_on_a_small_simulation():
    """The limits allow for the simulation's size; `benchmarks.rates` runs the full one."""
    rates = [np.mean(own) for own in outcomes(repeats=5, seed=0).values()]
    *coverage, supported, false_pattern, line, noise, arch = rates
    assert coverage == approx([0.95] * 3, abs=0.05)
    assert min(supported, line, arch) >= 0.9
    assert max(false_pattern, noise) <= 0.12


def test_known_errors_decide_what_the_scatter_alone_cannot():
    x = np.arange(1.0, 6)
    y = 2 * x + 0.05 * (x - 3) ** 2 + np.array([1, -2, 0, 2, -1]) * 0.012
    known = lw.compare(x, y, ["line", "quadratic"], sigma=0.03)
    assert known.suggested == "quadratic"
    gain = known.fits["line"].rss - known.fits["quadratic"].rss
    assert known.f_test("line", "quadratic").p == approx(stats.chi2.sf(gain, 1))
    assert lw.compare(x, y, ["line", "quadratic"], sigma=0.3).suggested == "line"


def test_errors_stated_far_too_small_do_not_reward_extra_terms():
    x = np.linspace(1, 10, 30)
    y = 2 * x + np.random.default_rng(0).normal(0, 1, 30)
    assert lw.compare(x, y, sigma=0.01).suggested == "line"


def test_over_dilutions_a_supported_dose_response_comes_before_its_equals():
    dose = np.repeat([0, 0.01, 0.1, 0.3, 1, 3, 10, 100], 2)
    for seed in range(12):
        y = 100 / (1 + (dose / 0.5) ** 0.9) + np.random.default_rng(seed).normal(0, 4, 16)
        both = lw.compare(dose, y, ["biexponential", "dose_response"])
        assert both.suggested == "dose_response" or both.supported == ("biexponential",)
