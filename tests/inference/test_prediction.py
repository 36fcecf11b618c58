"""Inverse prediction, derived quantities, standard curves and checks, against hand calculations."""

import pickle

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import leastwise as lw
from tests.references import ARCH, COLONIES

X = np.linspace(1, 10, 40)
NOISE = np.random.default_rng(1).normal(0, 1, 40)
DOSES = np.repeat([0, 0.1, 0.3, 1, 3, 10, 30], 2)
RESPONSES = 0.1 + 2 * DOSES / (2 + DOSES) + 0.01 * NOISE[:14]


def test_a_prediction_is_flagged_on_either_side():
    found = lw.fit(*COLONIES, "exponential").predict([-2, 0, 8, 10])
    assert found.y.tolist() == approx([0.25, 0.5, 8, 16])
    assert found.extrapolated.tolist() == [True, False, False, True]


def test_every_x_that_gives_a_y():
    found = lw.fit(*ARCH, "quadratic").inverse([6.2, 7, 8, -0.2])
    assert found.x.tolist() == approx([3, 7, 5, np.nan, -1, 11], nan_ok=True)
    assert found.extrapolated.tolist() == [False] * 4 + [True] * 2


def test_a_pole_is_not_taken_for_a_solution():
    assert lw.fit(X, 1 / (1 - X / 16), "reciprocal_one").inverse([4, -1]).x.tolist() == approx(
        [12, 32]
    )


def test_a_log_fits_band_is_symmetric_in_ratios():
    row = lw.fit(X, 2 * 1.3**X * np.exp(0.2 * NOISE), "exponential", scale="log").predict(5).iloc[0]
    assert row.pi_high / row.y == approx(row.y / row.pi_low)


def test_a_half_life_carries_the_rates_profile_interval():
    fit = lw.fit(X, 1 + 5 * np.exp(-0.4 * X) + 0.1 * NOISE, "decay")
    low, high = fit.intervals(0.9).loc["k"]
    assert list(fit.derived(0.9).loc["half-life"]) == approx(
        np.log(2) / [fit.params["k"], high, low]
    )


def test_a_doubling_time_is_open_when_no_growth_is_possible():
    fit = lw.fit(
        X, 10 * 1.001**X + NOISE[::-1] * np.sign(NOISE[::-1] @ (X - X.mean())), "exponential"
    )
    assert fit.intervals().loc["b", "low"] < 1
    assert fit.derived().loc["doubling time", "high"] == np.inf


class TestStandardCurve:
    fit = lw.fit(DOSES, RESPONSES, "dose_response")

    def test_replicates_narrow_an_interval_and_dilution_multiplies_it(self):
        found = self.fit.unknowns([1.1, 1.09, 1.11], ["once", "twice", "twice"], dilution=10)
        assert found.x.tolist() == approx([20, 20], rel=0.03)
        expected = 10 * self.fit.inverse(1.1, replicates=2).iloc[0]
        assert list(found.loc["twice", ["low", "high"]]) == approx(
            [expected.pi_low, expected.pi_high]
        )
        assert found.low["once"] < found.low["twice"] < found.high["twice"] < found.high["once"]

    def test_a_sample_off_the_standards_gets_words_and_no_number(self):
        found = self.fit.unknowns([2.03, 2.5, 0.0])
        assert found[["x", "low", "high"]].isna().all(axis=None)
        assert "Above the highest standard" in found.note[1]
        assert "plateau" in found.note[2]

    def test_recovery_and_cv(self):
        bottom, top, ec50, hill = self.fit.params.values()
        back = ec50 * ((top - bottom) / (RESPONSES[6:8] - bottom) - 1) ** (-1 / hill)
        row = self.fit.recovery().loc[1]
        assert [row.recovery_percent, row.cv_percent] == approx(
            [100 * back.mean(), 100 * back.std(ddof=1) / back.mean()]
        )

    @pytest.mark.parametrize("family", ["dose_response", "dose_response_5"])
    @pytest.mark.parametrize("sign", [1, -1])
    def test_ec90_is_nine_tenths_of_the_way(self, family, sign):
        fit = lw.fit(DOSES, sign * RESPONSES, family)
        start, at, end = fit.predict([0, fit.ec(90).x[90], 1e200]).y
        assert (at - start) / (end - start) == approx(0.9)


@pytest.mark.parametrize(
    ("code", "y"),
    [
        ("residual_pattern", X + 0.1 * X**2 + 0.2 * NOISE),
        ("unequal_scatter", 10 * X + 0.05 * X**2 * NOISE),
        ("non_normal", X + 0.1 * np.exp(1.5 * NOISE)),
        ("correlated_neighbours", 10 * X + np.cumsum(NOISE)),
        ("outliers", X + 0.1 * NOISE + 2 * (np.arange(40) == 20)),
    ],
)
def test_each_check_finds_its_own_fault(code, y):
    assert code in {finding.code for finding in lw.fit(X, y, "line").findings}
    assert lw.fit(X, X + 0.1 * NOISE, "line").findings == ()


def test_cooks_distance_is_how_far_the_fit_moves_without_the_row():
    x, y = np.append(X, 30), np.append(X + NOISE, 10)
    fit, without = lw.fit(x, y, "line"), lw.fit(x[:-1], y[:-1], "line")
    moved = fit.predict(x).y - without.predict(x).y
    assert fit.diagnostics.cooks[-1] == approx(moved @ moved / (2 * fit.rss / fit.df))
    assert "row 41" in next(f.message for f in fit.findings if f.code == "influential")


def test_the_simulation_shows_hougaards_skewness_fading_with_more_rows():
    fit = lw.fit(X, 5 * X / (3 + X) + 0.3 * NOISE, "michaelis_menten")
    draws = fit.simulate((1, 16), draws=8000).km
    assert stats.skew(draws[40]) == approx(fit.nonlinearity().table.skewness["km"], rel=0.3)
    assert draws[640].std() == approx(fit.stderr["km"] / 4, rel=0.05)


def test_results_can_be_pickled():
    for result in (
        lw.fit(X, X**2 + NOISE, "a*x^b + c"),
        lw.compare(*ARCH),
        lw.fit_groups(X, X + NOISE, [0, 1] * 20, "line", shared=["b"]),
    ):
        text = repr(result)
        assert repr(pickle.loads(pickle.dumps(result))) == text


def test_a_missing_replicate_is_not_counted():
    fit = lw.fit(DOSES, RESPONSES, "dose_response")
    with_gap = fit.unknowns([1.0, np.nan, 1.1], ["a"] * 3)
    assert with_gap.equals(fit.unknowns([1.0, 1.1], ["a"] * 2))


def test_readings_at_different_dilutions_are_not_replicates():
    with pytest.raises(lw.InputError, match="different dilutions"):
        lw.fit(DOSES, RESPONSES, "dose_response").unknowns([1, 0.5], ["a", "a"], dilution=[1, 4])


def test_a_logarithm_reaches_any_y_however_far_away():
    found = lw.fit(X, np.log(X), "logarithmic").inverse(50)
    assert found.x[0] == approx(np.exp(50))
