"""A table with the user's choices, and the fits that follow. Only what changed is recomputed."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from .. import fitting
from ..data.dataset import Dataset
from ..data.examples import EXAMPLES
from ..estimation.separate import Progress, ignore_progress
from ..families.catalogue import DEFAULT, family_of, with_shapes
from ..families.family import Family, Shape
from ..notices import InputError
from ..results.comparison import Comparison
from ..results.fit import Fit
from ..results.groups import GroupFit
from ..spec import FitSpec, fit_spec
from .choices import Choices, Constraint
from .points import Points
from .source import Source

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    source: Source
    choices: Choices

    @staticmethod
    def of(source: Source) -> Analysis:
        usual = EXAMPLES[source.example].choices if source.example else {}
        return Analysis(source, Choices(source.guessed_columns, **usual))

    def choose(self, **changes: Any) -> Analysis:
        return Analysis(self.source, replace(self.choices, **changes))

    @property
    def points(self) -> Points:
        key = self.choices.columns, self.choices.left_out
        return self.source.memo(key, lambda: Points(self.source, *key))

    def remembered(self, key: Hashable, work: Callable[[], T]) -> T:
        """For as long as the points stay the same."""
        return self.points.memo(key, work)

    def fitted(self, data: Dataset, spec: FitSpec) -> Fit:
        return self.points.fits((data, spec), lambda: fitting.fit_data(data, spec))

    def family_called(self, model: str) -> Family:
        return family_of(model, self.choices.columns.x or "x")

    def constraint(self, family: Family, parameter: str) -> Constraint:
        free = Constraint(family.id, parameter)
        return next((rule for rule in self.choices.constraints if rule[:2] == free[:2]), free)

    def spec(self, family: Family) -> FitSpec:
        choices = self.choices
        rules = [rule for rule in choices.constraints if rule.family == family.id]
        fixed = {rule.parameter: rule.fixed for rule in rules if rule.fixed is not None}
        start = {rule.parameter: rule.start for rule in rules if rule.start is not None}
        bounds = {rule.parameter: (rule.low, rule.high) for rule in rules}
        scheme = choices.scheme if choices.columns.errors is None else None
        return fit_spec(family, choices.scale, scheme, choices.robust, fixed, bounds, start)

    @cached_property
    def known_families(self) -> list[Family]:
        """Those with every shape that the user knows of; it may be none."""
        shapes = frozenset(Shape[name] for name in self.choices.knows)
        return with_shapes(shapes) if shapes else list(DEFAULT)

    @cached_property
    def specs(self) -> tuple[FitSpec, ...]:
        """Of every family that is compared."""
        choices, families = (
            self.choices,
            {known.id: known for known in self.known_families or DEFAULT},
        )
        for model in filter(None, (*choices.more_families, choices.formula, choices.family)):
            with suppress(InputError):  # the formula's box and the verdict say what is wrong
                families[model] = self.family_called(model)
        return tuple(map(self.spec, families.values()))

    def compare(self, progress: Progress = ignore_progress) -> Comparison:
        rows = self.points.compared_rows
        return self.remembered(
            self.specs, lambda: fitting.compare_data(rows, self.specs, self.fitted, progress)
        )

    @property
    def comparison(self) -> Comparison:
        return self.compare()

    @property
    def family(self) -> Family:
        """The user's choice if it can be fitted, or else the suggestion."""
        comparison = self.comparison
        estimates = comparison.ranking.estimates
        if not estimates:
            wanted = comparison.skipped.get(self.choices.family or "")
            raise InputError(wanted or next(iter(comparison.skipped.values())))
        names = self.choices.family or "", comparison.suggested or "", "line", *estimates
        return next(estimates[name].family for name in names if name in estimates)

    @property
    def wanted_family(self) -> Family:
        """The user's choice even if it cannot be fitted, so that its constraints can be mended."""
        with suppress(InputError):
            if self.choices.family:
                return self.family_called(self.choices.family)
        return self.family

    def fit_groups(self, progress: Progress = ignore_progress) -> GroupFit | None:
        if (groups := self.points.groups) is None:
            return None
        spec = self.spec(self.family)
        shared = tuple(
            name for name in spec.free if name in self.choices.shared and not spec.robust
        )
        spec = replace(spec, shared=shared)
        return self.remembered(
            ("groups", spec), lambda: fitting.fit_grouped(groups, spec, progress)
        )

    @property
    def groups(self) -> GroupFit | None:
        return self.fit_groups()

    def _fitted_group(self, wanted: str | None) -> str | None:
        if (groups := self.groups) is None:
            return None
        if not groups.fits:
            raise InputError(next(iter(groups.skipped.values())))
        return wanted if wanted in groups.fits else next(iter(groups.fits))

    @property
    def group(self) -> str | None:
        """The group whose detail is shown."""
        return self._fitted_group(self.choices.group)

    @property
    def reference_group(self) -> str | None:
        return self._fitted_group(self.choices.reference_group)

    @property
    def fit(self) -> Fit:
        groups = self.groups
        return groups.fits[self.group] if groups else self.comparison.curves[self.family.id][0]

    @property
    def data(self) -> Dataset:
        """The rows of `fit`, with x as the user gave it."""
        if (groups := self.points.groups) is None:
            return self.points.data
        places = groups.places[groups.labels.index(self.group)]
        return self.remembered(("rows", self.group), lambda: groups.data.part(places))

    @property
    def new_error(self) -> dict[str, float]:
        """The keyword that tells `predict` how large a new reading's error is, if it needs one."""
        columns, size = self.choices.columns, self.choices.new_error
        return {columns.error_keyword: size} if size and columns.errors is not None else {}

    @property
    def base(self) -> float:
        return math.e if self.choices.base == "e" else 10

    def __repr__(self) -> str:
        return f"{self.source.name}: {self.points.summary}\n{self.groups or self.fit}"
