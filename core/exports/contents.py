"""Everything that there is to export about a result, each piece made only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from ..analysis.analysis import Analysis
from ..analysis.forecast import Forecast, forecast
from ..analysis.readings import Readings, direction, readings
from ..analysis.straightening import chosen_view, straightened
from ..analysis.verdict import verdict
from ..charts.curves import Look, fit_chart
from ..charts.vega import Chart
from ..inference.calibration import can_read_back
from ..notices import InputError
from ..results.comparison import Comparison
from ..results.fit import Fit
from ..results.groups import GroupFit

Subject = Fit | Comparison | GroupFit | Analysis


@dataclass(frozen=True, eq=False)
class Contents:
    fit: Fit
    comparison: Comparison | None = None
    groups: GroupFit | None = None
    analysis: Analysis | None = None

    @staticmethod
    def of(subject: Subject) -> Contents:
        match subject:
            case Analysis():
                return Contents(subject.fit, subject.comparison, subject.groups, subject)
            case Fit():
                return Contents(subject)
            case Comparison() if subject.fits:
                fits = subject.fits
                return Contents(
                    fits.get(subject.suggested or "line") or next(iter(fits.values())), subject
                )
            case GroupFit() if subject.fits:
                return Contents(next(iter(subject.fits.values())), groups=subject)
            case Comparison() | GroupFit():
                reason = next(iter(subject.skipped.values()))
                raise InputError(f"No curve could be fitted, so there is no report. {reason}")
        raise InputError(
            "Give a fit, a comparison, a fit of groups or an analysis; of a straightened view, "
            "give its fit."
        )

    @property
    def level(self) -> float:
        return self.analysis.choices.level if self.analysis else 0.95

    @cached_property
    def answers(self) -> dict[str, Forecast | Readings]:
        """The predictions and unknowns that the user has asked for."""
        answers: dict[str, Forecast | Readings] = {}
        if (analysis := self.analysis) is None:
            return answers
        choices = analysis.choices
        with suppress(InputError):  # the Predict page shows what is wrong with the input
            if choices.predict_at.strip():
                answers["Predictions"] = forecast(analysis)
        with suppress(InputError):
            if (
                direction(analysis) == "x from y"
                or choices.unknowns.strip()
                or analysis.points.is_unknown.any()
            ):
                answers["x from y"] = readings(analysis)
        return answers

    @property
    def is_assay(self) -> bool:
        return any(
            isinstance(answer, Readings) and answer.is_assay for answer in self.answers.values()
        )

    @property
    def has_differences(self) -> bool:
        return self.groups is not None and len(self.groups.fits) > 1

    @property
    def reference_group(self) -> Any:
        if self.analysis:
            return self.analysis.reference_group
        return next(iter(self.groups.fits)) if self.groups else None

    def charts(self) -> dict[str, Callable[[], Chart]]:
        charts: dict[str, Callable[[], Chart]] = {"Curve and gaps": self.main_chart}
        if comparison := self.comparison:
            charts["Gaps of the leading families"] = lambda: comparison.gaps_chart
        if self.analysis:
            with suppress(InputError):
                view = straightened(self.analysis, chosen_view(self.analysis))
                charts["Straightened view"] = lambda: view.chart
        return charts | {
            name: partial(getattr, answer, "chart") for name, answer in self.answers.items()
        }

    def main_chart(self) -> Chart:
        if self.analysis:
            return verdict(self.analysis).chart
        if self.groups:
            return self.groups.drawn(Look())
        return fit_chart({"": self.fit.estimate}, Look(level=self.level))

    def tables(self) -> dict[str, Callable[[], pd.DataFrame]]:
        """At full precision."""
        tables = {
            "Parameters": self._parameters,
            "Fitted values": self._fitted,
            "Checks": self.checks,
        }
        if comparison := self.comparison:
            tables["Families"] = lambda: comparison.table
        if groups := self.groups:
            tables |= {"Groups": lambda: groups.table, "Tests of groups": lambda: groups.tests}
        if groups and self.has_differences:
            tables["Differences"] = lambda: groups.differences(self.reference_group, self.level)
        tables |= {name: partial(getattr, answer, "table") for name, answer in self.answers.items()}
        if self.is_assay and can_read_back(self.fit.data):
            tables["Standards read back"] = self.fit.recovery
        return tables

    def _parameters(self) -> pd.DataFrame:
        fit = self.fit
        fitted = pd.DataFrame({"value": fit.params, "standard error": fit.stderr}).join(
            fit.intervals(self.level)
        )
        table = pd.concat([fitted, fit.derived(self.level)]).rename_axis("parameter")
        if self.groups:
            table.insert(
                0, "group", next(label for label, other in self.groups.fits.items() if other is fit)
            )
        return (
            table.assign(note=fit.data.x_axis.say_meaning())
            if fit.data.x_axis.is_restated
            else table
        )

    def _fitted(self) -> pd.DataFrame:
        def rows(fit: Fit) -> pd.DataFrame:
            data = fit.data
            columns = {
                f"x: {data.x_axis.name}": data.x_axis.values(data.x),
                f"y: {data.y_axis.name}": data.y,
            }
            columns |= {"fitted": data.y - fit.residuals, "residual": fit.residuals}
            return pd.DataFrame(columns, pd.Index(data.rows, name="row"))

        if self.groups:
            return pd.concat(
                {label: rows(fit) for label, fit in self.groups.fits.items()}, names=["group"]
            )
        return rows(self.fit)

    def checks(self) -> pd.DataFrame:
        rows = {check.title: (check.result, check.message) for check in self.fit.checks}
        return pd.DataFrame(
            list(rows.values()), pd.Index(list(rows), name="check"), ["result", "detail"]
        )
