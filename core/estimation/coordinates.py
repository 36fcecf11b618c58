"""Rewrite a formula so that it is well conditioned wherever x lies, and keep the way back.

`a*b^x` in calendar years is solved as `a*exp(b*(x - 1790))`. The solver's parameters keep the
user's names, and `outward` holds each reported parameter as a formula in them. The rules read
the tree alone, so a typed formula gains as much as a built-in one.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import comb, pi

from ..formula.calculus import (
    derivative,
    is_affine,
    linear_parameters,
    logarithm,
    only_within,
    solve_for,
)
from ..formula.functions import exp
from ..formula.tree import (
    ONE,
    ZERO,
    Node,
    X,
    factors,
    number,
    occurrences,
    product,
    replace,
    substitute,
    symbol,
    terms,
    total,
    walk,
)

START, MIDDLE, REACH = symbol("@start"), symbol("@middle"), symbol("@reach")
"""Round numbers at the end of the data nearest to 0 and at their middle, and the largest |x|."""
_MOVED = symbol("@moved")
"""Stands for an x that a rule has dealt with, so that no other rule takes it again."""
_HIGHEST_DEGREE = 30

Swap = dict[str, Node]
Rewrites = Iterator[tuple[Node, Swap]]


@dataclass(frozen=True)
class Coordinates:
    curve: Node
    target: Node
    """What is fitted: the curve or its logarithm."""
    outward: tuple[Node, ...]
    shifted: Node
    """The formula as it was typed, but in x minus a round number: the form to show."""
    to_shifted: tuple[Node, ...]
    phases: tuple[tuple[str, float], ...]
    """Parameters that repeat, each with its period."""


def turns(name: str) -> str:
    """The given value that brings a reported phase within half a turn of 0."""
    return f"@turns {name}"


@lru_cache(maxsize=512)
def coordinates(
    tree: Node, free: tuple[str, ...], locked: frozenset[str], log: bool
) -> Coordinates:
    """`locked` parameters are bounded or shared, so the solver must see them as they are."""
    movable = [name for name in free if name not in locked]
    anchor = MIDDLE if is_affine(tree, free) else START
    phases = tuple(_phases(tree, movable))
    identity = {name: symbol(name) for name in free}

    tree, to_reported = _rewritten(tree, identity, lambda t: _centre_sums(t, movable, anchor))
    tree, to_reported = _rewritten(tree, to_reported, lambda t: _centre_growth(t, movable, anchor))
    shifted = tree = replace(tree, {_MOVED: X - anchor})

    tree, to_shifted = _rewritten(tree, identity, lambda t: _bases_to_rates(t, movable))
    tree, to_shifted = _rewritten(tree, to_shifted, lambda t: _scale_powers(t, movable))
    if log:
        tree, to_shifted = _rewritten(tree, to_shifted, lambda t: _scale_to_log(t, movable))
    outward = {name: _tidied(substitute(to_reported[name], to_shifted)) for name in free}
    outward |= {name: outward[name] + symbol(turns(name)) for name, _ in phases}
    target = logarithm(tree) if log else tree
    return Coordinates(
        tree, target, tuple(outward.values()), shifted, tuple(to_shifted.values()), phases
    )


def _rewritten(tree: Node, back: Swap, rule: Callable[[Node], Rewrites]) -> tuple[Node, Swap]:
    """Apply a rule wherever it fits. Each use gives the old parameters in terms of the new."""
    while rewritten := next(rule(tree), None):
        tree, swap = rewritten
        back = {name: substitute(value, swap) for name, value in back.items()}
    return tree, back


def _tidied(tree: Node) -> Node:
    """exp(k)^p is exp(k*p), which keeps the digits of a small k."""
    raised = (part for part in walk(tree) if part.op == "pow" and part.args[0].op == "exp")
    return replace(tree, {part: exp(part.args[0].args[0] * part.args[1]) for part in raised})


def _is_constant(part: Node) -> bool:
    return part.names.isdisjoint(("x", _MOVED.name))


def _outermost_first(tree: Node, *ops: str) -> list[Node]:
    return [part for part in reversed(list(walk(tree))) if part.op in ops and part.has_x]


def _monomial(term: Node) -> tuple[int, Node] | None:
    degree, rest = 0, []
    for factor, power in factors(term):
        if _is_constant(factor):
            rest.append((factor, power))
        elif factor is X and power > 0:
            degree += 1
        elif factor.op == "pow" and power > 0 and (base := _monomial(factor.args[0])):
            exponent = factor.args[1]
            if exponent.value % 1 or not 0 < base[0] * exponent.value <= _HIGHEST_DEGREE:
                return None
            degree += base[0] * int(exponent.value)
            rest.append((ONE if base[1] is ONE else base[1] ** exponent, 1))
        else:
            return None
    return degree, product(rest)


def _centre_sums(tree: Node, movable: list[str], anchor: Node) -> Rewrites:
    """A polynomial in x, such as `b*x + c`, whose lower coefficients can absorb a shift."""
    for part in _outermost_first(tree, "add", "sub"):
        pieces = {term: _monomial(term) for term in terms(part)}
        monomials = [piece for term in terms(part) if (piece := pieces[term])]
        top = max((degree for degree, _ in monomials), default=0)
        weights = [total(c for d, c in monomials if d == degree) for degree in range(top + 1)]
        if top == 0 or (top == 1 and weights[1].op == "number"):
            continue  # x - p needs no help
        swap = {}
        for degree, weight in enumerate(weights[:-1]):
            wanted = total(
                weights[high] * number(comb(high, degree)) * (-anchor) ** number(high - degree)
                for high in range(degree, top + 1)
            )
            for name in movable:
                is_alone = occurrences(part, symbol(name)) == 1 and only_within(tree, name, part)
                if is_alone and (solved := solve_for(weight, name, wanted)):
                    swap[name] = solved
                    break
        if len(swap) == top:
            moved = total(replace(t, {X: _MOVED}) if pieces[t] else t for t in terms(part))
            yield replace(tree, {part: moved}), swap


def _absorbing(
    tree: Node, movable: list[str], change: Callable[[Node], tuple[Node, Node] | None]
) -> Rewrites:
    """Change a factor of a product, where parameters beside it can absorb a constant.

    `change` gives the new factor, and that divided by the old one."""
    for part in _outermost_first(tree, "mul", "div"):
        parts = factors(part)
        for place, (factor, power) in enumerate(parts):
            changed = change(factor)
            for other, other_power in parts[:place] + parts[place + 1 :] if changed else ():
                movers = [
                    name
                    for name in movable
                    if only_within(part, name, other) and only_within(tree, name, part)
                ]
                scales = (
                    linear_parameters(other, movers)
                    if parts.count((other, other_power)) == 1
                    else ()
                )
                if changed and scales and substitute(other, dict.fromkeys(scales, ZERO)) is ZERO:
                    new, ratio = changed
                    made = product([*parts[:place], (new, power), *parts[place + 1 :]])
                    same_side = power == other_power
                    swap = {
                        s: symbol(s) * ratio if same_side else symbol(s) / ratio for s in scales
                    }
                    yield replace(tree, {part: made}), swap


def _centre_growth(tree: Node, movable: list[str], anchor: Node) -> Rewrites:
    def change(factor: Node) -> tuple[Node, Node] | None:
        if factor.op == "exp" or (factor.op == "pow" and _is_constant(factor.args[0])):
            exponent = factor.args[-1]
            if exponent.has_x and is_affine(exponent, ["x"]) and _MOVED.name not in exponent.names:
                back = -(derivative(exponent, "x") * anchor)
                ratio = exp(back) if factor.op == "exp" else factor.args[0] ** back
                return replace(factor, {X: _MOVED}), ratio
        return None

    return _absorbing(tree, movable, change)


def _scale_powers(tree: Node, movable: list[str]) -> Rewrites:
    def change(factor: Node) -> tuple[Node, Node] | None:
        if factor.op == "pow" and factor.args[0] is X:
            exponent = factor.args[1]
            if exponent.names and not exponent.has_x:
                return (X / REACH) ** exponent, REACH**-exponent
        return None

    return _absorbing(tree, movable, change)


def _bases_to_rates(tree: Node, movable: list[str]) -> Rewrites:
    """`b^x` becomes `exp(b*x)`: a base near 1 has lost digits that its logarithm keeps."""
    for part in _outermost_first(tree, "pow"):
        base, exponent = part.args
        is_own = base.name in movable and base.name not in exponent.names
        if is_own and only_within(tree, base.name, part):
            yield replace(tree, {part: exp(base * exponent)}), {base.name: exp(base)}


def _scale_to_log(tree: Node, movable: list[str]) -> Rewrites:
    """On a log scale a positive multiplier is a linear parameter, as its own logarithm."""
    plain = [
        f for f, _ in factors(tree) if f.op != "exp" and not (f.op == "pow" and f.args[1].names)
    ]
    if len(plain) == 1 and plain[0].name in movable and occurrences(tree, plain[0]) == 1:
        swap = {plain[0].name: exp(plain[0])}
        yield substitute(tree, swap), swap


def _phases(tree: Node, movable: list[str]) -> Iterator[tuple[str, float]]:
    for wave in walk(tree):
        if wave.op in ("sin", "cos") and wave.has_x:
            for name in movable:
                rate = derivative(wave.args[0], name).value
                if rate and only_within(tree, name, wave):
                    yield name, abs(2 * pi / rate)
