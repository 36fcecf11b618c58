"""The straightened views of an analysis. They are unweighted, as on a calculator."""

from contextlib import suppress
from dataclasses import replace

from .. import fitting
from ..data.dataset import Dataset
from ..families.catalogue import FAMILIES
from ..notices import InputError
from ..results.fit import Fit
from ..spec import FitSpec
from ..transforms.views import LOG_VIEWS, VIEWS, Change, Straightened
from .analysis import Analysis


def _unweighted(analysis: Analysis) -> Dataset:
    data = analysis.data
    if data.weights is None:
        return data
    return analysis.remembered(
        ("unweighted", data), lambda: replace(data, weights=None, known_errors=False)
    )


def straightened(analysis: Analysis, family: str) -> Straightened:
    data, base = _unweighted(analysis), analysis.base
    return analysis.remembered(
        (data, family, base), lambda: fitting.straighten_data(data, family, base, analysis.fitted)
    )


def direct_fit(analysis: Analysis, family: str) -> Fit:
    """What there still is where the view cannot be drawn."""
    return analysis.fitted(_unweighted(analysis), FitSpec(FAMILIES[family]))


def chosen_view(analysis: Analysis) -> str:
    """The user's choice, or else the chosen family's view, or else the straightest."""
    if analysis.choices.view in VIEWS:
        return analysis.choices.view
    straightness = {}
    for name in LOG_VIEWS:
        with suppress(InputError):
            straightness[name] = straightened(analysis, name).line.r2
    if analysis.family.id in straightness:
        return analysis.family.id
    # The logarithm of a calendar year is so nearly straight in the year that it adds nothing.
    is_far = analysis.data.is_far_from_zero
    sensible = [name for name in straightness if not is_far or VIEWS[name].x is Change.NONE]
    return max(sensible, key=straightness.__getitem__, default="line")
