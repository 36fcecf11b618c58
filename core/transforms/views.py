"""The changes of axes that make each family a straight line."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd

from ..charts.palette import colour_of
from ..charts.plain import gaps_chart, scatter, two_curves
from ..charts.points import thinned
from ..charts.vega import Chart, Ruler, drawn_x, x_ruler
from ..data.dataset import Dataset
from ..explain.worked_line import Line, textbook_line
from ..families.catalogue import FAMILIES
from ..families.family import Family
from ..figures import figure, log_name
from ..formula.tape import Array
from ..notices import InputError
from ..results.fit import Fit


class NoView(InputError):
    """The axes cannot be changed in this way. `reason` leaves out the advice."""

    @property
    def reason(self) -> str:
        return self.args[0]

    def __str__(self) -> str:
        return f"{self.reason} Use the direct fit, which takes every row."


class Change(Enum):
    NONE = "{name}"
    LOG = "{log} {name}"
    RECIPROCAL = "1/{name}"
    LOG_GAP = "{log} |{name} − plateau|"


@dataclass(frozen=True)
class View:
    x: Change
    y: Change
    read_back: tuple[tuple[str, str], ...]
    """Each parameter as a formula in intercept, gradient and base."""

    @property
    def titles(self) -> tuple[str, str]:
        return self.x.value.format(name="x", log="log"), self.y.value.format(name="y", log="log")

    @property
    def title(self) -> str:
        return f"{self.titles[1]} against {self.titles[0]}"


VIEWS = {
    "line": View(Change.NONE, Change.NONE, (("a", "intercept"), ("b", "gradient"))),
    "exponential": View(Change.NONE, Change.LOG, (("a", "base^intercept"), ("b", "base^gradient"))),
    "logarithmic": View(Change.LOG, Change.NONE, (("a", "intercept"), ("b", "gradient/ln(base)"))),
    "power": View(Change.LOG, Change.LOG, (("a", "base^intercept"), ("b", "gradient"))),
    "michaelis_menten": View(
        Change.RECIPROCAL,
        Change.RECIPROCAL,
        (("vmax", "1/intercept"), ("km", "gradient/intercept")),
    ),
    "reciprocal": View(Change.RECIPROCAL, Change.NONE, (("a", "intercept"), ("b", "gradient"))),
    "reciprocal_one": View(Change.NONE, Change.RECIPROCAL, (("alpha", "gradient"),)),
    "decay": View(Change.NONE, Change.LOG_GAP, (("k", "-gradient*ln(base)"),)),
}
LOG_VIEWS = tuple(VIEWS)[:4]
_MOST_IN_SMALL_CHART = 150
ScaleFitter = Callable[[bool], Fit]
"""Fits the view's family, on the log scale or not."""


