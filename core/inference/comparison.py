"""Which families the data support, and which of those is the simplest."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..estimation.estimate import Estimate
from ..estimation.weighting import cautious_scale, robust_loss
from ..families.catalogue import FAMILIES, contains
from .diagnostics import CHECK_LEVEL, Test, chi_square_test, f_test
from .landmarks import poles
from .summary import deviance, small_sample_term

CLEARLY_BETTER = 6.0
"""In AICc. Calibrated by `benchmarks.rates`: fourteen rivals each get a chance to win by luck."""
TIED = 2.0
"""Fits with equally many parameters, this close in AICc, cannot be told apart. A lead of this
much is also enough for a larger family to beat one whose pattern of gaps it removes."""
FEW_DF = 6
"""With fewer degrees of freedom AICc forbids nearly any curve, so the F ratio judges."""
_F_LEVELS = (0.001, 0.02)
"""The F ratio's level runs between these, in step with what the simpler fit leaves unexplained:
to overturn a curve that is already close takes stronger evidence."""
_LEVEL_PER_UNEXPLAINED = 0.3
_SHARED_NOISE = 5
"""Two fits' gaps hold the same noise, so the F law for independent variances overstates p."""
_LUCK_OF_ONE_DF = 5
"""Among many rivals with one degree of freedom, one often passes almost through every point."""
_SAME_DEVIANCE = 1e-6
_SLOPE_LEVEL = 0.05
"""On very few points, a significant slope is enough to beat the mean."""


@dataclass(frozen=True)
class Entrant:
    parameters: int
    df: int
    deviance: float
    charge: float
    """For searching frequencies, any of which might have fitted the noise."""
    is_sound: bool = True
    is_exact: bool = False
    chi_square: float | None = None
    """Where the errors are known, and some family fits within them."""

    @property
    def rows(self) -> int:
        return self.df + self.parameters

    @property
    def score(self) -> float:
        """AICc with the charge; AIC with it where the rows are too few for AICc to be fair."""
        if self.chi_square is not None:
            return self.chi_square + 2 * self.parameters + self.charge
        correction = small_sample_term(self.rows, self.parameters) if self.df >= FEW_DF else 0
        return self.deviance + 2 * (self.parameters + 1) + self.charge + correction


@dataclass(frozen=True)
class Ranking:
    estimates: Mapping[str, Estimate]
    """Best first: the suggestion, the other supported families, then the rest. With groups,
    these are the first group's."""
    entrants: Mapping[str, Entrant]
    supported: tuple[str, ...]
    suggested: str | None
    tied: tuple[str, ...]
    """Families that fit as well as the suggestion with as many parameters."""

    def nested_test(self, simple: str, larger: str) -> Test | None:
        """The F or χ² test, where the one family really is a special case of the other."""
        first, second = self.estimates[simple], self.estimates[larger]
        plain = not any(e.spec.fixed or e.spec.bounds or e.spec.robust for e in (first, second))
        worse, better = self.entrants[simple], self.entrants[larger]
        if not (plain and contains(second.family, first.family) and better.df > 0):
            return None
        if worse.chi_square is not None and better.chi_square is not None:
            return chi_square_test(worse.chi_square - better.chi_square, worse.df - better.df)
        return f_test("F test", _rss_ratio(worse, better) - 1, worse.df - better.df, 1.0, better.df)

    def containing(self, simple: str) -> list[str]:
        """Families that fit closer than this one only because they contain it."""
        family, reached = self.estimates[simple].family, self.entrants[simple].deviance
        return [
            name
            for name, other in self.estimates.items()
            if contains(other.family, family)
            and simple in self.supported
            and self.entrants[name].deviance <= reached + _SAME_DEVIANCE
        ]


def rank(curves: Mapping[str, Sequence[Estimate]], has_pattern: Callable[[str], bool]) -> Ranking:
    """Each family comes with one curve, or with one for each of the same groups."""
    if not curves:
        return Ranking({}, {}, (), None, ())
    estimates = {name: fitted[0] for name, fitted in curves.items()}
    judge = _Judge(_common_scale(curves), any(map(_is_within_known_errors, curves.values())))
    entrants = {name: judge.entrant(fitted) for name, fitted in curves.items()}
    mean = judge.mean(curves[min(entrants, key=lambda name: entrants[name].deviance)])

    def is_unbeaten(entrant: Entrant) -> bool:
        return not any(_beats(rival, entrant, mean) for rival in entrants.values())

    unbeaten = {name: entrant for name, entrant in entrants.items() if is_unbeaten(entrant)}
    supported = [name for name in unbeaten if not _has_cleaner_rival(name, unbeaten, has_pattern)]
    supported.sort(key=lambda name: _simplicity(entrants[name], estimates[name]))
    others = sorted(entrants.keys() - {*supported}, key=lambda name: (entrants[name].score, name))
    ordered = {name: estimates[name] for name in supported + others}

    line = entrants.get("line")
    has_slope = line is not None and 0 < line.df < FEW_DF and _f_ratio_p(line, mean) < _SLOPE_LEVEL
    if is_unbeaten(mean) and not has_slope:
        return Ranking(ordered, entrants, tuple(supported), None, ())
    suggested = next(iter(ordered))
    tied = tuple(name for name in supported[1:] if _is_tied(entrants[name], entrants[suggested]))
    return Ranking(ordered, entrants, tuple(supported), suggested, tied)


