"""What to say beside a prediction: how far beyond the data it is, and how it was worked out."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..estimation.estimate import Estimate
from ..figures import base_name, figure, log_name, percent
from ..inference.landmarks import Landmarks
from ..inference.prediction import is_beyond
from ..notices import listing


def band_meanings(estimate: Estimate, level: float) -> tuple[str, str]:
    centre = "median" if estimate.spec.log else "mean"
    y = estimate.data.y_axis.short_name
    return (
        f"The {percent(level)} confidence band holds the true {centre} {y}.",
        "The wider prediction band holds one new reading.",
    )


def why_no_interval(estimate: Estimate, knows_new_error: bool = False) -> str:
    """Empty where there is a prediction interval for any x."""
    if not estimate.is_sound:
        return "The data do not determine this curve's parameters, so there is no interval."
    if not estimate.scatter.variance >= 0:
        return "No degrees of freedom are left, so there is no interval."
    if estimate.is_exact and not estimate.data.known_errors:
        return "The fit is exact, so there is no scatter to make an interval from."
    if estimate.data.weights is not None and not knows_new_error:
        return "Each row has its own error, so a prediction interval needs that of the new reading."
    return ""


def beyond_the_data(
    estimate: Estimate, marks: Landmarks, x: float, rivals: Sequence[tuple[Estimate, float, bool]]
) -> Iterator[str]:
    """Nothing for an x within the data. Each rival has its value there, and is supported or not."""
    if not is_beyond(estimate, np.array(x)):
        return
    axis, y_axis, (low, high) = estimate.data.x_axis, estimate.data.y_axis, estimate.data.x_range
    edge, after = (high, True) if x > high else (low, False)
    share = f", {percent(abs(x - edge) / (high - low), 2)} of their range" if high > low else ""
    yield (
        f"This is beyond the data, which {'end' if after else 'start'} {axis.say_at(edge)}: "
        f"{axis.say_span(abs(x - edge))} {'past' if after else 'before'} them{share}. It assumes "
        f"that the {estimate.family.name} still holds there, and the data cannot show that."
    )
    openings = {
        True: "Other curves that the data support",
        False: "Curves that fit less well",
    }
    for kind, opening in openings.items():
        values = [
            f"{y_axis.say(y) if math.isfinite(y) else 'no value'} ({rival.family.name})"
            for rival, y, is_supported in rivals
            if is_supported == kind
        ]
        if values:
            yield f"{opening} give {listing(values)}."

    def on_the_way(places: np.ndarray) -> np.ndarray:
        return places[(places > min(edge, x)) & (places <= max(edge, x))][:: 1 if after else -1]

    for pole in on_the_way(marks.poles)[:2]:
        yield f"On the way, the curve shoots off to infinity at an asymptote {axis.say_at(pole)}."
    for turn in on_the_way(marks.turns)[:1]:
        height = y_axis.say_amount(float(estimate.curve(turn)))
        yield f"On the way, the curve turns round {axis.say_at(turn)}, at {height}."
    if math.isfinite(plateau := marks.plateaus[after]) and estimate.is_sound:
        yield (
            f"In this direction the curve levels off at an asymptote, {y_axis.say_amount(plateau)}."
        )


def why_undefined(estimate: Estimate, marks: Landmarks, x: float) -> str:
    axis = estimate.data.x_axis
    opening = f"The {estimate.family.name} has no value {axis.say_at(x)}"
    if np.isnan(estimate.curve(x)) and len(marks.edges):
        edge = marks.edges[np.abs(marks.edges - x).argmin()]
        edge = 0.0 if abs(edge) < 1e-12 * axis.spread else edge
        return f"{opening}: it is undefined {'below' if x < edge else 'above'} {axis.say(edge)}."
    return f"{opening}: it is infinite there, or too large to compute."


def why_no_solution(estimate: Estimate, marks: Landmarks, y: float) -> str:
    axis = estimate.data.y_axis
    curve = estimate.curve(marks.grid)
    curve = curve[~np.isnan(curve)]
    above = y >= curve.max() or (y > curve.min() and y > np.median(curve))
    reached = curve.max() if above else curve.min()
    opening = f"No {estimate.data.x_axis.short_name} gives {axis.say_amount(y)}"
    for plateau in marks.plateaus:
        if abs(plateau - reached) <= 1e-6 * axis.spread or abs(plateau - y) <= 1e-6 * axis.spread:
            side = "below" if above else "above"
            return f"{opening}: the curve stays {side} its plateau, {axis.say_amount(plateau)}."
    return (
        f"{opening}: the curve's {'highest' if above else 'lowest'} value is"
        f" {axis.say_amount(reached)}."
    )


def log_steps(estimate: Estimate, x: float, base: float) -> tuple[str, str] | None:
    """For an exponential or a power law: the value on the straight line, then the way back."""
    a, b = (estimate.params.get(name, math.nan) for name in "ab")
    is_power = estimate.family.id == "power"
    if not (is_power or estimate.family.id == "exponential") or not (
        a > 0 and (x if is_power else b) > 0
    ):
        return None
    log, raised = log_name(base), base_name(base)
    intercept = math.log(a, base)
    gradient, along = (b, math.log(x, base)) if is_power else (math.log(b, base), x)
    value = intercept + gradient * along
    # With x far from 0 the two terms nearly cancel, and need more digits to add up.
    digits = 4 + max(0, int(math.log10(max(abs(intercept), 1) / max(abs(value), 1)) + 0.7))
    across = (
        f"{log}({figure(x, 8)})" if is_power else figure(x, 8).join("()" if x < 0 else ("", ""))
    )
    y = estimate.data.y_axis
    return (
        (
            f"{log}({y.short_name}) = {figure(intercept, digits)} {'+' if gradient >= 0 else '−'} "
            f"{figure(abs(gradient), digits)} × {across} = {figure(value)}"
        ),
        f"{y.short_name} = {raised}^{figure(value)} = {y.say_amount(float(estimate.curve(x)))}",
    )
