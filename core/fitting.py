"""The doors to every fit: for programs by columns, and for the pages by datasets."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from .data.dataset import Dataset, check_one_kind, dataset
from .data.groups import Grouped, grouped
from .estimation.groups import estimate_groups
from .estimation.separate import Progress, ignore_progress
from .estimation.single import estimate
from .families.catalogue import DEFAULT, FAMILIES, family_of
from .families.family import Family
from .formula.tape import Array
from .notices import InputError
from .results.comparison import Comparison
from .results.fit import Fit
from .results.groups import GroupFit
from .spec import FitSpec, fit_spec
from .transforms.views import Straightened, straightened

Values = Mapping[str, float] | None


def fit(
    x: Any,
    y: Any,
    model: str,
    *,
    scale: str = "linear",
    weights: Any = None,
    sigma: Any = None,
    fixed: Values = None,
    bounds: Mapping[str, Any] | None = None,
    start: Values = None,
    robust: str | None = None,
) -> Fit:
    """Fit a family, by its id, or a formula in x. No starting values are needed.

    `weights` is an array or a scheme such as "1/y^2"; `sigma` holds known standard deviations."""
    data, _, scheme = _rows(x, y, weights, sigma)
    family = family_of(model, data.x_axis.name)
    return fit_data(data, fit_spec(family, scale, scheme, robust, fixed, bounds, start))


def compare(
    x: Any,
    y: Any,
    families: Iterable[str] | None = None,
    *,
    scale: str = "linear",
    weights: Any = None,
    sigma: Any = None,
    robust: str | None = None,
    constraints: Mapping[str, Mapping[str, Any]] | None = None,
) -> Comparison:
    """Fit several families, by default fourteen, and suggest the simplest that the data support.

    `constraints` gives any family, by its id, the `fixed`, `bounds` and `start` of `fit`."""
    data, _, scheme = _rows(x, y, weights, sigma)
    models = [families] if isinstance(families, str) else families
    field = DEFAULT if models is None else [family_of(model, data.x_axis.name) for model in models]
    if not field:
        raise InputError("Name at least one family to compare.")
    rules = constraints or {}
    if not all(
        name in {family.id for family in field} and set(rule) <= {"fixed", "bounds", "start"}
        for name, rule in rules.items()
    ):
        raise InputError("constraints gives fixed, bounds or start for families that are compared.")
    specs = [
        fit_spec(family, scale, scheme, robust, **rules.get(family.id, {})) for family in field
    ]
    return compare_data([data], specs)


def straighten(x: Any, y: Any, family: str = "exponential", base: float | str = 10) -> Straightened:
    """Change the axes so that the family is a straight line, and fit that line."""
    return straighten_data(dataset(x, y)[0], family, math.e if base == "e" else base)


def fit_groups(
    x: Any,
    y: Any,
    group: Any,
    model: str,
    *,
    shared: Iterable[str] = (),
    scale: str = "linear",
    weights: Any = None,
    sigma: Any = None,
    fixed: Values = None,
    bounds: Mapping[str, Any] | None = None,
    start: Values = None,
    robust: str | None = None,
    progress: Progress = ignore_progress,
) -> GroupFit:
    """Fit one curve to each group, with the `shared` parameters the same in all of them."""
    data, kept, scheme = _rows(x, y, weights, sigma)
    spec = fit_spec(
        family_of(model, data.x_axis.name), scale, scheme, robust, fixed, bounds, start, shared
    )
    return fit_grouped(grouped(data, kept, group), spec, progress)


def _rows(x: Any, y: Any, weights: Any, sigma: Any) -> tuple[Dataset, Array | None, str | None]:
    if not isinstance(weights, str):
        return *dataset(x, y, weights, sigma), None
    check_one_kind(weights, sigma)
    return *dataset(x, y), weights


def fit_data(data: Dataset, spec: FitSpec) -> Fit:
    return Fit(estimate(data, spec))


Fitter = Callable[[Dataset, FitSpec], Fit]
"""`fit_data`, or one that remembers its answers."""


def compare_data(
    datasets: Sequence[Dataset],
    specs: Sequence[FitSpec],
    fitter: Fitter = fit_data,
    progress: Progress = ignore_progress,
) -> Comparison:
    """With several datasets, a family is judged by its separate fits to all of them."""
    curves, skipped = {}, {}
    for done, spec in enumerate(specs):
        progress(done / len(specs))
        try:
            _check_applies(datasets[0], spec.family)
            curves[spec.family.id] = [fitter(data, spec) for data in datasets]
        except InputError as error:
            skipped[spec.family.id] = str(error)
    return Comparison(curves, skipped)


def _check_applies(data: Dataset, family: Family) -> None:
    if family.needs_zero and data.x_axis.is_date:
        raise InputError(
            f"The {family.name} depends on where x is 0, and dates have no such point."
        )


def straighten_data(
    data: Dataset, family: str, base: Any, fitter: Fitter = fit_data
) -> Straightened:
    return straightened(
        data, family, base, lambda log: fitter(data, FitSpec(FAMILIES[family], log))
    )


def fit_grouped(groups: Grouped, spec: FitSpec, progress: Progress = ignore_progress) -> GroupFit:
    estimates = estimate_groups(groups.data, groups.places, spec, progress)
    return GroupFit(groups.labels, estimates, groups.empty)
