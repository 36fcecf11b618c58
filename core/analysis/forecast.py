"""The answer to "what is y at this x?", with everything that must be said beside it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..charts.curves import Look
from ..charts.forecast import forecast_chart
from ..charts.vega import Chart
from ..data.read import read_values
from ..explain import forecast as words
from ..explain.meaning import say_interval
from ..explain.tables import interval_title
from ..figures import capitalised, rounded
from ..formula.tape import Array
from ..notices import InputError, counted
from ..results.fit import Fit
from .analysis import Analysis
from .verdict import look_of

MOST_ASKED = 2000
_MOST_RIVALS = 4
_CLOSE_R2 = 0.98
"""Above this, a curve looks right to the eye, though the data may not support it."""


def usual_x(analysis: Analysis) -> str:
    """A round x among the data, for before the user has typed one."""
    data = analysis.data
    middle = float(np.median(data.x[:: 1 + len(data) // 1000]))
    if data.x_axis.is_time:
        return data.x_axis.say(middle)
    plain = (rounded(middle, digits) for digits in range(1, 18))
    return (
        f"{next(value for value in plain if abs(value - middle) <= 0.1 * data.x_axis.spread):.15g}"
    )


def asked_x(analysis: Analysis) -> Array:
    """As the user has them: numbers, dates or durations."""
    text = analysis.choices.predict_at.strip() or usual_x(analysis)
    values = read_values(text[: 40 * MOST_ASKED + 1], dates=analysis.data.x_axis.is_date).to_numpy()
    if (
        not 0 < len(values) <= MOST_ASKED
        or len(text) > 40 * MOST_ASKED
        or not np.isfinite(values).all()
    ):
        raise InputError(
            f"Give between 1 and {MOST_ASKED:,} finite values of {analysis.data.x_axis.name}."
        )
    return values


def rivals(analysis: Analysis, at: Array) -> dict[Fit, float]:
    """Other families that the data determine, with their values at one x, given as the user has it.

    These are the supported ones, then the lowest and the highest of any that look nearly as good.
    """
    comparison, chosen = analysis.comparison, analysis.family.id
    ranking, r2 = comparison.ranking, comparison.table["r2"]
    supported: dict[Fit, float] = {}
    close: dict[Fit, float] = {}
    for name, estimate in ranking.estimates.items():
        entrant, is_supported = ranking.entrants[name], name in ranking.supported
        is_close = _CLOSE_R2 < r2[name] < r2[chosen] < 1
        if name != chosen and entrant.is_sound and entrant.df > 0 and (is_supported or is_close):
            with suppress(InputError):
                fit = analysis.fitted(analysis.data, estimate.spec)
                y = float(fit.estimate.curve(fit.data.x_axis.numbers(at))[0])
                if is_supported or np.isfinite(y):
                    (supported if is_supported else close)[fit] = y
    ends = [pick(close, key=close.__getitem__) for pick in (min, max) if close]
    return dict(list(supported.items())[:_MOST_RIVALS]) | {fit: close[fit] for fit in ends}


def lone_look(analysis: Analysis) -> Look:
    """For a chart of one group alone, always with its bands."""
    return replace(
        look_of(analysis),
        level=analysis.choices.level,
        left_out=analysis.points.hollow(analysis.group),
    )


def warnings_at(analysis: Analysis, x: Array) -> Iterator[str]:
    """For the furthest x on each side of the data; x is in the fit's own numbers."""
    fit, (low, high) = analysis.fit, analysis.fit.data.x_range
    for end in dict.fromkeys([x.min(initial=low), x.max(initial=high)]):
        if not low <= end <= high:
            others = rivals(analysis, fit.data.x_axis.values([end]))
            said = [
                (rival.estimate, y, rival.family in analysis.comparison.supported)
                for rival, y in others.items()
            ]
            yield from words.beyond_the_data(fit.estimate, fit.landmarks, float(end), said)


