"""The frequencies that stand out in a set of gaps, by a periodogram on a fine grid."""

import numpy as np
from scipy import fft

from ..formula.tape import Array

_MOST_CELLS = 2**15
"""Enough for 16,000 cycles; with more rows than this, a cell for each row."""
_PADDING = 3
"""Zeros after the data put several lines of the spectrum on every peak."""


def strongest_frequencies(x: Array, gaps: Array, nyquist: float, count: int) -> Array:
    """Up to `count` angular frequencies, strongest first, once a straight trend is removed."""
    along = x - x.min()
    span = along.max()
    if not span > 0:
        return np.ones(1)
    step = max(np.pi / nyquist / 2, span / max(_MOST_CELLS, len(x)))
    centred = along - along.mean()
    level = gaps - gaps.mean() - centred * (centred @ gaps / (centred @ centred))
    grid = np.bincount((along / step + 0.5).astype(int), level)
    size = fft.next_fast_len(_PADDING * len(grid), real=True)
    line = 2 * np.pi / (size * step)
    height = np.abs(fft.rfft(grid, size)[: int(nyquist / line) + 2])
    left, middle, right = height[:-2], height[1:-1], height[2:]
    peaks = np.flatnonzero((middle > left) & (middle >= right))
    if not len(peaks):
        return np.array([nyquist / 2])
    if len(peaks) > count:
        peaks = peaks[np.argpartition(-middle[peaks], count)[:count]]
    peaks = peaks[np.argsort(-middle[peaks])]
    left, middle, right = left[peaks], middle[peaks], right[peaks]
    # The top of a parabola through each peak and its neighbours.
    frequencies = (peaks + 1 + (left - right) / (2 * (left - 2 * middle + right))) * line
    return np.minimum(frequencies, nyquist - line / 2)
