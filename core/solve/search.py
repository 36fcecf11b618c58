"""Find the basin of the best curve: a small first draw, then wider ones only on doubt."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..formula.tape import Array
from .descend import HOPE, RIVAL_SETTLED, Descent, descend
from .doubt import suspect
from .draws import Draw, candidates
from .features import in_a_row
from .linear import Projection, complete, project
from .model import Model
from .sample import Sample
from .waves import rejoin, split

_SAME_MINIMUM = 1e-6
"""Two RSS values this close, relatively, are taken for one minimum."""
_ROWS_TO_SHOW_A_PATTERN = 16
_FAINT_HOPE = 0.5
"""Follows only a rival that promises to overtake the leader by far."""
_SAME_BASIN = 1e-2
"""With two unknowns, a smaller gain is most likely a step further along the same valley."""
_ROUGHLY_SETTLED, _NEARLY_SETTLED = 1e-5, 1e-11
_FEW_CELLS = 3000
"""Up to this many candidates times rows, a step costs no more than its overhead."""
_MOST_ROUNDS = 40
_PILOTS = 12
_BATCH_CELLS = 2**15
"""Candidates times rows scored at once, so that the arrays stay in the processor's cache."""


@dataclass(slots=True)
class Found:
    params: Array
    """(curves, parameters)"""
    merit: Array
    typical: Array
    """(curves, parameters): the size of the draws, and 0 for a linear parameter."""
    doubtful: Array


def search(
    model: Model, sample: Sample, start: Mapping[str, Array] | None = None, widen: bool = True
) -> Found:
    """`start` holds some parameters, one value for each curve, during the first draw."""
    searched, waves = split(model)
    typical = np.zeros((sample.curves, len(model.parameters)))
    theta = np.empty((sample.curves, 1, 0))
    doubtful, pilots = np.zeros(sample.curves, bool), None
    if searched.nonlinear:
        if sample.curves > 4 * _PILOTS and len(searched.nonlinear) < 3 and not start:
            best, sizes, doubtful = _after_pilots(searched, sample)
        else:
            best, sizes, doubtful, pilots = _first_round(searched, sample, start or {})
        if np.count_nonzero(doubtful):
            _settle(
                searched, sample, best, sizes, doubtful & (not widen or len(searched.nonlinear) > 2)
            )
            if widen:
                _widen(searched, sample, best, sizes, doubtful)
                _settle(searched, sample, best, sizes, doubtful)
            pilots = None
        theta = _prefer_positive(searched, sample, best)
        pilots = pilots if theta is best.theta else None
        typical[:, searched.nonlinear_places] = sizes[:, 0]
    for wave in waves:
        typical[:, model.parameters.index(wave.phase)] = 1
    pilots = pilots or project(searched, sample, theta)
    params = rejoin(model, waves, sample, complete(searched, theta, pilots)[:, 0])
    return Found(params, pilots.merit[:, 0], typical, doubtful)


def _rough(model: Model, sample: Sample, rows: int) -> Sample:
    if sample.rows < 2 * rows:
        return sample
    return sample.scattered(2 * rows) if model.oscillates else sample.averaged(rows)


