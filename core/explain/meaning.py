"""What a fit's numbers mean, in the user's own names and units."""

import math
import re

from ..estimation.estimate import Estimate
from ..families.family import Measure
from ..figures import figure, percent
from ..inference.derived import quantities, value_of


def say_measure(estimate: Estimate, measure: Measure, value: float) -> str:
    x_axis = estimate.data.x_axis
    if not math.isfinite(value):
        return figure(value)
    match measure:
        case Measure.PLACE:
            return x_axis.say(value)
        case Measure.SPAN:
            return x_axis.say_span(value)
        case Measure.LEVEL:
            return estimate.data.y_axis.say_amount(value)
        case Measure.SHARE:
            return percent(value)
    return figure(value)


def _words(estimate: Estimate) -> dict[str, str]:
    x_axis, y_axis = estimate.data.x_axis, estimate.data.y_axis
    return {"x": x_axis.short_name, "y": y_axis.short_name, "per": x_axis.say_per()}


def _filled(template: str, words: dict[str, str]) -> str:
    return re.sub(r"\{([^{}]+)\}", lambda match: words[match[1]], template)


def meanings(estimate: Estimate) -> dict[str, str]:
    words = _words(estimate)
    return {name: _filled(text, words) for name, text in estimate.family.meanings.items()}


def in_words(estimate: Estimate) -> str:
    """The curve in one clause, such as "crop peaks at 7 when water is 5"; empty if it has none."""
    applying = (text for when, text in estimate.family.says.items() if value_of(estimate, when) > 0)
    template = next(applying, "")
    if not (template and estimate.is_sound):
        return ""
    words = {name: figure(value) for name, value in estimate.params.items()} | _words(estimate)
    for quantity in quantities(estimate):
        words[quantity.record.name] = say_measure(estimate, quantity.record.measure, quantity.value)
        if quantity.record.measure is Measure.PLACE:
            low, high = estimate.data.x_range
            is_forecast = "last" in quantity.record.formula
            beyond = "" if is_forecast or low <= quantity.value <= high else " (beyond the data)"
            words[quantity.record.name] = estimate.data.x_axis.say_at(quantity.value) + beyond
    return _filled(template, words)


def say_interval(low: str, high: str) -> str:
    if "∞" in low and "∞" in high:
        return "any value"
    if "∞" in low + high:
        return f"{low} or more (open)" if "∞" in high else f"{high} or less (open)"
    return "not known" if figure(math.nan) in (low, high) else f"{low} to {high}"


def with_article(name: str) -> str:
    return f"{'an' if name[0] in 'aeiou' and not name.startswith('one') else 'a'} {name}"
