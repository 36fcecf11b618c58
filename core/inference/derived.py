"""Derived quantities, such as a doubling time, with their intervals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..estimation.estimate import Estimate
from ..estimation.problem import Mapped
from ..families.family import Derived
from ..formula.parse import expression
from ..formula.tape import evaluate
from ..formula.tree import Node, substitute
from ..notices import InputError

Interval = tuple[float, float]
_STEPS_TO_AN_END = np.linspace(0, 1, 65)
_STEPS_TO_AN_OPEN_END = np.append(np.geomspace(1e-6, 1e12, 200), np.inf)


@dataclass(frozen=True)
class Quantity:
    record: Derived
    value: float


def value_of(estimate: Estimate, formula: str) -> float:
    values = {**estimate.params, "last": estimate.data.x_range[1]}
    return float(evaluate(expression(formula), values))


def quantities(estimate: Estimate) -> list[Quantity]:
    applying = (record for record in estimate.family.derived if value_of(estimate, record.when) > 0)
    return [Quantity(record, value_of(estimate, record.formula)) for record in applying]


def quantity_interval(
    estimate: Estimate, formula: str, level: float, profile: Callable[[str], Interval]
) -> Interval:
    """A function of one parameter takes that one's profile interval; others, the delta method."""
    tree = expression(formula)
    moving = [name for name in estimate.problem.free if name in tree.names]
    if len(moving) != 1:
        return delta_interval(estimate, tree, level)
    ends = sorted(_carried(estimate, tree, moving[0], end) for end in profile(moving[0]))
    return ends[0], ends[1]


def delta_interval(estimate: Estimate, tree: Node, level: float, log: bool = False) -> Interval:
    """With `log`, the interval is symmetric in the logarithm, as suits a dose."""
    problem = estimate.problem
    inner = substitute(tree, dict(zip(problem.free, problem.coordinates.outward, strict=True)))
    given = {**estimate.given, **dict(estimate.spec.fixed), "last": estimate.data.x_range[1]}
    value, slopes = Mapped([inner], problem.free)(estimate.solution.params[None], given)
    with np.errstate(all="ignore"):
        reach = np.hypot.reduce(slopes[0, 0] @ estimate.error_factor, initial=0)
        reach *= estimate.quantile(level) * np.array([-1, 1])
        low, high = value[0, 0] * np.exp(reach / value[0, 0]) if log else value[0, 0] + reach
    return float(low), float(high)


def _carried(estimate: Estimate, tree: Node, name: str, end: float) -> float:
    """The quantity at an end of the interval; infinite if it blows up on the way there."""
    if np.isnan(end):
        return np.nan
    centre = estimate.params[name]
    if np.isinf(end):
        path = centre + np.sign(end) * (abs(centre) or 1) * np.append(0, _STEPS_TO_AN_OPEN_END)
    else:
        path = centre + (end - centre) * _STEPS_TO_AN_END
    nudged = centre + (path[1] - centre) * 1e-6
    values = {**estimate.params, "last": estimate.data.x_range[1]}
    along = evaluate(tree, {**values, name: np.insert(path, 1, nudged)})
    with np.errstate(all="ignore"):
        changes = np.diff(along)
        crosses_pole = (changes * changes[0] < 0).any() and (along * along[0] < 0).any()
        return float(np.copysign(np.inf, changes[0]) if crosses_pole else along[-1])


def effective_x(
    estimate: Estimate, percent: float, level: float, profile: Callable[[str], Interval]
) -> tuple[float, float, float]:
    """ECx and its interval. Where it is a parameter, as EC50 usually is, that one's profile."""
    formula = estimate.family.effective_x
    if not formula:
        raise InputError(f"The {estimate.family.name} has no ECx. Fit a dose-response curve.")
    if not 0 < percent < 100:
        raise InputError(f"The percentage must lie between 0 and 100, not {percent}.")
    formula = formula.replace("share", f"({percent / 100!r})")
    value = value_of(estimate, formula)
    for name in estimate.problem.free:
        if percent == 50 and estimate.params[name] == value and expression(formula).names >= {name}:
            return value, *profile(name)
    is_dose = estimate.family.is_dose and value > 0
    return value, *delta_interval(estimate, expression(formula), level, log=is_dose)
