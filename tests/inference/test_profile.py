"""A profile's end is where no curve fits well enough any more, in any valley of the RSS."""

import numpy as np
import pytest
from scipy import stats

import leastwise as lw
from benchmarks.curves import drawn


@pytest.mark.parametrize("family", ["decay", "gaussian", "logistic", "gompertz"])
def test_on_weak_data_no_value_just_past_an_end_is_acceptable(family):
    too_short = []
    for seed in range(8):
        problem = drawn(family, 12, np.random.default_rng(seed), 0.15)
        fit = lw.fit(problem.x, problem.y, family)
        limit = fit.rss * (1 + stats.t.ppf(0.975, fit.df) ** 2 / fit.df)
        for name, ends in fit.intervals().iterrows():
            for end in ends[np.isfinite(ends) & (ends != 0)]:
                past = end + 0.02 * (end - fit.params[name])
                if lw.fit(problem.x, problem.y, family, fixed={name: past}).rss < limit:
                    too_short.append((seed, name))
    assert too_short == []


def test_a_width_is_never_negative():
    for seed in range(10):
        problem = drawn("gaussian", 10, np.random.default_rng(seed), 0.3)
        assert not lw.fit(problem.x, problem.y, "gaussian").interval("width")[0] < 0


def test_a_misspelt_parameter_is_named():
    with pytest.raises(lw.InputError, match="no parameter slope, only a and b"):
        lw.fit([1, 2, 3], [2, 4, 7], "line").interval("slope")
