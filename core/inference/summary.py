"""One-number summaries of a fit, all from gaps in y so that any two fits can be compared."""

import math
from collections.abc import Sequence

import numpy as np

from ..estimation.estimate import Estimate
from ..estimation.problem import sample_of
from ..solve.sample import Sample


def _direct(estimate: Estimate) -> Sample:
    if not estimate.spec.log:
        return estimate.sample
    return sample_of(estimate.data, False, estimate.scheme_weights)


def rss(estimate: Estimate) -> float:
    if not estimate.spec.log:
        return float(estimate.solution.rss)
    weights = estimate.data.weights if estimate.scheme_weights is None else estimate.scheme_weights
    gaps = estimate.residuals
    return float(gaps @ (gaps if weights is None else gaps * weights))


def shown_rss(*curves: Estimate) -> float:
    """Gaps at the level of rounding count as 0."""
    return sum(0.0 if curve.is_exact else rss(curve) for curve in curves)


def r_squared(*curves: Estimate) -> float:
    """With several curves, the gaps are set against each group's own mean."""
    samples = list(map(_direct, curves))
    total = sum(float(sample.variation[0]) for sample in samples)
    is_exact = all(curve.is_exact for curve in curves)
    if is_exact or total <= sum(sample.rounding[0] for sample in samples):
        return float(is_exact)
    share = 1 - sum(map(rss, curves)) / total
    return 0.0 if abs(share) < 1e-14 else share


def deviance(curves: Sequence[Estimate], loss: float) -> float:
    """Minus twice the log-likelihood of y, given a sum of squares on the fitted scale."""
    rows, rounding = (
        sum(len(curve.data) for curve in curves),
        sum(curve.sample.rounding[0] for curve in curves),
    )
    value = rows * (math.log(2 * math.pi / rows) + math.log(max(loss, rounding)) + 1)
    for curve in curves:
        if curve.weights is not None:
            value -= float(np.log(curve.weights).sum())
        if curve.spec.log:
            value += 2 * float(curve.sample.y.sum())  # the Jacobian of the logarithm
    return value


def aic(*curves: Estimate) -> float:
    fitted = deviance(curves, sum(curve.solution.rss for curve in curves))
    return fitted + 2 * (sum(len(curve.values) for curve in curves) + 1)


def small_sample_term(rows: int, parameters: int) -> float:
    """AICc less AIC; infinite where there are too few rows. The variance counts as a parameter."""
    counted = parameters + 1
    return 2 * counted * (counted + 1) / (rows - counted - 1) if rows > counted + 1 else math.inf


def aicc(*curves: Estimate) -> float:
    rows, parameters = (
        sum(len(curve.data) for curve in curves),
        sum(len(curve.values) for curve in curves),
    )
    return aic(*curves) + small_sample_term(rows, parameters)
