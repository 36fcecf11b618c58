"""A straightened view in words: the working, the two fits side by side, and the usual mistakes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..explain.meaning import in_words, with_article
from ..explain.worked_line import textbook_line
from ..figures import base_name, capitalised, figure, log_name, percent, rounded
from ..formula.parse import expression
from ..formula.render import render
from ..formula.tape import evaluate
from ..inference.summary import shown_rss
from .views import Change, Straightened

_CLEAR_AIC = 2.0
_NO_DIFFERENCE = 1e-4
_FAR_FROM_ZERO = 2.0


@dataclass(frozen=True)
class Mistake:
    title: str
    message: str


def headline(straight: Straightened) -> str:
    x, y = straight.titles
    r2 = straight.line.r2
    grade = "straight" if r2 > 0.99 else "roughly straight" if r2 > 0.9 else "not very straight"
    if r2 <= 0.9 or (straight.fit.pattern.is_present and r2 < 0.9999):
        bends = "bends" if straight.fit.pattern.is_present else f"is {grade}"
        return (
            f"The plot of {y} against {x} {bends} (R² {figure(r2)}), so"
            f" {with_article(straight.family.name)} is at best a rough guide."
        )
    meaning = in_words(straight.fit.estimate)
    opening = (
        f"The plot of {y} against {x} is {grade}, which means {with_article(straight.family.name)}"
    )
    return f"{opening}: {meaning}." if meaning else f"{opening}."


def _digits(straight: Straightened) -> int:
    """With x far from 0, the gradient and the intercept nearly cancel, and need more digits."""
    line = straight.line
    distance = max(abs(line.low), abs(line.high)) / (line.high - line.low)
    return 4 + (math.ceil(math.log10(distance)) if distance > _FAR_FROM_ZERO else 0)


def read_back(straight: Straightened) -> dict[str, float]:
    values = {"intercept": straight.intercept, "gradient": straight.gradient, "base": straight.base}
    return {
        name: float(evaluate(expression(text), values)) for name, text in straight.view.read_back
    }


def steps(straight: Straightened) -> Iterator[str]:
    digits, log = _digits(straight), log_name(straight.base)
    gradient, intercept = figure(straight.gradient, digits), figure(straight.intercept, digits)
    x, y = straight.titles
    yield (
        f"Plot {y} against {x}, and fit a straight line: gradient {gradient}, intercept"
        f" {intercept}."
    )
    if straight.view.y is Change.LOG:
        right = (
            f"{log} a + b × {log} x" if straight.view.x is Change.LOG else f"{log} a + x × {log} b"
        )
        yield (
            f"Taking logarithms of y = {straight.family.formula.replace('*', '·')} gives {log} y ="
            f" {right}."
        )
    words = {"base": base_name(straight.base)}
    numbers = words | {"gradient": gradient, "intercept": intercept}
    for (name, text), value in zip(
        straight.view.read_back, read_back(straight).values(), strict=True
    ):
        tree = expression(text)
        signed = {n: f"({v})" if v[0] == "-" and tree.args else v for n, v in numbers.items()}
        sides = [render(tree, names=words), render(tree, names=signed)]
        shown = figure(value, digits + 2 * (abs(value - 1) < 0.1))
        sides += [shown] if value and math.isfinite(value) else []
        yield f"{name} = " + " = ".join(dict.fromkeys(sides)).replace("*", " × ")
    if straight.view.y in (Change.LOG, Change.NONE):
        yield f"So {straight.fit.equation()}. {straight.fit.data.x_axis.note}".strip()


def side_by_side(straight: Straightened) -> pd.DataFrame:
    """The parameters from the straight line, beside those of the direct fit."""
    is_log = straight.view.y is Change.LOG
    first = (
        "log fit (a calculator or a spreadsheet trendline)" if is_log else "from the straight line"
    )
    params = straight.fit.params if is_log else read_back(straight)
    rows = {
        first: dict(params),
        "direct fit": {name: straight.direct.params[name] for name in params},
    }
    if is_log:
        for row, fit in zip(rows.values(), (straight.fit, straight.direct), strict=True):
            row["sum of squared gaps in y"] = shown_rss(fit.estimate)
    return pd.DataFrame(rows).T.rename_axis("fit")


def which_fit(straight: Straightened) -> str:
    if straight.view.y is not Change.LOG:
        return (
            "This view is for display only. It stretches the errors of some points far more than "
            "others, so take the numbers from the direct fit."
        )
    x = np.linspace(*straight.data.x_range, 101)
    at = straight.data.x_axis.values(x)
    logged, direct = (
        fit.estimate.curve(fit.data.x_axis.numbers(at)) for fit in (straight.fit, straight.direct)
    )
    apart = np.abs(direct - logged) / logged
    if apart.max() < _NO_DIFFERENCE:
        return "Here the log fit and the direct fit give the same curve."
    where = straight.data.x_axis.say_at(x[apart.argmax()])
    lead = straight.direct.aic - straight.fit.aic
    if abs(lead) < _CLEAR_AIC:
        suits = "These data cannot say which suits their scatter better."
    elif lead > 0:
        suits = "The scatter grows in step with y, so the log fit suits it better."
    else:
        suits = "The scatter does not grow in step with y, so the direct fit suits it better."
    return f"The two fits differ by up to {percent(apart.max(), 2)}, {where}. {suits}"


def equal_error(straight: Straightened) -> float:
    """A size of error in y that shows on the changed axis without swamping it."""
    if straight.view.y is Change.RECIPROCAL:
        return 0.25 * float(np.abs(straight.data.y).min())
    return 0.4 * float(straight.base ** straight.y.min())


def unequal_errors(straight: Straightened, error: float) -> str:
    y = straight.data.y_axis
    return (
        f"Each bar is the same error in {y.short_name}, ±{y.say_amount(rounded(error, 2))}. After"
        " the transform the bars differ, yet the straight line counts all its gaps alike. So it"
        " follows the points with long bars more closely than they deserve, unless the real errors"
        f" grow with {y.short_name} too."
    )


def mistakes(straight: Straightened, at: float) -> list[Mistake]:
    """For a view that logs y, with `at` the x of a prediction, in the data's own numbers."""
    data, base, log = straight.data, straight.base, log_name(straight.base)
    is_power = straight.view.x is Change.LOG
    at = data.x_range[1] if is_power and at <= 0 else at
    logged = straight.intercept + straight.gradient * (math.log(at, base) if is_power else at)
    y, where, raised = data.y_axis, data.x_axis.say_at(at), base_name(base)
    with np.errstate(over="ignore"):
        right, unlogged = (
            y.say(float(value)) for value in np.power(base, [logged, straight.gradient])
        )
    line = textbook_line(data.x, data.y)
    gradient = figure(straight.gradient)
    if is_power:
        misread = (
            f"On log-log axes the gradient is b itself, {gradient}. Undoing a logarithm, as for an"
            f" exponential, would give {raised}^{gradient} = {unlogged}."
        )
    else:
        misread = (
            f"The gradient, {gradient}, is {log} b, not b. b is {raised}^{gradient} ="
            f" {figure(read_back(straight)['b'], _digits(straight))}."
        )
    return [
        Mistake(
            "A line through curved data",
            f"A line through the raw points gives {y.say(line.at(at))} {where}, not {right}.",
        ),
        Mistake("The gradient read as b", misread),
        Mistake("The wrong variable logged", _wrong_variable(straight, at, right)),
        Mistake(
            "The logarithm given as the prediction",
            capitalised(
                f"{where} the line gives {figure(logged)}. That is {log} {y.short_name}; the answer"
                f" is {raised}^{figure(logged)} = {right}."
            ),
        ),
    ]


def _wrong_variable(straight: Straightened, at: float, right: str) -> str:
    data = straight.data
    x, y, where = data.x_axis.short_name, data.y_axis.short_name, data.x_axis.say_at(at)
    if straight.view.x is Change.LOG:
        with np.errstate(over="ignore"):
            wrong = float(np.power(straight.base, textbook_line(data.x, straight.y).at(at)))
        return (
            f"Logging only {y}, and not {x}, fits an exponential. It gives {data.y_axis.say(wrong)}"
            f" {where}, not {right}."
        )
    usable = data.x > 0
    if at <= 0 or len(np.unique(data.x[usable][:1000])) < 2:
        return (
            f"Logging {x} in place of {y} cannot even be done here: 0 and negative numbers have no"
            " logarithm."
        )
    wrong = textbook_line(np.log(data.x[usable]), data.y[usable]).at(math.log(at))
    lost = (
        ""
        if usable.all()
        else f" It also loses {data.name_rows(~usable)}, where {x} has no logarithm."
    )
    return f"Logging {x} in place of {y} gives {data.y_axis.say(wrong)} {where}, not {right}.{lost}"
