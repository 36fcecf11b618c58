"""A tree made ready for the solver. Everything here is worked out once for each formula."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np

from ..formula.calculus import angles, derivative, divisors, linear_parameters, never_negative
from ..formula.tape import Array, Tape, evaluate, evaluate_with_slopes
from ..formula.tree import ONE, ZERO, Node, factors, substitute, terms, walk
from .roles import Role, Step, plan

_SYMMETRIC = ("abs", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atan", "asinh", "erf", "erfc")
Bounds = tuple[tuple[str, float, float], ...]


class Model:
    """Get one from `model_of`, which remembers them."""

    def __init__(self, tree: Node, parameters: tuple[str, ...], bounds: Bounds) -> None:
        self.tree, self.parameters, self.bounds = tree, parameters, bounds
        limits = {name: (low, high) for name, low, high in bounds}
        self.low, self.high = (
            np.array([limits.get(name, (-math.inf, math.inf))[end] for name in parameters])
            for end in (0, 1)
        )
        self.slopes = tuple(derivative(tree, name) for name in parameters)

        linear = linear_parameters(tree, [name for name in parameters if name not in limits])
        # Columns that no candidate changes go first, so that they are worked on only once.
        self.linear = sorted(
            linear, key=lambda n: len(derivative(tree, n).names & {"x", *parameters})
        )
        self.nonlinear = [name for name in parameters if name not in linear]
        self.linear_places = np.array([parameters.index(name) for name in self.linear], int)
        self.nonlinear_places = np.array([parameters.index(name) for name in self.nonlinear], int)
        self.nonlinear_limits = self.low[self.nonlinear_places], self.high[self.nonlinear_places]
        self.basis = [derivative(tree, name) for name in self.linear]
        self.offset = substitute(tree, dict.fromkeys(linear, ZERO))

        self.has_level = self.offset is ZERO and self.basis[:1] == [ONE]

        moving = set(self.nonlinear)
        self.divisors = [part for part in divisors(tree) if part.names & moving]
        self.differences = [
            (factor, min(terms(factor), key=lambda term: term.has_x))
            for part in self.basis
            for factor, power in factors(part)
            if power > 0
            and factor.op in ("add", "sub")
            and factor.has_x
            and factor.names & moving
            and not never_negative(factor)
        ]
        """Sums in a linear parameter's column that could cancel, each with one of its terms."""
        self.rates = [derivative(angle, "x") for angle in angles(tree)]
        # A frequency that the user has bounded may lie above Nyquist's.
        self.frequencies = [
            rate for rate in self.rates if rate.names & moving and not rate.names & {"x", *limits}
        ]
        self.oscillates = bool(self.rates)

    def __reduce__(self) -> tuple[Any, ...]:
        return model_of, (self.tree, self.parameters, self.bounds)

    @cached_property
    def tape(self) -> Tape:
        """First what the nonlinear parameters settle, then the slopes in them."""
        return Tape(
            [
                self.offset,
                *self.basis,
                *self.divisors,
                *self.frequencies,
                *chain(*self.differences),
            ],
            [derivative(self.tree, name) for name in self.nonlinear],
        )

    @cached_property
    def plan(self) -> list[Step]:
        return plan(self.tree, self.offset, self.basis, self.nonlinear)

    @cached_property
    def places(self) -> list[str]:
        """Parameters that say where along x a feature lies."""
        return [step.name for step in self.plan if step.options[0].role is Role.INSIDE]

    @cached_property
    def mirrored(self) -> list[int]:
        """Nonlinear parameters whose sign may not matter: those within a square or an odd or even
        function."""
        symmetric = (
            part
            for part in walk(self.tree)
            if part.op in _SYMMETRIC
            or (part.op == "pow" and part.args[1].op == "number")
            or (part.op == "mul" and part.args[0].names & part.args[1].names)
        )
        names = frozenset().union(*(part.names for part in symmetric))
        return [place for place, name in enumerate(self.nonlinear) if name in names]

    @cached_property
    def term_masks(self) -> Array:
        """(terms, nonlinear): which nonlinear parameters shape each term of the sum."""
        masks = {
            tuple(name in part.names for name in self.nonlinear): None
            for part in (*self.basis, self.offset)
        }
        proper = [mask for mask in masks if any(mask) and not all(mask)]
        return np.array(proper) if proper else np.eye(len(self.nonlinear), dtype=bool)

    def values(self, x: Array, params: Array, given: Mapping[str, Any]) -> dict[str, Any]:
        """Names for a tape, from params of (..., parameters) and x of (..., rows)."""
        named = {name: params[..., place, None] for place, name in enumerate(self.parameters)}
        return {**given, **named, "x": x}

    def slopes_and_curve(self, x: Array, params: Array, given: Mapping[str, Any]) -> Array:
        """(parameters + 1, ..., rows)."""
        return evaluate_with_slopes(self.tree, self.slopes, self.values(x, params, given))

    def fastest(self, params: Array, given: Mapping[str, Any]) -> Array:
        """(curves,): the highest frequency in each curve."""
        values = self.values(np.zeros(1), params[:, None], given)
        rates = [evaluate(rate, values)[:, 0, 0] for rate in self.frequencies]
        return np.abs(rates).max(axis=0)

    def curve(self, x: Array, params: Array, given: Mapping[str, Any]) -> Array:
        return evaluate(self.tree, self.values(x, params, given))


@lru_cache(maxsize=512)
def model_of(tree: Node, parameters: tuple[str, ...], bounds: Bounds = ()) -> Model:
    return Model(tree, parameters, bounds)
