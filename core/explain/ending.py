"""Findings about the fit as a whole: no best curve, many best curves, bounds and asymptotes."""

from collections.abc import Iterator

import numpy as np

from ..data.axis import Axis
from ..estimation.estimate import Estimate
from ..figures import figure
from ..formula.calculus import derivative
from ..formula.tape import Array, evaluate
from ..inference.landmarks import reachable_poles
from ..notices import Finding, Severity, counted, listing
from ..solve.ending import Kind

_SAME_SHAPE = 2e-3
"""The curve has reached its limit when it differs by less than this share of its range."""
_POLYNOMIALS = (
    ("a level line", "Nothing here needs a curve: try the mean or the straight line."),
    ("a straight line", "Try the straight line."),
    ("a parabola", "Try the quadratic."),
)


def fit_findings(estimate: Estimate) -> Iterator[Finding]:
    data, kind = estimate.data, estimate.solution.ending.kind
    lost = [
        name for name, is_lost in zip(estimate.problem.free, estimate.lost, strict=True) if is_lost
    ]
    names = listing(lost or estimate.problem.free, 30)
    if kind is Kind.NO_BEST_FIT:
        shape, advice = limit_of(estimate)
        yield Finding(
            "no_best_fit",
            f"There is no best {estimate.family.name}: the gaps keep shrinking as {names} "
            f"{'runs' if len(lost) == 1 else 'run'} off, and the curve turns into {shape}. "
            f"The values are only where the search stopped. {advice}",
            Severity.SERIOUS,
        )
    elif kind is Kind.NOT_UNIQUE:
        yield Finding("not_unique", _not_unique(estimate, lost, names), Severity.SERIOUS)
    if estimate.scatter.df == 0:
        yield Finding(
            "no_degrees_of_freedom",
            f"With {counted(len(data), 'row')} and as many parameters, no degrees of freedom are "
            "left: such a curve can pass through any points, so nothing says how sure it is. "
            "Add rows.",
            Severity.CAUTION,
        )
    elif estimate.is_exact:
        yield Finding("exact_fit", "The fit is exact: the curve passes through every point.")
    for name, low, high in estimate.spec.bounds:
        if not low < estimate.params[name] < high:
            side = "lower" if estimate.params[name] <= low else "upper"
            yield Finding(
                "on_bound",
                f"{name} ended on its {side} bound, {figure(estimate.params[name])}. The data pull "
                "it further, so its standard error is only rough. Check that the bound is right.",
                Severity.CAUTION,
            )
    if estimate.is_sound and estimate.problem.is_reversed(estimate.params):
        yield Finding("reversed", _reversed(estimate), Severity.CAUTION)
    yield from _asymptotes(estimate)
    yield from restated_findings(data.x_axis)


def restated_findings(axis: Axis) -> Iterator[Finding]:
    if axis.is_restated:
        reason = "" if axis.is_time else " In its own units a parameter would not fit a float."
        yield Finding("x_restated", f"For the parameters, {axis.say_meaning()}.{reason}")


def _reversed(estimate: Estimate) -> str:
    mirror, how = estimate.family.mirror, "with a negative amplitude"
    if mirror and estimate.problem.is_mirrored(estimate.params):
        how = f"with the usual meanings of {listing(list(mirror.swap))} turned round"
    return f"The values that are held or shared give this curve only {how}. Check their signs."


def _not_unique(estimate: Estimate, lost: list[str], names: str) -> str:
    levels = len(np.unique(estimate.data.x))
    fault = f"cannot tell {names} apart" if len(lost) != 1 else f"say nothing about {names}"
    advice = "Fix one of them at a known value, or use a formula with fewer parameters."
    if levels < len(estimate.values):
        advice = (
            f"There are {counted(len(estimate.values), 'parameter')} and only "
            f"{counted(levels, 'different value')} of {estimate.data.x_axis.short_name}. "
            "Measure at more values, or fix a parameter."
        )
    return f"The data {fault}: many values give the same fit, and these are just one set. {advice}"


def _asymptotes(estimate: Estimate) -> Iterator[Finding]:
    axis, (low, high) = estimate.data.x_axis, estimate.data.x_range
    for pole in reachable_poles(estimate)[:3]:
        inside = low <= pole <= high
        where = "among the data" if inside else "beyond the data"
        advice = "Check that this makes sense." if inside else "Do not predict near it or past it."
        yield Finding(
            "asymptote",
            f"The curve has a vertical asymptote {axis.say_at(pole)}, {where}: it shoots off to "
            f"infinity there. {advice}",
            Severity.SERIOUS if inside else Severity.NOTE,
        )


def limit_of(estimate: Estimate) -> tuple[str, str]:
    """The simpler shape that a runaway curve has become over the data, and what to try."""
    x = np.unique(estimate.sample.subsample.x)
    y = estimate.curve(x)
    size = max(np.ptp(y), 1e-3 * estimate.data.y_axis.spread)
    jumps = np.flatnonzero(np.abs(np.diff(y)) > _SAME_SHAPE * size)
    if len(jumps) and jumps[-1] - jumps[0] <= 2 and len(x) > len(jumps) + 2:
        is_step = abs(y[-1] - y[0]) > 0.5 * size and jumps[0] + len(x) - 2 - jumps[-1] > 0
        if is_step:
            return "a step", "Measure more points during the change, or fix its steepness."
        return "a spike", "Check the points there, or measure more points near them."
    for degree, words in enumerate(_POLYNOMIALS):
        if _is_polynomial(x, y, degree, size):
            return words
    x = np.linspace(x[0], x[-1], 41)[1:]
    slope = evaluate(
        derivative(estimate.problem.coordinates.curve, "x"), {**estimate.inner, "x": x}
    )
    with np.errstate(all="ignore"):
        steepness, log_x = np.log(np.abs(slope)), np.log(x)
    if _is_polynomial(x, steepness, 1, 10):
        return "an exponential", "Try the exponential or the decay, or measure where it levels off."
    if _is_polynomial(log_x, steepness + log_x, 0, 10):
        return "a logarithmic curve", "Try the logarithmic curve, or measure nearer the plateaus."
    if _is_polynomial(log_x, steepness, 1, 10):
        return "a power law", "Try the power law, or measure where it levels off."
    return "a simpler curve", "Try a family with fewer parameters, or fix one of these."


def _is_polynomial(x: Array, y: Array, degree: int, size: float) -> bool:
    if not (np.isfinite(x).all() and np.isfinite(y).all() and len(x) > degree + 1):
        return False
    powers = np.vander((x - x[0]) / (x[-1] - x[0]), degree + 1)
    return bool(np.abs(y - powers @ np.linalg.lstsq(powers, y)[0]).max() <= _SAME_SHAPE * size)
