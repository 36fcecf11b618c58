"""y from x and x from y, with confidence and prediction bands by the delta method."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data.dataset import check_one_kind, column
from ..estimation.estimate import Estimate
from ..estimation.weighting import scheme_weights
from ..formula.tape import Array
from ..notices import InputError
from .landmarks import Landmarks, bisect

BAND_COLUMNS = ("ci_low", "ci_high", "pi_low", "pi_high")
_TOUCHING = 1e-10
"""A turning point this close to a wanted y, as a share of y's range, gives that y."""


@dataclass(frozen=True)
class NewPoints:
    """What is known of the readings to be predicted; each array has a value for every one."""

    weights: Array | None = None
    sigma: Array | None = None
    replicates: Array | None = None

    @staticmethod
    def checked(count: int, weights: Any, sigma: Any, replicates: Any) -> "NewPoints":
        check_one_kind(weights, sigma)
        given = {"weights": weights, "sigma": sigma, "replicates": replicates}
        return NewPoints(
            *(
                None if values is None else positive(values, role, count)
                for role, values in given.items()
            )
        )

    def __getitem__(self, places: Array) -> "NewPoints":
        parts = self.weights, self.sigma, self.replicates
        return NewPoints(*(None if values is None else values[places] for values in parts))

    def variance(self, estimate: Estimate, x: Array, target: Array) -> Array:
        """On the fitted scale; NaN where the data's own weights leave it open."""
        y = np.exp(target) if estimate.spec.log else target
        variance: Array = np.full(np.shape(x), estimate.scatter.variance)
        if self.sigma is not None:
            variance = (self.sigma / y if estimate.spec.log else self.sigma) ** 2
        elif self.weights is not None:
            variance = variance / self.weights
        elif estimate.spec.scheme:
            variance = variance / scheme_weights(estimate.spec.scheme, estimate.data.x_axis, x, y)
        elif estimate.data.weights is not None:
            variance = variance * np.nan
        return variance if self.replicates is None else variance / self.replicates


def positive(given: Any, role: str, count: int) -> Array:
    """One value for each of `count` readings, from one value or from that many."""
    values = column(given, role)[0]
    if (
        values.dtype.kind != "f"
        or len(values) not in (1, count)
        or not ((values > 0) & (values < np.inf)).all()
    ):
        raise InputError(
            f"{role} must be a number above 0, or one for each of the {count:,} values."
        )
    return np.broadcast_to(values, count)


def is_beyond(estimate: Estimate, x: Array) -> Array:
    low, high = estimate.data.x_range
    slack = 1e-12 * (high - low)
    return (x < low - slack) | (x > high + slack)


def bands(estimate: Estimate, x: Array, level: float, new: NewPoints) -> dict[str, Array]:
    """The curve and its four band edges. A log fit's are back-transformed."""
    target, error = estimate.target_and_error(x)
    t = estimate.quantile(level)
    with np.errstate(all="ignore"):
        narrow, wide = t * error, t * np.hypot(error, np.sqrt(new.variance(estimate, x, target)))
        edges = target - narrow, target + narrow, target - wide, target + wide
        if not estimate.spec.log:
            return dict(zip(("y", *BAND_COLUMNS), (target, *edges), strict=True))
        return {"y": estimate.curve(x), **dict(zip(BAND_COLUMNS, np.exp(edges), strict=True))}


def predict(estimate: Estimate, x: Array, level: float, new: NewPoints) -> pd.DataFrame:
    """x is in the axis's own numbers."""
    return pd.DataFrame(
        {"x": x, **bands(estimate, x, level, new), "extrapolated": is_beyond(estimate, x)}
    )


def inverse(
    estimate: Estimate, marks: Landmarks, y: Array, level: float, new: NewPoints
) -> pd.DataFrame:
    """A row for each solution, indexed by the wanted y's place; NaN for x where there is none."""
    with np.errstate(all="ignore"):
        which, x = solutions(estimate, marks, y)
        wanted = estimate.on_fitted_scale(y[which])
        confidence = _stretch(estimate, marks.grid, x, wanted, level, None)
        prediction = _stretch(estimate, marks.grid, x, wanted, level, new[which])
    edges = dict(zip(BAND_COLUMNS, (*confidence, *prediction), strict=True))
    solved = pd.DataFrame({"x": x, **edges}, index=which)
    table = pd.DataFrame({"y": y}).join(solved)
    return table.assign(extrapolated=is_beyond(estimate, table["x"].to_numpy()))


