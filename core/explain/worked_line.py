"""The least-squares line, calculated step by step as a student would."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..figures import figure
from ..formula.tape import Array
from ..notices import InputError

_MOST_SHOWN = 1000
_ROUNDING = 1e-13


@dataclass(frozen=True)
class Line:
    x_mean: float
    y_mean: float
    sxx: float
    sxy: float
    slope: float
    intercept: float
    r2: float
    low: float
    high: float
    """The ends of x."""

    def at(self, x: float) -> float:
        return self.y_mean + self.slope * (x - self.x_mean)


def textbook_line(x: Array, y: Array) -> Line:
    """By the textbook's sums, unweighted, so that every step can be checked by hand."""
    low, high = float(x.min()), float(x.max())
    if low == high:
        raise InputError(
            "A line needs at least two different values of x. Add rows at other values."
        )
    x_mean, y_mean = float(x.mean()), float(y.mean())
    across, up = x - x_mean, y - y_mean
    sxx, sxy, syy = float(across @ across), float(across @ up), float(up @ up)
    sxy *= abs(sxy) > _ROUNDING * sxx**0.5 * float(y @ y) ** 0.5
    slope = sxy / sxx + 0.0
    intercept = y_mean - slope * x_mean
    intercept *= abs(intercept) > _ROUNDING * abs(y_mean)
    r2 = min(slope * sxy / syy, 1.0) if syy else 1.0
    return Line(x_mean, y_mean, sxx, sxy + 0.0, slope, intercept + 0.0, r2, low, high)


@dataclass(frozen=True)
class WorkedLine:
    line: Line
    table: pd.DataFrame
    """The first rows, with each one's part in the sums and its residual."""
    steps: tuple[str, ...]
    slope_meaning: str
    intercept_meaning: str


def worked_line(data: Dataset) -> WorkedLine:
    x_axis, y_axis, (low, high) = data.x_axis, data.y_axis, data.x_range
    line = textbook_line(data.x, data.y)
    slope, intercept = line.slope, line.intercept
    x, y = data.x[:_MOST_SHOWN], data.y[:_MOST_SHOWN]
    across, up = x - line.x_mean, y - line.y_mean
    residual = up - slope * across
    residual *= np.abs(residual) > _ROUNDING * np.abs(y)
    columns = {"x": x, "y": y, "x − x̄": across, "y − ȳ": up}
    columns |= {"(x − x̄)²": across**2, "(x − x̄)(y − ȳ)": across * up}
    columns |= {"line": y - residual, "residual": residual}
    numbers = line.x_mean, line.y_mean, line.sxx, line.sxy, slope, intercept
    mean_x, mean_y, sxx, sxy, b, a = (figure(number, 6) for number in numbers)
    steps = (
        f"x̄ = {mean_x} and ȳ = {mean_y}",
        f"Sxx = Σ(x − x̄)² = {sxx}",
        f"Sxy = Σ(x − x̄)(y − ȳ) = {sxy}",
        f"slope b = Sxy / Sxx = {sxy} / {sxx} = {b}",
        f"intercept a = ȳ − b·x̄ = {mean_y} − ({b} × {mean_x}) = {a}",
    )
    change = (
        f"{'rises' if slope > 0 else 'falls'} by {y_axis.say_amount(abs(slope))} {x_axis.say_per()}"
    )
    slope_meaning = (
        f"The slope: along the line, {y_axis.short_name}"
        f" {change if slope else 'neither rises nor falls'}."
    )
    intercept_meaning = (
        f"The intercept: the line gives {y_axis.say_amount(intercept)} {x_axis.say_at(0)}."
    )
    if not low <= 0 <= high:
        intercept_meaning = (
            f"The intercept means nothing here: it is the line's value {x_axis.say_at(0)}, and the "
            f"data only run from {x_axis.say(low)} to {x_axis.say(high)}. It just sets the height."
        )
    table = pd.DataFrame(columns, index=pd.Index(data.rows[:_MOST_SHOWN], name="row"))
    return WorkedLine(line, table, steps, slope_meaning, intercept_meaning)