def _has_cleaner_rival(
    name: str, entrants: Mapping[str, Entrant], has_pattern: Callable[[str], bool]
) -> bool:
    entrant = entrants[name]
    return any(
        rival.is_sound
        and rival.df >= FEW_DF
        and rival.parameters > entrant.parameters
        and entrant.score - rival.score > TIED
        and has_pattern(name)
        and not has_pattern(rival_name)
        for rival_name, rival in entrants.items()
    )


def _simplicity(entrant: Entrant, estimate: Estimate) -> tuple[float, ...]:
    """The order of the supported families: the least is suggested."""
    family, data = estimate.family, estimate.data
    is_doubtful = not entrant.is_sound or entrant.df < 1
    # In calendar years a power law mimics the exponential, with an exponent that means nothing.
    # Over a series of dilutions, a double exponential mimics the dose-response curve.
    mimics = (family.needs_zero and data.is_far_from_zero) or (
        data.spans_decades and not (family.needs_zero or family.is_typed)
    )
    closeness = -math.inf if entrant.is_exact else round(entrant.deviance, 6)
    place = len(FAMILIES) if family.is_typed else list(FAMILIES).index(family.id)
    return is_doubtful, entrant.parameters, family.id != "line", mimics, closeness, place


def _is_tied(entrant: Entrant, best: Entrant) -> bool:
    is_close = abs(entrant.score - best.score) < TIED
    return entrant.is_sound and entrant.parameters == best.parameters and is_close


def _common_scale(curves: Mapping[str, Sequence[Estimate]]) -> float:
    """At which robust fits are compared, or 0 for least squares."""
    robust = [fitted for fitted in curves.values() if fitted[0].spec.robust and fitted[0].df > 0]
    return min(
        (float(np.median(list(map(cautious_scale, fitted)))) for fitted in robust), default=0.0
    )


def _is_within_known_errors(curves: Sequence[Estimate]) -> bool:
    """If no family is, the stated errors are too small, and χ² would reward any extra term."""
    df, loss = sum(curve.df for curve in curves), sum(curve.solution.rss for curve in curves)
    is_plain = curves[0].data.known_errors and not curves[0].spec.robust
    return is_plain and df > 0 and chi_square_test(loss, df).p > CHECK_LEVEL


@dataclass(frozen=True)
class _Judge:
    """Measures every entrant by the same loss."""

    scale: float
    trusts_errors: bool

    def entrant(self, curves: Sequence[Estimate]) -> Entrant:
        loss = sum(
            robust_loss(curve, self.scale) if self.scale else curve.solution.rss for curve in curves
        )
        sound = sum(
            curve.is_sound and not len(poles(curve, np.linspace(*curve.data.x_range, 64)))
            for curve in curves
        )
        return Entrant(
            sum(len(curve.values) for curve in curves),
            sum(curve.df for curve in curves),
            deviance(curves, loss),
            sum(map(_search_charge, curves)),
            2 * sound > len(curves),
            all(curve.is_exact for curve in curves),
            loss if self.trusts_errors else None,
        )

    def mean(self, best: Sequence[Estimate]) -> Entrant:
        """The level line, with the closest fit's weights."""

        def loss_of(curve: Estimate) -> float:
            sample = curve.sample
            if self.scale:
                gaps = sample.weigh(sample.y - np.median(sample.y)).ravel()
                return robust_loss(curve, self.scale, gaps)
            return float(sample.variation[0])

        loss, rows = sum(map(loss_of, best)), sum(len(curve.data) for curve in best)
        return Entrant(
            len(best),
            rows - len(best),
            deviance(best, loss),
            0.0,
            is_exact=loss <= sum(curve.sample.rounding[0] for curve in best),
            chi_square=loss if self.trusts_errors else None,
        )


def _search_charge(estimate: Estimate) -> float:
    """Twice the log of the number of independent frequencies, for each one searched."""
    if not (searched := len(estimate.problem.model.frequencies)):
        return 0.0
    independent = estimate.sample.nyquist[0, 0] * estimate.data.x_axis.spread / (2 * np.pi)
    return 2 * searched * math.log(max(independent, 1))


def _rss_ratio(worse: Entrant, better: Entrant) -> float:
    """Through the likelihoods, so that it holds across scales and weights."""
    return math.exp(min((worse.deviance - better.deviance) / worse.rows, 700))


def _f_ratio_p(rival: Entrant, entrant: Entrant) -> float:
    ratio, extra = _rss_ratio(entrant, rival), entrant.df - rival.df
    if entrant.chi_square is not None and rival.chi_square is not None:
        p = chi_square_test(entrant.chi_square - rival.chi_square, extra).p
    elif extra > 0:
        p = f_test("", ratio - 1, extra, 1.0, rival.df).p
    else:
        p = (
            float(special.fdtrc(entrant.df, rival.df, ratio * rival.df / entrant.df))
            / _SHARED_NOISE
        )
    return p * math.exp(max(rival.charge - entrant.charge, 0) / 2)


def _beats(rival: Entrant, entrant: Entrant, mean: Entrant) -> bool:
    if rival.df < 1 or entrant.df < 1 or (entrant.is_exact and min(entrant.df, rival.df) < FEW_DF):
        return False
    if min(entrant.df, rival.df) >= FEW_DF or entrant.chi_square is not None:
        return entrant.score - rival.score > CLEARLY_BETTER
    level = float(np.clip(_LEVEL_PER_UNEXPLAINED / _rss_ratio(mean, entrant), *_F_LEVELS))
    return _f_ratio_p(rival, entrant) < (
        level if rival.df > 1 or entrant.df == 1 else level / _LUCK_OF_ONE_DF
    )
