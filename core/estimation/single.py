"""Estimate one curve: honour its starts and bounds, and settle its weights."""

import math
from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..formula.tape import Array
from ..notices import InputError
from ..solve.sample import Sample
from ..solve.solution import refine, solve
from ..spec import FitSpec
from .domain import check_rows, undefined
from .estimate import Estimate, estimates
from .problem import Problem, problem_of, sample_of
from .restating import in_usable_units
from .weighting import (
    among_neighbours,
    depends_on_fit,
    first_weights,
    reweighted,
    robust_loss,
    robust_scale,
    used_weights,
)

_TIE, _CLEARLY_LESS = 1 + 1e-9, 0.99


def estimate(data: Dataset, spec: FitSpec) -> Estimate:
    (outcome,) = in_usable_units(data, lambda rows: [in_own_units(rows, spec)])[1]
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def admitted(data: Dataset, problem: Problem) -> tuple[Sample, Array | None]:
    """The rows as the solver takes them and any scheme's weights, if the family can take them."""
    check_rows(data, problem)
    weights = first_weights(data, problem.spec)
    return sample_of(data, problem.spec.log, weights), weights


def in_own_units(data: Dataset, spec: FitSpec) -> Estimate:
    problem = problem_of(spec)
    sample, weights = admitted(data, problem)
    plain = _least_squares(data, problem, sample)
    if not math.isfinite(plain.solution.rss):
        raise undefined(data, problem)
    if weights is not None:
        plain = replace(plain, scheme_weights=weights)
    if not depends_on_fit(spec):
        return plain
    settled = reweighted([plain], _refitted)[0]
    return _resistant(plain, settled) if spec.robust and problem.model.nonlinear else settled


def _resistant(plain: Estimate, settled: Estimate) -> Estimate:
    """A flexible curve can bend to an outlier, and never notice it. So start without them too."""
    data, weights = plain.data, among_neighbours(plain)
    if settled.df < 1 or weights.all():
        return settled
    sample = sample_of(data, plain.spec.log, used_weights(replace(plain, robust_weights=weights)))
    start = _least_squares(data, plain.problem, sample)
    if not np.isfinite(start.standardised).all():
        return settled
    start = replace(start, scheme_weights=plain.scheme_weights, robust_weights=weights)
    rival = reweighted([start], _refitted)[0]
    scale = min(robust_scale(settled), robust_scale(rival))
    is_better = robust_loss(rival, scale) < _CLEARLY_LESS * robust_loss(settled, scale)
    return rival if is_better else settled


def _refitted(curves: list[Estimate]) -> list[Estimate]:
    (curve,) = curves
    sample = sample_of(curve.data, curve.spec.log, used_weights(curve))
    return [
        _refined(curve.data, curve.problem, sample, curve.solution.params, curve.solution.typical)
    ]


def _refined(
    data: Dataset, problem: Problem, sample: Sample, params: Array, typical: Array
) -> Estimate:
    return estimates(
        problem, [data], sample, refine(problem.model, sample, params[None], typical[None])
    )[0]


def _solved(data: Dataset, problem: Problem, sample: Sample) -> Estimate:
    start = {name: np.array([value]) for name, value in problem.spec.start}
    return estimates(problem, [data], sample, solve(problem.model, sample, start))[0]


def _least_squares(data: Dataset, problem: Problem, sample: Sample) -> Estimate:
    """Starts and bounds cost the search its best tools, so an unhindered one always runs too."""
    spec, model = problem.spec, problem.model
    needs_direct_start = spec.log and model.nonlinear
    if not (spec.start or spec.bounds or needs_direct_start):
        return _solved(data, problem, sample)

    plain = replace(spec, start=(), bounds=())
    guides = [_solved(data, problem_of(plain), sample)]
    within = ((model.low <= guides[0].values) & (guides[0].values <= model.high)).all()
    if needs_direct_start:
        # Gaps in ln y are, to first order, gaps in y divided by y.
        relative = sample_of(data, False, data.y**-2.0)
        guides.append(_solved(data, problem_of(replace(plain, log=False)), relative))
    if spec.start:
        limits = {name: (-math.inf, math.inf) for name, _ in spec.start}
        limits |= {name: (low, high) for name, low, high in spec.bounds}
        pinned = replace(spec, bounds=tuple((name, *pair) for name, pair in limits.items()))
        guides.insert(0, _solved(data, problem_of(pinned), sample))

    rivals = [_guided(data, problem, sample, guide) for guide in guides]
    if not within:
        rivals.append(
            replace(_solved(data, problem_of(replace(spec, start=())), sample), problem=problem)
        )
    least = min(rival.solution.rss for rival in rivals)
    return next(
        rival for rival in rivals if rival.solution.rss <= least * _TIE + sample.rounding[0]
    )


def _guided(data: Dataset, problem: Problem, sample: Sample, guide: Estimate) -> Estimate:
    model = problem.model
    if guide.problem.model is model:
        return replace(guide, problem=problem)
    params = problem.inward(np.clip(guide.values, model.low, model.high), sample.given)
    forms = zip(guide.problem.coordinates.outward, problem.coordinates.outward, strict=True)
    same = np.array([first is second for first, second in forms], bool)
    typical = np.where(same & (guide.solution.typical > 0), guide.solution.typical, np.abs(params))
    return _refined(data, problem, sample, params, typical)
