"""The last digits: Gauss-Newton steps in every parameter over every row, and the covariance."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from ..formula.tape import Array
from .model import Model
from .sample import SEARCH_ROWS, Sample
from .triangle import triangle

DEPENDENT = 2e-14
"""A singular value below this share of the largest is rounding: the columns are dependent."""
_DONE, _DONE_ON_MANY_ROWS = 1e-17, 1e-10
"""Stop when a step promises less than this share of the RSS. That step is still taken.
With many rows the standard errors are far smaller, so the digits come to about the same."""
_DONE_AT_ONCE = 3e-14
"""The search stops far short of this. To be within it already, the steps must be shrinking so
fast that one more reaches the last digits."""
_RSS_NOISE = 1e-11
"""How much an RSS may seem to rise, relatively, by rounding alone."""
_MOST_PASSES = 30
STATIONARY = 1e-8
"""At a true minimum the gaps stand at right angles to every slope (Bates and Watts's relative
offset). In a fit that runs off they never do, however flat the RSS has become."""
SHAKY = 1e-3
"""Below this singular value a fit may be running off."""
_PATIENCE, _PATIENCE_ON_MANY_ROWS = 3, 2
"""A shaky fit that has not come three times nearer to a minimum in this many passes has none."""


@dataclass(slots=True)
class Linearised:
    """The singular value decomposition of a Jacobian whose columns have length 1.

    Every array leads with the curves' axis."""

    lengths: Array
    singular: Array
    directions: Array
    """(curves, directions, parameters)"""
    pull: Array
    """The gaps' component along each direction; 0 where the direction is rounding."""
    rss: Array

    def step(self, damping: Array | float = 0.0) -> tuple[Array, Array]:
        """A damped Gauss-Newton step, and the fall in RSS that it promises."""
        along = self.pull * self.singular / (self.singular**2 + damping + 1e-300)
        step = (along[:, None] @ self.directions)[:, 0] / self.lengths
        return step, np.vecdot(along * self.singular, 2 * self.pull - along * self.singular)

    def update(self, curves: Array, new: "Linearised") -> None:
        for name in self.__slots__:
            getattr(self, name)[curves] = getattr(new, name)

    def factor(self) -> Array:
        """F, (curves, parameters, directions), with F F' the inverse of J'J where it exists."""
        inverse = (self.singular > DEPENDENT) / (self.singular + 1e-300)
        return (self.directions * inverse[..., None]).swapaxes(1, 2) / self.lengths[..., None]


def linearised(factor: Array, frozen: Array | None = None) -> Linearised:
    """From `triangle`'s factor. `frozen`, (curves, parameters), marks those that may not move."""
    rss = np.vecdot(factor[..., -1], factor[..., -1])
    slopes = factor[:, :-1, :-1] if frozen is None else factor[:, :-1, :-1] * ~frozen[:, None]
    # hypot does not overflow on a column such as exp(500).
    lengths = np.hypot.reduce(slopes, axis=1)
    is_plain = (
        isfinite(np.vdot(factor, factor)) and np.count_nonzero(lengths > 1e-300) == lengths.size
    )
    if not is_plain:
        usable = np.isfinite(lengths) & (lengths > 1e-300)
        slopes, lengths = np.where(usable[:, None], slopes, 0), np.where(usable, lengths, 1e-300)
        factor, rss = np.nan_to_num(factor, posinf=0, neginf=0), np.fmin(rss, np.inf)
    left, singular, directions = np.linalg.svd(slopes / lengths[:, None])
    pull = (factor[:, None, :-1, -1] @ left)[:, 0] * (singular > DEPENDENT)
    directions = directions if is_plain else directions * (lengths > 1e-300)[:, None]
    return Linearised(lengths, singular, directions, pull, rss)


@dataclass(slots=True)
class Polished:
    params: Array
    rss: Array
    free: Linearised
    """With parameters that press on a bound frozen."""
    full: Linearised
    is_settled: Array


def polish(model: Model, sample: Sample, params: Array, is_close: Array | bool = False) -> Polished:
    """`is_close` marks the curves that the search has brought near a minimum with no doubts."""
    many = sample.rows > SEARCH_ROWS
    done = _DONE_ON_MANY_ROWS if many else _DONE
    noise = sample.rounding * 1e-3 if many else sample.noise
    damping = np.zeros((sample.curves, 1))
    previous = np.full(sample.curves, np.inf)
    factor = triangle(model, sample, params)
    finished = np.zeros(sample.curves, bool)
    local = linearised(factor, _pressing(model, params, factor))
    offsets, patience = [], _PATIENCE_ON_MANY_ROWS if many else _PATIENCE
    for passes in range(_MOST_PASSES + 1):
        step, promised = local.step(damping)
        limit = done if passes or many else done + _DONE_AT_ONCE * is_close
        small = ~(promised > limit * local.rss + noise)
        if many and not model.nonlinear:
            small |= promised < local.rss / 2
        if np.count_nonzero(small) == sample.curves:
            break
        # Once the RSS can no longer judge a step, go on only while the steps shrink.
        finished |= small | ((promised < _RSS_NOISE * local.rss) & (promised > 0.8 * previous))
        offsets.append(np.vecdot(local.pull, local.pull))
        if passes >= patience:
            stuck = offsets[-1] > np.maximum(offsets[-1 - patience] / 3, STATIONARY * local.rss)
            finished |= stuck & (local.singular[:, -1] < SHAKY)
        if finished.all() or passes == _MOST_PASSES:
            break
        some = np.flatnonzero(~finished)
        part = sample if len(some) == sample.curves else sample.take(some)
        trial = np.clip(params[some] + step[some], model.low, model.high)
        tried = triangle(model, part, trial)
        slack = local.rss * _RSS_NOISE + np.sqrt(local.rss * noise)
        better = np.vecdot(tried[..., -1], tried[..., -1]) <= (local.rss + slack)[some]
        if model.frequencies:
            allowed = model.fastest(params[some], part.given) > part.nyquist[:, 0]
            better &= allowed | (model.fastest(trial, part.given) <= part.nyquist[:, 0])
        taken, refused = some[better], some[~better]
        params, factor = params.copy(), factor.copy()
        params[taken], factor[taken] = trial[better], tried[better]
        previous[taken] = promised[taken]
        local.update(
            taken, linearised(factor[taken], _pressing(model, params[taken], factor[taken]))
        )
        damping[taken] /= 10
        damping[refused] = np.maximum(damping[refused] * 1e3, _first_damping(local)[refused])

    # The last step is too small to need checking, unless a flat valley or a wall is near.
    safe = (
        small & (local.singular[:, -1] > 1e-7) & (damping[:, 0] == 0) if model.nonlinear else small
    )
    params = np.where(safe[:, None], params + step, params)
    params = np.clip(params, model.low, model.high) if model.bounds else params
    rss = np.maximum(np.where(safe, local.rss - promised, local.rss), 0)
    return Polished(params, rss, local, linearised(factor) if model.bounds else local, small)


def _first_damping(local: Linearised) -> Array:
    return np.maximum(100 * local.singular[:, -1:] ** 2, 1e-12)


def _pressing(model: Model, params: Array, factor: Array) -> Array | None:
    return pressing(params, factor, model.low, model.high) if model.bounds else None


def pressing(params: Array, factor: Array, low: Array, high: Array) -> Array:
    """Which parameters lie on a bound that the data would pull them past."""
    downhill = (factor[:, None, :, -1] @ factor[..., :-1])[:, 0]
    return np.where(downhill < 0, params <= low, params >= high)
