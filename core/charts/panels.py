"""Small multiples: the gaps of several families, and the curves of many groups."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..estimation.estimate import Estimate
from ..formula.tape import Array
from .curves import (
    LINE,
    Look,
    add_zero,
    curve_frame,
    curve_grid,
    gap_frame,
    gap_ruler,
    shown_points,
)
from .palette import INK, by_name, colour_of
from .points import dots, thinned
from .vega import Chart, Plot, Ruler, Spec, chart, x_ruler

_MOST_IN_PANEL = 250
_INSET = 0.08
_COLUMNS = 4
_LABEL: Spec = {"type": "text", "color": INK, "fontSize": 13, "baseline": "top"}


def _few(frame: pd.DataFrame) -> pd.DataFrame:
    return frame[:: 1 + len(frame) // _MOST_IN_PANEL]


def _share(values: Any, ruler: Ruler) -> Array:
    """Where values lie along a panel, from 0 to 1."""
    along = np.array([ruler.low, ruler.high, *values])
    along = np.arcsinh(along / ruler.linear_below) if ruler.linear_below else along
    return _INSET + (1 - 2 * _INSET) * (along[2:] - along[0]) / (along[1] - along[0])


def _without_ticks(plot: Plot, *channels: str) -> None:
    for _, layer in plot.layers:
        for channel in set(channels) & set(layer["encoding"]):
            layer["encoding"][channel]["axis"] |= {"labels": False, "ticks": False, "grid": False}


def _add_frames(plot: Plot, corners: pd.DataFrame, label_limit: str) -> None:
    plot.add(corners, {"type": "rect", "color": INK, "opacity": 0.07})
    names = pd.DataFrame(
        {"x": (corners["x"] + corners["x2"]) / 2, "y": corners["y2"], "name": corners["name"]}
    )
    plot.add(names, {**_LABEL, "dy": 3, "limit": {"expr": label_limit}}, text={"field": "name"})


def gaps_side_by_side(estimates: Sequence[Estimate]) -> Chart:
    """Panels are laid along one axis, since Vega-Lite's facets cannot follow the page's width."""
    frames, names = [], [estimate.family.title for estimate in estimates]
    for place, estimate in enumerate(estimates):
        frame = _few(gap_frame(estimate))
        across = _share(frame["x"], x_ruler(estimate.data.x_axis, estimate.data.x_range))
        frames.append(frame.assign(x=place + across, family=names[place]))
    gaps = pd.concat(frames, ignore_index=True)
    up = gap_ruler(estimates[0], gaps["y"])
    title = f"{estimates[0].data.x_axis.name}, in each panel"
    plot = Plot(Ruler(title, 0, len(estimates)), replace(up, high=1.45 * up.high), 130)
    left = np.arange(len(estimates))
    corners = pd.DataFrame(
        {"x": left + 0.02, "x2": left + 0.98, "y": up.low, "y2": plot.y.high, "name": names}
    )
    _add_frames(plot, corners, f"width/{len(estimates)} - 8")
    add_zero(plot)
    colours = by_name(
        "family", names, [colour_of(estimate.family) for estimate in estimates], legend=False
    )
    tips = [{"field": "family"}, {"field": "row"}, up.tip("y")]
    plot.add(gaps, dots(len(gaps) // 2), color=colours, tooltip=tips)
    _without_ticks(plot, "x")
    return chart(plot)


def small_multiples(curves: Mapping[str, Estimate], look: Look) -> Chart:
    """A panel for each group, all on the same two scales."""
    first = next(iter(curves.values()))
    datasets = [curve.data for curve in curves.values()]
    along = x_ruler(
        first.data.x_axis, *(data.x[thinned(data)] for data in datasets), log=look.log_x
    )
    up = Ruler.around("", *(data.y[thinned(data)] for data in datasets))
    up = replace(up, high=up.high + 0.2 * (up.high - up.low))
    rows = -(-len(curves) // _COLUMNS)
    column, row = np.arange(len(curves)) % _COLUMNS, rows - 1 - np.arange(len(curves)) // _COLUMNS
    points: list[pd.DataFrame] = []
    lines: list[pd.DataFrame] = []
    for place, (label, curve) in enumerate(curves.items()):
        line = curve_frame(curve, curve_grid(curve, *curve.data.x_range, look.log_x), up)
        line["y"] = line["y"].where(line["y"].between(up.low, up.high))
        for frames, frame in ((points, _few(shown_points(curve.data, look.means))), (lines, line)):
            x, y = column[place] + _share(frame["x"], along), row[place] + _share(frame["y"], up)
            frames.append(frame.assign(x=x, y=y, value=frame["y"], group=label))
    titles = (f"{axis.name}, in each panel" for axis in (first.data.x_axis, first.data.y_axis))
    plot = Plot(Ruler(next(titles), 0, _COLUMNS), Ruler(next(titles), 0, rows), 120 * rows)
    corners = {"x": column + 0.02, "x2": column + 0.98, "y": row + 0.02, "y2": row + 0.98}
    _add_frames(plot, pd.DataFrame({**corners, "name": list(curves)}), f"width/{_COLUMNS} - 8")
    mark = {**LINE, "strokeWidth": 2, "color": colour_of(first.family)}
    plot.add(pd.concat(lines, ignore_index=True), mark, detail={"field": "group"})
    tips = [
        {"field": "group"},
        {"field": "row"},
        replace(up, title=first.data.y_axis.name).tip("value"),
    ]
    plot.add(pd.concat(points, ignore_index=True), dots(1000) | {"opacity": 0.9}, tooltip=tips)
    _without_ticks(plot, "x", "y")
    return chart(plot)
