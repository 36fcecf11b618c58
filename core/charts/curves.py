"""Fitted curves on their data, with the gaps below."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..estimation.estimate import Estimate
from ..explain.forecast import band_meanings
from ..formula.tape import Array
from ..inference.landmarks import even_grid, frequency, poles, reachable_poles
from ..inference.prediction import NewPoints, bands
from .palette import INK, colour_of, group_colour
from .points import (
    add_left_out,
    add_points,
    has_replicates,
    left_out_frame,
    mean_frame,
    point_frame,
    thinned,
    thinning_note,
)
from .vega import Chart, Plot, Ruler, Spec, chart, drawn_x, x_ruler

_FEWEST_POINTS, _MOST_POINTS = 120, 3000
_SMOOTH, _REFINEMENTS = 2e-3, 6
"""A piece of curve is halved while it strays from straight by this share of y's range."""
LINE: Spec = {"type": "line", "strokeWidth": 2.5}
DASHED: Spec = {**LINE, "strokeDash": [6, 4]}


@dataclass(frozen=True)
class Look:
    gaps: bool = False
    level: float | None = None
    """Of the bands; None draws none."""
    log_x: bool = False
    means: bool = False
    left_out: Dataset | None = None
    new_error: tuple[tuple[str, float], ...] = ()
    """Keywords of `NewPoints`."""


def curve_grid(estimate: Estimate, low: float, high: float, log_x: bool = False) -> Array:
    """x for a smooth curve, with NaN at each pole so that the line breaks there."""
    x = even_grid(estimate, low, high, _FEWEST_POINTS, _MOST_POINTS)
    data = estimate.data
    if log_x and low >= 0 and high > 0:
        x = np.append(
            x, np.geomspace(low or data.x[data.x > 0].min(initial=high) / 100, high, _FEWEST_POINTS)
        )
    some = thinned(data)
    extremes = data.x[some][[data.y[some].argmin(), data.y[some].argmax()]]
    x = np.union1d(x, extremes[(low < extremes) & (extremes < high)])
    spread = data.y_axis.spread
    with np.errstate(all="ignore"):
        for _ in range(_REFINEMENTS):
            middles, y = (x[1:] + x[:-1]) / 2, estimate.curve(x)
            off = np.abs(estimate.curve(middles) - (y[1:] + y[:-1]) / 2)
            rough = off > _SMOOTH * np.fmax(spread, np.abs(y[1:] - data.y[0]))
            if not rough.any() or len(x) + rough.sum() > _MOST_POINTS:
                break
            x = np.union1d(x, middles[rough])
    return np.insert(x, np.searchsorted(x, poles(estimate, x)), np.nan)


def curve_frame(estimate: Estimate, x: Array, ruler: Ruler) -> pd.DataFrame:
    y = np.where(np.isnan(x), np.nan, ruler.clamp(estimate.curve(x)))
    return pd.DataFrame({"x": drawn_x(estimate.data.x_axis, pd.Series(x).ffill()), "y": y})


def has_bands(estimate: Estimate) -> bool:
    is_certain = estimate.is_exact and not estimate.data.known_errors
    return estimate.is_sound and estimate.scatter.variance > 0 and not is_certain


def band_frames(estimate: Estimate, x: Array, look: Look) -> dict[str, pd.DataFrame]:
    """The bands that are known, each under the sentence that explains it."""
    if look.level is None or not has_bands(estimate):
        return {}
    new = NewPoints(**{keyword: np.array([size]) for keyword, size in look.new_error})
    edges = bands(estimate, x, look.level, new)
    along = drawn_x(estimate.data.x_axis, pd.Series(x).ffill())
    return {
        meaning: pd.DataFrame({"x": along, "y": edges[f"{band}_low"], "y2": edges[f"{band}_high"]})
        for band, meaning in zip(("ci", "pi"), band_meanings(estimate, look.level), strict=True)
        if np.isfinite(edges[f"{band}_low"]).any()
    }


def band_edges(frames: Mapping[str, pd.DataFrame]) -> list[Array]:
    return [frame[edge].to_numpy() for frame in frames.values() for edge in ("y", "y2")]


def add_bands(plot: Plot, frames: Mapping[str, pd.DataFrame], colour: str) -> None:
    for frame in frames.values():
        clamped = {edge: plot.y.clamp(frame[edge].to_numpy()) for edge in ("y", "y2")}
        plot.add(frame.assign(**clamped), {"type": "area", "color": colour, "opacity": 0.16})


def add_asymptotes(plot: Plot, estimate: Estimate, places: Array) -> None:
    frame = pd.DataFrame({"x": drawn_x(estimate.data.x_axis, places)})
    plot.add(frame, {"type": "rule", "color": INK, "strokeDash": [2, 3], "strokeWidth": 1.5})
    label = {"type": "text", "text": "asymptote", "color": INK, "angle": 270, "dy": -8, "y": 40}
    plot.add(frame[:1], label)


