"""The answer to "which curve?": its sentences, its findings and its chart."""

from dataclasses import dataclass

from ..charts.curves import Look, fit_chart
from ..charts.vega import Chart
from ..explain.verdict import group_headline
from ..notices import Finding, InputError, Severity, worst_first
from .analysis import Analysis


@dataclass(frozen=True)
class Verdict:
    headline: str
    remarks: list[str]
    findings: tuple[Finding, ...]
    chart: Chart


def verdict(analysis: Analysis) -> Verdict:
    comparison, groups, fit = analysis.comparison, analysis.groups, analysis.fit
    chosen = analysis.family.id if analysis.choices.family == analysis.family.id else None
    # With times as x, a note beside the equation already says what x counts.
    is_time = fit.data.x_axis.is_time
    fresh = (
        each for each in (groups or fit).findings if not (is_time and each.code == "x_restated")
    )
    findings = worst_first([*_failed_choice(analysis), *fresh])
    remarks, look = comparison.remarks(chosen), look_of(analysis)
    if groups:
        remarks.insert(0, group_headline(comparison.ranking, analysis.family.id))
        return Verdict(
            groups.verdict,
            remarks,
            findings,
            analysis.remembered((groups, look), lambda: groups.drawn(look)),
        )
    chart = analysis.remembered((fit, look), lambda: fit_chart({"": fit.estimate}, look))
    return Verdict(comparison.headline(chosen), remarks, findings, chart)


def _failed_choice(analysis: Analysis) -> list[Finding]:
    if not (chosen := analysis.choices.family) or chosen == analysis.family.id:
        return []
    try:
        reason = analysis.comparison.skipped[analysis.family_called(chosen).id]
    except InputError as error:
        reason = str(error).splitlines()[0]
    return [
        Finding(
            "choice_skipped", f"The curve that you chose is not shown. {reason}", Severity.SERIOUS
        )
    ]


def look_of(analysis: Analysis) -> Look:
    choices, points = analysis.choices, analysis.points
    log_x = choices.log_x
    if log_x is None:
        log_x = points.suits_log_x and (analysis.family.is_dose or points.data.spans_decades)
    level = choices.level if choices.bands else None
    return Look(
        choices.gaps,
        level,
        log_x,
        choices.means,
        points.hollow(),
        tuple(analysis.new_error.items()),
    )
