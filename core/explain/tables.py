"""Tables as people read them: text, in the user's units, with no NaN."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ..estimation.estimate import Estimate
from ..families.family import Measure
from ..figures import UNKNOWN, digits_within, figure, percent
from ..formula.parse import expression
from ..inference.derived import quantities
from ..inference.prediction import is_beyond
from ..inference.summary import r_squared, shown_rss
from ..notices import counted
from .meaning import meanings, say_interval, say_measure


def interval_title(level: float) -> str:
    return f"{percent(level)} interval"


def say_estimate(value: float, low: float, high: float) -> tuple[str, str]:
    """A value and its interval, with enough digits to tell the three apart."""
    digits = digits_within(value, high - low) if high - low > 1e-9 * abs(value) else 6
    return figure(value, digits), say_interval(figure(low, digits), figure(high, digits))


def parameter_table(
    estimate: Estimate, intervals: pd.DataFrame, derived: pd.DataFrame, level: float
) -> pd.DataFrame:
    errors, said = (
        dict(zip(estimate.problem.free, estimate.errors, strict=True)),
        meanings(estimate),
    )
    is_exact = (
        estimate.is_exact
        and estimate.df > 0
        and estimate.known_scatter is None
        and not estimate.data.known_errors
    )
    rows, sizes = {}, set(map(abs, estimate.params.values()))
    for name, value in estimate.params.items():
        shown, interval = say_estimate(value, *intervals.loc[name])
        if name not in errors:
            rows[name] = shown, UNKNOWN, "fixed", said.get(name, "")
        elif is_exact and estimate.is_sound:
            rows[name] = shown, "0", "exact", said.get(name, "")
        else:
            rows[name] = shown, figure(errors[name], 3), interval, said.get(name, "")
    for quantity in quantities(estimate) if estimate.is_sound else ():
        is_dated = quantity.record.measure is Measure.PLACE and estimate.data.x_axis.is_restated
        if (
            len(expression(quantity.record.formula).names) == 1
            and abs(quantity.value) in sizes
            and not is_dated
        ):
            continue  # a parameter under another name
        numbers = derived.loc[quantity.record.name].to_numpy()
        shown, low, high = (
            say_measure(estimate, quantity.record.measure, float(end)) for end in numbers
        )
        rows[quantity.record.name] = shown, "", "exact" if is_exact else say_interval(low, high), ""
    titles = ["value", "standard error", interval_title(level), "meaning"]
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="parameter"), titles)


def goodness(estimate: Estimate) -> str:
    name, size = "Sum of squared gaps", shown_rss(estimate)
    if estimate.data.known_errors and size:
        name, size = "χ²", estimate.solution.rss
    sizes = f"{name} {figure(size)}, R² {figure(r_squared(estimate))}"
    return (
        f"{sizes}, with {counted(estimate.df, 'degree')} of freedom." if estimate.df >= 0 else sizes
    )


def say_effective_x(estimate: Estimate, table: pd.DataFrame, level: float) -> Iterator[str]:
    """`table` is as `Fit.ec` gives it."""
    axis = estimate.data.x_axis
    for share, row in zip(table.index, table.to_numpy(), strict=True):
        x, low, high = axis.numbers(row)
        beyond = " That is beyond the data." if is_beyond(estimate, x) else ""
        interval = say_interval(axis.say(low), axis.say(high))
        yield f"EC{share:g} is {axis.say_amount(x)} ({interval_title(level)}: {interval}).{beyond}"


def shown_recovery(table: pd.DataFrame) -> pd.DataFrame:
    titles = {
        "y": "mean y",
        "read_back": "read back",
        "recovery_percent": "recovery %",
        "cv_percent": "CV %",
        "off_curve": "off the curve",
    }
    return as_text(table.rename(columns=titles)).rename(index=figure).rename_axis("standard")


def as_text(table: pd.DataFrame, digits: int = 4) -> pd.DataFrame:
    def cell(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if pd.isna(value):
            return UNKNOWN
        return figure(value, digits) if isinstance(value, float) else str(value)

    return table.astype(object).map(cell)


def printed(table: pd.DataFrame) -> str:
    return as_text(table).rename_axis(index=None).to_string(max_rows=30)
