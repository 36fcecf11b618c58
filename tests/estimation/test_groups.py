"""Groups, against single fits and against SciPy on the joint problem."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize

import leastwise as lw
from benchmarks.batch import long_form, plate
from benchmarks.curves import TRUTHS, noisy
from benchmarks.peers import curve

SHARING = [
    ("dose_response", ["hill"]),
    ("dose_response", ["bottom", "top"]),
    ("dose_response", ["ec50"]),
    ("decay", ["k"]),
    ("decay", ["plateau"]),
    ("sine", ["b"]),
    ("gaussian", ["width", "base"]),
    ("biexponential", ["k1", "k2"]),
    ("logistic", ["top"]),
    ("line", ["b"]),
    ("exponential", ["a"]),
]


def generated(family, shared, count, seed):
    generator = np.random.default_rng(seed)
    common = TRUTHS[family](generator.uniform, 1.0)
    truths = [
        TRUTHS[family](generator.uniform, 1.0) | {n: common[n] for n in shared}
        for _ in range(count)
    ]
    return [
        noisy(family, np.linspace(0.2, 10, generator.integers(12, 40)), t, 0.03, generator)
        for t in truths
    ]


def joint_from_truth(problems, shared):
    """SciPy's RSS and standard errors, with a slot for each shared or own parameter."""
    slots = {
        (None if n in shared else g, n): v
        for g, p in enumerate(problems)
        for n, v in p.truth.items()
    }

    def gaps(vector):
        at = dict(zip(slots, vector, strict=True))
        own = (
            {n: at[None if n in shared else g, n] for n in p.truth} for g, p in enumerate(problems)
        )
        return np.concatenate(
            [p.y - curve(p.model, p.x, v) for p, v in zip(problems, own, strict=True)]
        )

    found = optimize.least_squares(gaps, list(slots.values()), method="lm", ftol=1e-14, xtol=1e-14)
    variance = 2 * found.cost / (len(found.fun) - len(slots))
    return 2 * found.cost, dict(
        zip(slots, np.sqrt(variance * np.diag(np.linalg.inv(found.jac.T @ found.jac))), strict=True)
    )


@pytest.mark.parametrize("count", [2, 5, 24])
@pytest.mark.parametrize(("family", "shared"), SHARING)
def test_shared_fits_reach_the_joint_minimum(family, shared, count):
    problems = generated(family, shared, count, seed=count)
    groups = lw.fit_groups(*long_form(problems), family, shared=shared)
    rss, errors = joint_from_truth(problems, shared)
    assert groups.rss == approx(rss, rel=1e-7)
    assert groups.fits[1].stderr == approx(
        {n: errors[None if n in shared else 1, n] for n in problems[0].truth}, rel=1e-3
    )
    assert (groups.params[shared].nunique() == 1).all()


def test_a_typed_formula_shares_as_a_family_does():
    columns = long_form(generated("decay", ["k"], 3, seed=1))
    typed = lw.fit_groups(*columns, "c + A*exp(-x/tau)", shared=["tau"])
    assert typed.rss == approx(lw.fit_groups(*columns, "decay", shared=["k"]).rss)


@pytest.mark.parametrize(
    "options",
    [{}, {"weights": "1/y^2"}, {"scale": "log"}, {"robust": "huber"}, {"bounds": {"k": (0.5, 1)}}],
)
def test_separate_groups_are_their_own_fits(options):
    problems = generated("decay", [], 4, seed=2)
    groups = lw.fit_groups(*long_form(problems), "decay", **options)
    for label, own in enumerate(problems):
        assert groups.fits[label].params == approx(
            lw.fit(own.x, own.y, "decay", **options).params, rel=1e-6
        )


@pytest.mark.parametrize("family", ["dose_response", "sine", "gaussian"])
def test_a_large_batch_of_unlike_curves_misses_none(family):
    problems = (
        plate(120, np.random.default_rng(0))
        if family == "dose_response"
        else generated(family, [], 160, seed=0)
    )
    fits = lw.fit_groups(*long_form(problems), family).fits
    assert [fit.rss for fit in fits.values()] == approx(
        [own.rss_from_truth() for own in problems], rel=1e-6
    )


