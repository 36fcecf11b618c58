"""A one-parameter curve refitted in its value at a chosen x, which behaves more nearly linearly."""

from dataclasses import replace

import numpy as np

from ..families.catalogue import FAMILIES
from ..families.family import Family
from ..notices import InputError, listing
from .estimate import Estimate
from .single import estimate


def in_expected_value_form(ordinary: Estimate, x1: float | None) -> Estimate:
    family, data = ordinary.family, ordinary.data
    axis, (low, high) = data.x_axis, data.x_range
    if not family.expected_value_form:
        having = listing([name for name, other in FAMILIES.items() if other.expected_value_form])
        raise InputError(f"The {family.name} has no expected-value form. Only {having} have one.")
    if x1 is None:
        x1 = float(np.quantile(data.x, 0.5, method="higher")) or high or low
    if not low <= x1 <= high:
        raise InputError(f"x1 must lie among the data, from {axis.say(low)} to {axis.say(high)}.")
    slope, y1 = ordinary.problem.model.slopes_and_curve(
        np.array([x1]), ordinary.solution.params, ordinary.given
    )[[0, -1], 0]
    if not (slope and np.isfinite(y1)):
        raise InputError(
            f"The curve's value {axis.say_at(x1)} says nothing of its parameter. Choose another x1."
        )
    formula = family.expected_value_form.replace("x1", f"({x1!r})")
    meaning = {"y1": f"{{y}} where x is {axis.say(x1)}"}
    form = Family(formula, f"{family.name} in expected-value form", formula, meaning)
    start = (("y1", float(ordinary.curve(x1))),)
    return estimate(
        data, replace(ordinary.spec, family=form, fixed=(), bounds=(), start=start, shared=())
    )
