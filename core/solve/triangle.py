"""Reduce all rows to a small triangle: the one factorisation behind steps and errors."""

from functools import cache

import numpy as np

from ..formula.tape import Array
from .model import Model
from .sample import Sample

CHUNK_ROWS = 8192
"""Rows worked on at once, so that every intermediate array stays in the processor's cache."""
_WELL_CONDITIONED = 1e-7
"""Normal equations whose eigenvalues span less than this still leave nine digits."""


def triangle(model: Model, sample: Sample, params: Array) -> Array:
    """R of the QR factorisation of [Jacobian, gaps], as (curves, p + 1, p + 1)."""
    if sample.rows <= CHUNK_ROWS:
        return upper(_columns(model, sample, params).transpose(1, 2, 0))
    chunks = [
        sample.pick(slice(row, row + CHUNK_ROWS)) for row in range(0, sample.rows, CHUNK_ROWS)
    ]
    products = sum(_products(_columns(model, chunk, params)[:, 0]) for chunk in chunks)
    quick = _from_products(np.asarray(products))
    if quick is not None:
        return quick[None]
    return upper(np.concatenate([triangle(model, chunk, params) for chunk in chunks], axis=1))


def upper(matrices: Array) -> Array:
    """Square R factors, even of matrices with too few rows."""
    rows, count = matrices.shape[1:]
    if rows < count:
        matrices = np.pad(matrices, ((0, 0), (0, count - rows), (0, 0)))
    # The raw form, masked here, takes half the time of mode="r" on a small matrix.
    reflectors = np.linalg.qr(matrices, mode="raw")[0].swapaxes(1, 2)[:, :count]
    return np.where(_above_diagonal(count), reflectors, 0.0)


@cache
def _above_diagonal(count: int) -> Array:
    return np.triu(np.ones((count, count), bool))


def _columns(model: Model, sample: Sample, params: Array) -> Array:
    """(p + 1, curves, rows): the weighted slopes, then the weighted gaps."""
    columns = model.slopes_and_curve(sample.x, params[:, None], sample.given)
    np.subtract(sample.y, columns[-1], out=columns[-1])
    if sample.root is not None:
        columns *= sample.root
    return columns[:, :, 0]


def _products(columns: Array) -> Array:
    """The lower half only. BLAS's matrix product is slow on so few, so long rows."""
    products = np.zeros((len(columns), len(columns)))
    for place, column in enumerate(columns):
        products[place, : place + 1] = np.vecdot(columns[: place + 1], column)
    return products


def _from_products(products: Array) -> Array | None:
    if not np.isfinite(products[-1, -1]):
        return np.full_like(products, np.nan)
    lengths = np.sqrt(products.diagonal()[:-1])
    scaled = products[:-1, :-1] / np.outer(lengths, lengths)
    if (
        not np.isfinite(scaled).all()
        or np.linalg.eigvalsh(scaled).min(initial=1) < _WELL_CONDITIONED
    ):
        return None
    lower = np.linalg.cholesky(scaled)
    factor = np.zeros_like(products)
    factor[:-1, :-1] = lower.T * lengths
    factor[:-1, -1] = explained = np.linalg.solve(lower, products[-1, :-1] / lengths)
    factor[-1, -1] = np.sqrt(max(products[-1, -1] - explained @ explained, 0))
    return factor