def test_shared_weights_settle_on_each_groups_curve():
    x, y, labels = long_form(generated("decay", ["k"], 3, seed=3))
    groups = lw.fit_groups(x, y, labels, "decay", shared=["k"], weights="1/y^2")
    fitted = y - np.concatenate([fit.residuals for fit in groups.fits.values()])
    plain = lw.fit_groups(x, y, labels, "decay", shared=["k"], weights=fitted**-2)
    assert groups.params.to_numpy() == approx(plain.params.to_numpy(), rel=1e-6)


@pytest.mark.parametrize("shared", [[], ["b"]])
def test_a_group_that_fails_is_reported_and_stops_no_other(shared):
    x = [1, 2, 3, 4, 0, 2, 3, 4, 1, 2, 3, 5]
    y = 2 * np.log(np.maximum(x, 1)) + [0, 0.1, 0, 0.1] * 3
    groups = lw.fit_groups(x, y, list("aaaabbbbcccc"), "logarithmic", shared=shared)
    assert list(groups.fits) == ["a", "c"]
    assert "row 5" in groups.skipped["b"]
    assert groups.params.loc["b"].isna().all()
    assert groups.findings[0].code == "group_skipped"


def test_groups_in_epoch_seconds_share_one_restated_x():
    x = np.tile(np.arange(10.0), 2)
    groups = lw.fit_groups(
        1.7e9 + 60 * x, np.repeat([1, 3], 10) * 1.2**x, np.repeat(["a", "b"], 10), "exponential"
    )
    assert groups.params.a.tolist() == approx([1, 3])
    assert groups.fits["b"].predict(1.7e9 + 120).y[0] == approx(3 * 1.44)


def test_a_prediction_is_beyond_its_own_groups_range():
    groups = lw.fit_groups([1, 2, 3, 7, 8, 9], [1, 2, 3.1, 1, 2, 3.2], list("aaabbb"), "line")
    assert [fit.predict(2).extrapolated[0] for fit in groups.fits.values()] == [False, True]


def test_too_many_groups_are_refused():
    rows = np.arange(10_001.0)
    with pytest.raises(lw.InputError, match="10,000"):
        lw.fit_groups(rows, rows, pd.Series(rows), "line")


def two_groups(family, first, second):
    x = np.tile(np.linspace(0.2, 10, 30), 2)
    y = np.concatenate([curve(family, x[:30], truth) for truth in (first, second)])
    y += np.random.default_rng(2).normal(0, 0.03, 60)
    return lw.fit_groups(x, y, np.repeat(["a", "b"], 30), family)


def test_a_rising_and_a_falling_curve_differ_in_their_slope():
    rising = {"bottom": 1, "top": 9, "ec50": 3, "hill": 2}
    groups = two_groups("dose_response", rising, rising | {"hill": -2})
    assert groups.tests.p["hill"] < 1e-6


def test_opposite_phases_differ_and_phases_either_side_of_pi_do_not():
    wave = {"a": 2, "b": 1.5, "c": 3.0, "d": 0}
    assert two_groups("sine", wave, wave | {"c": 3 - np.pi}).tests.p["c"] < 1e-6
    near = two_groups("sine", wave, wave | {"c": 3.3}).differences("a")
    assert near["difference"]["b", "c"] == approx(0.3, abs=0.03)


def test_a_group_with_no_readings_is_reported():
    groups = lw.fit_groups([1, 2, 3] * 3, [2, 4, 7, *[None] * 3, 1, 2, 4], [*"aaabbbccc"], "line")
    assert list(groups.fits) == ["a", "c"]
    assert "no row with both" in groups.skipped["b"]
    assert groups.params.loc["b"].isna().all()
    assert groups.findings[0].code == "group_skipped"
