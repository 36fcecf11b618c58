"""Profile intervals: how far each parameter can move before the RSS rises by t² variances."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq

from ..estimation.estimate import Estimate
from ..estimation.problem import HELD, Mapped
from ..formula.tape import Array, evaluate
from ..formula.tree import substitute
from ..solve.model import model_of
from ..solve.sample import SEARCH_ROWS, Sample
from ..solve.solution import approach, solve

_MOST_STEPS = 60
_FURTHEST = 1e7
"""An end that lies more symmetric half-widths away than this is open."""
_ON_TARGET, _ON_TARGET_WITH_MANY_ROWS = 1e-7, 1e-4
"""How near to t the profile must come, relatively."""
_FLAT_FOR = 30
"""A leap in the RSS this many half-widths out is a float's overflow, not the data's doing."""
_RUN_OFF = 1e6
"""So is a leap where another parameter has grown or shrunk by this factor."""
_MOST_SEARCHED = 2
"""With more nonlinear parameters, a fresh search mostly finds the same terms in another order."""
_JUST_PAST, _MOST_VALLEYS = 0.01, 3
_FALSE_WALL = 1e-2
"""A root this far off the target is a jump to another local minimum, not an end."""


def profile_interval(estimate: Estimate, name: str, level: float) -> tuple[float, float]:
    """An open end is infinite, unless the parameter itself tends to a limit there."""
    place = estimate.problem.free.index(name)
    value, reach = estimate.values[place], estimate.errors[place] * estimate.quantile(level)
    model = estimate.problem.model
    linear = not (model.nonlinear or estimate.spec.log)
    # Robust fits and shared parameters have no RSS of their own to profile.
    if linear or estimate.is_exact or estimate.spec.robust or estimate.spec.shared or not reach > 0:
        low, high = np.clip([value - reach, value + reach], model.low[place], model.high[place])
        return float(low), float(high)
    with np.errstate(all="ignore"):
        profile = _Profile(estimate, place, level)
        return profile.end(-1), profile.end(1)


def _is_even(estimate: Estimate, name: str) -> bool:
    """Whether a positive parameter gives the same curve when negative, as a peak's width does."""
    x, tree = estimate.sample.subsample.x[0, 0], estimate.problem.tree
    both = np.array([[1], [-1]]) * estimate.params[name]
    curve, mirrored = evaluate(tree, {**estimate.params, name: both, "x": x})
    return estimate.params[name] > 0 and np.array_equal(curve, mirrored) and np.ptp(curve) > 0


@dataclass(frozen=True)
class _Point:
    params: Array
    value: float
    excess: float
    """The signed root of the RSS's rise, over t, less 1: below 0 inside the interval."""
    is_wall: bool = False
    """Whether the RSS leaps just beyond."""