def _scored(model: Model, sample: Sample, theta: Array) -> Descent:
    """Score every candidate, a cache-sized slice at a time."""
    if theta[..., 0].size * sample.rows <= _BATCH_CELLS:
        return Descent(theta, project(model, sample, theta).merit)
    merit = np.empty(theta.shape[:2])
    count = max(1, _BATCH_CELLS // sample.rows)
    curves = max(1, count // theta.shape[1])
    for first in range(0, sample.curves, curves):
        some = slice(first, first + curves)
        pilot_sample = (
            sample if curves >= sample.curves else sample.take(np.arange(sample.curves)[some])
        )
        for low in range(0, theta.shape[1], count):
            part = (some, slice(low, low + count))
            merit[part] = project(model, pilot_sample, theta[part]).merit
    return Descent(theta, merit)


def _first_round(
    model: Model, sample: Sample, start: Mapping[str, Array]
) -> tuple[Descent, Array, Array, Projection]:
    """The best candidate, the typical sizes, which curves are in doubt, and the projection."""
    unknowns = len(model.nonlinear)
    count = 48 * min(unknowns, 6) if unknowns > 1 else 32
    kept = None
    if start:
        kept = np.full((sample.curves, count, unknowns), np.nan)
        for place, name in enumerate(model.nonlinear):
            kept[..., place] = np.reshape(start.get(name, np.nan), (-1, 1))
    elif len(model.places) > 1:
        kept = in_a_row(model, sample, count, 0)
    drawn = candidates(model, sample, Draw(count, kept=kept))
    typical = _typical(candidates(model, sample, Draw(count)) if kept is not None else drawn)
    return _best_of(model, sample, drawn, typical, 1 + unknowns)


def _after_pilots(model: Model, sample: Sample) -> tuple[Descent, Array, Array]:
    """Many curves are mostly alike, so a few curves' answers are the best draws for the rest."""
    pilots = sample.take(np.arange(_PILOTS) * sample.curves // _PILOTS)
    answers, sizes = _first_round(model, pilots, {})[:2]
    drawn = np.tile(answers.theta[:, 0], (sample.curves, 1, 1))
    typical = np.tile(np.median(sizes, axis=0), (sample.curves, 1, 1))
    best, typical, doubtful, _ = _best_of(model, sample, drawn, typical, 1)
    if len(some := np.flatnonzero(doubtful)):
        candidates, typical[some], doubtful[some], _ = _first_round(model, sample.take(some), {})
        candidates = candidates.beside(Descent(best.theta[some], best.merit[some])).best(1)
        best.theta[some], best.merit[some] = candidates.theta, candidates.merit
    return best, typical, doubtful


def _best_of(
    model: Model, sample: Sample, drawn: Array, typical: Array, followed: int
) -> tuple[Descent, Array, Array, Projection]:
    unknowns = len(model.nonlinear)
    rough = _rough(model, sample, 64 if unknowns < 3 else 16 * max(unknowns, 4))
    leaders = _scored(model, rough, drawn).best(followed)
    # With enough rows, a wrong minimum shows in the gaps, and rivals need not be followed.
    needs_rivals = min(unknowns, followed) > 1 and sample.counts.min() < _ROWS_TO_SHOW_A_PATTERN
    hope = HOPE if needs_rivals or unknowns > 2 else _FAINT_HOPE
    if rough is sample or leaders.merit.size * sample.rows <= _FEW_CELLS:
        rivals = descend(model, sample, leaders.theta, typical, 15, _NEARLY_SETTLED, hope)
        theta = rivals.best(1).theta
    else:
        rivals = descend(model, rough, leaders.theta, typical, 12, _ROUGHLY_SETTLED, hope)
        theta = descend(model, sample, rivals.best(1).theta, typical, 15, _NEARLY_SETTLED).theta
    projection = project(model, sample, theta, slopes=True)
    best = Descent(theta, projection.merit.copy())
    doubtful = suspect(model, sample, theta, projection, typical) | (unknowns > 2)
    if needs_rivals:
        least = rivals.merit.min(axis=1, keepdims=True)
        doubtful |= (rivals.merit <= least * (1 + 4 * RIVAL_SETTLED)).sum(axis=1) < 2
    return best, typical, doubtful & (best.merit[:, 0] > sample.rounding), projection


def _typical(drawn: Array) -> Array:
    """The distance of a middling draw from the others: a size that no shift of x changes."""
    apart = np.sort(np.abs(drawn[:, 1:] - drawn[:, :-1]), axis=1)
    middle = apart[:, apart.shape[1] // 3, None]
    return np.where((middle > 0) & (middle < np.inf), middle, 1.0)


def _settle(model: Model, sample: Sample, best: Descent, typical: Array, chosen: Array) -> None:
    if len(some := np.flatnonzero(chosen)):
        part = sample if len(some) == sample.curves else sample.take(some)
        settled = descend(model, part, best.theta[some], typical[some], 100)
        best.theta[some], best.merit[some] = settled.theta, settled.merit


def _widen(model: Model, sample: Sample, best: Descent, typical: Array, doubtful: Array) -> None:
    """Run wide rounds on each doubtful curve until several in a row bring nothing."""
    unknowns = len(model.nonlinear)
    patience = np.where(doubtful, 1 + (unknowns > 2), 0)
    fruitless = np.zeros(sample.curves, int)
    for seed in range(1, _MOST_ROUNDS):
        curves = np.flatnonzero(fruitless < patience)
        if not len(curves):
            return
        part = sample if len(curves) == sample.curves else sample.take(curves)
        before = Descent(best.theta[curves], best.merit[curves])
        after = _wide_round(model, part, before, typical[curves], seed)
        gained = (
            after.merit < before.merit * (1 - (_SAME_MINIMUM if unknowns > 2 else _SAME_BASIN))
        )[:, 0]
        best.theta[curves], best.merit[curves] = after.theta, after.merit
        fruitless[curves] = np.where(gained & (unknowns > 1), 0, fruitless[curves] + 1)
        if unknowns > 2:
            is_suspect = suspect(
                model,
                part,
                after.theta,
                project(model, part, after.theta, slopes=True),
                typical[curves],
            )
            patience[curves] = np.where(is_suspect, min(unknowns, 8), 1 + unknowns // 5)
        patience[curves] = np.where(np.isfinite(after.merit[:, 0]), patience[curves], 4)
        patience[curves[after.merit[:, 0] <= part.rounding]] = 0


def _wide_round(model: Model, sample: Sample, best: Descent, typical: Array, seed: int) -> Descent:
    """Fresh candidates, and the best curve with one term or two placed anew on what it leaves."""
    unknowns = len(model.nonlinear)
    masks = [np.ones(unknowns, bool)] * 2
    if unknowns > 2:
        terms = model.term_masks
        masks += [*terms, *(terms | np.roll(terms, seed, axis=0))]
    each = 128 if unknowns != 2 else 192
    redrawn = np.repeat(masks, each, axis=0)
    gaps = np.nan_to_num(project(model, sample, best.theta).gaps, posinf=0, neginf=0)
    kept = np.where(redrawn, np.nan, best.theta)
    if len(model.places) > 1:
        kept[:, :each] = in_a_row(model, sample, each, seed)
    drawn = candidates(model, sample, Draw(len(redrawn), seed, gaps, kept))
    rough = _rough(model, sample, 128)
    merit = _scored(model, rough, drawn).merit.reshape(sample.curves, len(masks), each)
    leaders = np.argsort(merit, axis=-1)[..., : max(2, min(4 * unknowns, 48 // len(masks)))]
    leaders = (leaders + each * np.arange(len(masks))[:, None]).reshape(sample.curves, -1)
    theta = np.take_along_axis(drawn, leaders[..., None], axis=1)
    rivals = descend(model, rough, theta, typical, 8, _ROUGHLY_SETTLED)
    rivals = descend(model, sample, rivals.best(4).theta, typical, 20, _ROUGHLY_SETTLED).best(1)
    if not (rivals.merit < best.merit * (1 + 100 * _ROUGHLY_SETTLED)).any():
        return best
    if unknowns > 2:
        rivals = descend(model, sample, rivals.theta, typical, 100)
    return best.beside(rivals).best(1)


def _prefer_positive(model: Model, sample: Sample, best: Descent) -> Array:
    """A width or a frequency fits as well with either sign; people expect it positive."""
    theta = best.theta
    for place in model.mirrored:
        if not np.count_nonzero(theta[..., place] < 0):
            continue
        flipped = theta.copy()
        flipped[..., place] = np.abs(theta[..., place])
        merit = project(model, sample, flipped).merit
        same = merit <= best.merit * (1 + 1e-10) + sample.rounding[:, None]
        allowed = flipped[..., place] <= model.high[model.nonlinear_places[place]]
        theta = np.where((same & allowed)[..., None], flipped, theta)
    return theta
