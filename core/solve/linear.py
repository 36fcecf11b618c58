"""Variable projection: for each candidate, the best linear parameters and what they leave."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from ..formula.tape import Array
from ..formula.tree import ZERO
from .model import Model
from .sample import Sample

POLE_HANDICAP = 10.0
"""A curve with a pole among the data wins only if its RSS is this many times smaller."""
_DEPENDENT = 1e-18
"""A column with no more than this share of its squared length left would only fit rounding."""
_CANCELLED = 1e-16
"""A difference this small beside its terms, in squares, has lost half its digits. Going on, the
search would fit y with rounding errors."""
_TINY = float(np.finfo(float).tiny)
_NYQUIST_SLACK = 1 + 1e-9


@dataclass(slots=True)
class Projection:
    """Leading axes are (curves, candidates)."""

    merit: Array
    """The RSS, handicapped for a pole; infinite for an alias or a meaningless curve."""
    gaps: Array
    coefficients: list[Array]
    slopes: Array
    """(..., nonlinear, rows): Kaufman's Jacobian, where it was asked for."""
    sizes: Array
    """(..., nonlinear): its rows' squared lengths before the projection."""


def project(model: Model, sample: Sample, theta: Array, slopes: bool = False) -> Projection:
    """Modified Gram-Schmidt over a batch; theta is (curves, candidates, nonlinear)."""
    values = {**sample.given, "x": sample.x}
    for place, name in enumerate(model.nonlinear):
        values[name] = theta[..., place, None]
    memory = model.tape.memory()
    offset, *results = model.tape.run(values, memory)
    done: list[tuple[Array, Array]] = []
    overlaps: list[list[Array]] = []
    coefficients = []
    if model.has_level:
        # Projecting out a constant is the same for every candidate, so the sample remembers it.
        gaps = sample.centred
        done, overlaps, coefficients = [(sample.unit, 1 / sample.weight)], [[]], [sample.mean]
    else:
        gaps = sample.target if model.offset is ZERO else sample.weigh(sample.y - offset)
    for basis, column in zip(model.basis[len(done) :], results[len(done) :], strict=False):
        column = sample.weigh(column) if basis.has_x else column * sample.unit
        size = np.vecdot(column, column)
        shares = []
        for earlier, scale in done:
            shares.append(np.vecdot(earlier, column) * scale)
            column = column - shares[-1][..., None] * earlier
        if done:
            left = np.vecdot(column, column)
            scale = (left > _DEPENDENT * size) / (left + _TINY)
        else:
            scale = 1 / (size + _TINY)
        coefficients.append(np.vecdot(column, gaps) * scale)
        gaps = gaps - coefficients[-1][..., None] * column
        done.append((column, scale))
        overlaps.append(shares)
    for later in range(len(done) - 1, 0, -1):
        for place, share in enumerate(overlaps[later]):
            coefficients[place] = coefficients[place] - share * coefficients[later]

    merit = _merit(model, sample, np.vecdot(gaps, gaps), results[len(done) :])
    if not slopes:
        return Projection(merit, gaps, coefficients, gaps, merit)

    for name, coefficient in zip(model.linear, coefficients, strict=True):
        values[name] = coefficient[..., None]
    jacobian = np.empty((*theta.shape, sample.rows))
    for place, slope in enumerate(model.tape.run(values, memory, 1)):
        jacobian[..., place, :] = sample.weigh(slope)
    sizes = np.vecdot(jacobian, jacobian)
    if not isfinite(np.add.reduce(sizes, None)):
        # Zero times infinity, where the curve has stopped changing.
        jacobian[~np.isfinite(jacobian)] = 0
        sizes = np.vecdot(jacobian, jacobian)
    for column, scale in done:
        row = column[..., None, :]
        jacobian -= (np.vecdot(jacobian, row) * scale[..., None])[..., None] * row
    return Projection(merit, gaps, coefficients, jacobian, sizes)


def _merit(model: Model, sample: Sample, rss: Array, results: list[Array]) -> Array:
    checks = iter(results)
    for _ in model.divisors:
        negative = np.signbit(next(checks))
        rss = np.where((negative != negative[..., :1]).any(-1), rss * POLE_HANDICAP, rss)
    for _ in model.frequencies:
        rss = np.where(np.abs(next(checks)[..., 0]) > sample.nyquist * _NYQUIST_SLACK, np.inf, rss)
    for difference in checks:
        term = next(checks)
        size = np.vecdot(term, term) if np.ndim(term) else term * term * sample.rows
        rss = np.where(np.vecdot(difference, difference) < _CANCELLED * size, np.inf, rss)
    return np.fmin(rss, np.inf)


def complete(model: Model, theta: Array, projection: Projection) -> Array:
    """(..., parameters): the nonlinear values with the linear ones that go with them."""
    params = np.empty((*theta.shape[:-1], len(model.parameters)))
    params[..., model.nonlinear_places] = theta
    for place, coefficient in zip(model.linear_places, projection.coefficients, strict=True):
        params[..., place] = coefficient
    return params
