"""The public names, which `import leastwise` gives."""

from .analysis.analysis import Analysis
from .analysis.storage import load_analysis
from .data.read import read_table
from .fitting import compare, fit, fit_groups, straighten
from .notices import Finding, InputError
from .report import report
from .results.comparison import Comparison
from .results.fit import Fit
from .results.groups import GroupFit

__all__ = [
    "Analysis",
    "Comparison",
    "Finding",
    "Fit",
    "GroupFit",
    "InputError",
    "compare",
    "fit",
    "fit_groups",
    "load_analysis",
    "read_table",
    "report",
    "straighten",
]
