"""Each check of the assumptions as a sentence, with what to try where it fails."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..estimation.estimate import Estimate
from ..figures import UNKNOWN, figure, p_value
from ..inference.diagnostics import Diagnostics, Test
from ..inference.pattern import Pattern
from ..notices import Finding, Severity

_TEST_NAMES = {"bend": "F test for a bend", "waves": "F test for slow waves", "runs": "runs test"}
_LOBES = {
    (1,): "mostly above it",
    (-1,): "mostly below it",
    (1, -1): "above on the left, below on the right",
    (-1, 1): "below on the left, above on the right",
    (-1, 1, -1): "below at both ends, above in the middle",
    (1, -1, 1): "above at both ends, below in the middle",
    (1, -1, 1, -1): "above, then below, then above, then below",
    (-1, 1, -1, 1): "below, then above, then below, then above",
}
_SHAPES: dict[tuple[int, ...], str] = {(-1, 1, -1): "an arch", (1, -1, 1): "a bowl"}
TOO_FEW = "There are too few rows, or too little scatter, to tell."


@dataclass(frozen=True)
class Check:
    code: str
    title: str
    passed: bool | None
    """None where the data cannot tell."""
    message: str
    severity: Severity = Severity.CAUTION

    @property
    def result(self) -> str:
        return {True: "fine", False: "look at this", None: "cannot tell"}[self.passed]

    @property
    def finding(self) -> Finding:
        return Finding(self.code, self.message, self.severity)


def pattern_name(pattern: Pattern) -> str:
    """ "an arch", as in "leaves an arch in the gaps"."""
    if not pattern.is_present:
        return "none seen" if pattern.test else UNKNOWN
    sizes = {1: "an offset", 2: "a tilt", 4: "an S"}
    return _SHAPES.get(pattern.lobes) or sizes.get(len(pattern.lobes), "waves")


def pattern_lobes(pattern: Pattern) -> str:
    return _LOBES.get(pattern.lobes, "in long runs above and below")


def pattern_check(estimate: Estimate, pattern: Pattern) -> Check:
    code, title = "residual_pattern", "A pattern in the gaps"
    if not pattern.test:
        return Check(code, title, None, TOO_FEW)
    if not pattern.is_present:
        return Check(code, title, True, f"The gaps show no pattern ({p_value(pattern.p)}).")
    message = (
        f"The gaps from the {estimate.family.name} follow a pattern: the points lie "
        f"{pattern_lobes(pattern)} ({_TEST_NAMES[pattern.test]}, {p_value(pattern.p)}). "
        "The curve misses part of the shape, so try another family."
    )
    return Check(code, title, False, message, Severity.SERIOUS)


def _tested(code: str, title: str, test: Test | None, fine: str, fault: str, advice: str) -> Check:
    if test is None:
        return Check(code, title, None, TOO_FEW)
    evidence = f"({test.name}, {p_value(test.p)})."
    message = f"{fault} {evidence} {advice}" if test.fails else f"{fine} {evidence}"
    return Check(code, title, not test.fails, message)


def other_checks(estimate: Estimate, diagnostics: Diagnostics) -> Iterator[Check]:
    data = estimate.data
    grows = diagnostics.scatter is not None and diagnostics.scatter.statistic > 0
    if grows:
        remedy = f"{'the log scale or ' if data.y.min() > 0 else ''}weights of 1/y^2"
    elif estimate.spec.log or estimate.weights is not None:
        remedy = "milder weights or the direct fit"
    else:
        remedy = "a column of weights"
    yield _tested(
        "unequal_scatter",
        "Scatter that grows",
        diagnostics.scatter,
        "There is no clear change in the scatter along the curve",
        f"The scatter {'grows' if grows else 'shrinks'} as {data.y_axis.short_name} gets larger",
        f"Try {remedy}, or the bands will be too wide at one end and too narrow at the other.",
    )
    yield _tested(
        "non_normal",
        "Errors that are not normal",
        diagnostics.normality,
        "The gaps could come from a bell curve",
        "The gaps do not follow a bell curve",
        "Prediction intervals suffer most. Try a robust fit or the log scale.",
    )
    yield _tested(
        "correlated_neighbours",
        "Correlated neighbours",
        diagnostics.neighbours,
        "Neighbouring rows have unrelated gaps",
        "Neighbouring rows have similar gaps",
        "The intervals are then too narrow. Look for drift in time, or average neighbouring rows.",
    )
    if diagnostics.lack_of_fit:
        yield _tested(
            "lack_of_fit",
            "Lack of fit against replicates",
            diagnostics.lack_of_fit,
            "The curve misses the replicates' means by no more than their scatter explains",
            "The curve misses the replicates' means by more than their scatter explains",
            "Try another family, unless the replicates are repeat readings of one sample.",
        )
    if test := diagnostics.chi_square:
        size = f"χ² is {figure(test.statistic)} on {test.df[0]:.0f} degrees of freedom"
        larger = test.statistic > test.df[0]
        yield _tested(
            "chi_square",
            "The stated errors",
            test,
            f"The gaps agree with the stated standard deviations: {size}",
            f"The gaps are {'larger' if larger else 'smaller'} than the stated standard "
            f"deviations allow: {size}",
            "If they are only relative, use them as weights instead.",
        )
    yield from _unusual_rows(estimate, diagnostics)


def _unusual_rows(estimate: Estimate, diagnostics: Diagnostics) -> Iterator[Check]:
    data = estimate.data
    can_tell = diagnostics.normality is not None or None
    if diagnostics.outliers.any():
        advice = (
            "The robust fit gives it little weight."
            if estimate.spec.robust
            else ("Check it, or try a robust fit. Nothing has been removed.")
        )
        message = (
            f"Far from the curve, beside the other points: {data.name_rows(diagnostics.outliers)}."
        )
        yield Check("outliers", "Outliers", False, f"{message} {advice}")
    else:
        yield Check(
            "outliers",
            "Outliers",
            can_tell,
            "No point lies unusually far from the curve." if can_tell else TOO_FEW,
        )
    title = "Points that steer the fit"
    if diagnostics.steering.any() and not estimate.spec.robust:
        message = (
            f"The fit leans heavily on {data.name_rows(diagnostics.steering)} (Cook's distance up"
            f" to {figure(diagnostics.cooks.max(), 2)}). See whether the answer holds without, or"
            " measure more points nearby."
        )
        yield Check("influential", title, False, message, Severity.NOTE)
    else:
        yield Check(
            "influential",
            title,
            can_tell,
            "No single point steers the fit." if can_tell else TOO_FEW,
        )
