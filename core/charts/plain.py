"""Small plots of bare arrays: the checks, the straightened views, and a simulation."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..estimation.estimate import Estimate
from ..formula.tape import Array
from ..inference.diagnostics import STEERING_DISTANCE, Diagnostics
from .curves import DASHED, LINE, curve_frame, curve_grid, gap_frame
from .palette import COLOURS, INK, by_name, colour_of, dashes
from .points import MOST_POINTS, add_points, mean_frame, point_frame, thinned, thinning_note
from .vega import Chart, Plot, Ruler, chart, drawn_x, x_ruler

_BINS = 60


def scatter(
    frame: pd.DataFrame,
    x: Ruler | str,
    y: str,
    height: int,
    line: pd.DataFrame | None = None,
    colour: str = INK,
) -> Chart:
    """Points in columns x and y, with any `error` as bars, and a line to judge them by."""
    along = x if isinstance(x, Ruler) else Ruler.around(x, frame["x"])
    errors = frame["error"].fillna(0) if "error" in frame else 0
    reached: list[Any] = [
        frame["y"] - errors,
        frame["y"] + errors,
        [] if line is None else line["y"],
    ]
    plot = Plot(along, Ruler.around(y, *reached), height)
    if line is not None:
        plot.add(line, {**(DASHED if colour == INK else LINE), "color": colour})
    add_points(plot, frame)
    return chart(plot)


def check_chart(code: str, estimate: Estimate, diagnostics: Diagnostics) -> Chart:
    """The plot that shows what the check with this code looks at."""
    data, height = estimate.data, 150
    some = np.union1d(
        thinned(data), np.flatnonzero(diagnostics.outliers | diagnostics.steering)[:MOST_POINTS]
    )
    gaps, rows = estimate.standardised, data.labels(some).astype(str)
    along = x_ruler(data.x_axis, data.x_range)

    def against(x: Array, y: Array) -> pd.DataFrame:
        return pd.DataFrame({"x": x, "y": y, "row": rows})

    match code:
        case "unequal_scatter":
            frame = against(estimate.curve(data.x[some]), np.abs(gaps[some]))
            return scatter(frame, f"fitted {data.y_axis.name}", "size of gap", height)
        case "non_normal":
            ranks = np.unique(np.linspace(0, len(gaps) - 1, 500).astype(int))
            normal = special.ndtri((ranks + 0.5) / len(gaps))
            frame = pd.DataFrame({"x": normal, "y": np.sort(gaps)[ranks]})
            line = pd.DataFrame(
                {"x": normal[[0, -1]], "y": gaps.mean() + gaps.std() * normal[[0, -1]]}
            )
            return scatter(frame, "expected from a bell curve", "gap", height, line)
        case "correlated_neighbours":
            return scatter(
                against(gaps[some - 1], gaps[some])[some > 0],
                "gap in the row before",
                "gap",
                height,
            )
        case "lack_of_fit":
            means = mean_frame(replace(data, y=estimate.residuals))
            means = means[:: 1 + len(means) // MOST_POINTS]
            return scatter(means, along, "mean gap ± SD", height, _level(along, 0))
        case "outliers":
            frame = against(drawn_x(data.x_axis, data.x[some]), diagnostics.studentised[some])
            return scatter(frame, along, "gap in SDs", height, _level(along, 0))
        case "influential":
            frame = against(drawn_x(data.x_axis, data.x[some]), diagnostics.cooks[some])
            return scatter(
                frame, along, "Cook's distance", height, _level(along, STEERING_DISTANCE)
            )
    return gaps_chart(estimate, height)


def gaps_chart(estimate: Estimate, height: int) -> Chart:
    along = x_ruler(estimate.data.x_axis, estimate.data.x_range)
    return scatter(gap_frame(estimate), along, "gap", height, _level(along, 0))


def _level(ruler: Ruler, y: float) -> pd.DataFrame:
    return pd.DataFrame({"x": [ruler.low, ruler.high], "y": y})


def two_curves(
    first: Estimate, other: Estimate | None, names: tuple[str, str], height: int
) -> Chart:
    """The data with one curve, and dashed beside it any other."""
    data = first.data
    points = point_frame(data)
    plot = Plot(
        x_ruler(data.x_axis, data.x_range), Ruler.around(data.y_axis.name, points["y"]), height
    )
    lines = [
        curve_frame(curve, curve_grid(curve, *curve.data.x_range), plot.y).assign(curve=name)
        for curve, name in zip((first, other), names, strict=True)
        if curve is not None
    ]
    pattern = dashes("curve", names, [[1, 0], [6, 4]], legend=other is not None)
    plot.add(pd.concat(lines), {**LINE, "color": colour_of(first.family)}, strokeDash=pattern)
    add_points(plot, points)
    return chart(plot, note=thinning_note([data]))


def sampling_chart(draws: "pd.Series[float]", truth: float) -> Chart:
    """One outline for each sample size, which the draws are indexed by."""
    finite = draws[np.isfinite(draws)]
    edges = np.linspace(finite.quantile(0.005), finite.quantile(0.995), _BINS + 1)
    outlines = [
        pd.DataFrame(
            {
                "x": (edges[1:] + edges[:-1]) / 2,
                "y": np.histogram(values, edges)[0] / len(values),
                "size": f"{rows:,} rows",
            }
        )
        for rows, values in finite.groupby(level=0)
    ]
    frame = pd.concat(outlines)
    sizes = list(frame["size"].unique())
    plot = Plot(
        Ruler.around(f"estimate of {draws.name}", edges),
        Ruler("share of draws", 0, frame["y"].max() * 1.05),
        220,
    )
    pattern = dashes("size", sizes, [[1, 0], [6, 3], [2, 2]])
    plot.add(
        frame,
        {**LINE, "strokeWidth": 2, "interpolate": "step"},
        color=by_name("size", sizes, COLOURS),
        strokeDash=pattern,
    )
    plot.add(pd.DataFrame({"x": [truth]}), {"type": "rule", "color": INK})
    return chart(plot)