def near(values: Array, core: Ruler, reach: float = 0.5) -> Array:
    """The values that an axis should stretch to: those within a share of its span."""
    span = reach * (core.high - core.low)
    return values[(values > core.low - span) & (values < core.high + span)]


def shown_points(data: Dataset, means: bool) -> pd.DataFrame:
    if means and has_replicates(data):
        return mean_frame(data)
    frame = point_frame(data)
    if data.known_errors and data.weights is not None:
        frame["error"] = data.weights[thinned(data)] ** -0.5
    return frame


def gap_frame(estimate: Estimate) -> pd.DataFrame:
    """The gaps that the fit squares: weighted, and of logarithms in a log fit."""
    data, some = estimate.data, thinned(estimate.data)
    gaps = estimate.gaps(data.x[some], estimate.on_fitted_scale(data.y[some]))
    if estimate.weights is not None:
        gaps = gaps * np.sqrt(estimate.weights[some])
    return point_frame(data, gaps * (not estimate.is_exact))


def gap_ruler(estimate: Estimate, gaps: "pd.Series[float]") -> Ruler:
    title = "gap" if estimate.weights is None else "weighted gap"
    title += " in ln y" if estimate.spec.log else ""
    reach = float(gaps.abs().max()) * 1.15 or 1.0
    return Ruler(title, -reach, reach)


def add_zero(plot: Plot) -> None:
    plot.add(pd.DataFrame({"y": [0.0]}), {"type": "rule", "color": INK})


def fit_chart(curves: Mapping[str, Estimate], look: Look, height: int = 270) -> Chart:
    """One curve in its family's colour, or a few groups' curves by their labels."""
    first = next(iter(curves.values()))
    axis, groups = first.data.x_axis, list(curves) if len(curves) > 1 else []

    def gathered(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        if not groups:
            return next(iter(frames.values()))
        return pd.concat(
            [frame.assign(group=label) for label, frame in frames.items()], ignore_index=True
        )

    points = gathered(
        {label: shown_points(curve.data, look.means) for label, curve in curves.items()}
    )
    hollow = left_out_frame(look.left_out, axis)
    x = [curve.data.x[thinned(curve.data)] for curve in curves.values()]
    if look.left_out is not None:
        x.append(look.left_out.x_axis.in_numbers_of(axis, look.left_out.x))
    vertical = np.empty(0) if groups else _poles_in_view(first)
    errors = points["error"].fillna(0) if "error" in points else 0
    core = Ruler.around("", points["y"] - errors, points["y"] + errors, hollow["y"])
    grids = {
        label: curve_grid(
            curve,
            min([curve.data.x_range[0], *vertical]),
            max([curve.data.x_range[1], *vertical]),
            look.log_x,
        )
        for label, curve in curves.items()
    }
    shaded = {} if groups else band_frames(first, next(iter(grids.values())), look)
    reached = [curve.curve(grids[label]) for label, curve in curves.items()]
    reached += band_edges(shaded)
    y = Ruler.around(
        first.data.y_axis.name, core.low, core.high, near(np.concatenate(reached), core)
    )
    along = x_ruler(axis, *x, vertical, log=look.log_x)

    top = Plot(replace(along, is_shown=False), y, height)
    colour = colour_of(first.family)
    by_group = {"color": group_colour(groups)} if groups else {}
    add_bands(top, shaded, colour)
    if look.gaps:
        sticks = {
            label: point_frame(curve.data).assign(y2=curve.curve(curve.data.x[thinned(curve.data)]))
            for label, curve in curves.items()
        }
        top.add(gathered(sticks), {"type": "rule", "color": colour, "strokeWidth": 1.5}, **by_group)
    lines = {label: curve_frame(curve, grids[label], y) for label, curve in curves.items()}
    top.add(gathered(lines), {**LINE, "color": colour}, **by_group)
    add_asymptotes(top, first, vertical)
    add_points(top, points, groups)
    add_left_out(top, hollow)

    gaps = gathered({label: gap_frame(curve) for label, curve in curves.items()})
    bottom = Plot(along, gap_ruler(first, gaps["y"]), height // 3)
    add_zero(bottom)
    add_points(bottom, gaps, groups)
    notes = [*shaded, thinning_note([curve.data for curve in curves.values()])]
    if frequency(first) * axis.spread > _MOST_POINTS:
        notes.append("The wave has too many cycles to draw each one.")
    return chart(top, bottom, note=" ".join(filter(None, notes)))


def _poles_in_view(estimate: Estimate) -> Array:
    """Asymptotes among the data, or within one span of them."""
    (low, high), places = estimate.data.x_range, reachable_poles(estimate)
    return places[(places > 2 * low - high) & (places < 2 * high - low)][:6]
