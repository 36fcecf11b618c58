"""A chart is a plain Vega-Lite spec: building it through Altair would take longer than the fit.

Field names are fixed. Users' text goes only into titles and data, where it stays text.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..data.axis import Axis
from ..formula.tape import Array

if TYPE_CHECKING:
    import altair as alt

Spec = dict[str, Any]
_MARGIN = 0.04
_EXPORT_WIDTH = 640
_LEGEND = {"orient": "top", "title": None, "labelLimit": 160, "columns": 3, "offset": 4}
_LAYOUT: Spec = {
    "autosize": {"type": "fit-x", "contains": "padding"},
    "padding": {"left": 2, "right": 8, "top": 6, "bottom": 2},
    "config": {"aria": False, "legend": _LEGEND},
}
_AXIS = {
    "tickCount": 6,
    "labelOverlap": True,
    "labelSeparation": 8,
    "labelPadding": 5,
    "titlePadding": 8,
}
_SYMBOLS_IN_TOOLTIPS = str.maketrans("\\\"'", "∖″′")
"""Vega-Lite pastes a tooltip's title into an expression, where these would end the string."""


@dataclass(frozen=True, eq=False)
class Chart:
    spec: Spec
    """Its "datasets" are DataFrames."""
    note: str = ""
    """What a reader must be told, such as that only some of the points are drawn."""

    def standalone(self, width: int = _EXPORT_WIDTH) -> Spec:
        frames = self.spec["datasets"].items()
        rows = {
            name: json.loads(frame.to_json(orient="records", double_precision=15))
            for name, frame in frames
        }
        axis = {
            "gridColor": "#e8eaed",
            "labelFontSize": 12,
            "titleFontSize": 13,
            "titleFontWeight": "normal",
        }
        config = {
            **self.spec["config"],
            "axis": axis,
            "view": {"continuousWidth": width, "stroke": None},
        }
        return {**self.spec, "datasets": rows, "config": config}

    def altair(self) -> alt.Chart:
        import altair as alt  # slow to import, and the pages never need it

        return alt.Chart.from_dict(self.standalone())

    def svg(self, width: int = _EXPORT_WIDTH) -> str:
        import vl_convert

        return vl_convert.vegalite_to_svg(self.standalone(width), allowed_base_urls=[])

    def png(self) -> bytes:
        import vl_convert

        return vl_convert.vegalite_to_png(self.standalone(), scale=2, allowed_base_urls=[])


@dataclass(frozen=True)
class Ruler:
    """One axis of a chart, in drawn values: dates are milliseconds since 1970."""

    title: str
    low: float
    high: float
    is_date: bool = False
    linear_below: float = 0.0
    """Above 0, the axis is logarithmic beyond this, so that a zero dose still shows."""
    is_shown: bool = True

    @staticmethod
    def around(title: str, *values: Any, is_date: bool = False) -> Ruler:
        every = np.concatenate([np.ravel(value) for value in values]).astype(float)
        every = every[np.isfinite(every)]
        low, high = (float(every.min()), float(every.max())) if len(every) else (0.0, 0.0)
        margin = _MARGIN * (high - low) or 0.1 * abs(high) or 1.0
        return Ruler(title, low - margin, high + margin, is_date)

    def clamp(self, values: Array) -> Array:
        """A curve that shoots off is cut well outside the view, where it can still be drawn."""
        reach = 20 * (self.high - self.low)
        return np.clip(values, self.low - reach, self.high + reach)

    def encode(self, name: str) -> Spec:
        scale: Spec = {"domain": [self.low, self.high], "nice": False}
        axis: Spec = {"title": self.title, **_AXIS}
        size = max(abs(self.low), abs(self.high))
        if self.is_date:
            ends = np.datetime_as_string(np.array(scale["domain"]).astype("M8[ms]"), timezone="UTC")
            scale |= {"type": "utc", "domain": ends.tolist()}
        elif self.linear_below:
            scale |= {"type": "symlog", "constant": self.linear_below}
            axis |= {"values": self._decades(), "format": ".3~g" if 1e-4 < size < 1e3 else ".1~e"}
        else:
            axis["format"] = "~f" if 1e-3 < size < 1e4 else ",~f" if 1e4 <= size < 1e10 else "~e"
        if not self.is_shown:
            axis |= {"title": None, "labels": False, "ticks": False}
        kind = "temporal" if self.is_date else "quantitative"
        return {"field": name, "type": kind, "scale": scale, "axis": axis}

    def _decades(self) -> list[float]:
        first = np.log10(max(self.low, 2 * self.linear_below))
        powers = 10.0 ** np.arange(np.floor(first), np.log10(self.high) + 1)
        marks = np.outer(powers, [1, 2, 5] if len(powers) < 4 else [1]).ravel()
        ticks = marks[(marks >= 10**first) & (marks <= self.high)].tolist()
        return [0.0, *ticks] if self.low <= 0 else ticks

    def tip(self, name: str) -> Spec:
        # The space stops a column called "image" or "title" from having a special meaning.
        title = " ".join(self.title.translate(_SYMBOLS_IN_TOOLTIPS).split())
        title += " " if name == "x" else "  "
        if self.is_date:
            unit = "utcyearmonthdate" + (
                "hoursminutesseconds" if self.high - self.low < 2e9 else ""
            )
            return {"field": name, "type": "temporal", "timeUnit": unit, "title": title}
        return {"field": name, "type": "quantitative", "format": ".7~g", "title": title}


