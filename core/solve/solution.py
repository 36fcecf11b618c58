"""The solver's two doors: `solve` from nothing, and `refine` from a curve already close."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..formula.calculus import solve_for
from ..formula.tape import Array, evaluate
from .descend import descend
from .ending import SOUND, Ending, Kind, endings
from .linear import complete, project
from .model import Model
from .polish import Polished, polish
from .roles import DRAWN
from .sample import SEARCH_ROWS, Sample
from .search import Found, search
from .spectrum import strongest_frequencies
from .triangle import triangle

_SUBSAMPLE_SLACK = 1.15
"""If all rows scatter this much more than the subsample did, it missed something."""
_WAVE_ROWS = 16 * SEARCH_ROWS


@dataclass(frozen=True)
class Solution:
    """One curve, in the solver's parameters."""

    params: Array
    rss: float
    factor: Array
    """F, with the covariance equal to the error variance times F F'."""
    typical: Array
    ending: Ending = SOUND

    @property
    def is_sound(self) -> bool:
        return self.ending.kind is Kind.SOUND


def solve(model: Model, sample: Sample, start: Mapping[str, Array] | None = None) -> list[Solution]:
    """The least-squares curve for each set of rows. The RSS is infinite where none is defined."""
    with np.errstate(all="ignore"):
        if sample.rows > SEARCH_ROWS:
            candidates, fit = _on_many_rows(model, sample, start)
        else:
            candidates = search(model, sample, start, widen=not start)
            fit = polish(model, sample, candidates.params, ~candidates.doubtful)
        return _solutions(model, sample, fit, candidates.typical)


def refine(model: Model, sample: Sample, params: Array, typical: Array) -> list[Solution]:
    """`params` and `typical` are (curves, parameters)."""
    with np.errstate(all="ignore"):
        fit = polish(
            model,
            sample,
            params
            if sample.rows > SEARCH_ROWS
            else approach(model, sample, params[:, None], typical)[0],
        )
        return _solutions(model, sample, fit, typical)


def approach(model: Model, sample: Sample, starts: Array, typical: Array) -> tuple[Array, Array]:
    """The best minimum near starts of (curves, candidates, parameters), and its RSS.

    It leaves out the covariance and the very last digits."""
    if sample.rows > SEARCH_ROWS:
        fit = polish(model, sample, starts[:, 0])
        return fit.params, fit.rss
    theta = starts[..., model.nonlinear_places]
    if model.nonlinear:
        theta = (
            descend(model, sample, theta, typical[:, None, model.nonlinear_places], 100)
            .best(1)
            .theta
        )
    projection = project(model, sample, theta[:, :1])
    rss = np.fmin(np.vecdot(projection.gaps, projection.gaps), np.inf)
    return complete(model, theta[:, :1], projection)[:, 0], rss[:, 0]


def _solutions(model: Model, sample: Sample, fit: Polished, typical: Array) -> list[Solution]:
    parts = fit.params, fit.rss.tolist(), fit.full.factor(), typical
    return [
        Solution(*fields)
        for fields in zip(*parts, endings(model, sample, fit, typical), strict=True)
    ]


def _on_many_rows(
    model: Model, sample: Sample, start: Mapping[str, Array] | None
) -> tuple[Found, Polished]:
    """Search a subsample. On any doubt, search means of neighbouring rows, which miss nothing."""
    candidates = search(
        model, sample.subsample, start, widen=len(model.nonlinear) > 2 and not start
    )
    if start or not candidates.doubtful[0]:
        fit = polish(model, sample, candidates.params)
        expected = candidates.merit[0] * sample.rows / SEARCH_ROWS * _SUBSAMPLE_SLACK
        is_as_expected = fit.is_settled[0] and fit.rss[0] <= expected + sample.rounding[0]
        if start or not model.nonlinear or is_as_expected:
            return candidates, fit
    means = _with_ends(sample.summary)
    rivals = [search(model, means)]
    if model.oscillates:
        rivals += [candidates, *_faint_wave(model, sample, candidates)]
    else:
        rivals.append(search(model, means, _named(model, candidates), widen=False))
        rivals = [min(rivals, key=lambda rival: rival.merit[0])]
    best = min(rivals, key=lambda rival: _rss(model, sample, rival)) if rivals[1:] else rivals[0]
    return best, polish(model, sample, best.params)


def _named(model: Model, candidates: Found) -> dict[str, Array]:
    return dict(zip(model.parameters, candidates.params.T, strict=True))


def _with_ends(summary: Sample) -> Sample:
    """The curve must also be defined at the very ends of x, which no mean reaches."""
    assert summary.whole is not None and summary.root is not None
    ends = summary.whole.in_order.pick(np.array([0, -1]))
    x, y, root = (
        np.concatenate([outer[..., :1], inner, outer[..., 1:]], axis=-1)
        for outer, inner in ((ends.x, summary.x), (ends.y, summary.y), (ends.unit, summary.root))
    )
    return Sample(x, y, root, summary.given, summary.whole)


def _rss(model: Model, sample: Sample, candidates: Found) -> float:
    gaps = triangle(model, sample, candidates.params)[0, :, -1]
    return float(np.fmin(gaps @ gaps, np.inf))


def _faint_wave(model: Model, sample: Sample, candidates: Found) -> list[Found]:
    """A fast wave too faint for the subsample still tops the periodogram of every row."""
    if len(model.frequencies) != 1:
        return []
    names = model.frequencies[0].names & set(model.parameters)
    if len(names) != 1 or not (solved := solve_for(model.frequencies[0], min(names), DRAWN)):
        return []
    peak = strongest_frequencies(sample.x[0, 0], sample.y[0, 0], sample.nyquist[0, 0], 1)
    if peak[0] * np.ptp(sample.subsample.x) < SEARCH_ROWS / 8:
        return []
    start = {name: evaluate(solved, {**sample.given, DRAWN.name: peak}) for name in names}
    return [search(model, sample.scattered(_WAVE_ROWS), start, widen=False)]
