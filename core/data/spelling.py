"""Values as text that reads back exactly: shortest floats, ISO dates and h:mm:ss durations."""

from datetime import date, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .grid import Cells, trimmed


def spelled(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return "" if value != value else repr(float(value)).removesuffix(".0")
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, np.datetime64):
        return spelled(pd.Timestamp(value))
    if isinstance(value, np.timedelta64):
        return spelled(pd.Timedelta(value))
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, timedelta):
        seconds, fraction = divmod(abs(value) // timedelta(microseconds=1), 1_000_000)
        sign = "-" if value < timedelta(0) else ""
        clock = f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return f"{clock}.{fraction:06}".rstrip("0") if fraction else clock
    if isinstance(value, Real) and not isinstance(value, Integral):
        return spelled(float(value))
    return str(value)


def spelled_cells(values: "pd.Series[Any]") -> tuple[Cells, bool]:
    """The values as cells, and whether any decimal point in them is ours and not the user's."""
    if values.dtype.kind in "fiu" or isinstance(values.dtype, pd.StringDtype):
        cells = pa.table({"cells": values})["cells"].combine_chunks()
        return trimmed(cells.cast(pa.string()).fill_null("")), values.dtype.kind == "f"
    objects = values.tolist()
    cells = pa.array([spelled(value) for value in objects], pa.string())
    return trimmed(cells), any(map(has_point, objects))


def has_point(value: object) -> bool:
    return isinstance(value, float | Decimal | Real) and "." in spelled(value)
