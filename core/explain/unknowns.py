"""Samples read off a standard curve. One outside the standards gets words, and no number."""

import numpy as np
import pandas as pd

from ..estimation.estimate import Estimate
from ..formula.tape import Array
from ..inference.calibration import Reading
from ..inference.landmarks import Landmarks
from ..notices import InputError
from .forecast import why_no_solution


def reported(
    estimate: Estimate, marks: Landmarks, read: pd.DataFrame, dilutions: Array
) -> pd.DataFrame:
    """From `read_off`'s table to x as the user has it, times each sample's dilution."""
    axis = estimate.data.x_axis
    if axis.is_time and (dilutions != 1).any():
        raise InputError(f"{axis.name} is a time, so it cannot be diluted.")

    def undiluted(x: Array) -> Array:
        return axis.values(x) if axis.is_time else axis.values(x) * dilutions

    is_within = read["reading"] == Reading.WITHIN
    table = read.assign(
        **{end: undiluted(read[end].where(is_within).to_numpy()) for end in ("x", "low", "high")}
    )
    limits = np.transpose([undiluted(np.full(len(read), end)) for end in estimate.data.x_range])
    cases = zip(table.pop("reading"), table["y"], limits, strict=True)
    return table.assign(note=[_note(estimate, marks, *case) for case in cases])


def _note(estimate: Estimate, marks: Landmarks, reading: Reading, y: float, limits: Array) -> str:
    axis = estimate.data.x_axis
    low, high = map(axis.say_amount, axis.numbers(limits))
    match reading:
        case Reading.ABOVE:
            return f"Above the highest standard: more than {high}. Dilute it and measure again."
        case Reading.BELOW:
            return f"Below the lowest standard: less than {low}."
        case Reading.AMBIGUOUS:
            return f"The curve gives this at more than one {axis.short_name} among the standards."
        case Reading.OFF_CURVE if np.isnan(y):
            return "It has no reading."
        case Reading.OFF_CURVE:
            return why_no_solution(estimate, marks, y)
    return ""
