"""A curve carried beyond its data, with its rivals and the predicted points."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..estimation.estimate import Estimate
from ..formula.tape import Array
from ..inference.landmarks import poles
from .curves import (
    DASHED,
    LINE,
    Look,
    add_asymptotes,
    add_bands,
    band_edges,
    band_frames,
    curve_frame,
    curve_grid,
    near,
    shown_points,
)
from .palette import INK, WARNING, by_name, colour_of, dashes
from .points import add_left_out, add_points, left_out_frame, thinned, thinning_note
from .vega import Chart, Plot, Ruler, chart, drawn_x, x_ruler

_OVERHANG = 0.06
_RIVAL_DASHES = ([2, 3], [8, 3, 2, 3], [12, 4], [1, 6], [4, 4], [10, 3, 2, 3, 2, 3])


def forecast_chart(
    estimate: Estimate,
    x: Array,
    y: Array,
    rivals: Sequence[Estimate],
    look: Look,
    height: int = 320,
) -> Chart:
    """`x` and `y` are the points to mark, with x in the estimate's own numbers."""
    data, axis = estimate.data, estimate.data.x_axis
    first, last = data.x_range
    x, y = x[np.isfinite(x)], y[np.isfinite(x)]
    low, high = x.min(initial=first), x.max(initial=last)
    overhang = _OVERHANG * (high - low)
    low, high = low - overhang * (low < first), high + overhang * (high > last)
    log_x = look.log_x and low >= 0
    points, hollow = shown_points(data, look.means), left_out_frame(look.left_out, axis)
    grid = curve_grid(estimate, low, high, log_x)
    shaded = band_frames(estimate, grid, look)
    others = {
        rival.family.title: rival.curve(axis.in_numbers_of(rival.data.x_axis, grid))
        for rival in rivals[: len(_RIVAL_DASHES)]
    }

    core = Ruler.around("", points["y"], y, hollow["y"])
    reached = [estimate.curve(grid), *others.values()]
    reached += band_edges(shaded)
    up = Ruler.around(data.y_axis.name, core.low, core.high, near(np.concatenate(reached), core))
    plot = Plot(x_ruler(axis, data.x[thinned(data)], x, [low, high], log=log_x), up, height)

    start, end = drawn_x(axis, [first, last])
    outside = pd.DataFrame({"x": [plot.x.low, end], "x2": [start, plot.x.high]})
    plot.add(outside, {"type": "rect", "color": INK, "opacity": 0.1})
    colour = colour_of(estimate.family)
    add_bands(plot, shaded, colour)
    line = curve_frame(estimate, grid, up)
    if others:
        names = [estimate.family.title, *others]
        colours = by_name("curve", names, [colour, *(colour_of(rival.family) for rival in rivals)])
        pattern = dashes("curve", names, [[1, 0], *_RIVAL_DASHES])
        lines = pd.concat(
            [line.assign(y=up.clamp(rival_y), curve=name) for name, rival_y in others.items()]
        )
        plot.add(lines, {**LINE, "strokeWidth": 1.5}, color=colours, strokeDash=pattern)
    plot.add(line if (low, high) != (first, last) else line[:0], {**DASHED, "color": colour})
    within = curve_frame(estimate, curve_grid(estimate, first, last, log_x), up)
    plot.add(within, {**LINE, "color": colour})
    add_asymptotes(plot, estimate, poles(estimate, grid[~np.isnan(grid)])[:6])
    add_points(plot, points)
    add_left_out(plot, hollow)
    marked = pd.DataFrame({"x": drawn_x(axis, x), "y": y})[np.isfinite(y)]
    mark = {"type": "point", "shape": "diamond", "size": 190, "color": WARNING, "filled": True}
    plot.add(marked, {**mark, "opacity": 1}, tooltip=plot.tips())
    return chart(plot, note=" ".join([*shaded, thinning_note([data])]).strip())
