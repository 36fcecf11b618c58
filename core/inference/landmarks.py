"""Places of note on a fitted curve: turning points, poles, the ends of its domain, plateaus."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..estimation.estimate import Estimate
from ..formula.calculus import derivative, divisors
from ..formula.tape import Array, evaluate, evaluate_with_slopes
from ..formula.tree import Node

_FAR = 1e9
"""In spans of the data: as good as infinity."""
_CREEPS = 1e3
"""A curve that has moved only this many ranges of y by then, as a logarithm, is followed on."""
_POINTS_PER_CYCLE, _MOST_POINTS = 24, 400_000
_HALVINGS = 64


@dataclass(frozen=True)
class Landmarks:
    turns: Array
    poles: Array
    edges: Array
    """Where the curve stops being defined."""
    plateaus: tuple[float, float]
    """The level approached far to the left and far to the right, or NaN."""
    grid: Array
    """Sorted x, between neighbours of which the curve is monotonic."""


def frequency(estimate: Estimate) -> float:
    """The highest angular frequency in the curve, or 0."""
    rates = estimate.problem.model.rates
    values = {**estimate.inner, "x": np.array(estimate.data.x_range)}
    speeds = np.abs([evaluate(rate, values) for rate in rates])
    return float(speeds[np.isfinite(speeds)].max(initial=0))


def even_grid(estimate: Estimate, low: float, high: float, least: int, most: int) -> Array:
    cycles = frequency(estimate) * (high - low) / (2 * np.pi)
    return np.linspace(low, high, int(np.clip(cycles * _POINTS_PER_CYCLE, least, most)))


def bisect(inside: Callable[[Array], Array], good: Array, bad: Array) -> Array:
    """Where a test stops holding, between arrays of x where it holds and where it does not.

    Unlike a root finder, it also finds a pole or the edge of the curve's domain."""
    for _ in range(_HALVINGS if len(good) else 0):
        middle = good + (bad - good) / 2
        holds = inside(middle)
        good, bad = np.where(holds, middle, good), np.where(holds, bad, middle)
    return good


def _search_grid(estimate: Estimate) -> Array:
    low, high = estimate.data.x_range
    span = (high - low) or abs(high) or 1.0
    if rate := frequency(estimate):
        # A wave repeats for ever, so look just one cycle beyond the data.
        cycle = min(2 * np.pi / rate, _FAR * span)
        return even_grid(estimate, low - cycle, high + cycle, 600, _MOST_POINTS)
    outward = span * np.geomspace(1e-3, _FAR, 240)
    near_zero = max(-low, high, span) * np.geomspace(1e-12, 1, 150)
    parts = low - outward, high + outward, near_zero, -near_zero, [0.0], np.linspace(low, high, 400)
    return np.unique(np.concatenate([*parts, estimate.sample.subsample.x[0, 0]]))


def _sign_changes(function: Callable[[Array], Array], grid: Array) -> Array:
    signs = np.sign(function(grid))
    grid, signs = grid[signs != 0], signs[signs != 0]
    at = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    return bisect(lambda x: np.sign(function(x)) == signs[at], grid[at], grid[at + 1])


def poles(estimate: Estimate, grid: Array | None = None) -> Array:
    tree, inner = estimate.problem.coordinates.curve, estimate.inner
    below = divisors(tree)
    if not below:
        return np.empty(0)
    searched = _search_grid(estimate) if grid is None else grid

    def zeros(part: Node) -> Array:
        return _sign_changes(lambda x: evaluate(part, {**inner, "x": x}), searched)

    places = np.concatenate([zeros(part) for part in below])
    # A zero below the line is no pole if the curve stays finite there, as in sin(x)/x.
    nudge = np.maximum(1e-9 * np.abs(places), 1e-12 * estimate.data.x_axis.spread)
    with np.errstate(all="ignore"):
        near, far = (
            np.abs(estimate.curve(places + reach * nudge * np.array([[-1], [1]])))
            for reach in (1, 1e3)
        )
        return np.unique(places[((near > 3 * far) | np.isinf(near)).any(axis=0)])


def reachable_poles(estimate: Estimate) -> Array:
    """A pole at a negative dose is of no concern; one on the data's own side of 0 is."""
    (low, high), places = estimate.data.x_range, poles(estimate)
    tiny = 1e-9 * (high - low)
    same_side = ((places > tiny) & (high > 0)) | ((places < -tiny) & (low < 0))
    return places[same_side | ((low < places) & (places < high))]


def landmarks(estimate: Estimate) -> Landmarks:
    tree, inner = estimate.problem.coordinates.curve, estimate.inner
    grid = _search_grid(estimate)
    vertical = poles(estimate, grid)
    nudge = 1e-12 * np.maximum(np.abs(vertical), estimate.data.x_axis.spread)
    grid = np.unique(np.concatenate([grid, vertical - nudge, vertical + nudge]))
    y, y_spread = estimate.curve(grid), estimate.data.y_axis.spread
    defined = ~np.isnan(y)
    at = np.flatnonzero(defined[:-1] != defined[1:])
    good, bad = grid[at + defined[at + 1]], grid[at + defined[at]]
    edges = bisect(lambda x: ~np.isnan(estimate.curve(x)), good, bad)

    slope = (derivative(tree, "x"),)
    turns = _sign_changes(lambda x: evaluate_with_slopes(tree, slope, {**inner, "x": x})[0], grid)
    for pole, distance in zip(vertical, nudge, strict=True):
        turns = turns[np.abs(turns - pole) > 4 * distance]
    plateaus, places = (np.nan, np.nan), [grid, turns, edges]
    if not frequency(estimate):
        plateaus = _plateau(estimate, y[0], y[20]), _plateau(estimate, y[-1], y[-21])
        for end, plateau in zip((0, -1), plateaus, strict=True):
            if np.isnan(plateau) and abs(y[end] - estimate.data.y[0]) < _CREEPS * y_spread:
                further = np.geomspace(grid[end], np.copysign(1e300, grid[end]), 100)
                places.append(further[np.isfinite(estimate.curve(further))])
    return Landmarks(turns, vertical, edges, plateaus, np.unique(np.concatenate(places)))


def _plateau(estimate: Estimate, furthest: float, far: float) -> float:
    spread = estimate.data.y_axis.spread
    if not (np.isfinite(furthest) and abs(furthest - far) <= 1e-3 * spread):
        return np.nan
    return 0.0 if abs(furthest) <= 1e-7 * spread else float(furthest)
