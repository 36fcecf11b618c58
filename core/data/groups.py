"""Which rows belong to which group."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..formula.tape import Array
from ..notices import Finding, InputError, Severity
from .dataset import Dataset

MOST_GROUPS = 10_000


@dataclass(frozen=True, eq=False)
class Grouped:
    data: Dataset
    labels: list[Any]
    """In the order in which they first appear."""
    places: list[Array]
    empty: list[Any]
    """The labels of groups in which every row lacks a value."""


def grouped(data: Dataset, kept: Array | None, group: Any) -> Grouped:
    """`group` has a label for every row given, and `kept` marks those that `data` holds."""
    labels = pd.Series(group) if np.ndim(group) == 1 else pd.Series([])
    rows = len(data) if kept is None else len(kept)
    if len(labels) != rows:
        raise InputError(f"group needs one label for each of the {rows:,} rows.")
    codes, names = pd.factorize(labels)
    codes = codes if kept is None else codes[kept]
    if len(names) > MOST_GROUPS:
        raise InputError(
            f"There are {len(names):,} groups; the limit is {MOST_GROUPS:,}. Check that the group "
            "column holds labels and not measurements, or split the table."
        )
    if not (codes >= 0).any():
        raise InputError("No row has a group. Choose another group column, or none.")
    if (codes < 0).any():
        message = f"Left out, having no group: {data.name_rows(codes < 0)}."
        findings = (*data.findings, Finding("rows_left_out", message, Severity.CAUTION))
        data, codes = (
            replace(data.part(np.flatnonzero(codes >= 0)), findings=findings),
            codes[codes >= 0],
        )
    order = np.argsort(codes.astype(np.int16), kind="stable")
    sizes = np.bincount(codes, minlength=len(names))
    places = np.split(order, np.cumsum(sizes[sizes > 0])[:-1])
    return Grouped(data, names[sizes > 0].tolist(), places, names[sizes == 0].tolist())
