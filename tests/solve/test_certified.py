"""NIST's certified answers, and the numbers on which other tools have failed."""

import re

import numpy as np
import pytest
from pytest import approx

import leastwise as lw
from benchmarks.nist import digits, matched
from tests.references import HARD, NIST, cases, table

nist_cases = pytest.mark.parametrize(
    "case",
    cases(NIST) or [pytest.param(None, marks=pytest.mark.skip("NIST's files are absent"))],
    ids=lambda case: case and case["name"],
)


@nist_cases
def test_nist_from_the_formula_alone(case):
    data = table(case, NIST)
    fit = lw.fit(data.x, data.y, case["formula"])
    params, errors = matched(case, fit.params, fit.stderr)
    assert digits(params, case["params"]) >= 6
    if case["rss"] > 1e-20:  # below that, the errors are those of rounding
        assert digits(errors, case["stderr"]) >= 4
    assert not {"no_best_fit", "not_unique"} & {finding.code for finding in fit.findings}


@nist_cases
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-9, 1e6), (1e7, 1e-8)])
def test_nist_rescaled_shuffled_and_renamed(case, x_unit, y_unit):
    data = table(case, NIST).sample(frac=1, random_state=1)
    renamed = re.sub(r"\bb(\d+)", lambda match: f"q{20 - int(match[1])}", case["formula"])
    formula = f"{y_unit}*(" + re.sub(r"\bx\b", f"(x/{x_unit})", renamed) + ")"
    fit = lw.fit(data.x * x_unit, data.y * y_unit, formula)
    own = {name: fit.params[f"q{20 - int(name[1:])}"] for name in case["params"]}
    assert digits(matched(case, own, own)[0], case["params"]) >= 6


@pytest.mark.parametrize("case", cases(HARD), ids=lambda case: case["name"])
def test_hard_cases(case):
    data = lw.read_table(HARD / case["file"])
    if case["optimum"] == "invalid input":
        with pytest.raises(lw.InputError, match="row"):
            lw.fit(data.x, data.y, case["model"])
        return
    fit = lw.fit(data.x, data.y, case["model"])
    endings = {finding.code for finding in fit.findings} & {"no_best_fit", "not_unique"}
    expected = {"attained": set(), "not attained": {"no_best_fit"}, "not unique": {"not_unique"}}
    assert endings == expected[case["optimum"]]
    assert fit.rss == approx(case["rss"], rel=1e-6)
    if case["optimum"] == "attained" and not np.issubdtype(data.x.dtype, np.datetime64):
        assert fit.params == approx(case["params"], rel=1e-4, abs=0)
