"""Weights that depend on the fit itself: the 1/y schemes, and robust fitting."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import ndimage

from ..data.axis import Axis
from ..data.dataset import Dataset
from ..formula.tape import Array
from ..notices import InputError
from ..solve.polish import linearised
from ..solve.triangle import triangle
from ..spec import ROBUST_TUNING, SCHEMES, FitSpec
from .estimate import Estimate, Scatter

_MOST_ITERATIONS = 300
_SETTLED = 1e-10
"""Stop when no weight changes by more than this share."""
_ROUGHLY_SETTLED, _MANY_ROWS = 1e-6, 10_000
"""Enough on many rows, for a doubtful fit, or where rounding allows no better."""
_PROGRESS, _PATIENCE = 0.9, 20
"""Give up when the change has not fallen to this share in this many rounds."""
_LEAST_SHARE = 1 / 8
_MAD_OF_NORMAL = 0.6745
_FEW_ROWS = 5
"""Rousseeuw and Leroy's correction of a robust scale is 1 + 5/df."""
_NEIGHBOURS = 5


def scheme_weights(scheme: str, axis: Axis, x: Array, y: Array) -> Array:
    """x is in the axis's own numbers, but the weights follow the user's, however x is restated."""
    variable, power = SCHEMES[scheme]
    sizes = y if variable == "y" else axis.from_zero(x)
    with np.errstate(divide="ignore", over="ignore"):
        return np.abs(sizes) ** -float(power)


def first_weights(data: Dataset, spec: FitSpec) -> Array | None:
    """A scheme's weights before there is a curve, with the observed y standing in."""
    if spec.scheme is None:
        return None
    floor = np.abs(data.y[data.y != 0]).min(initial=np.inf)
    sizes = np.maximum(np.abs(data.y), floor if floor < np.inf else 0)
    return _finite(data, spec.scheme, sizes, data.y_axis.name)


def _finite(data: Dataset, scheme: str, y: Array, y_name: str) -> Array:
    weights = scheme_weights(scheme, data.x_axis, data.x, y)
    if not np.isfinite(weights).all():
        name = y_name if SCHEMES[scheme][0] == "y" else data.x_axis.name
        raise InputError(
            f"Weights of {scheme} are infinite where {name} is 0, in "
            f"{data.name_rows(~np.isfinite(weights))}. Leave that out or choose other weights."
        )
    return weights


def depends_on_fit(spec: FitSpec) -> bool:
    return bool(spec.robust or (spec.scheme and SCHEMES[spec.scheme][0] == "y"))


def used_weights(estimate: Estimate) -> Array:
    prior = np.ones(len(estimate.data)) if estimate.weights is None else estimate.weights
    return prior if estimate.robust_weights is None else prior * estimate.robust_weights


