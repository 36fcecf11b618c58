"""Read each nonlinear parameter's role from its place in the tree.

A role says what in the data sets the size of a part that has no x in it: `p` in `x - p` lies
among the x values, and `k/R` in `exp(k*x/R)` is about the reciprocal of x's span. The part is
drawn, and the parameter follows by solving for it, so units and constants never matter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from ..formula.calculus import divisors, solve_for
from ..formula.functions import TWO_ARGUMENT, ln
from ..formula.tape import Array, Tape
from ..formula.tree import ONE, Node, X, factors, product, symbol, terms, total, walk

Y, DRAWN = symbol("@y"), symbol("@drawn")


class Role(Enum):
    INSIDE = auto()
    """A value that the reference takes among the data."""
    OUTSIDE = auto()
    """A value that it does not take there, since that would be a pole or undefined."""
    RATE = auto()
    """The reciprocal of how much the reference varies."""
    FREQUENCY = auto()
    PHASE = auto()
    EXPONENT = auto()
    SIZE = auto()
    """Within a few powers of ten of the reference."""
    THROUGH = auto()
    """The reference itself: the value that takes the curve through one of the points."""


class Want(NamedTuple):
    role: Role
    reference: Node


@dataclass(frozen=True)
class Option:
    role: Role
    tape: Tape
    """The reference, and then the parameter in terms of DRAWN."""
    names: frozenset[str]
    """All that the tape needs."""

    def parameter(self, values: dict[str, Array], memory: list[Any], part: Array) -> Array:
        """For a drawn part of (curves, count). One that is a square can have only one sign."""
        solved_for = self.tape.run(values | {DRAWN.name: part[..., None]}, memory, 1)[0][..., 0]
        if np.count_nonzero(undefined := np.isnan(solved_for)):
            flipped = self.tape.run(values | {DRAWN.name: -part[..., None]}, memory, 1)[0][..., 0]
            return np.where(undefined, flipped, solved_for)
        return solved_for


@dataclass(frozen=True)
class Step:
    name: str
    options: tuple[Option, ...]
    fallbacks: tuple[Option, ...]
    """Every scale in the data, for when the role misleads."""


RECIPROCAL_ROLES = (Role.RATE, Role.FREQUENCY)
_SATURATING = ("exp", "sinh", "cosh", "tanh", "atan", "erf", "erfc", "asinh")


def _option(role: Role, reference: Node, solved: Node) -> Option:
    tape = Tape([ONE / reference if role in RECIPROCAL_ROLES else reference], [solved])
    return Option(role, tape, reference.names | solved.names)


_ANY_SCALE = tuple(_option(Role.SIZE, scale, DRAWN) for scale in (ONE, Y, X, ONE / X, Y / X))
_ANY_SCALE += (_option(Role.THROUGH, Y, DRAWN), _option(Role.SIZE, ONE / Y, DRAWN))


def plan(tree: Node, offset: Node, basis: Sequence[Node], names: Sequence[str]) -> list[Step]:
    """An order in which to draw the parameters, each given those before it."""
    reader = _Reader(tree, set(names))
    steps = []
    while reader.unknown:
        reached = [place for part in basis for place in reader.visit(part, None)]
        reached += reader.visit(offset, Want(Role.SIZE, Y))
        if reached:
            name = min(reached, key=lambda place: place[1].role.value)[0]
        else:
            name = next(name for name in names if name in reader.unknown)
        places = dict.fromkeys((want, solved) for drawn, want, solved in reached if drawn == name)
        options = [_option(*want, solved) for want, solved in places] or list(_ANY_SCALE)
        reader.unknown.remove(name)
        if not basis and not reader.unknown and (through := solve_for(tree, name, Y)):
            options += [_option(Role.THROUGH, through, DRAWN)] * len(options)
        steps.append(Step(name, tuple(options), _ANY_SCALE))
    return steps


Places = Iterator[tuple[str, Want, Node]]


class _Reader:
    """Walks down the tree, carrying what size each part is wanted to have."""

    def __init__(self, tree: Node, unknown: set[str]) -> None:
        self.unknown = unknown
        self.singular = set(divisors(tree)) | {
            part.args[0]
            for part in walk(tree)
            if part.op in ("ln", "log10", "log2", "sqrt")
            or (part.op == "pow" and (part.args[1].op != "number" or part.args[1].value % 1))
        }

    def known(self, part: Node) -> bool:
        return self.unknown.isdisjoint(part.names)

    def visit(self, part: Node, want: Want | None) -> Places:
        if self.known(part):
            return
        if not part.has_x:
            yield from self.slot(part, want)
        elif part.op in ("add", "sub"):
            yield from self.sum(part, want)
        elif part.op in ("mul", "div", "neg"):
            yield from self.product(part, want)
        elif part.op == "pow":
            yield from self.power(part.args[0], part.args[1], want)
        elif part.op in TWO_ARGUMENT:
            for inner, other in (part.args, part.args[::-1]):
                role = Role.SIZE if inner.has_x else Role.INSIDE
                yield from self.visit(inner, Want(role, other) if self.known(other) else want)
        elif part.op in ("sin", "cos", "tan"):
            yield from self.visit(part.args[0], Want(Role.FREQUENCY, ONE))
        elif part.op in _SATURATING:
            yield from self.visit(part.args[0], Want(Role.RATE, ONE))
        elif part.op == "sqrt" and want:
            yield from self.visit(
                part.args[0], want._replace(reference=want.reference * want.reference)
            )
        else:
            yield from self.visit(part.args[0], want if part.op == "abs" else Want(Role.SIZE, ONE))

    def slot(self, part: Node, want: Want | None) -> Places:
        name, *others = self.unknown & part.names
        if want and not others and (solved := solve_for(part, name, DRAWN)):
            yield name, want, solved
            if want.role is Role.FREQUENCY:
                yield name, want._replace(role=Role.RATE), solved

    def sum(self, part: Node, want: Want | None) -> Places:
        parts = terms(part)
        settled = total(term for term in parts if self.known(term))
        moving = [term for term in parts if term.has_x and not self.known(term)]
        constant = [term for term in parts if not term.has_x and not self.known(term)]
        inherited = want and (want.role in RECIPROCAL_ROLES or not any(map(self.known, parts)))
        beside = (
            want if inherited else Want(Role.SIZE, settled) if any(map(self.known, parts)) else None
        )
        for term in moving:
            yield from self.visit(term, beside)
        if not constant or moving:
            return
        if want and want.role is Role.FREQUENCY:
            yield from self.slot(total(constant), Want(Role.PHASE, ONE))
            if any(abs(factor.value) == 1 or factor is X for factor in terms(settled)):
                yield from self.slot(total(constant), Want(Role.INSIDE, -settled))
        else:
            role = Role.OUTSIDE if part in self.singular else Role.INSIDE
            yield from self.slot(total(constant), Want(role, -settled))
            if want and Y.name in want.reference.names:
                yield from self.slot(total(constant), Want(Role.THROUGH, want.reference - settled))

    def product(self, part: Node, want: Want | None) -> Places:
        parts = factors(part)
        settled = product(factor for factor in parts if self.known(factor[0]))
        open_ = [factor for factor in parts if not self.known(factor[0])]
        rest = want._replace(reference=want.reference / settled) if want else None
        if not any(factor.has_x for factor, _ in open_):
            yield from self.slot(product(open_), rest)
            return
        for factor, power in open_:
            target = rest if len(open_) == 1 else None
            if target and power < 0:
                target = Want(Role.SIZE, ONE / target.reference)
            yield from self.visit(factor, target)

    def power(self, base: Node, exponent: Node, want: Want | None) -> Places:
        if self.known(base):
            yield from self.visit(exponent, Want(Role.RATE, ONE / ln(base)))
            if not exponent.has_x:
                yield from self.slot(exponent, Want(Role.EXPONENT, ONE))
        elif not base.has_x and self.known(exponent):
            yield from self.slot(ln(base), Want(Role.RATE, ONE / exponent))
        elif want and want.reference is not ONE and self.known(exponent):
            yield from self.visit(base, Want(Role.SIZE, want.reference ** (ONE / exponent)))
        else:
            yield from self.visit(base, Want(Role.SIZE, ONE))
            if exponent.has_x:
                yield from self.visit(exponent, None)
