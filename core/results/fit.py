"""One fitted curve."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..charts.curves import Look, fit_chart
from ..data.dataset import Dataset, column
from ..estimation.estimate import Estimate
from ..estimation.expected_value import in_expected_value_form
from ..explain import equation
from ..explain.checks import Check, other_checks, pattern_check
from ..explain.code import code
from ..explain.ending import fit_findings
from ..explain.meaning import in_words
from ..explain.tables import goodness, parameter_table, printed
from ..explain.unknowns import reported
from ..formula.tape import Array
from ..inference import calibration, derived, prediction, summary
from ..inference.curvature import Nonlinearity, nonlinearity
from ..inference.diagnostics import Diagnostics, diagnostics
from ..inference.landmarks import Landmarks, landmarks
from ..inference.pattern import Pattern, pattern
from ..inference.profile import profile_interval
from ..inference.simulation import simulate
from ..notices import Finding, InputError, counted, listing, worst_first

if TYPE_CHECKING:
    import altair as alt


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    estimate: Estimate
    _profiles: dict[tuple[str, float], derived.Interval] = field(default_factory=dict, init=False)

    @property
    def family(self) -> str:
        """The family's id, or the formula as it was typed."""
        return self.estimate.family.id

    @property
    def data(self) -> Dataset:
        return self.estimate.data

    @property
    def params(self) -> dict[str, float]:
        return dict(self.estimate.params)

    @property
    def stderr(self) -> dict[str, float]:
        """0 for a fixed parameter, and NaN where a standard error would mean nothing."""
        free = zip(self.estimate.problem.free, self.estimate.errors.tolist(), strict=True)
        return dict.fromkeys(self.estimate.family.parameters, 0.0) | dict(free)

    @cached_property
    def rss(self) -> float:
        return summary.rss(self.estimate)

    @property
    def df(self) -> int:
        return self.estimate.df

    @cached_property
    def r2(self) -> float:
        return summary.r_squared(self.estimate)

    @property
    def aic(self) -> float:
        return summary.aic(self.estimate)

    @property
    def aicc(self) -> float:
        return summary.aicc(self.estimate)

    @property
    def residuals(self) -> Array:
        return self.estimate.residuals.copy()

    @property
    def x_origin(self) -> Any:
        return self.data.x_axis.origin

    @property
    def x_unit(self) -> Any:
        return self.data.x_axis.unit

    @cached_property
    def pattern(self) -> Pattern:
        return pattern(self.estimate)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return diagnostics(self.estimate)

    @cached_property
    def landmarks(self) -> Landmarks:
        return landmarks(self.estimate)

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        return pattern_check(self.estimate, self.pattern), *other_checks(
            self.estimate, self.diagnostics
        )

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        failed = (check.finding for check in self.checks if check.passed is False)
        return worst_first([*fit_findings(self.estimate), *self.data.findings, *failed])

    def equation(self, language: str = "text") -> str:
        """As "text" or "latex", with the digits needed to redraw the curve."""
        return equation.equation(self.estimate, language)

    def other_form(self, language: str = "text") -> str | None:
        """Such as a quadratic's vertex form; None for most families."""
        return equation.other_form(self.estimate, language)

    def code(self, language: str) -> str:
        return code(self.estimate, language)

    def interval(self, name: str, level: float = 0.95) -> derived.Interval:
        if name not in self.params:
            raise InputError(
                f"There is no parameter {name}, only {listing(list(self.params), 30)}."
            )
        if name not in self.estimate.problem.free:
            return self.params[name], self.params[name]
        if (name, level) not in self._profiles:
            self._profiles[name, level] = profile_interval(self.estimate, name, level)
        return self._profiles[name, level]

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Profile intervals by parameter, with an open end infinite.

        A robust fit, or one with shared parameters, has symmetric intervals."""
        names = pd.Index(self.estimate.family.parameters, name="parameter")
        return pd.DataFrame([self.interval(name, level) for name in names], names, ["low", "high"])

    def derived(self, level: float = 0.95) -> pd.DataFrame:
        """Quantities such as a doubling time, in the units of the parameters, with intervals."""
        profile = partial(self.interval, level=level)
        rows = {
            quantity.record.name: (
                quantity.value,
                *derived.quantity_interval(self.estimate, quantity.record.formula, level, profile),
            )
            for quantity in derived.quantities(self.estimate)
        }
        names = pd.Index(list(rows), name="quantity")
        return pd.DataFrame(list(rows.values()), names, ["value", "low", "high"], float)

    def parameter_table(self, level: float = 0.95) -> pd.DataFrame:
        """The parameters and derived quantities as text, with their meanings."""
        return parameter_table(self.estimate, self.intervals(level), self.derived(level), level)

    def ec(self, percent: Any = 50, level: float = 0.95) -> pd.DataFrame:
        """By percent: the x at which the response has gone that far between its plateaus."""
        percents = pd.Index(column(percent, "percent")[0], name="percent")
        profile = partial(self.interval, level=level)
        rows = [
            derived.effective_x(self.estimate, float(value), level, profile) for value in percents
        ]
        return self._as_given(
            pd.DataFrame(rows, percents, ["x", "low", "high"]), "x", "low", "high"
        )

    def predict(
        self,
        xs: Any,
        level: float = 0.95,
        *,
        weights: Any = None,
        sigma: Any = None,
        replicates: Any = None,
    ) -> pd.DataFrame:
        """`weights`, `sigma` and `replicates` describe the new readings, one value or one each."""
        given = _asked(xs, "x")
        new = prediction.NewPoints.checked(len(given), weights, sigma, replicates)
        return prediction.predict(
            self.estimate, self.data.x_axis.numbers(given), level, new
        ).assign(x=given)

    def inverse(
        self,
        ys: Any,
        level: float = 0.95,
        *,
        weights: Any = None,
        sigma: Any = None,
        replicates: Any = None,
    ) -> pd.DataFrame:
        """A row for each x that gives each y, or one row with x missing where none does."""
        given = _asked_numbers(ys)
        new = prediction.NewPoints.checked(len(given), weights, sigma, replicates)
        table = prediction.inverse(self.estimate, self.landmarks, given, level, new)
        return self._as_given(table.reset_index(drop=True), "x", *prediction.BAND_COLUMNS)

    def unknowns(
        self,
        ys: Any,
        names: Any = None,
        *,
        dilution: Any = 1.0,
        level: float = 0.95,
        weights: Any = None,
        sigma: Any = None,
    ) -> pd.DataFrame:
        """Read samples off a standard curve. Readings with one name are replicates.

        A sample outside the standards has no x, and a note that says why."""
        given = _asked_numbers(ys)
        samples, labels = pd.factorize(
            np.arange(1, len(given) + 1) if names is None else np.asarray(names, object)
        )
        if len(samples) != len(given) or (samples < 0).any():
            raise InputError(f"Give a name for each of the {counted(len(given), 'reading')}.")
        factors = calibration.by_sample(
            prediction.positive(dilution, "The dilution", len(given)), samples, labels
        )
        new = prediction.NewPoints.checked(len(given), weights, sigma, None)
        read = calibration.read_off(self.estimate, self.landmarks, given, samples, level, new)
        table = reported(self.estimate, self.landmarks, read, factors)
        return table.set_axis(pd.Index(labels, name="sample"))

    def recovery(self) -> pd.DataFrame:
        """The standards read back through the curve."""
        return calibration.recovery(self.estimate, self.landmarks)

    def expected_value_form(self, x1: Any = None) -> Fit:
        """A one-parameter curve refitted in y1, its value at x1: by default, the middle x."""
        at = None if x1 is None else float(self.data.x_axis.numbers(_asked(x1, "x1"))[0])
        return Fit(in_expected_value_form(self.estimate, at))

    def nonlinearity(self) -> Nonlinearity:
        return nonlinearity(self.estimate)

    def simulate(
        self, multiples: Sequence[int] = (1, 4, 16), draws: int = 1000, seed: int = 0
    ) -> pd.DataFrame:
        """Estimates from simulated repeats, at these multiples of the sample size."""
        return simulate(self.estimate, np.atleast_1d(multiples).tolist(), draws, seed)

    def chart(
        self, level: float | None = 0.95, *, gaps: bool = False, log_x: bool = False
    ) -> alt.Chart:
        return fit_chart({"": self.estimate}, Look(gaps, level, log_x)).altair()

    def _as_given(self, table: pd.DataFrame, *names: str) -> pd.DataFrame:
        axis = self.data.x_axis
        return (
            table.assign(**{name: axis.values(table[name]) for name in names})
            if axis.is_restated
            else table
        )

    def __repr__(self) -> str:
        estimate = self.estimate
        names = f"{self.data.y_axis.name} against {self.data.x_axis.name}"
        lines = [
            f"{estimate.family.title}, fitted to {counted(len(self.data), 'row')} of {names}",
            self.equation(),
            *[f"In words: {words}." for words in [in_words(estimate)] if words],
            printed(self.parameter_table().drop(columns="meaning")),
            goodness(estimate),
            *(f"- {finding.message}" for finding in self.findings),
        ]
        return "\n".join(lines)


def _asked(values: Any, role: str) -> Array:
    numbers, findings = column(values, role)
    if any(finding.code == "rows_left_out" for finding in findings):
        unread = np.atleast_1d(np.asarray(values, object)).ravel()[pd.isna(numbers)]
        raise InputError(f"Some values of {role} could not be read: {listing(unread.tolist())}.")
    return numbers


def _asked_numbers(ys: Any) -> Array:
    readings = _asked(ys, "y")
    if readings.dtype.kind != "f":
        raise InputError("y must be numbers.")
    return readings