class _Profile:
    """Steps are taken in the solver's coordinates, where the RSS is closest to a parabola."""

    def __init__(self, estimate: Estimate, place: int, level: float) -> None:
        problem = estimate.problem
        name = problem.free[place]
        self.estimate, self.place = estimate, place
        self.others = np.arange(len(problem.free)) != place
        self.limits = problem.model.low[place], problem.model.high[place]
        if _is_even(estimate, name):
            self.limits = max(self.limits[0], 0.0), self.limits[1]
        self.report = Mapped([problem.coordinates.outward[place]], problem.free)
        self.model = model_of(
            substitute(problem.model.tree, {name: problem.holding(name)}),
            tuple(other for other in problem.free if other != name),
            tuple(bound for bound in estimate.spec.bounds if bound[0] != name),
        )
        self.inner_value = Mapped([problem.holding(name)], self.model.parameters)
        t = estimate.quantile(level)
        self.rise = t**2 * estimate.scatter.variance
        along = estimate.slopes[place] @ estimate.error_factor
        self.half_width = estimate.error_factor @ (along / np.hypot.reduce(along)) * t
        errors = np.hypot.reduce(estimate.error_factor, axis=1)
        self.typical = np.maximum(estimate.solution.typical, errors)[None, self.others]
        many = len(estimate.data) > SEARCH_ROWS
        self.tolerance = _ON_TARGET_WITH_MANY_ROWS if many else _ON_TARGET
        self.keeps_form = not problem.is_mirrored(estimate.params)
        is_searchable = 0 < len(self.model.nonlinear) <= _MOST_SEARCHED
        self.can_search = is_searchable and not (many or self.model.oscillates)

    def at(self, guess: Array, inside: _Point) -> _Point:
        """The best curve near the guess, among those with its reported value."""
        reported = self.report(guess[None], self.estimate.given)[0][0, 0]
        value = float(np.clip(reported, *self.limits))
        starts = np.array([[guess[self.others], inside.params[self.others]]])
        # With a wave, the second start can slip by whole cycles, into another basin.
        starts = np.clip(starts[:, : 2 - self.model.oscillates], self.model.low, self.model.high)
        best, rss = approach(self.model, self._holding(value), starts, self.typical)
        return self._point(value, best[0], rss[0])

    def searched(self, value: float) -> _Point:
        """The best curve with this reported value, found from nothing."""
        (best,) = solve(self.model, self._holding(value))
        return self._point(value, best.params, best.rss)

    def _holding(self, value: float) -> Sample:
        return self.estimate.sample.giving({**self.estimate.given, HELD.name: np.float64(value)})

    def _point(self, value: float, others: Array, rss: float) -> _Point:
        problem, given = self.estimate.problem, self._holding(value).given
        params = np.insert(others, self.place, self.inner_value(others[None], given)[0][0, 0])
        excess = math.sqrt(max(rss - self.estimate.solution.rss, 0) / self.rise) - 1
        # In the mirror image, the held value plays another parameter's part.
        inner = {**self.estimate.params, **dict(zip(problem.free, params, strict=True))}
        is_swapped = self.keeps_form and problem.is_mirrored(inner)
        return _Point(params, value, math.inf if is_swapped else excess)

    def end(self, side: int) -> float:
        """The RSS may have several valleys, so an end is checked by a fresh search."""
        centre = float(self.estimate.values[self.place])
        last = self.walk(side, _Point(self.estimate.solution.params, centre, -1.0))
        for _ in range(_MOST_VALLEYS if self.can_search else 0):
            if not math.isfinite(last) or last in self.limits:
                break
            other = self.searched(last + _JUST_PAST * (last - centre))
            if not other.excess < 0 or not self.limits[0] < other.value < self.limits[1]:
                break
            last = self.walk(side, other)
        return last

    def outward(self, point: _Point, value: float) -> Array:
        """The point's parameters, with only the reported value changed."""
        return self._point(value, point.params[self.others], 0).params

    def has_run_off(self, point: _Point) -> bool:
        factors = np.abs(point.params / self.estimate.solution.params)[self.others]
        return bool(((factors > _RUN_OFF) | (factors < 1 / _RUN_OFF)).any())

    def walk(self, side: int, inside: _Point) -> float:
        """Follow one valley to where the RSS has risen enough."""
        centre = float(self.estimate.values[self.place])
        step, travelled, share, moved = side * self.half_width, 0.0, 1.0, 0.0
        if inside.value != centre:
            step = self.outward(inside, inside.value + (inside.value - centre) / 4) - inside.params
        for _ in range(_MOST_STEPS):
            point = self.at(inside.params + step * share, inside)
            if abs(point.excess) < self.tolerance:
                return point.value
            if not math.isfinite(point.excess):
                share /= 4
                if share < 1e-9:
                    break
                continue
            if point.excess > 0:
                point = self.root(inside, point)
                if point.is_wall and (travelled > _FLAT_FOR or self.has_run_off(point)):
                    return self.limits[side > 0]
                if point.is_wall or point.excess > -_FALSE_WALL:
                    return point.value
            if point.value in self.limits:
                return point.value
            moved = side * (point.value - inside.value)
            if not moved > 0:
                break
            travelled += share * np.abs(step / self.half_width)[self.place]
            if travelled > _FURTHEST:
                break
            slope = max(point.excess - inside.excess, 1e-12)
            step, share = point.params - inside.params, min(3.0, -1.3 * point.excess / slope)
            inside = point
        converged = moved <= 1e-6 * abs(inside.value - centre) and math.isfinite(inside.value)
        if not converged or (self.has_run_off(inside) and abs(inside.value) > abs(centre)):
            return self.limits[side > 0]
        return 0.0 if abs(inside.value) < 1e-6 * abs(centre) else inside.value

    def root(self, inside: _Point, outside: _Point) -> _Point:
        """Brent's method along the chord; gives the furthest point that is not outside."""
        known = {0.0: inside, 1.0: outside}

        def furthest_inside() -> _Point:
            return known[max(t for t, point in known.items() if point.excess < self.tolerance)]

        def excess(share: float) -> float:
            if share not in known:
                guess = inside.params + share * (outside.params - inside.params)
                known[share] = self.at(guess, furthest_inside())
            excess = min(known[share].excess, 1e6)
            return 0.0 if abs(excess) < self.tolerance else excess

        brentq(excess, 0, 1, xtol=1e-9, maxiter=60, disp=False)
        last = furthest_inside()
        if last.excess > -_FALSE_WALL:
            return last
        # Start again from the near side of the wall, in case it was a worse local minimum.
        beyond = self.at(outside.params, last)
        return beyond if beyond.excess < 0 else replace(last, is_wall=True)