def reweighted(
    curves: list[Estimate], refit: Callable[[list[Estimate]], list[Estimate]]
) -> list[Estimate]:
    """Iteratively reweighted least squares. `refit` fits again with each one's `used_weights`."""
    many = sum(len(curve.data) for curve in curves) > _MANY_ROWS
    least, idle, dampers = np.inf, 0, [_Damper() for _ in curves]
    for _ in range(_MOST_ITERATIONS // (10 if many else 1)):
        updated = [_with_next_weights(curve) for curve in curves]
        change = max(map(_change, curves, updated))
        least, idle = (change, 0) if change < _PROGRESS * least else (least, idle + 1)
        is_rough = many or not any(curve.is_sound for curve in curves)
        is_near = change < _ROUGHLY_SETTLED and (is_rough or idle > 1)
        if change < _SETTLED or is_near or idle > _PATIENCE:
            break
        updated = list(map(_Damper.damped, dampers, curves, updated))
        curves = [
            replace(new, scheme_weights=old.scheme_weights, robust_weights=old.robust_weights)
            for new, old in zip(refit(updated), updated, strict=True)
        ]
    return [_with_robust_errors(curve) if curve.spec.robust else curve for curve in curves]


class _Damper:
    """Weights of 1/y can swing between two curves for ever. So they take only a share of each
    step, found by the secant rule from how much of the last step the new one undoes."""

    def __init__(self) -> None:
        self.share, self.last = 1.0, np.zeros(0)

    def damped(self, old: Estimate, new: Estimate) -> Estimate:
        if old.scheme_weights is None or new.scheme_weights is None:
            return new
        step = np.log(new.scheme_weights) - np.log(old.scheme_weights)
        if self.last.any():
            repeated = step @ self.last / (self.last @ self.last)
            self.share = max(self.share / float(np.clip(1 - repeated, 1, 4)), _LEAST_SHARE)
        self.last = step
        return replace(new, scheme_weights=old.scheme_weights * np.exp(self.share * step))


def _change(old: Estimate, new: Estimate) -> float:
    scale = 1.0 if new.weights is None else new.weights
    return float(np.max(np.abs(used_weights(new) - used_weights(old)) / scale))


def _with_next_weights(estimate: Estimate) -> Estimate:
    spec, data = estimate.spec, estimate.data
    if spec.scheme and SCHEMES[spec.scheme][0] == "y":
        weights = _finite(
            data, spec.scheme, estimate.curve(data.x), f"the fitted {data.y_axis.name}"
        )
        estimate = replace(estimate, scheme_weights=weights)
    if spec.robust:
        estimate = replace(estimate, robust_weights=_robust(spec.robust, _scaled_gaps(estimate))[0])
    return estimate


def robust_scale(estimate: Estimate) -> float:
    """The median absolute gap as a standard deviation, and never below rounding."""
    floor = np.sqrt(estimate.sample.rounding[0] / len(estimate.data))
    return float(max(np.median(np.abs(estimate.standardised)) / _MAD_OF_NORMAL, floor))


def cautious_scale(estimate: Estimate) -> float:
    """A robust curve can pass through as many points as it has parameters, which would make its
    gaps look small. So those are left out (Hill and Holland), and few rows are allowed for."""
    gaps = np.sort(np.abs(estimate.standardised))[len(estimate.values) :]
    scale = np.median(gaps) / _MAD_OF_NORMAL * (1 + _FEW_ROWS / len(gaps))
    return float(max(scale, robust_scale(estimate)))


def _scaled_gaps(estimate: Estimate) -> Array:
    return estimate.standardised / robust_scale(estimate)


def _robust(method: str, scaled: Array) -> tuple[Array, Array]:
    """Each gap's weight ψ(u)/u, and the slope of ψ."""
    share = np.abs(scaled) / ROBUST_TUNING[method]
    if method == "huber":
        return 1 / np.maximum(share, 1), (share <= 1).astype(float)
    square = np.minimum(share, 1) ** 2
    return (1 - square) ** 2, (1 - square) * (1 - 5 * square)


def robust_loss(estimate: Estimate, scale: float, gaps: Array | None = None) -> float:
    """Twice the sum of the bisquare's ρ, in the units of an RSS, to compare fits at one scale.

    It serves Huber fits too: Huber's own loss has no ceiling, so one outlier would swamp it."""
    size = np.abs(estimate.standardised if gaps is None else gaps)
    limit = ROBUST_TUNING["bisquare"] * scale
    near = np.minimum(size, limit)
    square = (near / limit) ** 2
    return float(near**2 @ (1 - square + square**2 / 3))


def among_neighbours(estimate: Estimate) -> Array:
    """Robust weights that need no curve, from each row's gap from a running median."""
    order = np.lexsort((estimate.data.y, estimate.data.x))
    if len(order) <= _NEIGHBOURS // 2:  # too few to outvote a row, or for SciPy to mirror
        return np.ones(len(order))
    y, gaps = estimate.on_fitted_scale(estimate.data.y)[order], np.empty(len(order))
    gaps[order] = np.abs(y - ndimage.median_filter(y, _NEIGHBOURS, mode="mirror"))
    scale = np.quantile(gaps, 0.8) / _MAD_OF_NORMAL or gaps.mean() or 1.0
    return _robust("bisquare", gaps / scale)[0]


def _with_robust_errors(estimate: Estimate) -> Estimate:
    """Huber's corrected covariance, as MASS's summary.rlm gives it."""
    assert estimate.spec.robust
    weights, slopes = _robust(estimate.spec.robust, _scaled_gaps(estimate))
    rows, gaps = len(weights), estimate.standardised
    variance = np.nan
    if estimate.df > 0 and slopes.mean() > 0:
        correction = 1 + len(estimate.values) * slopes.var(ddof=1) / (rows * slopes.mean() ** 2)
        variance = np.sum((weights * gaps) ** 2) / estimate.df * (correction / slopes.mean()) ** 2
    with np.errstate(all="ignore"):
        plain = linearised(
            triangle(estimate.problem.model, estimate.sample, estimate.solution.params[None])
        )
        solution = replace(estimate.solution, factor=plain.factor()[0], rss=float(gaps @ gaps))
        errors = np.hypot.reduce(estimate.slopes @ solution.factor, axis=1, initial=0)
    scatter = Scatter(float(variance), estimate.df)
    return replace(
        estimate,
        solution=solution,
        unit_errors=errors,
        robust_weights=weights,
        known_scatter=scatter,
    )
