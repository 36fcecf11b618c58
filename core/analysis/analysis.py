"""A table with the user's choices, and the fits that follow. Only what changed is recomputed."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from .. import fitting
from ..charts.curves import Look, fit_chart
from ..charts.vega import Chart
from ..data.dataset import Dataset
from ..data.examples import EXAMPLES
from ..estimation.separate import Progress, ignore_progress
from ..explain.verdict import group_headline
from ..families.catalogue import DEFAULT, family_of, with_shapes
from ..families.family import Family, Shape
from ..inference.prediction import NewPoints
from ..notices import Finding, InputError, Severity, worst_first
from ..results.comparison import Comparison
from ..results.fit import Fit
from ..results.groups import GroupFit
from ..spec import FitSpec, fit_spec
from ..transforms.views import LOG_VIEWS, VIEWS, Change, Straightened
from .choices import Choices, Columns, Constraint, Point
from .points import Points
from .source import Source

T = TypeVar("T")
MOST_GROUPS_COMPARED = 6
"""Families are ranked on this many of the groups, and the chosen one is fitted to all."""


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

    def with_columns(self, **changes: Any) -> Analysis:
        """A question about one x or y means nothing for another, so it is dropped."""
        old = self.choices.columns
        new = old._replace(**changes)
        stale = {"predict_at": ""} if new.x != old.x else {}
        return self.choose(
            columns=new, **stale, **({"unknowns": ""} if {*new.y}.isdisjoint(old.y) else {})
        )

    def with_source(self, source: Source) -> Analysis:
        """For an edited table, whose columns keep their names."""
        columns = self.choices.columns
        is_chosen = columns.x is not None and columns.y
        return Analysis(
            source,
            self.choices if is_chosen else replace(self.choices, columns=source.guessed_columns),
        )

    def with_rows_used(self, used: Mapping[int, bool]) -> Analysis:
        kept = {point for point in self.choices.left_out if not used.get(point.row)}
        kept |= {
            Point(row, name)
            for row, is_used in used.items()
            for name in self.choices.columns.y
            if not is_used
        }
        return self.choose(left_out=tuple(sorted(kept)))

    def constraint(self, family: Family, parameter: str) -> Constraint:
        free = Constraint(family.id, parameter)
        return next((rule for rule in self.choices.constraints if rule[:2] == free[:2]), free)

    def constrained(self, rule: Constraint) -> Analysis:
        """The family is then the user's choice, so that the suggestion cannot move away from it."""
        others = [own for own in self.choices.constraints if own[:2] != rule[:2]]
        changed = self.choose(constraints=(*others, rule), family=rule.family)
        changed.spec(self.family_called(rule.family))
        return changed

    def toggled(self, point: Point) -> Analysis:
        return self.choose(left_out=tuple(sorted({*self.choices.left_out} ^ {point})))

    def renamed(self, old: str, new: str) -> Analysis:
        def swap(name: Any) -> Any:
            return new if name == old else name

        x, y, several_y, group, errors, errors_are = self.choices.columns
        columns = Columns(
            swap(x), tuple(map(swap, y)), several_y, swap(group), swap(errors), errors_are
        )
        left_out = tuple(Point(row, swap(name)) for row, name in self.choices.left_out)
        changed = self.choose(
            columns=columns, left_out=left_out, sample_names=swap(self.choices.sample_names)
        )
        return Analysis(self.source.renamed(old, new), changed.choices)

    @property
    def points(self) -> Points:
        key = self.choices.columns, self.choices.left_out
        return self.source.memo(key, lambda: Points(self.source, *key))

    def remembered(self, key: Hashable, work: Callable[[], T]) -> T:
        """For as long as the points stay the same."""
        return self.points.memo(key, work)

    def family_called(self, model: str) -> Family:
        return family_of(model, self.choices.columns.x or "x")

    def spec(self, family: Family) -> FitSpec:
        choices = self.choices
        own = [rule for rule in choices.constraints if rule.family == family.id]
        fixed = {rule.parameter: rule.fixed for rule in own if rule.fixed is not None}
        start = {rule.parameter: rule.start for rule in own if rule.start is not None}
        bounds = {rule.parameter: (rule.low, rule.high) for rule in own}
        scheme = choices.scheme if choices.columns.errors is None else None
        return fit_spec(family, choices.scale, scheme, choices.robust, fixed, bounds, start)

    @cached_property
    def known_families(self) -> list[Family]:
        """Those with every shape that the user knows of; it may be none."""
        shapes = frozenset(Shape[name] for name in self.choices.knows)
        return with_shapes(shapes) if shapes else list(DEFAULT)

    @cached_property
    def _specs(self) -> tuple[FitSpec, ...]:
        choices, families = self.choices, {own.id: own for own in self.known_families or DEFAULT}
        for model in filter(None, (*choices.more_families, choices.formula, choices.family)):
            with suppress(InputError):  # the formula's own box shows what is wrong with it
                families[model] = self.family_called(model)
        return tuple(map(self.spec, families.values()))

    def fitted(self, data: Dataset, spec: FitSpec) -> Fit:
        return self.remembered((data, spec), lambda: fitting.fit_data(data, spec))

    def _compared_rows(self) -> list[Dataset]:
        if (groups := self.points.groups) is None:
            return [self.points.data]
        largest = max(map(len, groups.places))
        full = [places for places in groups.places if 2 * len(places) > largest]
        return [
            groups.data.part(places) for places in full[:: -(-len(full) // MOST_GROUPS_COMPARED)]
        ]

    def compare(self, progress: Progress = ignore_progress) -> Comparison:
        rows = self.remembered("compared rows", self._compared_rows)
        return self.remembered(
            self._specs, lambda: fitting.compare_data(rows, self._specs, self.fitted, progress)
        )

    @property
    def comparison(self) -> Comparison:
        return self.compare()

    @property
    def family(self) -> Family:
        """The user's choice if it can be fitted, or else the suggestion."""
        comparison = self.comparison
        fits = comparison.ranking.estimates
        if not fits:
            wanted = comparison.skipped.get(self.choices.family or "")
            raise InputError(wanted or next(iter(comparison.skipped.values())))
        names = self.choices.family or "", comparison.suggested or "", "line", *fits
        return next(fits[name].family for name in names if name in fits)

    @property
    def wanted_family(self) -> Family:
        """The user's choice even if it cannot be fitted, so that its constraints can be mended."""
        with suppress(InputError):
            if self.choices.family:
                return self.family_called(self.choices.family)
        return self.family

    def prepare(self) -> None:
        """Do what is slow about the verdict now, while a spinner shows."""
        _ = self.headline, self.findings, self.comparison.shown_table

    def fit_groups(self, progress: Progress = ignore_progress) -> GroupFit | None:
        if (groups := self.points.groups) is None:
            return None
        spec = self.spec(self.family)
        spec = replace(
            spec, shared=tuple(name for name in spec.free if name in self.choices.shared)
        )
        return self.remembered(
            ("groups", spec), lambda: fitting.fit_grouped(groups, spec, progress)
        )

    @property
    def groups(self) -> GroupFit | None:
        return self.fit_groups()

    @property
    def group(self) -> str | None:
        """The group whose detail is shown."""
        if (groups := self.groups) is None:
            return None
        if not groups.fits:
            raise InputError(next(iter(groups.skipped.values())))
        return self.choices.group if self.choices.group in groups.fits else next(iter(groups.fits))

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
    def headline(self) -> str:
        if groups := self.groups:
            return groups.verdict
        return self.comparison.headline(self._own_choice)

    @property
    def remarks(self) -> list[str]:
        opening = [group_headline(self.comparison.ranking, self.family.id)] if self.groups else []
        return opening + self.comparison.remarks(self._own_choice)

    @property
    def _own_choice(self) -> str | None:
        return self.choices.family if self.choices.family == self.family.id else None

    @property
    def findings(self) -> tuple[Finding, ...]:
        own = self.groups.findings if self.groups else self.fit.findings
        if reason := self.comparison.skipped.get(self.choices.family or ""):
            own = (
                Finding(
                    "choice_skipped",
                    f"The curve that you chose is not shown. {reason}",
                    Severity.SERIOUS,
                ),
                *own,
            )
        return worst_first(own)

    @property
    def look(self) -> Look:
        choices, family = self.choices, self.family
        is_dose = family.least_x is not None and bool(family.effective_x)
        log_x = is_dose and self.points.suits_log_x if choices.log_x is None else choices.log_x
        new = NewPoints(**{role: np.array([size]) for role, size in self.new_error.items()})
        return Look(
            choices.gaps,
            choices.level if choices.bands else None,
            log_x,
            choices.means,
            self.points.hollow(),
            new,
        )

    @property
    def new_error(self) -> dict[str, float]:
        """The keyword that tells `predict` how large a new reading's error is, if it needs one."""
        choices = self.choices
        if choices.columns.errors is None or not choices.new_error:
            return {}
        return {
            "weights" if choices.columns.errors_are == "weights" else "sigma": choices.new_error
        }

    @property
    def chart(self) -> Chart:
        choices, groups, fit = self.choices, self.groups, self.fit
        key = (
            groups or fit,
            choices.gaps,
            choices.bands,
            choices.level,
            choices.log_x,
            choices.means,
            choices.new_error,
        )
        return self.remembered(
            key,
            lambda: groups.drawn(self.look) if groups else fit_chart({"": fit.estimate}, self.look),
        )

    @property
    def base(self) -> float:
        return math.e if self.choices.base == "e" else 10

    def straightened(self, family: str) -> Straightened:
        """Unweighted, as a calculator would do it."""
        data = self.data
        plain = (
            data
            if data.weights is None
            else self.remembered(
                ("plain", data), lambda: replace(data, weights=None, known_errors=False)
            )
        )
        return self.remembered(
            (plain, family, self.base),
            lambda: fitting.straighten_data(plain, family, self.base, self.fitted),
        )

    @property
    def view(self) -> str:
        """The user's choice of view, or else the chosen family's, or else the straightest."""
        if self.choices.view in VIEWS:
            return self.choices.view
        straightness = {}
        for name in LOG_VIEWS:
            with suppress(InputError):
                straightness[name] = self.straightened(name).line.r2
        if self.family.id in straightness:
            return self.family.id
        if self.data.is_far_from_zero:
            straightness = {
                name: r2 for name, r2 in straightness.items() if VIEWS[name].x is Change.NONE
            }
        return max(straightness, key=straightness.__getitem__, default="line")

    def __repr__(self) -> str:
        return f"{self.source.name}: {self.points.summary}\n{self.groups or self.fit}"
