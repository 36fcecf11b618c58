"""What can be worked out from a tree alone: derivatives, linearity, inverses and signs."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from .functions import FUNCTIONS, TWO_ARGUMENT, ln
from .tape import evaluate
from .tree import (
    ONE,
    TWO,
    ZERO,
    Node,
    X,
    factors,
    fold,
    node,
    occurrences,
    product,
    replace,
    substitute,
    symbol,
    total,
    walk,
)


@lru_cache(maxsize=4096)
def derivative(tree: Node, name: str) -> Node:
    def rule(current: Node, slopes: list[Node]) -> Node:
        if name not in current.names:
            return ZERO
        if current.op == "symbol":
            return ONE
        u, du, v, dv = current.args[0], slopes[0], current.args[-1], slopes[-1]
        match current.op:
            case "neg":
                return -du
            case "add":
                return du + dv
            case "sub":
                return du - dv
            case "mul":
                return du * v + u * dv
            case "div":
                return du / v - current / v * dv
            case "pow":
                return v * u ** (v - ONE) * du + current * ln(u) * dv
            case "min" | "max":
                side = node("sign", u - v if current.op == "max" else v - u)
                return (ONE + side) / TWO * du + (ONE - side) / TWO * dv
        return FUNCTIONS[current.op].slope(u, current) * du

    return fold(tree, rule)


def is_affine(tree: Node, names: Collection[str]) -> bool:
    """Whether the tree is a constant plus a linear function of these names, jointly."""

    def degree(current: Node, degrees: list[int]) -> int:
        if current.op == "symbol":
            return int(current.name in names)
        if current.op in ("add", "sub", "neg"):
            return max(degrees)
        if current.op == "mul":
            return min(sum(degrees), 2)
        if current.op == "div" and not degrees[1]:
            return degrees[0]
        return 2 if any(degrees) else 0

    return fold(tree, degree) < 2


def linear_parameters(tree: Node, names: Sequence[str]) -> tuple[str, ...]:
    """The largest set that enters linearly together; among equals, one that scales the curve."""
    alone = [name for name in names if is_affine(tree, [name])]

    def grown_from(first: str) -> tuple[str, ...]:
        chosen = {first}
        for name in alone:
            if not derivative(tree, name).names & chosen:
                chosen.add(name)
        return tuple(name for name in names if name in chosen)

    def merit(chosen: tuple[str, ...]) -> tuple[int, int]:
        return len(chosen), -len(substitute(tree, dict.fromkeys(chosen, ZERO)).names)

    return max(dict.fromkeys(map(grown_from, alone)), key=merit, default=())


def undo(current: Node, position: int, value: Node) -> Node | None:
    """What one argument must be for the operation to give `value`, or None if it cannot say."""
    other = current.args[1 - position] if len(current.args) == 2 else ZERO
    match current.op, position:
        case "neg", _:
            return -value
        case "add", _:
            return value - other
        case "sub", _:
            return other - value if position else value + other
        case "mul", _:
            return value / other
        case "div", _:
            return other / value if position else value * other
        case "pow", _:
            return ln(value) / ln(other) if position else value ** (ONE / other)
    inverse = None if current.op in TWO_ARGUMENT else FUNCTIONS[current.op].inverse
    return inverse(value) if inverse else None


def solve_for(tree: Node, name: str, value: Node) -> Node | None:
    """Solve tree = value for a name, where it enters linearly or is written once."""
    while tree is not symbol(name):
        holders = [place for place, arg in enumerate(tree.args) if name in arg.names]
        if len(holders) != 1:
            if holders and is_affine(tree, [name]):
                return (value - substitute(tree, {name: ZERO})) / derivative(tree, name)
            return None
        undone = undo(tree, holders[0], value)
        if undone is None:
            return None
        tree, value = tree.args[holders[0]], undone
    return value


def only_within(tree: Node, name: str, part: Node) -> bool:
    """Whether every use of the name lies in a copy of `part`."""
    uses = occurrences(part, symbol(name))
    return uses > 0 and occurrences(tree, symbol(name)) == uses * occurrences(tree, part)


def never_negative(tree: Node) -> bool:
    def rule(current: Node, known: list[bool]) -> bool:
        if current.op in ("add", "mul", "div"):
            return all(known)
        if current.op == "pow":
            exponent = current.args[1]
            # A power that is not a whole number is undefined wherever it would be negative.
            return known[0] or exponent.op != "number" or exponent.value % 2 != 1
        if current.op == "number":
            return current.value >= 0
        return current.op in FUNCTIONS and FUNCTIONS[current.op].never_negative

    return fold(tree, rule)


def divisors(tree: Node) -> list[Node]:
    """The parts in x that can change sign, and that make a pole where they do."""
    below: list[Node] = []
    for part in walk(tree):
        if part.op == "div":
            below += [
                factor
                for factor, power in factors(part.args[1])
                if power > 0 and not _vanish_together(part.args[0], factor)
            ]
        elif part.op == "pow" and part.args[1].op == "number" and part.args[1].value < 0:
            below.append(part.args[0])
        elif part.op == "tan":
            below.append(node("cos", *part.args))
    bases = (part.args[0] if part.op == "pow" else part for part in below)
    signed = (factor for base in bases for factor, _ in factors(base))
    return list(dict.fromkeys(part for part in signed if part.has_x and not never_negative(part)))


def _vanish_together(above: Node, below: Node) -> bool:
    """As sin(x - c) and x - c do, whose ratio has no pole."""
    shifts = (part for part in walk(below) if part.op in ("add", "sub") and X in part.args)
    return any(_vanishes(above, shift) and _vanishes(below, shift) for shift in shifts)


def _vanishes(tree: Node, part: Node) -> bool:
    """Whether the tree is 0 wherever this part of it is."""
    rest = replace(tree, {part: ZERO})
    return float(evaluate(rest, dict.fromkeys(rest.names, np.float64(0.618)))) == 0


def angles(tree: Node) -> list[Node]:
    """The arguments of sines and cosines that move with x."""
    waves = (part for part in walk(tree) if part.op in ("sin", "cos") and part.has_x)
    return list(dict.fromkeys(wave.args[0] for wave in waves))


def logarithm(tree: Node) -> Node:
    """ln of the tree, opened up over exponentials and powers so that linear parts show."""
    opened, rest = [], []
    for factor, power in factors(tree):
        if factor.op == "exp":
            part = factor.args[0]
        elif factor.op == "pow" and factor.args[1].names:
            part = factor.args[1] * ln(factor.args[0])
        else:
            rest.append((factor, power))
            continue
        opened.append(part if power > 0 else -part)
    return total([*opened, ln(product(rest))] if rest else opened)
