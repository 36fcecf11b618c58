"""SciPy and lmfit, given a formula as the NumPy function that a careful user would write."""

import warnings
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from scipy import optimize, special

from core.families.catalogue import family_of
from core.formula.render import render


@cache
def function(model: str) -> Callable[..., Any]:
    """f(x, parameters...) for one of the benchmarks' own formulas."""
    family = family_of(model)
    source = (
        f"def f(x, {', '.join(family.parameters)}): return {render(family.parsed.tree, 'python')}"
    )
    scope: dict[str, Any] = {"np": np, "special": special}
    exec(source, scope)
    return scope["f"]


def curve(model: str, x: Any, params: Mapping[str, float]) -> Any:
    with np.errstate(all="ignore"):
        return function(model)(x, **params)


def by_scipy(
    model: str, x: Any, y: Any, start: Mapping[str, float] | None, **options: Any
) -> dict[str, float]:
    """NaN where it gives up."""
    names = family_of(model).parameters
    with warnings.catch_warnings(action="ignore"):
        try:
            values = optimize.curve_fit(
                function(model), x, y, start and [start[n] for n in names], **options
            )[0]
        except RuntimeError:
            values = np.full(len(names), np.nan)
    return dict(zip(names, values, strict=True))


@cache
def _lmfit_model(model: str) -> Any:
    import lmfit

    return lmfit.Model(function(model))


def by_lmfit(
    model: str,
    x: Any,
    y: Any,
    start: Mapping[str, float] | None,
    most_evaluations: int | None = None,
) -> dict[str, float]:
    """With no start, every parameter starts at 1, as in SciPy."""
    names = family_of(model).parameters
    with warnings.catch_warnings(action="ignore"):
        try:
            return dict(
                _lmfit_model(model)
                .fit(y, x=x, max_nfev=most_evaluations, **(start or dict.fromkeys(names, 1.0)))
                .best_values
            )
        except ValueError:
            return dict.fromkeys(names, np.nan)