def solutions(estimate: Estimate, marks: Landmarks, y: Array) -> tuple[Array, Array]:
    """Which wanted y each solution belongs to, and its x."""
    grid = marks.grid
    curve = estimate.curve(grid)
    near = _TOUCHING * (estimate.data.y_axis.spread or 1.0)
    corners = np.isin(grid, np.concatenate([marks.turns, marks.edges]))
    across_pole = np.isin(np.arange(len(grid)), np.searchsorted(grid, marks.poles) - 1)
    poles_before: Array = np.cumsum(across_pole) - across_pole
    which, good, bad = [], [], []
    for place, wanted in enumerate(y):
        side = np.sign(curve - wanted)
        touching = np.flatnonzero(corners & (np.abs(curve - wanted) <= near))
        if np.isclose(marks.plateaus, wanted, 0, near).any():
            # Far out, rounding alone puts the curve on its plateau.
            side[np.abs(curve - wanted) <= near] = 0
            touching = touching[:0]
        for corner in touching:
            side[corner] = np.nan
        signed = np.flatnonzero(side != 0)
        left, right = signed[:-1], signed[1:]
        crossing = (side[left] * side[right] < 0) & (poles_before[left] == poles_before[right])
        good += [grid[left[crossing]], grid[touching]]
        bad += [grid[right[crossing]], grid[touching]]
        which += [place] * (np.count_nonzero(crossing) + len(touching))
    owner, low, high = np.array(which, int), np.concatenate([[], *good]), np.concatenate([[], *bad])
    below = estimate.curve(low) < y[owner]
    x = bisect(lambda at: (estimate.curve(at) < y[owner]) == below, low, high)
    x[np.abs(x) < 1e-15 * np.abs(high - low)] = 0.0
    order = np.lexsort((x, owner))
    return owner[order], x[order]


def _stretch(
    estimate: Estimate, grid: Array, x: Array, wanted: Array, level: float, new: NewPoints | None
) -> tuple[Array, Array]:
    """The connected stretch round each x over which the band holds the wanted y."""
    t = estimate.quantile(level)

    def margin(at: Array, parts: tuple[Array, Array], places: Array) -> Array:
        target, error = parts
        if new is not None:
            error = np.hypot(error, np.sqrt(new[places].variance(estimate, at, target)))
        return t * error - np.abs(target - wanted[places])

    on_grid = estimate.target_and_error(grid)
    every = np.arange(len(x))
    good, bad = np.tile(x, (2, 1)), np.tile(x, (2, 1))
    is_open = np.zeros(good.shape, bool)
    for place, start in enumerate(np.searchsorted(grid, x)):
        # A wave's bands come round again, so the search need not leave the neighbourhood.
        block = slice(max(start - 4000, 0), start + 4000)
        near, parts = grid[block], (on_grid[0][block], on_grid[1][block])
        finite = ~(np.isinf(parts[0]) | np.isinf(parts[1])) | ~is_beyond(estimate, near)
        outside = np.flatnonzero(~(margin(near, parts, every[[place]]) >= 0) & finite)
        left, right = outside[near[outside] < x[place]], outside[near[outside] > x[place]]
        is_open[:, place] = not len(left), not len(right)
        if len(left):
            good[0, place], bad[0, place] = min(near[left[-1] + 1], x[place]), near[left[-1]]
        if len(right):
            good[1, place], bad[1, place] = max(near[right[0] - 1], x[place]), near[right[0]]
    twice = np.tile(every, 2)
    ends = bisect(
        lambda at: margin(at, estimate.target_and_error(at), twice) >= 0, good.ravel(), bad.ravel()
    ).reshape(2, -1)
    ends = np.where(is_open, [[-np.inf], [np.inf]], ends)
    unknown = np.isnan(margin(x, estimate.target_and_error(x), every))
    low, high = np.where(unknown, np.nan, ends)
    return low, high
