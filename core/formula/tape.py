"""Evaluate trees on arrays: a flat list of NumPy calls, with shared parts computed once."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .functions import FUNCTIONS, TWO_ARGUMENT
from .tree import ONE, Node, fold, node, walk

Array = NDArray[Any]
Values = Mapping[str, Any]

_HIGHEST_MULTIPLIED_POWER = 16
"""Whole powers up to this are multiplied out, which is many times faster than `np.power`."""

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "pow": np.power,
    "neg": np.negative,
    **TWO_ARGUMENT,
    **{name: function.compute for name, function in FUNCTIONS.items()},
}
# In a derivative, zero times infinity is the slope of something that has stopped changing.
_AT_LIMITS: dict[Callable[..., Any], Callable[..., Any]] = {
    np.multiply: lambda a, b: np.where((a == 0) | (b == 0), 0, a * b),
    np.divide: lambda a, b: np.where((a == 0) | np.isinf(b), 0, a / b),
}


class Tape:
    """Several trees, in one or more parts. A later part reuses an earlier part's work.

    Callers silence floating-point warnings: overflow and 0/0 are ordinary events here.
    """

    def __init__(self, *parts: Sequence[Node]) -> None:
        places: dict[Node, int] = {}
        self._blank: list[Any] = []
        self._parts = []
        for trees in parts:
            roots = [fold(tree, _multiplied_out) for tree in trees]
            inputs, steps = [], []
            for part in walk(*roots):
                if part in places:
                    continue
                place = places[part] = len(places)
                self._blank.append(np.float64(part.value))
                if part.name:
                    inputs.append((place, part.name))
                elif part.args:
                    second = places[part.args[1]] if len(part.args) > 1 else -1
                    steps.append((place, _OPERATIONS[part.op], places[part.args[0]], second))
            self._parts.append((inputs, steps, [places[root] for root in roots]))

    def memory(self) -> list[Any]:
        return self._blank.copy()

    def run(self, values: Values, memory: list[Any] | None = None, part: int = 0) -> list[Any]:
        """One result for each tree, as broadcasting leaves it: a constant stays a scalar."""
        slots = memory or self._blank.copy()
        inputs, steps, outputs = self._parts[part]
        for place, name in inputs:
            slots[place] = values[name]
        for place, operation, first, second in steps:
            slots[place] = (
                operation(slots[first]) if second < 0 else operation(slots[first], slots[second])
            )
        return [slots[place] for place in outputs]

    def run_at_limits(self, values: Values) -> list[Any]:
        """The slow way, for a two-part tape of a value and then its derivatives.

        Long doubles put overflow further off, and the derivatives take their limits.
        """
        slots = self.memory()
        wide = {name: np.asarray(value, np.longdouble) for name, value in values.items()}
        results = self.run(wide, slots)
        inputs, steps, outputs = self._parts[1]
        for place, name in inputs:
            slots[place] = wide[name]
        for place, operation, first, second in steps:
            arguments = (slots[first],) if second < 0 else (slots[first], slots[second])
            slots[place] = _AT_LIMITS.get(operation, operation)(*arguments)
        return [slots[place] for place in outputs] + results


def _multiplied_out(current: Node, args: list[Node]) -> Node:
    if not args:
        return current
    power = args[-1].value
    if current.op != "pow" or power % 1 or not 0 < abs(power) <= _HIGHEST_MULTIPLIED_POWER:
        return node(current.op, *args)
    made = args[0]
    for bit in bin(int(abs(power)))[3:]:
        made = node("mul", made, made)
        made = node("mul", made, args[0]) if bit == "1" else made
    return made if power > 0 else node("div", ONE, made)


@lru_cache(maxsize=2048)
def _tape_of(value: Node, slopes: tuple[Node, ...]) -> Tape:
    return Tape([value], slopes)


def evaluate_with_slopes(value: Node, slopes: tuple[Node, ...], values: Values) -> Array:
    """The derivatives, then the value, stacked on a first axis; stable at 0 and in overflow."""
    tape = _tape_of(value, slopes)
    memory = tape.memory()
    with np.errstate(all="ignore"):
        curve = tape.run(values, memory)
        results = tape.run(values, memory, 1) + curve
        shape = np.broadcast(curve[0], values.get("x", 0.0)).shape
        stacked = np.empty((len(results), *shape))
        for row, result in enumerate(results):
            stacked[row] = result
        if not isfinite(np.add.reduce(stacked, None)):
            lost = ~np.isfinite(stacked).all(axis=0)
            picked = {name: np.broadcast_to(values[name], shape)[lost] for name in value.names}
            for row, result in enumerate(tape.run_at_limits(picked)):
                stacked[row, ...][lost] = result
    return stacked


def evaluate(tree: Node, values: Values) -> Array:
    return evaluate_with_slopes(tree, (), values)[0]
