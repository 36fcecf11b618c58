"""A spec in the solver's coordinates, and rows in the solver's layout."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..formula.calculus import derivative, is_affine, solve_for
from ..formula.parse import expression
from ..formula.tape import Array, Tape, evaluate
from ..formula.tree import Node, number, substitute, symbol
from ..notices import InputError
from ..solve.model import Model, model_of
from ..solve.sample import SEARCH_ROWS, Sample
from ..solve.solution import Solution
from ..solve.waves import waves_in
from ..spec import FitSpec
from .coordinates import MIDDLE, REACH, START, Coordinates, coordinates, turns

HELD = symbol("@held")
_CANCELLING = 1e7
"""Values that have run this far apart may give the curve only in the form that was solved."""


class Mapped:
    """Several formulas in the solver's parameters, with their Jacobian."""

    def __init__(self, trees: Sequence[Node], names: tuple[str, ...]) -> None:
        self.trees, self.names = tuple(trees), names
        self._tape = Tape([part for t in trees for part in (t, *(derivative(t, n) for n in names))])

    def __call__(self, params: Array, given: Mapping[str, Any]) -> tuple[Array, Array]:
        """From (curves, names), values of (curves, trees) and slopes of (curves, trees, names)."""
        results = np.empty((len(params), len(self.trees) * (len(self.names) + 1)))
        with np.errstate(all="ignore"):
            values = {**given, **dict(zip(self.names, params.T, strict=True))}
            for place, result in enumerate(self._tape.run(values)):
                results[:, place] = result
        by_tree = results.reshape(len(params), len(self.trees), len(self.names) + 1)
        return by_tree[..., 0], by_tree[..., 1:]


@dataclass(frozen=True, eq=False)
class Problem:
    spec: FitSpec
    tree: Node
    """The formula as reported, with fixed values put in."""
    coordinates: Coordinates
    model: Model

    def __reduce__(self) -> tuple[Any, ...]:
        return problem_of, (self.spec,)

    @property
    def free(self) -> tuple[str, ...]:
        return self.model.parameters

    @cached_property
    def outward(self) -> Mapped:
        return Mapped(self.coordinates.outward, self.free)

    @cached_property
    def may_vanish(self) -> Array:
        """Which reported parameters can be set to 0 with the curve still defined."""
        return np.array([is_affine(self.tree, [name]) for name in self.free], bool)

    @cached_property
    def both_forms(self) -> tuple[Tape, Tape]:
        """The reported formula and the solver's, as a user's own program would compute them."""
        return Tape([self.tree]), Tape([self.coordinates.curve])

    def holding(self, name: str) -> Node:
        """The solver's parameter of this name, given the others and its reported value HELD."""
        solved = solve_for(self.coordinates.outward[self.free.index(name)], name, HELD)
        assert solved is not None, "each rewriting rule can be undone"
        return solved

    def inward(self, reported: Array, given: Mapping[str, Any]) -> Array:
        """The rules form a triangle, so each sweep settles at least one more parameter."""
        values = {**given, **dict(zip(self.free, reported, strict=True))}
        values |= {turns(name): 0.0 for name, _ in self.coordinates.phases}
        solved = [self.holding(name) for name in self.free]
        for _ in self.free:
            for name, tree, value in zip(self.free, solved, reported, strict=True):
                values[name] = evaluate(tree, {**values, HELD.name: value})
        return np.array([values[name] for name in self.free], float)

    @cached_property
    def _mirror(self) -> Mapped | None:
        mirror, spec = self.spec.family.mirror, self.spec
        touched = {name for name, *_ in (*spec.fixed, *spec.bounds)} | set(spec.shared)
        if mirror is None or not touched.isdisjoint(mirror.swap):
            return None
        texts = [*(mirror.swap.get(name, name) for name in self.free), mirror.when]
        return Mapped([expression(text) for text in texts], self.free)

    def is_mirrored(self, params: Mapping[str, float]) -> bool:
        """Whether these values are the mirror image of those that the family prefers."""
        mirror = self.spec.family.mirror
        return bool(mirror and evaluate(expression(mirror.when), params) > 0)

    def is_reversed(self, params: Mapping[str, float]) -> bool:
        """Mirrored, or with a wave upside down."""
        waves = waves_in(self.tree, self.free)[1]
        return self.is_mirrored(params) or any(params[wave.amplitude] < 0 for wave in waves)

    def canonical(self, solutions: list[Solution]) -> list[Solution]:
        """Of two sets of values that give one curve, the set that the family prefers."""
        if self._mirror is None:
            return solutions
        values, slopes = self._mirror(np.array([solution.params for solution in solutions]), {})
        chosen, some = list(solutions), np.flatnonzero(values[:, -1] > 0)
        for curve, params, turn in zip(
            some.tolist(), values[some, :-1], slopes[some, :-1], strict=True
        ):
            solution, ending = solutions[curve], solutions[curve].ending
            if ending.directions is not None:
                sizes = np.abs(solution.params[self.model.linear_places])
                if len(sizes) and sizes.max() > _CANCELLING * sizes.min():
                    continue
                ending = replace(ending, directions=ending.directions @ turn.T)
            chosen[curve] = Solution(
                params,
                solution.rss,
                turn.dot(solution.factor),
                np.abs(turn).dot(solution.typical),
                ending,
            )
        return chosen


@lru_cache(maxsize=512)
def problem_of(spec: FitSpec) -> Problem:
    tree = substitute(spec.family.parsed.tree, {name: number(v) for name, v in spec.fixed})
    locked = frozenset([*(name for name, _, _ in spec.bounds), *spec.shared])
    rewritten = coordinates(tree, spec.free, locked, spec.log)
    return Problem(spec, tree, rewritten, model_of(rewritten.target, spec.free, spec.bounds))


@lru_cache(maxsize=1)
def anchors(low: float, high: float) -> Mapping[str, float]:
    """Round numbers, so that a shifted equation reads well. Groups mostly have the same ones."""
    digits = -math.floor(math.log10(high - low)) if high > low else 0
    return {
        START.name: round(min(max(0.0, low), high), digits + 3),
        MIDDLE.name: round((low + high) / 2, digits + 1),
        REACH.name: max(-low, high) or 1.0,
    }


def fitted_scale(data: Dataset, log: bool) -> tuple[Array, Array | None]:
    """y and the data's own weights, on the scale that is fitted."""
    if not log:
        return data.y, data.weights
    if (data.y <= 0).any():
        raise InputError(
            f"{data.y_axis.name} is zero or negative in {data.name_rows(data.y <= 0)}, so it has "
            "no logarithm. Use the direct fit, which takes every row."
        )
    if data.weights is not None and data.known_errors:
        return np.log(data.y), data.weights * data.y**2
    return np.log(data.y), data.weights


def sample_of(data: Dataset, log: bool, weights: Array | None = None) -> Sample:
    """`weights` take the place of the data's own. Sorting makes the row order irrelevant."""
    if weights is None and log in data.memo:
        return data.memo[log]
    y, scaled_weights = fitted_scale(data, log)
    used = scaled_weights if weights is None else weights
    as_it_is = len(y) > SEARCH_ROWS or not np.count_nonzero(data.x[1:] <= data.x[:-1])
    order: Any = slice(None) if as_it_is else np.lexsort((y, data.x))
    root = None if used is None else np.sqrt(used[order])[None, None]
    sample = Sample(data.x[order][None, None], y[order][None, None], root, anchors(*data.x_range))
    if weights is None:
        data.memo[log] = sample
    return sample
