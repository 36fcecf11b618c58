"""The rows that the solver sees, and the smaller sets of rows that stand in for them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..formula.tape import Array

SEARCH_ROWS = 2048
"""Up to this many rows are searched as they are; more are first reduced to this many."""

EPSILON = float(np.finfo(float).eps)
_TINY = float(np.finfo(float).tiny)
_ROUNDING = 8 * EPSILON
"""What a few operations can do to a value, relative to its size."""
_EXACT_SHARE = 1e-11
"""Gaps this small beside y's own variation are rounding in whatever computed y."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows for one or more curves. Arrays are (curves, 1, rows); the middle axis is left for
    candidates. Up to SEARCH_ROWS rows come sorted by x, and padding has weight 0."""

    x: Array
    y: Array
    root: Array | None = None
    """Square roots of the weights."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """Names in the tree that are not fitted: numbers, or arrays of (curves, 1, 1)."""
    whole: Sample | None = None
    """The rows that these stand in for."""

    @property
    def curves(self) -> int:
        return self.y.shape[0]

    @property
    def rows(self) -> int:
        return self.y.shape[-1]

    def weigh(self, values: Array) -> Array:
        return values if self.root is None else values * self.root

    @cached_property
    def target(self) -> Array:
        return self.weigh(self.y)

    @cached_property
    def unit(self) -> Array:
        return np.ones(self.y.shape) if self.root is None else self.root

    @cached_property
    def counts(self) -> Array:
        """(curves,): rows that are not padding."""
        if self.root is None:
            return np.full(self.curves, self.rows)
        return np.count_nonzero(self.root[:, 0], axis=-1)

    @cached_property
    def energy(self) -> Array:
        """(curves,): the weighted sum of y squared; only roughly, on many rows."""
        if self.rows > SEARCH_ROWS:
            return self.subsample.energy * (self.rows / SEARCH_ROWS)
        return np.vecdot(self.target, self.target)[:, 0]

    @cached_property
    def noise(self) -> Array:
        """(curves,): a change in the RSS that rounding y alone could make."""
        return EPSILON**2 * self.energy

    @cached_property
    def weight(self) -> Any:
        """(curves, 1), or one number for all: the sum of the weights."""
        return np.float64(self.rows) if self.root is None else np.vecdot(self.root, self.root)

    @cached_property
    def mean(self) -> Array:
        """(curves, 1)"""
        total = (
            np.add.reduce(self.y, -1) if self.root is None else np.vecdot(self.target, self.root)
        )
        return total / self.weight

    @cached_property
    def centred(self) -> Array:
        """Weighted gaps from the mean."""
        return self.weigh(self.y - self.mean[..., None])

    @cached_property
    def variation(self) -> Array:
        """(curves,): the RSS of the mean."""
        return np.vecdot(self.centred, self.centred)[:, 0]

    @cached_property
    def rounding(self) -> Array:
        """(curves,): an RSS at or below this counts as 0."""
        small = self if self.rows <= SEARCH_ROWS else self.subsample
        variation = small.variation * (self.rows / small.rows)
        return _ROUNDING**2 * self.energy + _EXACT_SHARE**2 * variation + _TINY

    @cached_property
    def nyquist(self) -> Array:
        """(curves, 1): the highest angular frequency that x's usual spacing can show."""
        if self.whole is not None:
            return self.whole.nyquist
        if self.rows > SEARCH_ROWS:
            return np.array([[np.pi / self._usual_gap_of_many()]])
        gaps = self.x[:, 0, 1:] - self.x[:, 0, :-1]
        return np.array([[np.pi / _usual(row)] for row in gaps])

    def _usual_gap_of_many(self) -> float:
        """Judged on a slice from the middle of x, which spares a sort of every row."""
        x, marks = self.x[0, 0], self.subsample.x[0, 0]
        low, high = marks[SEARCH_ROWS // 2 - 8], marks[SEARCH_ROWS // 2 + 8]
        distinct = np.unique(x[(x >= low) & (x <= high)])
        return _usual(np.diff(distinct if len(distinct) > 16 else np.unique(x)))

    def giving(self, values: Mapping[str, Any]) -> Sample:
        return replace(self, given={**self.given, **values})

    def take(self, curves: Array) -> Sample:
        """Some of the curves, by index."""
        index = (curves[0], 0, 0) if len(curves) == 1 else curves
        given = {name: v[index] if np.ndim(v) else v for name, v in self.given.items()}
        root = None if self.root is None else self.root[curves]
        return Sample(self.x[curves], self.y[curves], root, given, self.whole)

    def pick(self, rows: Array | slice) -> Sample:
        root = None if self.root is None else self.root[..., rows]
        return Sample(self.x[..., rows], self.y[..., rows], root, self.given, self)

    def scattered(self, count: int) -> Sample:
        """Rows picked at random, sorted by x. Even picks would alias a wave."""
        if self.rows <= count:
            return self
        rows = _stratified(self.rows, count)
        if self.rows > SEARCH_ROWS:
            rows = rows[np.argsort(self.x[0, 0, rows])]
        return self.pick(rows)

    @cached_property
    def subsample(self) -> Sample:
        return self.scattered(SEARCH_ROWS)

    @cached_property
    def in_order(self) -> Sample:
        x = self.x[0, 0]
        if self.rows <= SEARCH_ROWS or (x[1:] >= x[:-1]).all():
            return self
        return self.pick(np.argsort(x))

    def averaged(self, count: int) -> Sample:
        """Weighted means of runs of neighbouring rows: nearly the same least-squares problem."""
        if self.rows <= count:
            return self
        ordered, edges = self.in_order, np.arange(count) * self.rows // count
        if ordered.root is None:
            weight = np.broadcast_to(np.diff(edges, append=self.rows), (self.curves, 1, count))
            x, y = ordered.x, ordered.y
        else:
            each = ordered.root**2 + _TINY**0.25
            weight, x, y = np.add.reduceat(each, edges, -1), ordered.x * each, ordered.y * each
        means = (np.add.reduceat(values, edges, -1) / weight for values in (x, y))
        # A mean of equal values must not stray past the ends of x by rounding.
        x = np.clip(next(means), ordered.x[..., :1], ordered.x[..., -1:])
        return Sample(x, next(means), np.sqrt(weight), self.given, self)

    @cached_property
    def summary(self) -> Sample:
        return self.averaged(SEARCH_ROWS - 2)


def stacked(samples: Sequence[Sample]) -> Sample:
    """Single curves as one batch. The shorter ones repeat their last row, with weight 0."""
    if len(samples) == 1:
        return samples[0]
    counts = np.array([sample.rows for sample in samples])
    along = np.arange(counts.max())
    places = ((np.cumsum(counts) - counts)[:, None] + np.minimum(along, counts[:, None] - 1))[
        :, None
    ]

    def gathered(arrays: list[Array]) -> Array:
        return np.concatenate(arrays, axis=-1).ravel()[places]

    root = None
    if samples[0].root is not None or counts.min() < counts.max():
        root = gathered([sample.unit for sample in samples]) * (along < counts[:, None, None])
    given = {
        name: np.array([sample.given[name] for sample in samples])[:, None, None]
        for name in samples[0].given
    }
    x, y = gathered([sample.x for sample in samples]), gathered([sample.y for sample in samples])
    return Sample(x, y, root, given)


def _usual(gaps: Array) -> float:
    real = np.sort(gaps[gaps > 0])
    return float(real[(len(real) - 1) // 2] + real[len(real) // 2]) / 2 if len(real) else 1.0


@lru_cache(maxsize=64)
def _stratified(rows: int, count: int) -> Array:
    edges = np.arange(count + 1) * rows // count
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])