@dataclass(frozen=True, eq=False, repr=False)
class Straightened:
    family: Family
    data: Dataset
    base: float
    x: Array
    y: Array
    """Both as changed."""
    line: Line
    direct: Fit
    fit: Fit
    """The log fit, where the view logs y. Other views are displays, and this is the direct fit."""

    @property
    def view(self) -> View:
        return VIEWS[self.family.id]

    @property
    def gradient(self) -> float:
        return self.line.slope

    @property
    def intercept(self) -> float:
        return self.line.intercept

    @cached_property
    def titles(self) -> tuple[str, str]:
        x_axis, log = self.data.x_axis, log_name(self.base)
        x_name = f"{x_axis.name} ({x_axis.unit_name}s)" if x_axis.is_time else x_axis.name
        return self.view.x.value.format(name=x_name, log=log), self.view.y.value.format(
            name=self.data.y_axis.name, log=log
        )

    def table(self, most: int = 1000) -> pd.DataFrame:
        """The first rows, before and after the change."""
        data, some = self.data, np.arange(min(len(self.data), most))
        columns = {"x": data.x[some], "y": data.y[some]}
        for name, change, values in (("x", self.view.x, self.x), ("y", self.view.y, self.y)):
            columns[change.value.format(name=name, log=log_name(self.base))] = values[some]
        return pd.DataFrame(columns, pd.Index(data.labels(some), name="row"))

    @cached_property
    def small_chart(self) -> Chart:
        return self.drawn(80, is_small=True)

    @cached_property
    def chart(self) -> Chart:
        return self.drawn(220)

    @cached_property
    def curve_chart(self) -> Chart:
        """On the original axes, with the direct fit dashed beside a log fit.

        The plain view is on those axes already, so it gets its gaps."""
        if self.view.x is self.view.y is Change.NONE:
            return gaps_chart(self.fit.estimate, 220)
        direct = None if self.fit is self.direct else self.direct.estimate
        return two_curves(self.fit.estimate, direct, ("log fit", "direct fit"), 220)

    def drawn(self, height: int, error: float = 0.0, is_small: bool = False) -> Chart:
        """With `error`, a bar of that size in y on each point, as the change distorts it."""
        some = thinned(self.data)
        some = some[:: 1 + len(some) // _MOST_IN_SMALL_CHART] if is_small else some
        x, ends = self.x[some], np.array([self.line.low, self.line.high])
        line = self.intercept + self.gradient * ends
        titles = self.view.titles if is_small else self.titles
        along: Ruler | str = titles[0]
        if self.view.x is Change.NONE:
            axis = self.data.x_axis
            along, x, ends = x_ruler(axis, ends), drawn_x(axis, x), drawn_x(axis, ends)
            along = replace(along, title=titles[0]) if is_small else along
        frame = pd.DataFrame({"x": x, "y": self.y[some], "row": self.data.labels(some).astype(str)})
        if error:
            y = self.data.y[some]
            frame["error"] = error / (
                y**2
                if self.view.y is Change.RECIPROCAL
                else np.abs(self.base ** self.y[some]) * math.log(self.base)
            )
        return scatter(
            frame,
            along,
            titles[1],
            height,
            pd.DataFrame({"x": ends, "y": line}),
            colour_of(self.family),
        )

    def __repr__(self) -> str:
        numbers = f"gradient {figure(self.gradient)}, intercept {figure(self.intercept)}"
        return (
            f"{self.titles[1]} against {self.titles[0]}: {numbers}, R²"
            f" {figure(self.line.r2)}\n{self.fit.equation()}"
        )


def straightened(data: Dataset, family: str, base: float, fitter: ScaleFitter) -> Straightened:
    if family not in VIEWS:
        raise InputError(
            f"No change of axes makes {family} straight. Choose from {', '.join(VIEWS)}."
        )
    if not (isinstance(base, int | float) and 0 < base < math.inf and base != 1):
        raise InputError("The base must be a positive number other than 1, such as 10 or e.")
    view = VIEWS[family]
    if data.x_axis.is_date and view.x is not Change.NONE:
        raise NoView(f"{data.x_axis.name} holds dates, which have no logarithm or reciprocal.")
    x = _changed(data, view.x, data.x, data.x_axis.name, base)
    if view.y is Change.LOG_GAP:
        params = fitter(False).params
        gaps = (data.y - params["plateau"]) * np.sign(params["span"])
        y = _changed(
            data, Change.LOG, gaps, f"The gap from {data.y_axis.name} to its plateau", base
        )
    else:
        y = _changed(data, view.y, data.y, data.y_axis.name, base)
    direct = fitter(False)
    fit = fitter(True) if view.y is Change.LOG else direct
    return Straightened(FAMILIES[family], data, base, x, y, textbook_line(x, y), direct, fit)


def _changed(data: Dataset, change: Change, values: Array, name: str, base: float) -> Array:
    if change is Change.NONE:
        return values
    is_log = change is Change.LOG
    bad = values <= 0 if is_log else values == 0
    if bad.any():
        fault, lacks = ("zero or negative", "logarithm") if is_log else ("zero", "reciprocal")
        raise NoView(f"{name} is {fault} in {data.name_rows(bad)}, so it has no {lacks}.")
    return np.log(values) / math.log(base) if is_log else 1 / values