@dataclass(frozen=True, eq=False)
class Forecast:
    analysis: Analysis
    table: pd.DataFrame
    """As `Fit.predict` gives it."""
    x: Array
    """In the fit's own numbers."""

    @property
    def answer(self) -> str:
        data, y = self.analysis.fit.data, self.table["y"].iloc[0]
        more = f", and {len(self.x) - 1:,} more below" if len(self.x) > 1 else ""
        value = data.y_axis.say_amount(y) if np.isfinite(y) else "no value"
        return (
            f"{capitalised(data.x_axis.say_at(self.x[0]).replace('when', 'where', 1))}:"
            f" {value}{more}"
        )

    @property
    def sureness(self) -> str:
        fit, first = self.analysis.fit, self.table.iloc[0]
        say, title = fit.data.y_axis.say, interval_title(self.analysis.choices.level)
        why = words.why_no_interval(fit.estimate, bool(self.analysis.new_error))
        if not np.isfinite(first["ci_low"]) or (why and fit.data.weights is None):
            return why
        centre = f"the {'median' if fit.estimate.spec.log else 'mean'} {fit.data.y_axis.short_name}"
        curve = f"{say_interval(say(first['ci_low']), say(first['ci_high']))} for {centre}"
        if why:
            return f"{title}: {curve}. {why}"
        reading = say_interval(say(first["pi_low"]), say(first["pi_high"]))
        return f"{title}: {reading} for one new reading, and {curve}."

    @cached_property
    def warnings(self) -> list[str]:
        fit, beyond = self.analysis.fit, int(self.table["extrapolated"].sum())
        count = []
        if beyond and len(self.x) > 1:
            count.append(f"Beyond the data: {beyond:,} of the {counted(len(self.x), 'value')}.")
        undefined = (
            words.why_undefined(fit.estimate, fit.landmarks, x)
            for x in self.x[~np.isfinite(self.table["y"])][:2]
        )
        return [*count, *warnings_at(self.analysis, self.x), *undefined]

    @property
    def log_steps(self) -> tuple[str, str] | None:
        return words.log_steps(self.analysis.fit.estimate, float(self.x[0]), self.analysis.base)

    @cached_property
    def other_scale(self) -> str:
        """What the log fit gives if this is the direct fit, and the other way round; or nothing."""
        analysis = self.analysis
        spec = analysis.spec(analysis.family)
        try:
            other = analysis.fitted(analysis.data, replace(spec, log=not spec.log))
        except InputError:
            return ""
        y = other.data.y_axis.say_amount(other.predict(self.table["x"][:1])["y"].iloc[0])
        log, direct = "the log fit, as on a calculator", "the direct fit"
        return (
            f"This is {log}. The direct fit gives {y}."
            if spec.log
            else f"This is {direct}. {capitalised(log)}, gives {y}."
        )

    @property
    def shown_table(self) -> pd.DataFrame:
        data, table, title = (
            self.analysis.fit.data,
            self.table,
            interval_title(self.analysis.choices.level),
        )
        said = table[["y", "ci_low", "ci_high", "pi_low", "pi_high"]].map(data.y_axis.say)
        columns = {
            f"y: {data.y_axis.name}": said["y"],
            f"{title}, one reading": list(map(say_interval, said["pi_low"], said["pi_high"])),
            f"{title}, the curve": list(map(say_interval, said["ci_low"], said["ci_high"])),
            "warning": np.where(table["extrapolated"], "beyond the data", ""),
        }
        return pd.DataFrame(columns).set_axis(
            pd.Index(map(data.x_axis.say, self.x), name=f"x: {data.x_axis.name}")
        )

    @cached_property
    def chart(self) -> Chart:
        analysis = self.analysis
        beyond = self.table["x"][self.table["extrapolated"]].to_numpy()
        others = [rival.estimate for rival in rivals(analysis, beyond[-1:])] if len(beyond) else []
        return forecast_chart(
            analysis.fit.estimate, self.x, self.table["y"].to_numpy(), others, lone_look(analysis)
        )


def forecast(analysis: Analysis) -> Forecast:
    def work() -> Forecast:
        fit, asked = analysis.fit, asked_x(analysis)
        table = fit.predict(asked, analysis.choices.level, **analysis.new_error)
        return Forecast(analysis, table, fit.data.x_axis.numbers(asked))

    return analysis.remembered(("forecast", analysis.choices), work)
