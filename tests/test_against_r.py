"""Every figure that R gives for the reference cases."""

import math

import numpy as np
import pytest
from pytest import approx

import leastwise as lw
from tests.references import R_TESTS, R, cases, table


def having(key):
    chosen = [case for case in cases(R) if key in case]
    return pytest.mark.parametrize("case", chosen, ids=[case["name"] for case in chosen])


def fitted(case, **options):
    data = table(case)
    weights = data["w"] if case.get("weighted") else None
    return lw.fit(data.x, data.y, case["family"], weights=weights, **options)


def close(expected, relative=1e-6):
    return approx(expected, rel=relative, abs=0)


def ends(pair):
    return [
        sign * math.inf if end is None else end for end, sign in zip(pair, (-1, 1), strict=True)
    ]


@having("params")
def test_parameters_and_rss(case):
    fit = fitted(case)
    assert fit.params == close(case["params"])
    assert fit.rss == close(case["rss"])
    assert not {"no_best_fit", "not_unique", "x_restated"} & {f.code for f in fit.findings}


@having("stderr")
def test_standard_errors_and_aic(case):
    fit = fitted(case)
    assert fit.stderr == close(case["stderr"])
    assert (fit.df, fit.aic) == close((case["df"], case["aic"]))


@having("ci_profile")
def test_profile_intervals(case):
    intervals = fitted(case).intervals()
    for name, pair in case["ci_profile"].items():
        assert list(intervals.loc[name]) == close(ends(pair), 1e-4), name


@having("predict")
def test_bands(case):
    found = fitted(case).predict([point["x"] for point in case["predict"]])
    for point, row in zip(case["predict"], found.itertuples(), strict=True):
        assert [row.y, row.ci_low, row.ci_high] == close([point["y"], *point["confidence"]])
        if "prediction" in point:
            assert [row.pi_low, row.pi_high] == close(point["prediction"])
        else:
            assert np.isnan([row.pi_low, row.pi_high]).all()


@having("inverse")
def test_inverse_prediction(case):
    fit = fitted(case)
    for point in case["inverse"]:
        found = fit.inverse(point["y"])
        row = found.loc[(found.x - point["x"]).abs().idxmin()]
        assert row.x == close(point["x"])
        assert [row.ci_low, row.ci_high] == close(ends(point["x_confidence"]), 1e-4)
        assert [row.pi_low, row.pi_high] == close(ends(point["x_prediction"]), 1e-4)


@having("log_fit")
def test_the_log_fit_and_its_comparable_aic(case):
    fit, expected = fitted(case, scale="log"), case["log_fit"]
    assert fit.params == close(expected["params"])
    assert fit.aic == close(expected["aic_comparable"])
    assert fit.rss == close(np.sum((table(case).y - fit.predict(table(case).x).y) ** 2))


@pytest.mark.parametrize("case", R_TESTS["nested_f"])
def test_nested_f_tests(case):
    data = table(case)
    test = lw.compare(data.x, data.y).f_test(case["simple"], case["complex"])
    assert [test.statistic, test.p, *test.df] == close([case["F"], case["p"], *case["df"]])


@pytest.mark.parametrize("case", R_TESTS["lack_of_fit"])
def test_lack_of_fit(case):
    test = fitted(case).diagnostics.lack_of_fit
    assert [test.statistic, test.p, *test.df] == close([case["F"], case["p"], *case["df"]])
    assert [test.pure_error, test.lack_of_fit] == close(
        [case["ss_pure_error"], case["ss_lack_of_fit"]]
    )


@pytest.mark.parametrize("case", R_TESTS["residuals"])
def test_residual_tests(case):
    fit = fitted(case)
    normality, runs = fit.diagnostics.normality, fit.pattern.runs
    assert [normality.statistic, normality.p] == close([case["shapiro_w"], case["shapiro_p"]])
    if table(case).x.is_unique:
        assert [runs.above, runs.below, runs.runs] == [
            case[k] for k in ("n_positive", "n_negative", "runs")
        ]
        assert runs.p == close(case["runs_p"])
        assert fit.diagnostics.neighbours.statistic == close(case["durbin_watson"])


@pytest.mark.parametrize("case", R_TESTS["nonlinearity"])
def test_bias_skewness_and_curvature(case):
    found = fitted(case).nonlinearity()
    assert found.table.skewness.to_dict() == close(case["hougaard_skewness"])
    assert found.table.bias_percent.to_dict() == close(case["box_bias_percent"])
    assert found.intrinsic == close(case["rms_intrinsic"])
    assert found.parameter_effects == close(case["rms_parameter_effects"])
    assert found.intrinsic * found.root_f == close(case["rms_intrinsic_times_sqrt_f"])


@pytest.mark.parametrize("method", ["huber", "bisquare"])
def test_robust_lines(method):
    case = R_TESTS["robust"]
    fit = fitted(case, robust=method)
    assert fit.params == close(case[method]["params"])
    assert fit.stderr == close(case[method]["stderr"])
    assert fit.estimate.robust_weights == approx(case[method]["weights"], abs=1e-6)


class TestPuromycin:
    case = R_TESTS["puromycin_groups"]

    def groups(self, *shared):
        data = table(self.case)
        return lw.fit_groups(data.x, data.y, data.group, "michaelis_menten", shared=shared)

    @pytest.mark.parametrize(
        ("key", "shared", "errors"),
        [("separate", (), "stderr_pooled"), ("shared_km", ("km",), "stderr")],
    )
    def test_parameters(self, key, shared, errors):
        groups, expected = self.groups(*shared), self.case[key]
        assert (groups.rss, groups.df) == close((expected["rss"], expected["df"]))
        for label in ("treated", "untreated"):
            assert groups.params.loc[label].to_dict() == close(expected["params"][label])
            assert groups.fits[label].stderr == close(expected[errors][label])

    def test_sharing_everything_is_one_curve(self):
        groups, expected = self.groups("vmax", "km"), self.case["one_curve"]
        assert (groups.rss, groups.df) == close((expected["rss"], expected["df"]))
        assert groups.fits["untreated"].params == close(expected["params"])
        assert groups.fits["untreated"].stderr == close(expected["stderr"])

    @pytest.mark.parametrize(
        ("key", "shared", "row"),
        [
            ("one_curve_vs_separate", (), "whole curve"),
            ("shared_km_vs_separate", (), "km"),
            ("shared_km_vs_separate", ("km",), "km"),
            ("one_curve_vs_shared_km", ("km",), "whole curve"),
        ],
    )
    def test_f_tests(self, key, shared, row):
        expected = self.case["f_tests"][key]
        assert list(self.groups(*shared).tests.loc[row]) == close(
            [expected["F"], *expected["df"], expected["p"]]
        )

    def test_the_verdict(self):
        assert (
            self.groups().verdict
            == "The curves differ (F = 24.1, p = 6e-6): vmax differs, and km does not clearly"
            " differ (p = 0.21)."
        )

    def test_a_difference_has_the_interval_of_a_dummy_variable(self):
        # R: nls(rate ~ (Vm + delV*treated)*conc/(K + conc), Puromycin) gives 42.02591 ± 6.27214.
        row = self.groups("km").differences("untreated").loc["treated", "vmax"]
        assert row.difference == close(42.02591, 1e-5)
        assert row.high - row.difference == close(6.27214 * 2.085963, 1e-5)
