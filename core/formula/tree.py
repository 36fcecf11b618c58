"""The expression tree. Equal subtrees are one object, so shared work is found by identity."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class Node:
    """A number, a name, or an operation on other nodes. Make one with `node`.

    The arithmetic operators drop zeros and ones, which keeps derivatives small.
    """

    __slots__ = ("__weakref__", "args", "height", "name", "names", "op", "value")

    def __init__(self, op: str, args: tuple[Node, ...], value: float, name: str) -> None:
        self.op, self.args, self.value, self.name = op, args, value, name
        self.names: frozenset[str] = frozenset([name] if name else []).union(
            *(arg.names for arg in args)
        )
        self.height: int = 1 + max((arg.height for arg in args), default=0)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.op, self.args, self.value, self.name)

    @property
    def has_x(self) -> bool:
        return "x" in self.names

    def __neg__(self) -> Node:
        if self.op == "number":
            return number(-self.value)
        return self.args[0] if self.op == "neg" else node("neg", self)

    def __add__(self, other: Node) -> Node:
        if self.op == other.op == "number":
            return number(self.value + other.value)
        if other.op == "neg":
            return self - other.args[0]
        return other if self is ZERO else self if other is ZERO else node("add", self, other)

    def __sub__(self, other: Node) -> Node:
        if self.op == other.op == "number":
            return number(self.value - other.value)
        return -other if self is ZERO else self if other is ZERO else node("sub", self, other)

    def __mul__(self, other: Node) -> Node:
        if ZERO in (self, other):
            return ZERO
        if self.op == other.op == "number":
            return number(self.value * other.value)
        if MINUS_ONE in (self, other):
            return -other if self is MINUS_ONE else -self
        return other if self is ONE else self if other is ONE else node("mul", self, other)

    def __truediv__(self, other: Node) -> Node:
        if other is MINUS_ONE:
            return -self
        return self if self is ZERO or other is ONE else node("div", self, other)

    def __pow__(self, other: Node) -> Node:
        return ONE if other is ZERO else self if other is ONE else node("pow", self, other)


_NODES: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()
_NODES_LOCK = Lock()


def _shared(op: str, args: tuple[Node, ...], value: float, name: str) -> Node:
    key = (op, args, value, name)
    with _NODES_LOCK:
        return _NODES.get(key) or _NODES.setdefault(key, Node(*key))


def node(op: str, *args: Node) -> Node:
    return _shared(op, args, 0.0, "")


def number(value: float) -> Node:
    return _shared("number", (), float(value) + 0.0, "")


def symbol(name: str) -> Node:
    return _shared("symbol", (), 0.0, name)


ZERO, ONE, TWO, MINUS_ONE = number(0), number(1), number(2), number(-1)
X = symbol("x")


def walk(*roots: Node) -> Iterator[Node]:
    """Every distinct node once, left to right, each after its arguments."""
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        current, ready = stack.pop()
        if ready:
            yield current
        elif current not in seen:
            seen.add(current)
            stack.append((current, True))
            stack.extend((arg, False) for arg in reversed(current.args))


def fold(root: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """Work a result up from the leaves; `combine` gets a node and its arguments' results."""
    results: dict[Node, T] = {}
    for current in walk(root):
        results[current] = combine(current, [results[arg] for arg in current.args])
    return results[root]


ARITHMETIC: dict[str, Callable[..., Node]] = {
    "add": Node.__add__,
    "sub": Node.__sub__,
    "mul": Node.__mul__,
    "div": Node.__truediv__,
    "pow": Node.__pow__,
    "neg": Node.__neg__,
}


def replace(root: Node, swaps: Mapping[Node, Node]) -> Node:
    def rebuild(current: Node, args: list[Node]) -> Node:
        if current in swaps:
            return swaps[current]
        if tuple(args) == current.args:
            return current
        return (
            ARITHMETIC[current.op](*args) if current.op in ARITHMETIC else node(current.op, *args)
        )

    return fold(root, rebuild)


def substitute(root: Node, values: Mapping[str, Node]) -> Node:
    return replace(root, {symbol(name): value for name, value in values.items()})


def occurrences(root: Node, part: Node) -> int:
    """How often `part` would be written if `root` were written out in full."""
    return fold(root, lambda current, counts: 1 if current is part else sum(counts))


def terms(root: Node) -> list[Node]:
    """The signed terms of a sum."""
    if root.op == "add":
        return terms(root.args[0]) + terms(root.args[1])
    if root.op == "sub":
        return terms(root.args[0]) + [-term for term in terms(root.args[1])]
    if root.op == "neg":
        return [-term for term in terms(root.args[0])]
    return [root]


def factors(root: Node, power: int = 1) -> list[tuple[Node, int]]:
    """The factors of a product, each with 1 if it multiplies and -1 if it divides."""
    if root.op in ("mul", "div"):
        right = power if root.op == "mul" else -power
        return factors(root.args[0], power) + factors(root.args[1], right)
    if root.op == "neg":
        return [(MINUS_ONE, 1), *factors(root.args[0], power)]
    return [(root, power)]


def total(parts: Iterable[Node]) -> Node:
    return reduce(Node.__add__, parts, ZERO)


def product(parts: Iterable[tuple[Node, int]]) -> Node:
    return reduce(lambda made, f: made * f[0] if f[1] > 0 else made / f[0], parts, ONE)
