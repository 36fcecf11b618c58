"""One family fitted to each of several groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..charts.curves import Look, fit_chart
from ..charts.palette import MOST_GROUPS_TOGETHER
from ..charts.panels import small_multiples
from ..charts.vega import Chart
from ..estimation.estimate import Estimate
from ..estimation.groups import GroupEstimates
from ..explain.ending import restated_findings
from ..explain.groups import do_they_differ, group_findings, say_doubt
from ..explain.tables import printed
from ..inference.diagnostics import Test
from ..inference.groups import contrast, sharing_test
from ..notices import Finding, InputError, counted, listing, worst_first
from .fit import Fit

if TYPE_CHECKING:
    import altair as alt

MOST_PANELS = 24
MOST_FOR_EVERY_TEST = 100
"""With more groups, the verdict leaves out which parameter differs: each test is a new fit."""


@dataclass(frozen=True, eq=False, repr=False)
class GroupFit:
    labels: Sequence[Any]
    estimates: GroupEstimates
    empty: Sequence[Any]
    """The labels of groups that have no usable row, and so no outcome."""

    @cached_property
    def fits(self) -> dict[Any, Fit]:
        pairs = zip(self.labels, self.estimates.outcomes, strict=True)
        return {label: Fit(outcome) for label, outcome in pairs if isinstance(outcome, Estimate)}

    @cached_property
    def skipped(self) -> dict[Any, str]:
        """Why each group that has no fit has none."""
        pairs = zip(self.labels, self.estimates.outcomes, strict=True)
        failed = {
            label: str(outcome) for label, outcome in pairs if isinstance(outcome, InputError)
        }
        return failed | dict.fromkeys(self.empty, "It has no row with both x and y.")

    @property
    def shared(self) -> tuple[str, ...]:
        return self.estimates.spec.shared

    def _by_group(self, rows: Any, columns: Sequence[str]) -> pd.DataFrame:
        table = pd.DataFrame(rows, pd.Index(list(self.fits)), list(columns))
        return table.reindex(pd.Index([*self.labels, *self.empty], name="group"))

    def _by_parameter(self, rows: Sequence[Any], fixed: dict[str, float]) -> pd.DataFrame:
        spec = self.estimates.spec
        table = self._by_group(np.reshape(rows, (len(rows), len(spec.free))), spec.free)
        return table.reindex(columns=list(spec.family.parameters)).fillna(fixed) if fixed else table

    @property
    def params(self) -> pd.DataFrame:
        """A row for each group, empty for one that was skipped."""
        fixed = dict(self.estimates.spec.fixed)
        return self._by_parameter([curve.values for curve in self.estimates.fitted], fixed)

    @property
    def stderr(self) -> pd.DataFrame:
        fixed = {name: 0.0 for name, _ in self.estimates.spec.fixed}
        return self._by_parameter([curve.errors for curve in self.estimates.fitted], fixed)

    @property
    def rss(self) -> float:
        return sum(fit.rss for fit in self.fits.values())

    @property
    def df(self) -> int:
        return self.estimates.df

    @cached_property
    def table(self) -> pd.DataFrame:
        """Parameters, standard errors, R² and any doubt by group, with the doubtful first."""
        rows = [(fit.r2, say_doubt(fit.estimate)) for fit in self.fits.values()]
        quality = self._by_group(rows, ["R²", "doubt"])
        doubts = quality["doubt"].fillna(pd.Series(self.skipped, dtype=str))
        params, errors = self.params, self.stderr
        pairs = ({name: params[name], f"SE of {name}": errors[name]} for name in params)
        columns = {title: values for pair in pairs for title, values in pair.items()}
        table = pd.DataFrame({**columns, "R²": quality["R²"], "any doubt": doubts})
        if len(table) <= MOST_GROUPS_TOGETHER:
            return table
        return table.iloc[np.lexsort((table["R²"].fillna(-np.inf), doubts == ""))]

    @cached_property
    def curves_test(self) -> Test | None:
        """Against one curve for all the groups."""
        return sharing_test(self.estimates, self.estimates.spec.free)

    @cached_property
    def parameter_tests(self) -> dict[str, Test]:
        """For each parameter: against the fit that shares it, or that frees it if it is shared."""
        free, shared = self.estimates.spec.free, set(self.shared)
        tests = {
            name: sharing_test(
                self.estimates, tuple(other for other in free if other in shared ^ {name})
            )
            for name in free
        }
        return {name: test for name, test in tests.items() if test}

    @property
    def tests(self) -> pd.DataFrame:
        """The F tests: of the whole curve, then of each parameter. With known errors, χ² tests."""
        tests = (
            {"whole curve": self.curves_test} if self.curves_test else {}
        ) | self.parameter_tests
        rows = [
            (test.statistic, test.df[0], (*test.df, np.inf)[1], test.p) for test in tests.values()
        ]
        statistic = "χ²" if self.estimates.whole.known_errors else "F"
        return pd.DataFrame(
            rows, pd.Index(list(tests), name="differs in"), [statistic, "df1", "df2", "p"]
        )

    @cached_property
    def verdict(self) -> str:
        each = self.parameter_tests if len(self.fits) <= MOST_FOR_EVERY_TEST else {}
        return do_they_differ(self.estimates, self.curves_test, each)

    def differences(self, reference: Any = None, level: float = 0.95) -> pd.DataFrame:
        """By group and parameter: the difference from a reference group, and the ratio to it."""
        if len(self.fits) < 2:
            raise InputError("Differences need at least two groups that could be fitted.")
        reference = next(iter(self.fits)) if reference is None else reference
        if reference not in self.fits:
            raise InputError(
                f"There is no fitted group {reference}, only {listing(list(self.fits))}."
            )
        others = {label: fit for label, fit in self.fits.items() if label != reference}
        base = self.fits[reference].estimate
        tables = [contrast(fit.estimate, base, level) for fit in others.values()]
        return pd.concat(tables, keys=list(others), names=["group"])

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        doubtful = [label for label, fit in self.fits.items() if not fit.estimate.is_sound]
        notes = group_findings(self.estimates, self.skipped, doubtful)
        return worst_first(
            [
                *notes,
                *self.estimates.whole.findings,
                *restated_findings(self.estimates.whole.x_axis),
            ]
        )

    def drawn(self, look: Look) -> Chart:
        """A few groups on one chart; of many, the most doubtful in small multiples."""
        if not self.fits:
            raise InputError("No group could be fitted, so there is nothing to draw.")
        if len(self.fits) <= MOST_GROUPS_TOGETHER:
            return fit_chart({str(label): fit.estimate for label, fit in self.fits.items()}, look)
        shown = [label for label in self.table.index if label in self.fits][:MOST_PANELS]
        chart = small_multiples({str(label): self.fits[label].estimate for label in shown}, look)
        some = f"the {len(shown)} most doubtful of the {len(self.fits):,} groups"
        return Chart(chart.spec, f"These are {some}." if len(shown) < len(self.fits) else "")

    def chart(self, *, log_x: bool = False) -> alt.Chart:
        return self.drawn(Look(log_x=log_x)).altair()

    def __repr__(self) -> str:
        sharing = f", sharing {listing(self.shared)}" if self.shared else ""
        title = f"{self.estimates.spec.family.title}, fitted to {counted(len(self.fits), 'group')}"
        findings = (f"- {finding.message}" for finding in self.findings)
        return "\n".join([title + sharing, self.verdict, printed(self.table), *findings])
