"""Checks of what least squares assumes, apart from the pattern test. Nothing is removed."""

from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy import special

from ..estimation.estimate import Estimate
from ..formula.tape import Array
from ..solve.triangle import CHUNK_ROWS

CHECK_LEVEL = 0.01
"""Stricter than the usual 5 %, because six checks run on every fit."""
OUTLIER_LEVEL = 0.05
"""For the most extreme of all the rows, by Bonferroni's correction."""
STEERING_DISTANCE = 1.0
"""Cook's distance: leaving the row out moves the fit to the edge of its 50 % region."""
FEWEST_DF = 5
_MOST_ROWS_FOR_RANKS = 5000
"""Shapiro and Wilk's p value is not valid beyond this; moments take over from ranks."""


@dataclass(frozen=True)
class Test:
    name: str
    statistic: float
    p: float
    df: tuple[float, ...] = ()

    @property
    def fails(self) -> bool:
        return self.p < CHECK_LEVEL


@dataclass(frozen=True)
class LackOfFit(Test):
    pure_error: float = 0.0
    lack_of_fit: float = 0.0


@dataclass(frozen=True)
class Diagnostics:
    """A test is None where the data cannot support it. Arrays follow the rows' own order."""

    scatter: Test | None
    normality: Test | None
    neighbours: Test | None
    lack_of_fit: LackOfFit | None
    chi_square: Test | None
    studentised: Array
    cooks: Array
    outliers: Array
    steering: Array


def f_test(name: str, gain: float, extra: float, rss: float, df: float) -> Test:
    ratio = max(gain, 0) / extra / (rss / df)
    return Test(name, ratio, float(special.fdtrc(extra, df, ratio)), (extra, df))


def chi_square_test(gain: float, extra: float) -> Test:
    """What the F test becomes where the errors are known."""
    return Test("χ² test", max(gain, 0), float(special.chdtrc(extra, max(gain, 0))), (extra,))


def diagnostics(estimate: Estimate) -> Diagnostics:
    rows, df = len(estimate.data), estimate.df
    nothing, none = np.zeros(rows), np.zeros(rows, bool)
    if estimate.is_exact or df < 1:
        return Diagnostics(None, None, None, None, None, nothing, nothing, none, none)
    gaps, basis = estimate.standardised, _basis(estimate)
    variance = estimate.scatter.variance if estimate.spec.robust else gaps @ gaps / df
    free = np.clip(1 - np.einsum("ij,ij->j", basis, basis), 1e-12, 1)
    # Where most points lie exactly on a robust curve, its variance is 0.
    variance = np.fmax(variance, estimate.sample.rounding[0] / rows)
    scaled = np.where(free > 1e-9, gaps / np.sqrt(variance * free), 0)
    cooks = scaled**2 * (1 - free) / free / max(len(basis), 1)
    studentised = scaled
    if not estimate.spec.robust:
        studentised = scaled * np.sqrt((df - 1) / np.maximum(df - scaled**2, 1e-12))
    enough = df >= FEWEST_DF
    limit = -special.stdtrit(max(df - 1, 1), OUTLIER_LEVEL / 2 / rows)
    return Diagnostics(
        _scatter(estimate, scaled) if enough else None,
        _normality(gaps) if enough else None,
        _neighbours(gaps, basis, df) if enough else None,
        _lack_of_fit(estimate),
        _chi_square(estimate) if estimate.data.known_errors else None,
        studentised,
        cooks,
        (np.abs(studentised) > limit) & (df > 2),
        (cooks > STEERING_DISTANCE) & enough,
    )


def _basis(estimate: Estimate) -> Array:
    """(parameters, rows): orthonormal rows that span the weighted Jacobian."""
    model, solution, x = estimate.problem.model, estimate.solution, estimate.data.x
    basis = np.empty((len(solution.params), len(x)))
    with np.errstate(all="ignore"):
        for rows in map(slice, range(0, len(x), CHUNK_ROWS), count(CHUNK_ROWS, CHUNK_ROWS)):
            part = (
                solution.factor.T
                @ model.slopes_and_curve(x[rows], solution.params, estimate.given)[:-1]
            )
            basis[:, rows] = np.where(np.isfinite(part), part, 0)
    return basis if estimate.weights is None else basis * np.sqrt(estimate.weights)


def _scatter(estimate: Estimate, scaled: Array) -> Test | None:
    """The correlation of each gap's size with the size of the fitted y."""
    from scipy import stats  # slow to import, and needed only here and below

    fitted, size = np.abs(estimate.data.y - estimate.residuals), np.abs(scaled)
    if np.ptp(fitted) <= 1e-9 * fitted.max() or np.ptp(size) <= 1e-9:
        return None
    if len(size) > _MOST_ROWS_FOR_RANKS:
        correlation = stats.pearsonr(fitted, size)
        return Test("correlation", float(correlation.statistic), float(correlation.pvalue))
    # Rounding makes ties equal, so that the ranks do not depend on row order.
    ranks = stats.rankdata(np.round([fitted / fitted.max(), size], 10), axis=1)
    correlation = stats.pearsonr(*ranks)
    return Test("Spearman's correlation", float(correlation.statistic), float(correlation.pvalue))


def _normality(gaps: Array) -> Test:
    from scipy import stats

    many = len(gaps) > _MOST_ROWS_FOR_RANKS
    statistic, p = (stats.jarque_bera if many else stats.shapiro)(gaps / np.abs(gaps).max())
    return Test("Jarque-Bera test" if many else "Shapiro-Wilk test", float(statistic), float(p))


def _neighbours(gaps: Array, basis: Array, df: int) -> Test:
    """Durbin and Watson's statistic, against a normal law with its exact mean and variance."""
    steps, rows = np.diff(gaps), len(gaps)
    statistic = float(steps @ steps / (gaps @ gaps))
    first = np.diff(basis, axis=1)
    inner = first @ first.T
    second = np.diff(first, axis=1, prepend=0, append=0)
    trace = 2 * (rows - 1) - np.trace(inner)
    squares = 2 * (3 * rows - 4) - 2 * np.vdot(second, second) + np.vdot(inner, inner)
    mean = trace / df
    spread = np.sqrt(max(2 * (squares - trace * mean) / (df * (df + 2)), 1e-300))
    return Test("Durbin-Watson test", statistic, float(special.ndtr((statistic - mean) / spread)))


def _lack_of_fit(estimate: Estimate) -> LackOfFit | None:
    ordered = estimate.sample.in_order
    x, y, weight = ordered.x[0, 0], ordered.y[0, 0], ordered.unit[0, 0] ** 2
    edges = np.flatnonzero(np.diff(x, prepend=-np.inf))
    within, between = len(x) - len(edges), len(edges) - len(estimate.values)
    if within < 1 or between < 1 or estimate.spec.robust:
        return None
    means = np.add.reduceat(weight * y, edges) / np.add.reduceat(weight, edges)
    pure = float(weight @ (y - np.repeat(means, np.diff(edges, append=len(x)))) ** 2)
    if pure <= estimate.sample.rounding[0]:
        return None
    misfit = estimate.solution.rss - pure
    test = f_test("F test", misfit, between, pure, within)
    return LackOfFit(test.name, test.statistic, test.p, test.df, pure, misfit)


def _chi_square(estimate: Estimate) -> Test:
    """Two-sided: error bars can be too large as well as too small."""
    value, df = estimate.solution.rss, estimate.df
    p = 2 * min(special.chdtrc(df, value), special.chdtr(df, value))
    return Test("χ² test", value, float(p), (df,))
