"""A fitted curve as numbers: all that inference, words and charts need to know of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..data.dataset import Dataset
from ..families.family import Family
from ..formula.tape import Array, evaluate
from ..notices import InputError
from ..solve.ending import Kind
from ..solve.sample import Sample
from ..solve.solution import Solution
from ..solve.triangle import CHUNK_ROWS
from ..spec import FitSpec
from .coordinates import turns
from .problem import Problem, fitted_scale, sample_of

_CANCELLED = 1e-3
"""A reported parameter moves along a lost direction unless its slopes cancel to this share."""


@dataclass(frozen=True)
class Scatter:
    """The error variance at weight 1, and the degrees of freedom behind it."""

    variance: float
    df: float


@dataclass(frozen=True, eq=False)
class Estimate:
    data: Dataset
    problem: Problem
    solution: Solution
    given: Mapping[str, float]
    values: Array
    """The free parameters as reported."""
    slopes: Array
    """(reported, solver's): how the one set moves with the other."""
    unit_errors: Array
    """The standard errors, were the error variance 1."""
    scheme_weights: Array | None = None
    robust_weights: Array | None = None
    known_scatter: Scatter | None = None
    """Where it does not come from this curve's own RSS: a robust fit, or pooled groups."""

    @property
    def spec(self) -> FitSpec:
        return self.problem.spec

    @property
    def family(self) -> Family:
        return self.spec.family

    @cached_property
    def params(self) -> dict[str, float]:
        by_name = dict(
            zip(self.problem.free, self.values.tolist(), strict=True), **dict(self.spec.fixed)
        )
        return {name: by_name[name] for name in self.family.parameters}

    @property
    def inner(self) -> dict[str, Any]:
        """Every name that the solver's trees need, apart from x."""
        return {**self.given, **dict(zip(self.problem.free, self.solution.params, strict=True))}

    @cached_property
    def weights(self) -> Array | None:
        """On the scale that is fitted, in the rows' own order."""
        if self.scheme_weights is not None:
            return self.scheme_weights
        return fitted_scale(self.data, self.spec.log)[1]

    @cached_property
    def sample(self) -> Sample:
        return sample_of(self.data, self.spec.log, self.scheme_weights)

    @property
    def df(self) -> int:
        return len(self.data) - len(self.values)

    @property
    def is_sound(self) -> bool:
        return self.solution.is_sound

    @cached_property
    def is_exact(self) -> bool:
        return self.solution.rss <= self.sample.rounding[0]

    @property
    def scatter(self) -> Scatter:
        if self.known_scatter:
            return self.known_scatter
        if self.data.known_errors:
            return Scatter(1.0, np.inf)
        return Scatter(self.solution.rss / self.df if self.df > 0 else np.nan, self.df)

    def with_scatter(self, scatter: Scatter) -> Estimate:
        known = self.data, self.problem, self.solution, self.given, self.values, self.slopes
        return Estimate(*known, self.unit_errors, self.scheme_weights, self.robust_weights, scatter)

    @cached_property
    def error_factor(self) -> Array:
        """F with F F' the covariance of the solver's parameters; NaN where it means nothing."""
        return self.solution.factor * (self.scatter.variance**0.5 if self.is_sound else np.nan)

    @cached_property
    def lost(self) -> Array:
        """Which reported parameters run off, or cannot be told apart."""
        directions = self.solution.ending.directions
        if directions is None:
            return np.zeros(len(self.values), bool)
        with np.errstate(all="ignore"):
            moved = np.abs(self.slopes @ directions.T)
            return ~(moved <= _CANCELLED * (np.abs(self.slopes) @ np.abs(directions.T))).all(axis=1)

    @cached_property
    def errors(self) -> Array:
        """Standard errors of the free parameters as reported."""
        errors = self.unit_errors * self.scatter.variance**0.5
        if self.is_sound:
            return errors
        return np.where(self.lost | (self.solution.ending.kind is Kind.NO_BEST_FIT), np.nan, errors)

    def quantile(self, level: float) -> float:
        if not 0 < level < 1:
            raise InputError(f"The level must lie between 0 and 1, such as 0.95, not {level}.")
        return float(special.stdtrit(self.scatter.df, (1 + level) / 2))

    def curve(self, x: Any) -> Array:
        tree, inner, x = self.problem.coordinates.curve, self.inner, np.asarray(x, float)
        if x.size <= CHUNK_ROWS:
            return evaluate(tree, {**inner, "x": x})
        chunks = np.array_split(x, x.size // CHUNK_ROWS)
        return np.concatenate([evaluate(tree, {**inner, "x": chunk}) for chunk in chunks])

    def on_fitted_scale(self, y: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.log(y) if self.spec.log else y

    def target_and_error(self, x: Array) -> tuple[Array, Array]:
        """The curve on the fitted scale and its standard error, by the delta method."""
        columns = self.problem.model.slopes_and_curve(x, self.solution.params, self.given)
        with np.errstate(all="ignore"):
            spread = np.hypot.reduce(self.error_factor.T @ columns[:-1], axis=0, initial=0)
        return columns[-1], spread

    @cached_property
    def residuals(self) -> Array:
        return self.data.y - self.curve(self.data.x)

    def gaps(self, x: Array, target: Array) -> Array:
        """On the fitted scale, unweighted."""
        return target - self.on_fitted_scale(self.curve(x))

    @cached_property
    def standardised(self) -> Array:
        """The gaps that the fit squares and adds, in the rows' own order."""
        y = self.data.y
        gaps = self.gaps(self.data.x, np.log(y)) if self.spec.log else self.residuals
        return gaps if self.weights is None else gaps * np.sqrt(self.weights)


Outcome = Estimate | InputError
"""A curve, or why there is none."""


def _reported(
    problem: Problem, sample: Sample, solutions: Sequence[Solution]
) -> tuple[list[dict[str, float]], Array, Array, Array]:
    """For a batch of curves: the given values, the reported ones, their slopes and unit errors."""
    params = np.array([solution.params for solution in solutions])
    phases = problem.coordinates.phases
    given, givens = dict(sample.given), [dict(sample.given)]
    if sample.curves > 1:
        given = {name: np.ravel(value) for name, value in given.items()}
        givens = [
            dict(zip(given, column, strict=True)) for column in zip(*given.values(), strict=True)
        ]
    values, slopes = problem.outward(params, given | {turns(name): 0.0 for name, _ in phases})
    with np.errstate(all="ignore"):
        for name, period in phases:
            place = problem.free.index(name)
            wound = -period * np.ceil(values[:, place] / period - 0.5)
            values[:, place] += wound
            givens = [{**held, turns(name): w} for held, w in zip(givens, wound, strict=True)]
        # The level line through an arch has slope 0, not 1e-17.
        errors = np.hypot.reduce(
            slopes @ np.array([solution.factor for solution in solutions]), -1, initial=0
        )
        noise = 4 * errors * np.sqrt(sample.noise)[:, None]
        if np.count_nonzero(vanishes := np.abs(values) < noise):
            is_sound = np.array([solution.is_sound for solution in solutions])[:, None]
            values[vanishes & is_sound & (noise < np.inf) & problem.may_vanish] = 0.0
    return givens, values, slopes, np.where(errors < np.inf, errors, np.nan)


def estimates(
    problem: Problem, datasets: Sequence[Dataset], sample: Sample, solutions: list[Solution]
) -> list[Estimate]:
    solutions = problem.canonical(solutions)
    parts = zip(datasets, solutions, *_reported(problem, sample, solutions), strict=True)
    return [Estimate(data, problem, *rest) for data, *rest in parts]
