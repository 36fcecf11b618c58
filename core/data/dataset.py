"""The x and y of a fit: clean numbers, with a record of every row that was left out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from ..formula.tape import Array
from ..notices import Finding, InputError, Severity, listing
from .axis import Axis
from .columns import read_column

_FAR_FROM_ZERO = 2.0
"""In spans of the data."""
_LARGEST = 1e150
"""Beyond this size, or below its reciprocal, a square leaves the range of a float."""


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Array
    """In the axis's own numbers, which for dates count from the first."""
    y: Array
    x_axis: Axis
    y_axis: Axis
    rows: Any
    """Each row's label: a Series's index, or else its place counted from 1."""
    x_range: tuple[float, float]
    weights: Array | None = None
    known_errors: bool = False
    """Whether the weights are 1/σ² for standard deviations that are known."""
    findings: tuple[Finding, ...] = ()
    memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    """Work on these rows that every family can share."""

    def __len__(self) -> int:
        return len(self.x)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "memo": {}}

    @property
    def is_far_from_zero(self) -> bool:
        """As calendar years are: x = 0 then has little to do with the data."""
        low, high = self.x_range
        return max(low, -high) > _FAR_FROM_ZERO * (high - low)

    @cached_property
    def spans_decades(self) -> bool:
        """As a series of dilutions does: x covers a thousandfold, and is mostly small."""
        low, high = self.x_range
        if self.x_axis.is_time or low < 0 or self.x.mean() >= high / 4:
            return False
        return bool(high >= 1000 * self.x[self.x > 0].min())

    def name_rows(self, chosen: Array) -> str:
        return name_rows(self.rows, chosen)

    def labels(self, places: Array) -> Array:
        return _labels(self.rows, places)

    def part(self, places: Array) -> Dataset:
        return self.parts([places])[0]

    def parts(self, places: Sequence[Array]) -> list[Dataset]:
        """All at once, since there may be thousands."""
        every, ends = (
            np.concatenate(places),
            np.cumsum([len(members) for members in places]).tolist(),
        )
        starts, x, y, rows = [0, *ends[:-1]], self.x[every], self.y[every], self.labels(every)
        weights = None if self.weights is None else self.weights[every]
        lows, highs = (
            np.minimum.reduceat(x, starts).tolist(),
            np.maximum.reduceat(x, starts).tolist(),
        )
        spreads = (np.maximum.reduceat(y, starts) - np.minimum.reduceat(y, starts)).tolist()
        x_axis = cache(partial(Axis, self.x_axis.name, self.x_axis.origin, self.x_axis.unit))
        return [
            Dataset(
                x[part],
                y[part],
                x_axis(high - low),
                Axis(self.y_axis.name, spread=spread),
                rows[part],
                (low, high),
                None if weights is None else weights[part],
                self.known_errors,
            )
            for part, low, high, spread in zip(
                map(slice, starts, ends), lows, highs, spreads, strict=True
            )
        ]

    def restated(self, origin: float, unit: float) -> Dataset:
        if (origin, unit) not in self.memo:
            low, high = ((end - origin) / unit for end in self.x_range)
            axis = self.x_axis.restated(origin, unit)
            x = (self.x - origin) / unit
            self.memo[origin, unit] = replace(self, x=x, x_axis=axis, x_range=(low, high))
        return self.memo[origin, unit]


def _labels(rows: Any, places: Array) -> Array:
    return places + 1 if isinstance(rows, range) else np.asarray(rows[places])


def name_rows(rows: Any, chosen: Array) -> str:
    """ "row 4" or "rows 4, 7 and 9", from a mask."""
    labels = pd.unique(_labels(rows, np.flatnonzero(chosen)))  # replicates share a row
    return f"{'rows' if len(labels) > 1 else 'row'} {listing(labels)}"  # type: ignore[arg-type]


def column(values: Any, role: str) -> tuple[Array, tuple[Finding, ...]]:
    """A fresh array of floats, dates or durations, and what could not be read."""
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind == "f":
        return values.astype(float), ()
    if isinstance(getattr(values, "dtype", None), pd.DatetimeTZDtype):
        return _in_utc(values, _name(values, role))
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(float), np.nan)
    try:
        array = np.atleast_1d(np.asarray(values))
    except ValueError:
        array = np.empty((2, 2))
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1 or array.dtype.kind == "c" or values is None:
        raise InputError(f"{role} must be one column of real numbers: a list, array or Series.")
    if array.dtype.kind in "fiub" or not len(array):
        return array.astype(float), ()
    if array.dtype.kind in "Mm":
        # Months and years have no fixed length to do arithmetic in.
        return array.astype(f"{array.dtype.kind}8[us]"), ()
    if all(isinstance(value, datetime) and (value.tzinfo or pd.isna(value)) for value in array):
        return _in_utc(array, _name(values, role))
    labels = values.index if isinstance(values, pd.Series) else range(1, len(array) + 1)
    name = _name(values, role)
    typed, findings = read_column(pd.Series(array.astype(object), index=labels, name=name))
    if typed.dtype.kind not in "fMm":
        first = typed.dropna().head(1)
        example = "".join(f", such as “{text}” in row {row}" for row, text in first.items())
        raise InputError(f"{name} holds text{example}. Choose a column of numbers.")
    return typed.to_numpy(copy=True), findings


