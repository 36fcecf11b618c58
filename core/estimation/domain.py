"""Why a family cannot be fitted to these rows, said before or after the attempt."""

import numpy as np

from ..data.dataset import Dataset
from ..formula.tape import Array, evaluate
from ..formula.tree import walk
from ..notices import InputError, counted
from .problem import Problem


def check_rows(data: Dataset, problem: Problem) -> None:
    family, needed = problem.spec.family, len(problem.free) - len(problem.spec.shared)
    if len(data) < needed:
        raise InputError(
            f"The {family.name} has {counted(needed, 'parameter')} to find, so it needs at least "
            f"{counted(needed, 'row')}, and there {'is' if len(data) == 1 else 'are'} {len(data)}. "
            "Add rows or choose a simpler curve."
        )
    if data.x_range[0] == data.x_range[1] and needed > 1:
        raise InputError(
            f"Every row has the same {data.x_axis.name}, so the data cannot show how "
            f"{data.y_axis.name} changes with it. Add rows at other values."
        )
    if family.least_x is not None and data.x_range[0] < family.least_x:
        raise InputError(
            f"The {family.name} is undefined where {data.x_axis.name} is negative, as in "
            f"{data.name_rows(data.x < family.least_x)}. Choose another curve."
        )


def _impossible_rows(data: Dataset, problem: Problem) -> Array:
    """A mask of the rows at which no values of the parameters give a curve."""
    free, bad = set(problem.free), np.zeros(len(data), bool)
    for part in walk(problem.tree, problem.coordinates.target):
        if part.names == {"x"} and part.args:
            bad |= ~np.isfinite(evaluate(part, {"x": data.x}))
        elif part.op == "div" and part.args[1].names == {"x"}:
            bad |= evaluate(part.args[1], {"x": data.x}) == 0
        elif part.op == "pow" and part.args[0].names == {"x"} and part.args[1].names & free:
            base = evaluate(part.args[0], {"x": data.x})
            bad |= base <= 0 if problem.spec.log else base < 0
    return bad


def undefined(data: Dataset, problem: Problem) -> InputError:
    """No values gave a finite curve. Name the rows that no values could mend, if there are any."""
    family, bad = problem.spec.family, _impossible_rows(data, problem)
    if bad.any():
        return InputError(
            f"The {family.name} is undefined {data.x_axis.say_at(data.x[bad][0])}"
            f"{' on a log scale' if problem.spec.log else ''}, in {data.name_rows(bad)}. "
            "Leave that out or choose another curve."
        )
    return InputError(
        f"The {family.name} has no finite value on these data for any parameters tried. Look for "
        "a division by zero, a huge power, or a root or logarithm of a negative number, and check "
        "any fixed values and bounds."
    )


def too_large(data: Dataset) -> InputError:
    return InputError(
        "A parameter of this curve is too large for a computer to hold, because "
        f"{data.x_axis.name} lies so far from 0. Subtract a round number from it and fit again."
    )
