"""Several families fitted to the same rows, and ranked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from ..charts.panels import gaps_side_by_side
from ..charts.vega import Chart
from ..explain import verdict
from ..explain.checks import pattern_name
from ..explain.tables import as_text, printed
from ..inference import summary
from ..inference.comparison import Ranking, rank
from ..inference.diagnostics import Test
from ..inference.pattern import Pattern, strongest
from ..notices import InputError, listing
from .fit import Fit

if TYPE_CHECKING:
    import altair as alt

_LEADERS = 4


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    curves: Mapping[str, Sequence[Fit]]
    """Each family's fit, or its fits to each of several groups."""
    skipped: Mapping[str, str]

    @cached_property
    def ranking(self) -> Ranking:
        curves = {name: [fit.estimate for fit in fits] for name, fits in self.curves.items()}
        return rank(curves, lambda name: self.pattern(name).is_present)

    @property
    def suggested(self) -> str | None:
        return self.ranking.suggested

    @property
    def supported(self) -> tuple[str, ...]:
        return self.ranking.supported

    @property
    def fits(self) -> dict[str, Fit]:
        return {name: self.curves[name][0] for name in self.ranking.estimates}

    def pattern(self, family: str) -> Pattern:
        return strongest([fit.pattern for fit in self.curves[family]])

    @cached_property
    def _table(self) -> pd.DataFrame:
        ranking, rows = self.ranking, []
        for name in ranking.estimates:
            curves = [fit.estimate for fit in self.curves[name]]
            sizes = summary.shown_rss(*curves), summary.r_squared(*curves)
            scores = summary.aic(*curves), summary.aicc(*curves)
            judged = name in ranking.supported, self.pattern(name).is_present
            rows.append((len(curves[0].values), *sizes, *scores, *judged))
        titles = ["parameters", "rss", "r2", "aic", "aicc", "supported", "pattern"]
        return pd.DataFrame(rows, pd.Index(list(ranking.estimates), name="family"), titles)

    @property
    def table(self) -> pd.DataFrame:
        return self._table.copy()

    @cached_property
    def shown_table(self) -> pd.DataFrame:
        """The table in words, still indexed by family id."""
        table, ranking = self._table, self.ranking
        patterns = map(self.pattern, table.index)
        columns = {
            "family": [estimate.family.title for estimate in ranking.estimates.values()],
            "support": [verdict.support(ranking, name) for name in table.index],
            "pattern in the gaps": list(map(pattern_name, patterns)),
            "parameters": table["parameters"],
            "sum of squared gaps": table["rss"],
            "R²": table["r2"].round(4),
        }
        return as_text(pd.DataFrame(columns, table.index.rename("id")))

    def headline(self, chosen: str | None = None) -> str:
        return verdict.headline(self.ranking, self.pattern, chosen)

    def remarks(self, chosen: str | None = None) -> list[str]:
        return list(verdict.remarks(self.ranking, self.pattern, chosen))

    @property
    def verdict(self) -> str:
        return " ".join([self.headline(), *self.remarks()])

    def f_test(self, simple: str, larger: str) -> Test:
        """The extra-sum-of-squares test, for a family against one that contains it."""
        if absent := [name for name in (simple, larger) if name not in self.curves]:
            raise InputError(f"This comparison has no fit of {listing(absent)}.")
        if (test := self.ranking.nested_test(simple, larger)) is None:
            raise InputError(
                f"An F test needs {simple} to be a special case of {larger}, plain least squares, "
                "and more rows than parameters. Use the AICc in the table instead."
            )
        return test

    @cached_property
    def gaps_chart(self) -> Chart:
        """The leading families' gaps, with the line's for contrast."""
        entrants = self.ranking.entrants
        names = sorted(self.ranking.estimates, key=lambda name: not entrants[name].is_sound)[
            :_LEADERS
        ]
        if "line" in self.curves and "line" not in names:
            names[-1] = "line"
        return gaps_side_by_side([self.ranking.estimates[name] for name in names])

    def chart(self) -> alt.Chart:
        if not self.curves:
            raise InputError("No family could be fitted, so there is nothing to draw.")
        return self.gaps_chart.altair()

    def __repr__(self) -> str:
        table = [printed(self.shown_table.drop(columns="family"))] if self.curves else []
        skipped = [f"Skipped: {listing(list(self.skipped), 30)}"] if self.skipped else []
        return "\n".join([self.verdict, *table, *skipped])
