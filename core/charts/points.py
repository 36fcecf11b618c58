"""The data's own points, thinned where there are too many to draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..data.axis import Axis
from ..data.dataset import Dataset
from ..formula.tape import Array
from .palette import INK, MOST_GROUPS_TOGETHER, group_colour, group_shape
from .vega import Chart, Plot, Ruler, Spec, chart, drawn_x, x_ruler

MOST_POINTS = 2000
_SLICES, _AT_RANDOM = 200, 700
PICK = "picked"
"""The name of the selection that a click on a point makes."""


def thinned(data: Dataset) -> Array:
    """The places of the rows to draw: the extremes of each slice of x, and others at random."""
    if len(data) <= MOST_POINTS:
        return np.arange(len(data))
    if "thinned" not in data.memo:
        x, y, (low, high) = data.x, data.y, data.x_range
        slices = ((x - low) * (_SLICES / (high - low) if high > low else 0)).astype(np.intp)
        chosen: list[Any] = [
            np.random.default_rng(0).integers(0, len(x), _AT_RANDOM),
            [x.argmin(), x.argmax()],
        ]
        for pick, start in ((np.maximum, -np.inf), (np.minimum, np.inf)):
            extremes = np.full(_SLICES + 1, start)
            pick.at(extremes, slices, y)
            places = np.flatnonzero(y == extremes[slices])
            chosen.append(places[np.unique(slices[places], return_index=True)[1]])
        data.memo["thinned"] = np.unique(np.concatenate(chosen))
    return data.memo["thinned"]


def thinning_note(datasets: Sequence[Dataset]) -> str:
    drawn, every = sum(len(thinned(data)) for data in datasets), sum(map(len, datasets))
    if drawn == every:
        return ""
    return f"{drawn:,} of the {every:,} points are drawn, with the extremes. Fits use every row."


def point_frame(data: Dataset, y: Array | None = None) -> pd.DataFrame:
    """`y` takes the place of the drawn rows' own."""
    some = thinned(data)
    x = drawn_x(data.x_axis, data.x[some])
    return pd.DataFrame(
        {"x": x, "y": data.y[some] if y is None else y, "row": data.labels(some).astype(str)}
    )


def mean_frame(data: Dataset) -> pd.DataFrame:
    """The mean at each x, with the standard deviation as `error`."""
    by_x = pd.Series(data.y).groupby(drawn_x(data.x_axis, data.x))
    means = by_x.agg(y="mean", error="std", row="size").rename_axis("x").reset_index()
    return means.assign(row="mean of " + means["row"].astype(str))


def has_replicates(data: Dataset) -> bool:
    return len(data) <= MOST_POINTS and len(np.unique(data.x)) < len(data)


def dots(count: int) -> Spec:
    size, opacity = (70, 0.95) if count <= 40 else (36, 0.8) if count <= 400 else (14, 0.55)
    return {"type": "point", "filled": True, "size": size, "opacity": opacity, "color": INK}


def add_points(plot: Plot, frame: pd.DataFrame, groups: Sequence[str] = ()) -> None:
    """A column `error` draws bars, and `group` gives each of `groups` its colour and shape."""
    colour = {"color": group_colour(groups)} if groups else {}
    if "error" in frame:
        bars = frame.assign(y=frame["y"] - frame["error"], y2=frame["y"] + frame["error"]).dropna()
        plot.add(bars, {"type": "rule", "color": INK, "strokeWidth": 1.5}, **colour)
    shape = {"shape": group_shape(groups)} if groups else {}
    tips = plot.tips(*(name for name in ("row", "group") if name in frame))
    plot.add(frame, dots(len(frame)), tooltip=tips, **colour, **shape)


def add_left_out(plot: Plot, frame: pd.DataFrame) -> None:
    mark = {"type": "point", "size": 70, "color": INK, "strokeWidth": 1.5}
    plot.add(frame, mark, tooltip=plot.tips("row"))


def left_out_frame(left_out: Dataset | None, axis: Axis) -> pd.DataFrame:
    if left_out is None:
        return pd.DataFrame({"x": [], "y": [], "row": []})
    frame = point_frame(left_out)
    x = left_out.x_axis.in_numbers_of(axis, left_out.x[thinned(left_out)])
    return frame.assign(x=drawn_x(axis, x), row=frame["row"] + " (left out)")


def data_chart(
    data: Dataset, ids: Array, is_used: Array, groups: Array | None, log_x: bool
) -> Chart:
    """Every point, hollow where it is left out. A click selects a point's id."""
    some = np.union1d(thinned(data), np.flatnonzero(~is_used)[:MOST_POINTS])
    part = {"x": drawn_x(data.x_axis, data.x[some]), "y": data.y[some], "id": ids[some]}
    frame = pd.DataFrame({**part, "row": data.labels(some).astype(str), "used": is_used[some]})
    plot = Plot(
        x_ruler(data.x_axis, data.x[some], log=log_x),
        Ruler.around(data.y_axis.name, frame["y"]),
        height=240,
    )
    encoding: Spec = {"tooltip": plot.tips("row")}
    if groups is not None:
        frame["group"] = groups[some].astype(str)
        encoding["tooltip"] = plot.tips("row", "group")
        if len(labels := list(frame["group"].unique())) <= MOST_GROUPS_TOGETHER:
            colour = group_colour(labels)
            encoding |= {"fill": colour, "stroke": colour, "shape": group_shape(labels)}
    encoding["fillOpacity"] = {"condition": {"test": "datum.used", "value": 1}, "value": 0}
    mark = dots(len(frame)) | {"stroke": INK, "strokeWidth": 1.5, "cursor": "pointer"}
    click = {"name": PICK, "select": {"type": "point", "fields": ["id"], "toggle": False}}
    plot.add(frame, mark, click, **encoding)
    return chart(plot, note=thinning_note([data]))
