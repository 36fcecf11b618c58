"""How far a fit is from linear: Box's bias, Hougaard's skewness, Bates and Watts's curvatures."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from ..estimation.estimate import Estimate
from ..formula.calculus import derivative
from ..formula.tape import Array, evaluate_with_slopes
from ..formula.tree import Node
from ..notices import InputError
from ..solve.polish import linearised
from ..solve.triangle import CHUNK_ROWS, triangle

SKEWNESS_GRADES = {0.1: "very close to linear", 0.25: "close to linear", 1.0: "noticeably skewed"}
"""Ratkowsky's grades for the size of Hougaard's skewness."""
NOTABLE_BIAS_PERCENT = 1.0
CURVATURE_LIMIT = 0.3
"""Bates and Watts's limit for a curvature times the root of F."""


@dataclass(frozen=True)
class Nonlinearity:
    table: pd.DataFrame
    """By parameter: bias, bias_percent, skewness, verdict."""
    intrinsic: float
    parameter_effects: float
    root_f: float
    """The root of F at 95 %, which the curvatures are multiplied by to be judged."""


def nonlinearity(estimate: Estimate) -> Nonlinearity:
    """Worked in coordinates where the covariance is σ²I, then carried to the reported ones."""
    count, variance = len(estimate.values), estimate.scatter.variance
    if not (estimate.is_sound and count and variance >= 0):
        raise InputError(
            "Bias and skewness need a fit that the data determine, with more rows than parameters."
        )
    if estimate.spec.shared:
        raise InputError("Bias and skewness are worked out only for curves that share nothing.")
    # The solver's own factor dates from just before its last step, which skewness can feel.
    with np.errstate(all="ignore"):
        params = estimate.solution.params[None]
        factor = linearised(triangle(estimate.problem.model, estimate.sample, params)).factor()[0]
    estimate = replace(estimate, solution=replace(estimate.solution, factor=factor))
    tangential, squares, trace_squares = _second_derivatives(estimate)
    normal_squares = squares - np.vdot(tangential, tangential)
    normal_traces = trace_squares - np.sum(np.trace(tangential, axis1=1, axis2=2) ** 2)

    # The reported parameters bend the coordinates further, and add their own second derivatives.
    lengths = np.hypot.reduce(estimate.slopes @ factor, axis=1)
    first = estimate.slopes @ factor / lengths[:, None]
    bends = [_hessian(estimate, tree, {})[1] for tree in estimate.problem.coordinates.outward]
    reported = np.tensordot(first, tangential, 1) - np.array(bends) / lengths[:, None, None]
    bias = -variance / 2 * np.trace(reported, axis1=1, axis2=2) * lengths
    skewness = -3 * np.sqrt(variance) * np.einsum("ijk,ij,ik->i", reported, first, first)
    effects = np.linalg.lstsq(first, reported.reshape(count, -1))[0].reshape(reported.shape)
    effect_traces = np.sum(np.trace(effects, axis1=1, axis2=2) ** 2)

    def rms(square_sum: float, trace_sum: float) -> float:
        return float(np.sqrt(variance * max(2 * square_sum + trace_sum, 0) / (count + 2)))

    with np.errstate(all="ignore"):
        percent = np.where(bias == 0, 0, 100 * bias / estimate.values)
    table = pd.DataFrame(
        {"bias": bias, "bias_percent": percent, "skewness": skewness},
        index=pd.Index(estimate.problem.free, name="parameter"),
    )
    # A percentage of a value near 0 is large for no reason, so the bias must also be felt.
    biased = (np.abs(percent) > NOTABLE_BIAS_PERCENT) & (np.abs(bias) > 0.05 * estimate.errors)
    table["verdict"] = list(map(_verdict, skewness, biased))
    root_f = np.sqrt(special.fdtri(count, min(estimate.scatter.df, 1e9), 0.95))
    curvatures = rms(normal_squares, normal_traces), rms(np.vdot(effects, effects), effect_traces)
    return Nonlinearity(table, *curvatures, float(root_f))


def _verdict(skewness: float, biased: bool) -> str:
    grades = (words for limit, words in SKEWNESS_GRADES.items() if abs(skewness) < limit)
    return next(grades, "far from linear") + (", and biased" if biased else "")


def _hessian(estimate: Estimate, tree: Node, extra: dict[str, Array]) -> tuple[Array, Array]:
    """First and second derivatives in the whitened coordinates, with any rows last."""
    names, factor = estimate.problem.free, estimate.solution.factor
    slopes = [derivative(tree, name) for name in names]
    trees = (*slopes, *(derivative(slope, name) for slope in slopes for name in names))
    derivatives = evaluate_with_slopes(tree, trees, {**estimate.inner, **extra})[:-1]
    second = derivatives[len(names) :].reshape(len(names), len(names), *derivatives.shape[1:])
    second = np.tensordot(factor.T, np.tensordot(factor.T, second, (1, 1)), (1, 1))
    return factor.T @ derivatives[: len(names)], second


def _second_derivatives(estimate: Estimate) -> tuple[Array, float, float]:
    """Their part in the tangent plane, their sum of squares, and that of their traces."""
    count, sample = len(estimate.values), estimate.sample
    tangential, squares, trace_squares = np.zeros((count,) * 3), 0.0, 0.0
    for row in range(0, sample.rows, CHUNK_ROWS):
        chunk = sample.pick(slice(row, row + CHUNK_ROWS))
        first, second = _hessian(estimate, estimate.problem.model.tree, {"x": chunk.x[0, 0]})
        first, second = first * chunk.unit[0, 0], second * chunk.unit[0, 0]
        tangential += np.tensordot(first, second, (1, 2))
        squares += float(np.vdot(second, second))
        trace_squares += float(np.sum(np.trace(second) ** 2))
    return tangential, squares, trace_squares
