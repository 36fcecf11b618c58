"""Colours from Okabe and Ito's and Paul Tol's colour-blind-safe sets that show on both themes."""

from collections.abc import Sequence
from zlib import crc32

from ..families.catalogue import FAMILIES
from ..families.family import Family
from .vega import Spec

COLOURS = (
    "#E69F00", "#2F80C8", "#CC79A7", "#009E73", "#D55E00", "#33A6D6", "#999933",
    "#AA4499", "#44AA99", "#EE6677", "#7B6FD0", "#66A61E", "#EE3377", "#B07D48",
)  # fmt: skip
INK = "#6E7887"
"""For points, rules and labels."""
WARNING = "#D55E00"
_GROUP_COLOURS = [COLOURS[place] for place in (1, 4, 3, 2, 0, 10, 5, 6)]
_SHAPES = [
    "circle",
    "square",
    "triangle-up",
    "diamond",
    "cross",
    "triangle-down",
    "triangle-left",
    "triangle-right",
]
MOST_GROUPS_TOGETHER = len(_GROUP_COLOURS)


def colour_of(family: Family) -> str:
    place = crc32(family.id.encode()) if family.is_typed else list(FAMILIES).index(family.id)
    return COLOURS[place % len(COLOURS)]


def by_name(
    name: str, labels: Sequence[str], values: Sequence[object], legend: bool = True
) -> Spec:
    encoding = {
        "field": name,
        "type": "nominal",
        "scale": {"domain": list(labels), "range": list(values)},
    }
    return encoding if legend else {**encoding, "legend": None}


def dashes(
    name: str, labels: Sequence[str], patterns: Sequence[Sequence[int]], legend: bool = True
) -> Spec:
    symbols = {"symbolType": "stroke", "symbolSize": 700, "symbolStrokeWidth": 2}
    return {**by_name(name, labels, patterns), "legend": symbols if legend else None}


def group_colour(labels: Sequence[str]) -> Spec:
    return by_name("group", labels, _GROUP_COLOURS)


def group_shape(labels: Sequence[str]) -> Spec:
    return by_name("group", labels, _SHAPES)