def _in_utc(moments: Any, name: str) -> tuple[Array, tuple[Finding, ...]]:
    """A wall clock would lose or repeat an hour where summer time starts or ends."""
    times = pd.DatetimeIndex(pd.to_datetime(moments, utc=True)).tz_convert(None).to_numpy()
    return times, (Finding("read_as", f"{name} has a time zone, so its times are given in UTC."),)


def _name(values: Any, role: str) -> str:
    name = getattr(values, "name", None)
    return role if name is None else str(name)


def dataset(x: Any, y: Any, weights: Any = None, sigma: Any = None) -> tuple[Dataset, Array | None]:
    """The rows that can be fitted and, if any were left out, a mask of those that were kept."""
    x_name, y_name = _name(x, "x"), _name(y, "y")
    (xs, x_findings), (ys, y_findings) = column(x, "x"), column(y, "y")
    if len(xs) != len(ys):
        raise InputError(
            f"{x_name} has {len(xs):,} values and {y_name} has {len(ys):,}. Give one y for each x."
        )
    if ys.dtype.kind == "M":
        raise InputError(f"{y_name} holds dates, which can only be x. Swap the two columns.")
    if ys.dtype.kind == "m":
        ys, y_name = ys / np.timedelta64(1, "s"), f"{y_name} (s)"
    labelled = (values.index for values in (x, y) if isinstance(values, pd.Series))
    rows: Any = next(labelled, range(1, len(xs) + 1))
    errors = _weights(weights, sigma, rows)

    findings = [*x_findings, *y_findings]
    kept = None
    ends = _ends(xs, ys)
    if ends is None or (errors is not None and not (errors > 0).all()):
        gaps = {f"no {x_name}": pd.isna(xs), f"no {y_name}": np.isnan(ys)}
        if errors is not None:
            gaps |= {
                "no weight or standard deviation": np.isnan(errors),
                "a weight of 0": errors == 0,
            }
        kept = np.ones(len(xs), bool)
        for reason, missing in gaps.items():
            if (missing & kept).any():
                message = f"Left out, having {reason}: {name_rows(rows, missing & kept)}."
                findings.append(Finding("rows_left_out", message, Severity.CAUTION))
            kept &= ~missing
        if not kept.any():
            raise InputError(f"There is no row with both {x_name} and {y_name}. Enter some data.")
        xs, ys, rows = xs[kept], ys[kept], _labels(rows, np.flatnonzero(kept))
        errors = None if errors is None else errors[kept]
        for name, values in ((x_name, xs), (y_name, ys)):
            if np.isinf(values).any():
                raise InputError(
                    f"{name} is infinite in {name_rows(rows, np.isinf(values))}. "
                    "Correct it or leave it out."
                )
        ends = _ends(xs, ys)
    assert ends is not None

    axis = Axis(x_name)
    if xs.dtype.kind != "f":
        axis = Axis.of_times(x_name, xs)
        xs = axis.numbers(xs)
        ends = float(xs.min()), float(xs.max()), ends[2], ends[3]
    for name, size in ((x_name, max(-ends[0], ends[1])), (y_name, max(-ends[2], ends[3]))):
        if size > _LARGEST or 0 < size < 1 / _LARGEST:
            raise InputError(f"{name} reaches {size:.3g}. Give it in units that bring it nearer 1.")
    axes = (
        Axis(x_name, axis.origin, axis.unit, ends[1] - ends[0]),
        Axis(y_name, spread=ends[3] - ends[2]),
    )
    return Dataset(xs, ys, *axes, rows, ends[:2], errors, sigma is not None, tuple(findings)), kept


def _ends(x: Array, y: Array) -> tuple[float, float, float, float] | None:
    """The least and greatest x and y, or None where anything is missing or infinite."""
    if not len(x):
        return None
    ends = x.min(), x.max(), y.min(), y.max()
    if not all(map(np.isfinite, ends)):
        return None
    low, high = (float(end) if x.dtype.kind == "f" else 0.0 for end in ends[:2])
    return low, high, float(ends[2]), float(ends[3])


def check_one_kind(weights: Any, sigma: Any) -> None:
    if weights is not None and sigma is not None:
        raise InputError("Give weights or sigma, not both.")


def _weights(weights: Any, sigma: Any, rows: Any) -> Array | None:
    if weights is None and sigma is None:
        return None
    check_one_kind(weights, sigma)
    role = "weights" if sigma is None else "sigma"
    given = weights if sigma is None else sigma
    values = column(given, role)[0]
    if np.ndim(given) == 0:
        values = np.full(len(rows), values[0])
    if len(values) != len(rows) or values.dtype.kind != "f":
        raise InputError(f"{role} needs one number for each of the {len(rows):,} rows.")
    bad = np.isinf(values) | (values < 0 if sigma is None else values <= 0)
    if bad.any():
        raise InputError(
            f"{_name(given, role)} must be a finite number above 0, and is not in "
            f"{name_rows(rows, bad)}. Correct it or leave it out."
        )
    return values if sigma is None else values**-2.0
