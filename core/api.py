"""The public names, which `import leastwise` gives."""

from .data.read import read_table
from .fitting import compare, fit, fit_groups, straighten
from .notices import Finding, InputError
from .results.comparison import Comparison
from .results.fit import Fit
from .results.groups import GroupFit

__all__ = [
    "Comparison",
    "Finding",
    "Fit",
    "GroupFit",
    "InputError",
    "compare",
    "fit",
    "fit_groups",
    "read_table",
    "straighten",
]
