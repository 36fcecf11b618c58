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


def headline(found: Straightened) -> str:
    x, y = found.titles
    r2 = found.line.r2
    grade = "straight" if r2 > 0.99 else "roughly straight" if r2 > 0.9 else "not very straight"
    if r2 <= 0.9 or (found.fit.pattern.is_present and r2 < 0.9999):
        bends = "bends" if found.fit.pattern.is_present else f"is {grade}"
        return (
            f"The plot of {y} against {x} {bends} (R² {figure(r2)}), so"
            f" {with_article(found.family.name)} is at best a rough guide."
        )
    meaning = in_words(found.fit.estimate)
    opening = (
        f"The plot of {y} against {x} is {grade}, which means {with_article(found.family.name)}"
    )
    return f"{opening}: {meaning}." if meaning else f"{opening}."


def _digits(found: Straightened) -> int:
    """With x far from 0, the gradient and the intercept nearly cancel, and need more digits."""
    line = found.line
    distance = max(abs(line.low), abs(line.high)) / (line.high - line.low)
    return 4 + (math.ceil(math.log10(distance)) if distance > _FAR_FROM_ZERO else 0)


def read_back(found: Straightened) -> dict[str, float]:
    values = {"intercept": found.intercept, "gradient": found.gradient, "base": found.base}
    return {name: float(evaluate(expression(text), values)) for name, text in found.view.read_back}


def steps(found: Straightened) -> Iterator[str]:
    digits, log = _digits(found), log_name(found.base)
    gradient, intercept = figure(found.gradient, digits), figure(found.intercept, digits)
    x, y = found.titles
    yield (
        f"Plot {y} against {x}, and fit a straight line: gradient {gradient}, intercept"
        f" {intercept}."
    )
    if found.view.y is Change.LOG:
        right = f"{log} a + b × {log} x" if found.view.x is Change.LOG else f"{log} a + x × {log} b"
        yield (
            f"Taking logarithms of y = {found.family.formula.replace('*', '·')} gives {log} y ="
            f" {right}."
        )
    words = {"base": base_name(found.base)}
    numbers = words | {"gradient": gradient, "intercept": intercept}
    for (name, text), value in zip(found.view.read_back, read_back(found).values(), strict=True):
        tree = expression(text)
        signed = {n: f"({v})" if v[0] == "-" and tree.args else v for n, v in numbers.items()}
        sides = [render(tree, names=words), render(tree, names=signed)]
        shown = figure(value, digits + 2 * (abs(value - 1) < 0.1))
        sides += [shown] if value and math.isfinite(value) else []
        yield f"{name} = " + " = ".join(dict.fromkeys(sides)).replace("*", " × ")
    if found.view.y in (Change.LOG, Change.NONE):
        yield f"So {found.fit.equation()}. {found.fit.data.x_axis.note}".strip()


def side_by_side(found: Straightened) -> pd.DataFrame:
    """The parameters from the straight line, beside those of the direct fit."""
    is_log = found.view.y is Change.LOG
    first = (
        "log fit (a calculator or a spreadsheet trendline)" if is_log else "from the straight line"
    )
    own = found.fit.params if is_log else read_back(found)
    rows = {first: dict(own), "direct fit": {name: found.direct.params[name] for name in own}}
    if is_log:
        for row, fit in zip(rows.values(), (found.fit, found.direct), strict=True):
            row["sum of squared gaps in y"] = shown_rss(fit.estimate)
    return pd.DataFrame(rows).T.rename_axis("fit")


def which_fit(found: Straightened) -> str:
    if found.view.y is not Change.LOG:
        return (
            "This view is for display only. It stretches the errors of some points far more than "
            "others, so take the numbers from the direct fit."
        )
    x = np.linspace(*found.data.x_range, 101)
    at = found.data.x_axis.values(x)
    logged, direct = (
        own.estimate.curve(own.data.x_axis.numbers(at)) for own in (found.fit, found.direct)
    )
    apart = np.abs(direct - logged) / logged
    if apart.max() < _NO_DIFFERENCE:
        return "Here the log fit and the direct fit give the same curve."
    where = found.data.x_axis.say_at(x[apart.argmax()])
    lead = found.direct.aic - found.fit.aic
    if abs(lead) < _CLEAR_AIC:
        suits = "These data cannot say which suits their scatter better."
    elif lead > 0:
        suits = "The scatter grows in step with y, so the log fit suits it better."
    else:
        suits = "The scatter does not grow in step with y, so the direct fit suits it better."
    return f"The two fits differ by up to {percent(apart.max(), 2)}, {where}. {suits}"


def equal_error(found: Straightened) -> float:
    """A size of error in y that shows on the changed axis without swamping it."""
    if found.view.y is Change.RECIPROCAL:
        return 0.25 * float(np.abs(found.data.y).min())
    return 0.4 * float(found.base ** found.y.min())


def unequal_errors(found: Straightened, error: float) -> str:
    y = found.data.y_axis
    return (
        f"Each bar is the same error in {y.short_name}, ±{y.say_amount(rounded(error, 2))}. After"
        " the transform the bars differ, yet the straight line counts all its gaps alike. So it"
        " follows the points with long bars more closely than they deserve, unless the real errors"
        f" grow with {y.short_name} too."
    )


def mistakes(found: Straightened, at: float) -> list[Mistake]:
    """For a view that logs y, with `at` the x of a prediction, in the data's own numbers."""
    data, base, log = found.data, found.base, log_name(found.base)
    is_power = found.view.x is Change.LOG
    at = data.x_range[1] if is_power and at <= 0 else at
    logged = found.intercept + found.gradient * (math.log(at, base) if is_power else at)
    y, where, raised = data.y_axis, data.x_axis.say_at(at), base_name(base)
    with np.errstate(over="ignore"):
        right, unlogged = (y.say(float(own)) for own in np.power(base, [logged, found.gradient]))
    line = textbook_line(data.x, data.y)
    gradient = figure(found.gradient)
    if is_power:
        misread = (
            f"On log-log axes the gradient is b itself, {gradient}. Undoing a logarithm, as for an"
            f" exponential, would give {raised}^{gradient} = {unlogged}."
        )
    else:
        misread = (
            f"The gradient, {gradient}, is {log} b, not b. b is {raised}^{gradient} ="
            f" {figure(read_back(found)['b'], _digits(found))}."
        )
    return [
        Mistake(
            "A line through curved data",
            f"A line through the raw points gives {y.say(line.at(at))} {where}, not {right}.",
        ),
        Mistake("The gradient read as b", misread),
        Mistake("The wrong variable logged", _wrong_variable(found, at, right)),
        Mistake(
            "The logarithm given as the prediction",
            capitalised(
                f"{where} the line gives {figure(logged)}. That is {log} {y.short_name}; the answer"
                f" is {raised}^{figure(logged)} = {right}."
            ),
        ),
    ]


def _wrong_variable(found: Straightened, at: float, right: str) -> str:
    data = found.data
    x, y, where = data.x_axis.short_name, data.y_axis.short_name, data.x_axis.say_at(at)
    if found.view.x is Change.LOG:
        with np.errstate(over="ignore"):
            wrong = float(np.power(found.base, textbook_line(data.x, found.y).at(at)))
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
