"""The answer to "which x gives this y?", for one value or for a plate of unknowns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..charts.forecast import forecast_chart
from ..charts.vega import Chart
from ..data.samples import MOST_READINGS, read_samples
from ..explain.forecast import why_no_interval, why_no_solution
from ..explain.meaning import say_interval
from ..explain.tables import as_text, interval_title
from ..figures import UNKNOWN, percent, rounded
from ..formula.tape import Array
from ..notices import InputError, counted, listing
from .analysis import Analysis
from .forecast import lone_look, warnings_at

_MOST_SAID = 4


def direction(analysis: Analysis) -> str:
    has_unknowns = analysis.choices.unknowns or analysis.points.is_unknown.any()
    return analysis.choices.direction or ("x from y" if has_unknowns else "y from x")


def usual_y(analysis: Analysis) -> float:
    data = analysis.fit.data
    middle = float(analysis.fit.estimate.curve(np.median(data.x[:: 1 + len(data) // 1000])))
    plain = (rounded(middle, digits) for digits in range(1, 18))
    return next((value for value in plain if abs(value - middle) <= 0.05 * data.y_axis.spread), 0.0)


@dataclass(frozen=True, eq=False)
class Readings:
    analysis: Analysis
    given: "pd.Series[float]"
    """Indexed by sample."""

    @property
    def is_assay(self) -> bool:
        """An assay gets no number outside its standards. A lone question gets every answer."""
        is_lone = list(self.given.index) == ["#1"] and self.analysis.choices.dilution == 1
        return not is_lone

    @cached_property
    def table(self) -> pd.DataFrame:
        """As `Fit.unknowns` gives it for an assay, and otherwise as `Fit.inverse` does."""
        analysis, given = self.analysis, self.given
        options = {"level": analysis.choices.level, **analysis.new_error}
        if not self.is_assay:
            return analysis.fit.inverse(given.to_numpy(), **options)
        return analysis.fit.unknowns(
            given.to_numpy(), given.index, dilution=analysis.choices.dilution, **options
        )

    def _numbers(self, name: str) -> Array:
        """A column of x in the fit's own numbers. A date missing at an end is an open end."""
        numbers = self.analysis.fit.data.x_axis.numbers(self.table[name].to_numpy())
        if (
            self.analysis.fit.data.x_axis.is_time
            and name != "x"
            and not why_no_interval(self.analysis.fit.estimate)
        ):
            is_open = np.isnan(numbers) & self.table["x"].notna().to_numpy()
            numbers = np.where(is_open, -np.inf if name.endswith("low") else np.inf, numbers)
        return numbers

    @cached_property
    def _solutions(self) -> Array:
        """Those among the data, or if there are none, the others."""
        x = self._numbers("x")
        within = np.isfinite(x) & ~self.table["extrapolated"].to_numpy()
        return x[within] if within.any() else x[np.isfinite(x)]

    @property
    def answer(self) -> str:
        data = self.analysis.fit.data
        if self.is_assay:
            flagged = int((self.table["note"] != "").sum())
            if len(self.table) == 1 and not flagged:
                return (
                    f"{data.x_axis.short_name} is {data.x_axis.say_amount(self._numbers('x')[0])}"
                )
            read = f"{len(self.table) - flagged:,} of {counted(len(self.table), 'unknown')} read"
            return f"{read}, {flagged:,} flagged" if flagged else read
        y = f"{data.y_axis.short_name} is {data.y_axis.say_amount(self.given.iloc[0])}"
        places = [data.x_axis.say_at(x) for x in self._solutions]
        return (
            f"{y} {listing(places, _MOST_SAID)}"
            if places
            else f"No {data.x_axis.short_name} gives {data.y_axis.say_amount(self.given.iloc[0])}"
        )

    @property
    def sureness(self) -> str:
        estimate, level = self.analysis.fit.estimate, percent(self.analysis.choices.level)
        if why := why_no_interval(estimate, bool(self.analysis.new_error)):
            return why
        if self.is_assay:
            return (
                f"Each {level} interval allows for the curve's uncertainty and the sample's"
                " replicates."
            )
        if len(self._solutions) != 1:
            return ""
        row = self.shown_table.iloc[
            int(np.flatnonzero(self._numbers("x") == self._solutions[0])[0])
        ]
        return f"{level} interval: {row.iloc[0]} for one reading, and {row.iloc[1]} for the curve."

    @cached_property
    def warnings(self) -> list[str]:
        fit = self.analysis.fit
        if self.is_assay:
            notes = self.table["note"][self.table["note"] != ""]
            said = [f"{name}: {note}" for name, note in notes[:_MOST_SAID].items()]
            rest = list(notes.index[_MOST_SAID:])
            return [*said, f"Also flagged, in the table: {listing(rest)}."] if rest else said
        if not len(self._solutions):
            return [why_no_solution(fit.estimate, fit.landmarks, self.given.iloc[0])]
        return list(warnings_at(self.analysis, self._solutions))

    @cached_property
    def shown_table(self) -> pd.DataFrame:
        data, table, title = (
            self.analysis.fit.data,
            self.table,
            interval_title(self.analysis.choices.level),
        )

        def said(name: str) -> list[str]:
            return [UNKNOWN if np.isnan(x) else data.x_axis.say(x) for x in self._numbers(name)]

        def intervals(prefix: str) -> list[str]:
            intervals = map(say_interval, said(f"{prefix}low"), said(f"{prefix}high"))
            return [
                UNKNOWN if x == UNKNOWN else interval
                for x, interval in zip(said("x"), intervals, strict=True)
            ]

        x_title = f"x: {data.x_axis.name}"
        if self.is_assay:
            columns = {
                x_title: said("x"),
                title: intervals(""),
                "readings": table["replicates"],
                "mean y": table["y"],
                "note": table["note"],
            }
            return as_text(pd.DataFrame(columns, table.index))
        columns = {
            f"{title}, one reading": intervals("pi_"),
            f"{title}, the curve": intervals("ci_"),
        }
        columns["warning"] = np.where(table["extrapolated"], "beyond the data", "")
        return pd.DataFrame(columns, pd.Index(said("x"), name=x_title))

    @cached_property
    def chart(self) -> Chart:
        analysis, axis = self.analysis, self.analysis.fit.data.x_axis
        if self.is_assay:
            x = self.table["x"] if axis.is_date else self.table["x"] / analysis.choices.dilution
            marked = axis.numbers(x.to_numpy()), self.table["y"].to_numpy()
        else:
            marked = self._solutions, np.full(len(self._solutions), self.given.iloc[0])
        return forecast_chart(analysis.fit.estimate, *marked, [], lone_look(analysis))


def readings(analysis: Analysis) -> Readings:
    def work() -> Readings:
        choices = analysis.choices
        in_table = analysis.points.unknowns(choices.sample_names, analysis.group)
        parts = [
            readings for readings in (in_table, read_samples(choices.unknowns)) if len(readings)
        ]
        given = pd.concat(parts) if parts else pd.Series([usual_y(analysis)], ["#1"])
        if len(given) > MOST_READINGS:
            raise InputError(
                f"There are {len(given):,} unknown readings; the limit is {MOST_READINGS:,}."
            )
        return Readings(analysis, given)

    return analysis.remembered(("readings", analysis.choices), work)
