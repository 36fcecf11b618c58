"""The comparison of groups in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..estimation.estimate import Estimate
from ..estimation.groups import UNEQUAL_SCATTER, GroupEstimates
from ..figures import figure, p_value
from ..inference.diagnostics import Test
from ..inference.groups import DIFFERENCE_LEVEL
from ..notices import Finding, Severity, counted, listing
from ..solve.ending import Kind


def say_test(test: Test) -> str:
    return f"{test.name.split()[0]} = {figure(test.statistic, 3)}, {p_value(test.p)}"


def do_they_differ(groups: GroupEstimates, curves: Test | None, each: Mapping[str, Test]) -> str:
    if curves is None:
        if len(groups.fitted) < 2:
            return "Fewer than two groups could be fitted, so there is nothing to compare."
        if groups.spec.robust:
            return "Robust fits have no F test: compare the groups by their differences."
        if set(groups.spec.shared) == set(groups.spec.free):
            return "Every parameter is shared, so one curve serves all the groups."
        return "No degrees of freedom are left to test whether the groups differ."
    if curves.p >= DIFFERENCE_LEVEL:
        return (
            f"The data do not show that the curves differ ({say_test(curves)}): one curve would do."
        )
    separate = {name: test for name, test in each.items() if name not in groups.spec.shared}
    differing = [name for name, test in separate.items() if test.p < DIFFERENCE_LEVEL]
    alike = {name: p_value(test.p) for name, test in separate.items() if name not in differing}
    opening = f"The curves differ ({say_test(curves)})"
    if not differing:
        return (
            f"{opening}, though the data cannot pin that on any one parameter."
            if separate
            else f"{opening}."
        )
    sentence = (
        f"{opening}: {listing(differing, 30)} {'differs' if len(differing) == 1 else 'differ'}"
    )
    if not alike:
        return f"{sentence}."
    verb = "does" if len(alike) == 1 else "do"
    return (
        f"{sentence}, and {listing(list(alike), 30)} {verb} not clearly differ"
        f" ({'; '.join(alike.values())})."
    )


def say_doubt(estimate: Estimate) -> str:
    if not estimate.is_sound:
        return "no best fit" if estimate.solution.ending.kind is Kind.NO_BEST_FIT else "not unique"
    pairs = zip(estimate.problem.free, estimate.values, estimate.errors, strict=True)
    # A linear parameter near 0, such as a blank's level, is not in doubt for that.
    vague = [
        name
        for name, value, error in pairs
        if name in estimate.problem.model.nonlinear and error > abs(value)
    ]
    return f"{listing(vague)} poorly determined" if vague else ""


def group_findings(
    groups: GroupEstimates, skipped: Mapping[Any, str], doubtful: list[Any]
) -> Iterator[Finding]:
    for label, reason in list(skipped.items())[:3]:
        yield Finding(
            "group_skipped", f"Group {label} could not be fitted. {reason}", Severity.SERIOUS
        )
    if len(skipped) > 3:
        message = f"Nor could {listing(list(skipped)[3:])}. The table of groups gives each reason."
        yield Finding("group_skipped", message, Severity.SERIOUS)
    if doubtful:
        yield Finding(
            "doubtful_groups",
            f"The data do not determine the curve in {counted(len(doubtful), 'group')}: "
            f"{listing(doubtful)}. Try sharing or fixing a parameter.",
            Severity.SERIOUS,
        )
    if groups.equal_scatter_p < UNEQUAL_SCATTER:
        effect = "the intervals and F tests" if groups.spec.shared else "the F tests"
        aside = "" if groups.spec.shared else " Each group's intervals use its own scatter."
        yield Finding(
            "unequal_group_scatter",
            "Some groups scatter more than others (Bartlett's test,"
            f" {p_value(groups.equal_scatter_p)}), so {effect} are only rough.{aside} Try weights"
            " of 1/y^2 or the log scale.",
            Severity.CAUTION,
        )