def drawn_x(axis: Axis, u: Any) -> Array:
    u = np.asarray(u, float)
    if axis.is_date:
        return 1000 * (axis.origin.timestamp() + u * axis.unit.total_seconds())
    return u if axis.is_time else axis.values(u)


def x_ruler(axis: Axis, *u: Any, log: bool = False) -> Ruler:
    title = f"{axis.name} ({axis.unit_name}s)" if axis.is_time and not axis.is_date else axis.name
    x = np.concatenate([drawn_x(axis, value).ravel() for value in u])
    x = x[np.isfinite(x)]
    if not (log and not axis.is_time and x.min() >= 0 and x.max() > 0):
        return Ruler.around(title, x, is_date=axis.is_date)
    least, has_zero = float(x[x > 0].min()), x.min() == 0
    constant = least / (5 if has_zero else 1e3)
    return Ruler(
        title, -constant / 4 if has_zero else least / 1.3, float(x.max()) * 1.3, False, constant
    )


@dataclass
class Plot:
    """Layers on one pair of axes."""

    x: Ruler
    y: Ruler
    height: int = 270
    layers: list[tuple[pd.DataFrame, Spec]] = field(default_factory=list)

    def add(
        self, frame: pd.DataFrame, mark: Spec, params: Spec | None = None, **encoding: Any
    ) -> None:
        """The frame's columns x, y, x2 and y2 are placed on the axes."""
        if not len(frame):
            return
        placed = {
            name: ruler.encode(name)
            for name, ruler in (("x", self.x), ("y", self.y))
            if name in frame
        }
        placed |= {name: {"field": name} for name in ("x2", "y2") if name in frame}
        layer = {"mark": {"clip": mark["type"] != "point", **mark}, "encoding": placed | encoding}
        self.layers.append((frame, layer | ({"params": [params]} if params else {})))

    def tips(self, *others: str) -> list[Spec]:
        return [
            self.x.tip("x"),
            self.y.tip("y"),
            *({"field": name, "type": "nominal"} for name in others),
        ]


def chart(*plots: Plot, note: str = "") -> Chart:
    """One plot, or several stacked."""
    datasets: dict[str, pd.DataFrame] = {}
    views = []
    for plot in plots:
        layers = []
        for frame, layer in plot.layers:
            name = next((n for n, known in datasets.items() if known is frame), f"d{len(datasets)}")
            datasets[name] = frame
            layers.append({"data": {"name": name}, **layer})
        views.append({"height": plot.height, "layer": layers})
    spec: Spec = views[0] if len(views) == 1 else {"vconcat": views, "spacing": 14}
    return Chart({**spec, **_LAYOUT, "datasets": datasets}, note)
