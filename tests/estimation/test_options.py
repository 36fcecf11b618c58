"""Fixed values, bounds, weights, scales and restated x, against identities and SciPy."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, stats

import leastwise as lw

X = np.linspace(1, 10, 25)
NOISE = np.random.default_rng(4).normal(0, 1, 25)
DECAY = 2 + 6 * np.exp(-0.4 * X) + 0.05 * NOISE


def codes(fit):
    return {finding.code for finding in fit.findings}


def test_a_line_held_through_the_origin_has_the_textbook_slope():
    y = 3 * X + NOISE
    fit = lw.fit(X, y, "line", fixed={"a": 0})
    assert fit.params == approx({"a": 0, "b": X @ y / (X @ X)})
    assert (fit.df, fit.stderr["a"]) == (24, 0)


def test_fixing_everything_just_measures_the_gaps():
    fit = lw.fit(X, 3 * X + NOISE, "line", fixed={"a": 0, "b": 3})
    assert (fit.rss, fit.df) == approx((NOISE @ NOISE, 25))
    assert "fixed" in repr(fit)


@pytest.mark.parametrize(
    ("name", "bounds", "end"), [("k", (0.5, None), 0.5), ("plateau", (None, 1.5), 1.5)]
)
def test_a_bound_that_bites_is_a_fixed_value_and_is_reported(name, bounds, end):
    fit = lw.fit(X, DECAY, "decay", bounds={name: bounds})
    assert fit.params == approx(lw.fit(X, DECAY, "decay", fixed={name: end}).params)
    assert "on_bound" in codes(fit)
    assert end in list(fit.intervals().loc[name])


@pytest.mark.parametrize(
    "options", [{"bounds": {"k": (0, None)}}, {"start": {"k": -50, "span": 1e9}}]
)
def test_an_idle_bound_or_a_wild_start_changes_nothing(options):
    assert lw.fit(X, DECAY, "decay", **options).params == approx(lw.fit(X, DECAY, "decay").params)


def test_known_errors_are_not_rescaled_and_relative_weights_are():
    y, sigma = 3 * X + NOISE, 0.1 * X
    known, relative = lw.fit(X, y, "line", sigma=sigma), lw.fit(X, y, "line", weights=7 / sigma**2)
    (b, a), covariance = np.polyfit(X, y, 1, w=1 / sigma, cov="unscaled")
    assert known.params == approx({"a": a, "b": b})
    assert relative.params == approx(known.params)
    assert known.stderr["b"] == approx(covariance[0, 0] ** 0.5)
    assert relative.stderr["b"] == approx(known.stderr["b"] * (known.rss / 23) ** 0.5)
    assert known.diagnostics.chi_square.p == approx(2 * stats.chi2.sf(known.rss, 23))


def test_a_scheme_settles_on_the_weights_of_its_own_curve():
    fit = lw.fit(X, DECAY, "decay", weights="1/y^2")
    fitted = DECAY - fit.residuals
    plain = lw.fit(X, DECAY, "decay", weights=fitted**-2)
    assert fit.params == approx(plain.params)
    assert plain.predict(X[:1]).pi_low.isna().all()
    assert fit.predict(X[:1]).pi_low[0] == approx(
        plain.predict(X[:1], weights=fitted[0] ** -2).pi_low[0]
    )


def test_a_nonlinear_log_fit_is_least_squares_on_ln_y():
    expected = optimize.curve_fit(
        lambda x, p, s, k: np.log(p + s * np.exp(-k * x)), X, np.log(DECAY), [2, 6, 0.4]
    )[0]
    assert list(lw.fit(X, DECAY, "decay", scale="log").params.values()) == approx(
        expected, rel=1e-6
    )


def test_a_robust_curve_ignores_a_wild_point():
    y = DECAY + 5 * (np.arange(25) == 12)
    fit = lw.fit(X, y, "decay", robust="bisquare")
    assert fit.params["k"] == approx(0.4, rel=0.05)
    assert "row 13" in next(f.message for f in fit.findings if f.code == "outliers")


@pytest.mark.parametrize(("origin", "unit"), [(1.7e9, 3600), (0, 1e-9)])
def test_x_is_restated_when_a_parameter_would_not_fit_a_float(origin, unit):
    fit = lw.fit(origin + unit * X, 5 * 1.5**X, "exponential")
    u = (origin + unit * 4 - fit.x_origin) / fit.x_unit
    assert "x_restated" in codes(fit)
    assert fit.params["a"] * fit.params["b"] ** u == approx(5 * 1.5**4)
    assert fit.predict(origin + unit * 12).y[0] == approx(5 * 1.5**12)
    assert fit.inverse(5 * 1.5**4).x[0] == approx(origin + unit * 4, rel=1e-9, abs=0)


def test_dates_go_in_and_come_out():
    days = pd.Series(pd.date_range("2026-03-01", periods=20), name="day")
    fit = lw.fit(days, 10 * 2 ** (np.arange(20) / 7), "exponential")
    assert (fit.x_origin, fit.x_unit) == (days[0], pd.Timedelta(days=1))
    assert "doubling every 7 days" in repr(fit)
    assert fit.predict("2026-03-29").y[0] == approx(160)
    assert abs(fit.inverse(40).x[0] - pd.Timestamp("2026-03-15")) < pd.Timedelta(seconds=1)


@pytest.mark.parametrize(
    ("family", "y", "alpha_from"),
    [
        ("log_shift", np.log(X + 2), lambda y1: 4 - np.exp(y1)),
        ("reciprocal_one", 1 / (1 + 0.3 * X), lambda y1: (1 / y1 - 1) / 4),
        ("exp_shift", np.exp(X - 9), lambda y1: 4 - np.log(y1)),
    ],
)
def test_the_expected_value_form_is_the_same_curve(family, y, alpha_from):
    fit = lw.fit(X, y + 0.02 * NOISE, family)
    other = fit.expected_value_form(4)
    assert alpha_from(other.params["y1"]) == approx(fit.params["alpha"])
    assert other.rss == approx(fit.rss)
    assert abs(other.nonlinearity().table.skewness["y1"]) < abs(
        fit.nonlinearity().table.skewness["alpha"]
    )


def test_a_rising_hyperbola_reports_its_asymptote():
    fit = lw.fit(X, 1 / (1 - X / 16), "reciprocal_one")
    assert "when x is 16" in next(f.message for f in fit.findings if f.code == "asymptote")


@pytest.mark.parametrize(
    ("x", "y", "model", "options", "message"),
    [
        ([], [], "line", {}, "no row"),
        ([1], [2], "line", {}, "at least 2 rows"),
        ([1, 2], [1, 2, 3], "line", {}, "one y for each x"),
        ([3, 3, 3], [1, 2, 3], "line", {}, "same x"),
        ([1, 2, 3], [1, np.inf, 3], "line", {}, "infinite in row 2"),
        (["a", "b", "c"], [1, 2, 3], "line", {}, "holds text"),
        ([0, 1, 2], [1, 2, 3], "logarithmic", {}, "row 1"),
        ([1, 2, 3], [1, 0, 3], "exponential", {"scale": "log"}, "row 2"),
        ([0, 1, 2], [1, 2, 3], "line", {"weights": "1/x"}, "row 1"),
        ([1, 2, 3], [1, 2, 3], "line", {"sigma": [1, 0, 1]}, "row 2"),
        ([1, 2, 3], [1, 2, 3], "line", {"fixed": {"k": 1}}, "names k"),
        ([1, 2, 3], [1, 2, 3], "line", {"bounds": {"a": (2, 1)}}, "Swap them"),
    ],
)
def test_what_the_user_can_mend_is_named(x, y, model, options, message):
    with pytest.raises(lw.InputError, match=message):
        lw.fit(x, y, model, **options)


def test_rows_with_gaps_are_left_out_by_name():
    fit = lw.fit([1, 2, None, 4, 5], [2, 4, 6, "<0.05", 10], "line")
    said = " ".join(f.message for f in fit.findings if f.code == "rows_left_out")
    assert "row 3" in said and "row 4" in said
    assert len(fit.residuals) == 3


def test_weights_of_1_over_x_follow_the_users_x_even_when_it_is_restated():
    x, y = 1.7e9 + 3600 * X, 5 * 1.3**X + NOISE
    weighted, plain = lw.fit(x, y, "exponential", weights="1/x"), lw.fit(x, y, "exponential")
    assert weighted.predict(x[9]).pi_high[0] == approx(plain.predict(x[9]).pi_high[0], rel=1e-4)
    groups = lw.fit_groups(x, y, [0, 1] * 12 + [0], "exponential", weights="1/x")
    assert groups.params.a.tolist() == approx([6.5, 6.5], rel=0.1)
    assert "x_restated" in codes(groups)


def test_times_in_a_zone_keep_their_spacing_across_summer_time():
    hours = pd.date_range("2026-03-28 20:00", periods=12, freq="h", tz="Europe/Paris")
    for x in (hours, pd.Series(hours), list(hours.to_pydatetime())):
        fit = lw.fit(x, np.arange(12.0), "line")
        assert codes(fit) >= {"exact_fit", "read_as"}
        assert fit.predict(hours[-1:]).y[0] == approx(11)


def test_numpy_months_are_dates():
    months = np.arange("2020-01", "2021-01", dtype="datetime64[M]")
    days = (months.astype("datetime64[D]") - months[0]).astype(float)
    assert lw.fit(months, days, "line").predict("2021-01-01").y[0] == approx(366)


def test_a_held_value_that_turns_the_curve_round_is_reported():
    y = 1 + 8 / (1 + (X / 4) ** 3) + 0.01 * NOISE
    fit = lw.fit(X, y, "dose_response", fixed={"hill": 3})
    assert "reversed" in codes(fit)
    assert "falls from 9" in repr(fit)
    assert "reversed" not in codes(lw.fit(X, y, "dose_response", fixed={"hill": -3}))


def test_weights_from_the_fit_settle_even_on_a_curve_of_the_wrong_shape():
    y = 0.5 + (X - 3) ** 2
    for family in ("line", "exponential", "power", "logarithmic"):
        fit = lw.fit(X, y, family, weights="1/y^2")
        again = lw.fit(X, y, family, weights=fit.predict(X).y.to_numpy() ** -2)
        assert again.params == approx(fit.params, rel=1e-5)
    # R: glm(y ~ log(x), family = Gamma("log")), which solves the same equations
    assert lw.fit(X, y, "power", weights="1/y^2").params["b"] == approx(1.31974412)
