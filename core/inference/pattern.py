"""Is there a pattern in the gaps, and what shape is it? Row order plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from ..estimation.estimate import Estimate
from ..formula.tape import Array
from ..solve.sample import SEARCH_ROWS, Sample

PATTERN_LEVEL = 0.05
_SHARES = {"bend": 0.5, "waves": 0.3, "runs": 0.2}
"""How the chance of a false alarm is divided among the three tests."""
_MOST_WAVES = 6
_NEW_DIRECTION = 1e-5
"""A shape counts as new to the curve when this share of its length is left after projection."""
_VISIBLE = 0.15
"""A lobe lower than this share of the highest is left out of the description."""


@dataclass(frozen=True)
class Runs:
    above: int
    below: int
    runs: int
    p: float
    """The chance of this many runs or fewer."""


@dataclass(frozen=True)
class Pattern:
    p: float = 1.0
    """Adjusted for making three tests."""
    test: str = ""
    lobes: tuple[int, ...] = ()
    """From left to right, 1 where the points lie above the curve and -1 where below."""
    runs: Runs | None = None

    @property
    def is_present(self) -> bool:
        return self.p < PATTERN_LEVEL


def pattern(estimate: Estimate) -> Pattern:
    """F tests for one more bend and for slow waves, and a runs test, on the mean gap at each x."""
    if estimate.is_exact or estimate.df < 2:
        return Pattern()
    ordered = estimate.sample.in_order
    x = ordered.x[0, 0]
    gaps = estimate.gaps(x, ordered.y[0, 0])
    if estimate.robust_weights is not None:
        # Outliers that the fit has set aside should not drown a pattern, or make one.
        limit = 3 * np.sqrt(estimate.scatter.variance) / ordered.unit[0, 0]
        gaps = np.fmax(np.fmin(gaps, limit), -limit)
    weighted = ordered.weigh(gaps).ravel()
    x, gaps, root = _by_x(ordered, gaps)
    with np.errstate(all="ignore"):
        slopes = estimate.problem.model.slopes_and_curve(
            x, estimate.solution.params, estimate.given
        )
    basis = _orthonormal(
        np.nan_to_num(slopes[:-1] * root, posinf=0, neginf=0), np.empty((0, len(x))), 1e-10
    )

    unit = 2 * (x - x[0]) / ((x[-1] - x[0]) or 1) - 1
    powers = np.cos(np.outer(np.arange(len(basis) + 2), np.arccos(unit.clip(-1, 1))))  # Chebyshev's
    ranks = np.pi * (np.arange(len(x)) + 0.5) / len(x)
    count = min(_MOST_WAVES, estimate.df // 3)
    cosines = np.cos(np.outer(np.arange(1, len(basis) + count + 1), ranks))
    extras = {"bend": _orthonormal(powers * root, basis, _NEW_DIRECTION, 1)}
    if count > 1:
        extras["waves"] = _orthonormal(cosines * root, basis, _NEW_DIRECTION, count)

    runs = runs_test(gaps)
    p_values, shapes = {"runs": runs.p}, {"runs": gaps}
    for test, extra in extras.items():
        along = extra @ (gaps * root)
        left, df = max(weighted @ weighted - along @ along, 1e-300), estimate.df - len(extra)
        with np.errstate(all="ignore"):
            ratio = along @ along / len(extra) / (left / df) if len(extra) else 0.0
        p_values[test] = float(special.fdtrc(max(len(extra), 1), df, ratio))
        shapes[test] = along @ extra / root
    # With few points the other two tests cannot fire, so the first takes their share.
    shares = _SHARES if count > 1 else {"bend": 1.0}
    test = min(shares, key=lambda name: p_values[name] / shares[name])
    p = min(1.0, p_values[test] / shares[test])
    telling = "waves" if test == "runs" and p_values["waves"] < 1e-4 else test
    return Pattern(p, test, _lobes(shapes[telling] * root), runs)


def strongest(patterns: Sequence[Pattern]) -> Pattern:
    """The clearest of several groups' patterns, with Bonferroni's correction."""
    best = min(patterns, key=lambda test: test.p)
    return replace(best, p=min(1.0, best.p * len(patterns)))


def _by_x(ordered: Sample, gaps: Array) -> tuple[Array, Array, Array]:
    """x, the weighted mean gap and its root weight, for each x or each run of neighbours."""
    x = ordered.x[0, 0]
    if len(x) > SEARCH_ROWS:
        edges = np.unique(np.searchsorted(x, x[np.arange(SEARCH_ROWS) * len(x) // SEARCH_ROWS]))
    else:
        edges = np.flatnonzero(np.diff(x, prepend=-np.inf))
    if ordered.root is None:
        weight = np.diff(edges, append=len(x))
    else:
        each = ordered.root[0, 0] ** 2
        weight, x, gaps = np.add.reduceat(each, edges), x * each, gaps * each
    return (
        np.add.reduceat(x, edges) / weight,
        np.add.reduceat(gaps, edges) / weight,
        np.sqrt(weight),
    )


def _orthonormal(rows: Array, known: Array, least: float, most: int | None = None) -> Array:
    """An orthonormal basis for the first rows that add a direction to those known."""
    rows = rows / np.maximum(np.hypot.reduce(rows, axis=1, keepdims=True), 1e-300)
    for _ in range(2):
        rows = rows - rows @ known.T @ known
    rows = rows[np.vecdot(rows, rows) > least**2][:most]
    singular, directions = np.linalg.svd(rows, full_matrices=False)[1:]
    return directions[singular > least]


def _lobes(shape: Array) -> tuple[int, ...]:
    signs = np.sign(shape[np.abs(shape) > _VISIBLE * np.abs(shape).max()]).astype(int)
    return tuple(signs[np.diff(signs, prepend=0) != 0].tolist())


def runs_test(gaps: Array) -> Runs:
    """Wald and Wolfowitz's exact distribution of the number of runs of one sign."""
    above = gaps[gaps != 0] > 0
    plus, minus = int(above.sum()), int((~above).sum())
    runs = 1 + int(np.count_nonzero(above[1:] != above[:-1]))
    if not plus or not minus:
        return Runs(plus, minus, runs, min(1.0, 0.5 ** (len(above) - 1)))
    counts = np.arange(2, runs + 1)
    fewer, more = counts // 2 - 1, (counts + 1) // 2 - 1

    def log_ways(size: int, chosen: Any) -> Any:
        return (
            special.gammaln(size + 1)
            - special.gammaln(chosen + 1)
            - special.gammaln(size - chosen + 1)
        )

    orders = log_ways(plus + minus, plus)
    chances = sum(
        np.exp(log_ways(plus - 1, first) + log_ways(minus - 1, second) - orders)
        for first, second in ((fewer, more), (more, fewer))
    )
    return Runs(plus, minus, runs, min(1.0, float(np.sum(chances))))
