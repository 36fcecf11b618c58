"""Time the reader against `pd.read_csv` on the same bytes."""

import io
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from core.data.read import read_table

from .timing import best_times

ROW_COUNTS = (100_000, 1_000_000)


def files(rows: int) -> dict[str, tuple[str, dict[str, Any]]]:
    """Each form's text, and the options with which pandas reads it correctly."""
    y = np.random.default_rng(0).normal(500, 100, rows)
    full = pd.DataFrame({"x": np.arange(rows) / 8, "y": y})
    short = full.round(3)
    dated = short.assign(x=pd.date_range("2020-01-01", periods=rows, freq="min"))
    clean = short.to_csv(index=False)
    european: dict[str, Any] = {"sep": ";", "decimal": ","}
    return {
        "clean, 3 decimals": (clean, {}),
        "clean, 17 digits": (full.to_csv(index=False), {}),
        "Windows line ends": (clean.replace("\n", "\r\n"), {}),
        "title and total": (f"Run 7\n\n{clean}Total,1\n", {"skiprows": 2, "nrows": rows}),
        "decimal commas": (clean.replace(",", ";").replace(".", ","), european),
        "spaces": (clean.replace(",", " "), {"sep": r"\s+"}),
        "a column of labels": (short.assign(group="control").to_csv(index=False), {}),
        "dates": (dated.to_csv(index=False), {"parse_dates": ["x"]}),
    }


def _by_pandas(data: bytes, options: dict[str, Any]) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(data), **options)


def main() -> None:
    print(f"{'form':20}{'rows':>10}{'read_table':>12}{'read_csv':>10}{'ratio':>7}")
    for rows in ROW_COUNTS:
        for form, (text, options) in files(rows).items():
            data = text.encode()
            ours, theirs = best_times(partial(read_table, data), partial(_by_pandas, data, options))
            print(f"{form:20}{rows:>10,}{ours:>10.3f} s{theirs:>8.3f} s{ours / theirs:>7.1f}")
