"""Tell a sound minimum from a fit that runs off for ever, or that many curves share."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from ..formula.tape import Array
from .draws import Draw, candidates
from .linear import complete, project
from .model import Model
from .polish import DEPENDENT, SHAKY, STATIONARY, Polished, linearised
from .sample import Sample
from .triangle import triangle

_DEGENERATE = 1e-11
"""Below this singular value a fit has certainly lost a direction."""
_UNFELT = 1e-9
"""A parameter is lost when doubling it moves the curve by less than this share of y."""
_INVOLVED = 1e-3
"""A parameter takes part in a lost direction when its share of it is above this."""


class Kind(Enum):
    SOUND = "sound"
    NO_BEST_FIT = "no_best_fit"
    NOT_UNIQUE = "not_unique"


@dataclass(frozen=True)
class Ending:
    kind: Kind = Kind.SOUND
    directions: Array | None = None
    """(lost, parameters): moves that the RSS does not feel, in the solver's parameters."""


SOUND = Ending()


def endings(model: Model, sample: Sample, fit: Polished, typical: Array) -> list[Ending]:
    local = fit.free
    if not model.parameters:
        return [SOUND] * sample.curves
    sizes = np.maximum(np.abs(fit.params), typical)
    felt = fit.full.lengths * sizes / np.sqrt(sample.rounding / 1e-22)[:, None]
    felt[:, model.linear_places] = np.inf
    if min(local.singular.min(), felt.min()) > SHAKY:
        return [SOUND] * sample.curves
    on_bound = (fit.params <= model.low) | (fit.params >= model.high)
    weakest = np.take_along_axis(
        local.singular, np.maximum(len(model.parameters) - 1 - on_bound.sum(1), 0)[:, None], 1
    )[:, 0] + on_bound.all(axis=1)
    felt[on_bound] = np.inf
    unfelt = felt < _UNFELT

    step, promised = local.step()
    exact = fit.rss <= sample.rounding
    restless = (promised > STATIONARY * fit.rss + sample.rounding) & (np.abs(step) > sizes).any(1)
    running = restless & ((weakest < SHAKY) | (felt < SHAKY).any(axis=1))
    lost = weakest < (
        np.where(exact, _DEGENERATE, 10 * DEPENDENT) if model.nonlinear else DEPENDENT
    )
    result = [SOUND] * sample.curves
    for curve in np.flatnonzero(running | lost | unfelt.any(axis=1)).tolist():
        count = max(1, int((fit.full.singular[curve] < _DEGENERATE).sum()))
        shares = fit.full.directions[curve, -count:]
        directions = np.where(np.abs(shares) > _INVOLVED, shares, 0) / fit.full.lengths[curve]
        if fit.full.singular[curve, -1] > SHAKY:
            directions = directions[:0]
        directions = np.vstack([directions, np.diag(sizes[curve])[felt[curve] < SHAKY]])
        alone = sample.take(np.array([curve])) if sample.curves > 1 else sample
        tied = _always_dependent(model, alone) or (
            exact[curve] and _idle_term(model, alone, fit, curve)
        )
        result[curve] = Ending(Kind.NOT_UNIQUE if tied else Kind.NO_BEST_FIT, directions)
    return result


def _always_dependent(model: Model, sample: Sample) -> bool:
    """Whether the slopes are dependent at these x values wherever the parameters are."""
    if not model.nonlinear:
        return True
    few = sample.scattered(256)
    theta = candidates(model, few, Draw(32))
    params = complete(model, theta, project(model, few, theta))[0]
    params[:, model.linear_places] += np.sqrt(np.arange(len(model.linear)) + 2.0) * (
        params[:, model.linear_places] == 0
    )
    copies = few.take(np.zeros(len(params), int))
    return bool(linearised(triangle(model, copies, params)).singular[:, -1].max() < _DEGENERATE)


def _idle_term(model: Model, sample: Sample, fit: Polished, curve: int) -> bool:
    """Whether an exact fit stays exact without one of its terms, whose shape is then arbitrary."""
    if not model.linear:
        return False
    few = sample.subsample
    columns = model.slopes_and_curve(few.x[0], fit.params[curve], few.given)[:, 0]
    basis = columns[model.linear_places] / fit.full.lengths[curve, model.linear_places, None]
    target = fit.params[curve, model.linear_places] @ columns[model.linear_places]
    for place in range(len(basis)):
        rest = np.nan_to_num(np.delete(basis, place, axis=0).T)
        gaps = target - rest @ np.linalg.lstsq(rest, np.nan_to_num(target))[0]
        if gaps @ gaps <= 1e4 * few.rounding[0]:
            return True
    return False
