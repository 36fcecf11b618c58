"""Shift and scale x where a parameter would not fit a float, as a*b^x in epoch seconds."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from ..data.dataset import Dataset
from ..notices import InputError
from .domain import too_large
from .estimate import Estimate, Outcome

_REDRAWN, _ROUGHLY_REDRAWN = 1e-6, 1e-3
"""How closely reported values must give the curve, as a share of y's range: for a sound fit,
and for one that runs off, whose terms cancel in any units."""
_SAME_LIMIT = 0.1
_PROBES = np.array([0.0, 0.19, 0.47, 0.73, 1.0])


def in_usable_units(
    data: Dataset, fit: Callable[[Dataset], Sequence[Outcome]]
) -> tuple[Dataset, Sequence[Outcome]]:
    """`fit` gives one curve, or one for each group. All of them end in the same units."""
    outcomes = fit(data)
    if _are_usable(outcomes):
        return data, outcomes
    for origin, unit in _restatements(data):
        with suppress(InputError):
            restated = data.restated(origin, unit)
            if _are_usable(others := fit(restated)) and all(map(_agree, outcomes, others)):
                return restated, others
    return data, [too_large(data) if _is_lost(outcome) else outcome for outcome in outcomes]


def _are_usable(outcomes: Sequence[Outcome]) -> bool:
    """One group's runaway is no reason to change the units of all the others."""
    curves = [curve for curve in outcomes if isinstance(curve, Estimate)]
    return all(_is_representable(curve) for curve in curves if curve.is_sound or len(curves) == 1)


def _is_lost(outcome: Outcome) -> bool:
    if isinstance(outcome, InputError):
        return False
    return not np.isfinite(outcome.values).all() or (
        outcome.is_sound and not _is_representable(outcome, _ROUGHLY_REDRAWN)
    )


def _is_representable(estimate: Estimate, tolerance: float = _REDRAWN) -> bool:
    """Whether the reported values, as floats, still give the curve."""
    problem, data = estimate.problem, estimate.data
    if problem.tree is problem.coordinates.curve or _is_ordinary(estimate):
        return True
    x = data.x_range[0] + _PROBES * data.x_axis.spread
    with np.errstate(all="ignore"):
        (reported,) = problem.both_forms[0].run({**estimate.params, "x": x})
        (solved,) = problem.both_forms[1].run({**estimate.inner, "x": x})
        allowed = (tolerance if estimate.is_sound else _ROUGHLY_REDRAWN) * data.y_axis.spread
        close = np.abs(reported - solved) <= allowed + 1e-12 * np.abs(solved)
    return bool((close | ~np.isfinite(solved)).all() and np.isfinite(estimate.values).all())


def _is_ordinary(estimate: Estimate) -> bool:
    """Whether the sizes are so modest that nothing can overflow or cancel."""
    data, values = estimate.data, estimate.values.tolist()
    is_modest = len(values) < 6 and all(1e-30 < abs(value) < 1e30 for value in values)
    is_near = 1e-3 < data.x_axis.spread < 1e6 and not data.is_far_from_zero
    return is_modest and is_near and estimate.is_sound


def _restatements(data: Dataset) -> Iterator[tuple[float, float]]:
    """Origins and units to try, the plainest first."""
    low, high = data.x_range
    unit = 10.0 ** math.floor(math.log10(high - low) - 1) if high > low else 1.0
    origin = low if min(abs(low), abs(high)) > high - low else 0.0
    if low and 1e-2 <= unit <= 1e6:
        yield low, 1.0
    yield from dict.fromkeys([(origin, unit), (0.0, max(-low, high)), (low, unit), (high, unit)])


def _agree(first: Outcome, second: Outcome) -> bool:
    """Restating x must not change the family, as a shift would change a power law."""
    if isinstance(first, InputError) or isinstance(second, InputError):
        return isinstance(first, InputError)
    some, spread = slice(None, None, 1 + len(first.data) // 256), first.data.y_axis.spread
    apart = np.abs(first.curve(first.data.x[some]) - second.curve(second.data.x[some])).max()
    if not first.is_sound and second.solution.rss <= first.solution.rss * 1.01:
        return bool(apart <= _SAME_LIMIT * spread)
    return bool(apart <= _ROUGHLY_REDRAWN * spread + 1e-12 * np.abs(first.data.y[0]))
