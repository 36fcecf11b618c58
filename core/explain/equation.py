"""A fitted curve as an equation to read."""

from dataclasses import dataclass

import numpy as np

from ..estimation.estimate import Estimate
from ..figures import rounded
from ..formula.functions import PI
from ..formula.parse import expression
from ..formula.render import render
from ..formula.tape import evaluate
from ..formula.tree import Node, X, number, replace, substitute, symbol, walk
from ..inference.derived import quantities

_REDRAWN = 2e-4
"""How closely a rounded equation must give the curve, as a share of y's range."""
_FEWEST_DIGITS, _ALL_DIGITS = 4, 17


@dataclass(frozen=True)
class Form:
    tree: Node
    values: dict[str, float]

    def filled(self) -> Node:
        return substitute(self.tree, {name: number(value) for name, value in self.values.items()})


def _form(estimate: Estimate) -> Form:
    problem = estimate.problem
    shifted = problem.coordinates.shifted
    if not estimate.data.is_far_from_zero:
        return Form(problem.tree, {name: estimate.params[name] for name in problem.free})
    trees = zip(problem.free, problem.coordinates.to_shifted, strict=True)
    values = {name: float(evaluate(tree, estimate.inner)) for name, tree in trees}
    for name, period in problem.coordinates.phases:
        values[name] -= period * round(values[name] / period)
    for name, may_vanish in zip(problem.free, problem.may_vanish, strict=True):
        if may_vanish and estimate.params[name] == 0 and _is_idle(estimate, shifted, values, name):
            values[name] = 0.0
    anchors = {name: number(v) for name, v in estimate.given.items()}
    return Form(substitute(shifted, anchors), values)


def _is_idle(estimate: Estimate, tree: Node, values: dict[str, float], name: str) -> bool:
    x = np.linspace(*estimate.data.x_range, 9)
    without = evaluate(tree, {**estimate.given, **values, name: 0.0, "x": x})
    return bool(np.allclose(without, estimate.curve(x), 1e-12, 1e-12 * estimate.data.y_axis.spread))


def _in_users_x(estimate: Estimate, tree: Node) -> Node:
    axis = estimate.data.x_axis
    if axis.is_time:
        return tree
    return substitute(tree, {"x": (X - number(axis.origin)) / number(axis.unit)})


def _shortest(estimate: Estimate, form: Form) -> Node:
    """The fewest digits that still redraw the curve over the data."""
    x = np.append(np.linspace(*estimate.data.x_range, 101), estimate.sample.subsample.x)
    exact = estimate.curve(x)
    x, exact = x[np.isfinite(exact)], exact[np.isfinite(exact)]
    spread = estimate.data.y_axis.spread or np.abs(exact).max(initial=0)
    allowed = _REDRAWN * spread + 1e-14 * np.abs(exact)
    # Round the numbers as they will stand, since top - bottom is shown as one number.
    filled = form.filled()
    long = [
        part
        for part in walk(filled)
        if part is not PI and part.value != rounded(part.value, _FEWEST_DIGITS)
    ]
    names = {part: symbol(f"@{place}") for place, part in enumerate(long)}
    tree, full = replace(filled, names), {names[part].name: part.value for part in long}

    def redraws(values: dict[str, float]) -> bool:
        with np.errstate(invalid="ignore"):
            return bool((np.abs(evaluate(tree, {**values, "x": x}) - exact) <= allowed).all())

    values = full
    for digits in range(_FEWEST_DIGITS, _ALL_DIGITS):
        if redraws(trial := {name: rounded(value, digits) for name, value in full.items()}):
            values = trial
            break
    for name, value in full.items():
        for fewer in range(_FEWEST_DIGITS, digits):
            if redraws(trial := {**values, name: rounded(value, fewer)}):
                values = trial
                break
    return _in_users_x(estimate, Form(tree, values).filled())


def equation(estimate: Estimate, language: str = "text") -> str:
    """With dates as x, x counts the axis's units from its origin."""
    return "y = " + render(_shortest(estimate, _form(estimate)), language)


def other_form(estimate: Estimate, language: str = "text") -> str | None:
    """Such as a quadratic's vertex form."""
    derived = {
        quantity.record.name.replace(" ", "_"): quantity.value for quantity in quantities(estimate)
    }
    if not (estimate.family.other_form and derived):
        return None
    tree = expression(estimate.family.other_form)
    values = {
        name: value for name, value in (estimate.params | derived).items() if name in tree.names
    }
    return "y = " + render(_shortest(estimate, Form(tree, values)), language)


def in_full(estimate: Estimate) -> Node:
    """The same form with every digit."""
    return _in_users_x(estimate, _form(estimate).filled())
