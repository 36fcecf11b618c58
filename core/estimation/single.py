"""Estimate one curve: honour starts and bounds, settle the weights, and restate x if need be."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..formula.tape import Array
from ..notices import InputError
from ..solve.sample import Sample
from ..solve.solution import refine, solve
from ..spec import FitSpec
from .domain import check_rows, too_large, undefined
from .estimate import Estimate, estimates
from .problem import Problem, problem_of, sample_of
from .weighting import depends_on_fit, first_weights, reweighted, used_weights

_TIE = 1 + 1e-9
_REDRAWN, _ROUGHLY_REDRAWN = 1e-6, 1e-3
"""How closely reported values must give the curve, as a share of y's range: for a sound fit,
and for one that runs off, whose terms cancel in any units."""
_PROBES = np.array([0.0, 0.19, 0.47, 0.73, 1.0])


def estimate(data: Dataset, spec: FitSpec) -> Estimate:
    found = in_own_units(data, spec)
    if is_representable(found):
        return found
    for origin, unit in restatements(data):
        try:
            other = in_own_units(data.restated(origin, unit), spec, found)
        except InputError:
            continue
        if is_representable(other) and same_curve(found, other):
            return other
    if np.isfinite(found.values).all():
        return found
    raise too_large(data)


def in_own_units(data: Dataset, spec: FitSpec, near: Estimate | None = None) -> Estimate:
    """Without restating x. `near` lends its weights."""
    problem = problem_of(spec)
    check_rows(data, problem)
    weights = first_weights(data, spec) if near is None else near.scheme_weights
    found = _least_squares(data, problem, sample_of(data, spec.log, weights))
    if not math.isfinite(found.solution.rss):
        raise undefined(data, problem)
    if weights is not None:
        found = replace(found, scheme_weights=weights)
    return reweighted([found], _refitted)[0] if depends_on_fit(spec) else found


def _refitted(found: list[Estimate]) -> list[Estimate]:
    (own,) = found
    sample = sample_of(own.data, own.spec.log, used_weights(own))
    return [_refined(own.data, own.problem, sample, own.solution.params, own.solution.typical)]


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
    return next(own for own in rivals if own.solution.rss <= least * _TIE + sample.rounding[0])


def _guided(data: Dataset, problem: Problem, sample: Sample, guide: Estimate) -> Estimate:
    model = problem.model
    if guide.problem.model is model:
        return replace(guide, problem=problem)
    params = problem.inward(np.clip(guide.values, model.low, model.high), sample.given)
    forms = zip(guide.problem.coordinates.outward, problem.coordinates.outward, strict=True)
    same = np.array([first is second for first, second in forms], bool)
    typical = np.where(same & (guide.solution.typical > 0), guide.solution.typical, np.abs(params))
    return _refined(data, problem, sample, params, typical)


def is_representable(found: Estimate) -> bool:
    """Whether the reported values, as floats, still give the curve."""
    problem, data = found.problem, found.data
    if problem.tree is problem.coordinates.curve or _is_ordinary(found):
        return True
    x = data.x_range[0] + _PROBES * (data.x_range[1] - data.x_range[0])
    with np.errstate(all="ignore"):
        (reported,) = problem.both_forms[0].run({**found.params, "x": x})
        (solved,) = problem.both_forms[1].run({**found.inner, "x": x})
        allowed = (_REDRAWN if found.is_sound else _ROUGHLY_REDRAWN) * data.y_axis.spread
        close = np.abs(reported - solved) <= allowed + 1e-12 * np.abs(solved)
    return bool((close | ~np.isfinite(solved)).all() and np.isfinite(found.values).all())


def _is_ordinary(found: Estimate) -> bool:
    """Whether the sizes are so modest that nothing can overflow or cancel."""
    data, values = found.data, found.values.tolist()
    is_modest = len(values) < 6 and all(1e-30 < abs(value) < 1e30 for value in values)
    return (
        is_modest
        and found.is_sound
        and 1e-3 < data.x_axis.spread < 1e6
        and not data.is_far_from_zero
    )


def restatements(data: Dataset) -> Iterator[tuple[float, float]]:
    """Origins and units to try, the plainest first."""
    low, high = data.x_range
    unit = 10.0 ** math.floor(math.log10(high - low) - 1) if high > low else 1.0
    far = min(abs(low), abs(high)) > high - low
    if 1e-2 <= unit <= 1e6:
        yield from [(low, 1.0)] * bool(low)
    yield from dict.fromkeys(
        [(low if far else 0.0, unit), (0.0, max(-low, high)), (low, unit), (high, unit)]
    )


def same_curve(first: Estimate, second: Estimate) -> bool:
    """Restating x must not change the family, as a shift would change a power law."""
    some = slice(None, None, 1 + len(first.data) // 256)
    apart = np.abs(first.curve(first.data.x[some]) - second.curve(second.data.x[some]))
    if not first.is_sound and second.solution.rss <= first.solution.rss * _TIE:
        return bool(apart.max() <= 0.1 * first.data.y_axis.spread)
    return bool(
        apart.max() <= _ROUGHLY_REDRAWN * first.data.y_axis.spread + 1e-12 * np.abs(first.data.y[0])
    )
