"""A result as one HTML page that loads nothing from outside and prints well."""

from collections.abc import Iterator
from html import escape

import pandas as pd

from .analysis.verdict import verdict
from .charts.vega import Chart
from .explain.checks import TOO_FEW
from .explain.meaning import in_words
from .explain.methods import methods
from .explain.tables import as_text, goodness, shown_recovery
from .explain.verdict import CHOICE_BELONGS_TO_SCIENCE
from .exports.contents import Contents, Subject
from .inference.calibration import can_read_back
from .notices import Severity, counted
from .results.groups import MOST_FOR_EVERY_TEST

_MOST_ROWS = 200
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
  max-width: 50rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.6rem; margin-bottom: 0 }
h2 { font-size: 1.15rem; margin-top: 2rem; border-bottom: 1px solid #d5dae1; break-after: avoid }
.answer { font-size: 1.15rem; font-weight: 600 }
.equation { font-family: ui-monospace, monospace; background: #f3f5f8; padding: .5rem .75rem }
.aside { color: #566171; font-size: .9rem }
.warning { border-left: 4px solid #d55e00; background: #fdf3ea; padding: .4rem .75rem }
table { border-collapse: collapse; width: 100%; font-size: .87rem; margin: .75rem 0 }
th, td { text-align: left; padding: .25rem .5rem; border-bottom: 1px solid #e3e7ec;
  vertical-align: top }
figure { margin: 1rem 0 } svg { max-width: 100%; height: auto }
figure, tr, .warning { break-inside: avoid }
@media print { body { margin: 0; font-size: 11pt; max-width: none } }
"""


def report(subject: Subject) -> str:
    """For a fit, a comparison, a fit of groups or an analysis."""
    contents = Contents.of(subject)
    data = contents.fit.data
    title = escape(f"{data.y_axis.name} against {data.x_axis.name}")
    sections = (_verdict, _groups, _parameters, _answers, _checks, _families, _methods)
    body = "\n".join(piece for section in sections for piece in section(contents))
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; style-src'
        " 'unsafe-inline'\">\n"
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n"
        f"<body>\n<h1>{title}</h1>\n{body}\n</body>\n</html>\n"
    )


def _text(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if text else ""


def _heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def _table(table: pd.DataFrame, index: bool = True) -> str:
    shown = as_text(table[:_MOST_ROWS].reset_index(drop=not index, allow_duplicates=True))
    head = "".join(f"<th>{escape(str(name))}</th>" for name in shown.columns)
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in shown.to_numpy())
    more = f"The first {_MOST_ROWS} of {len(table):,} rows." if len(table) > _MOST_ROWS else ""
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table>" + _text(
        more, "aside"
    )


def _figure(chart: Chart) -> str:
    return f"<figure>{chart.svg()}{_text(chart.note, 'aside')}</figure>"


def _verdict(contents: Contents) -> Iterator[str]:
    analysis, fit, groups = contents.analysis, contents.fit, contents.groups
    findings = (groups or fit).findings
    if analysis:
        yield _text(f"{analysis.source.name}: {analysis.points.summary}", "aside")
        said = verdict(analysis)
        headline, remarks, findings = (
            said.headline,
            said.remarks,
            said.findings + analysis.source.findings,
        )
    elif contents.comparison:
        headline, remarks = contents.comparison.headline(), contents.comparison.remarks()
    else:
        words = in_words(fit.estimate) or f"fitted to {counted(len(fit.data), 'row')}"
        headline, remarks = (
            (groups.verdict if groups else f"{fit.estimate.family.title}: {words}."),
            [],
        )
    yield _text(headline, "answer") + _text(" ".join(remarks))
    if not groups:
        yield _text(fit.equation(), "equation")
    if analysis:
        yield _text(fit.data.x_axis.note, "aside")
    yield _figure(contents.main_chart())
    for finding in findings:
        yield _text(finding.message, "aside" if finding.severity is Severity.NOTE else "warning")


def _groups(contents: Contents) -> Iterator[str]:
    if not (groups := contents.groups):
        return
    yield _heading("Groups") + _table(groups.table)
    if contents.has_differences and len(groups.fits) <= MOST_FOR_EVERY_TEST:
        reference = contents.reference_group
        yield _table(groups.tests) + _text(f"Each group against {reference}:")
        yield _table(groups.differences(reference, contents.level))


def _of_group(contents: Contents) -> str:
    fits = contents.groups.fits if contents.groups else {}
    return "".join(f" of group {label}" for label, fit in fits.items() if fit is contents.fit)


def _parameters(contents: Contents) -> Iterator[str]:
    fit = contents.fit
    yield _heading("Parameters" + _of_group(contents))
    if contents.groups:
        yield _text(fit.equation(), "equation")
    yield _table(fit.parameter_table(contents.level)) + _text(goodness(fit.estimate))


def _answers(contents: Contents) -> Iterator[str]:
    for name, answer in contents.answers.items():
        title = "Unknowns" if name == "x from y" and contents.is_assay else name
        yield (
            _heading(title + _of_group(contents))
            + _text(answer.answer, "answer")
            + _text(answer.sureness)
        )
        yield (
            _text(" ".join(answer.warnings), "warning")
            + _table(answer.shown_table)
            + _figure(answer.chart)
        )
    if contents.is_assay and can_read_back(contents.fit.data):
        yield _heading("Standards read back") + _table(shown_recovery(contents.fit.recovery()))


def _checks(contents: Contents) -> Iterator[str]:
    can_tell = any(check.passed is not None for check in contents.fit.checks)
    yield _heading("Checks" + _of_group(contents))
    yield _table(contents.checks()) if can_tell else _text(TOO_FEW)


def _families(contents: Contents) -> Iterator[str]:
    if comparison := contents.comparison:
        yield _heading("Families compared") + _table(comparison.shown_table, index=False)
        yield _figure(comparison.gaps_chart) + _text(CHOICE_BELONGS_TO_SCIENCE)
        yield from (_text(reason, "aside") for reason in dict.fromkeys(comparison.skipped.values()))


def _methods(contents: Contents) -> Iterator[str]:
    fits = list(contents.groups.fits.values()) if contents.groups else [contents.fit]
    families = len(contents.comparison.curves) if contents.comparison else 1
    rows = sum(len(fit.data) for fit in fits)
    yield _heading("Methods") + _text(
        methods(contents.fit.estimate, contents.level, rows, families, len(fits))
    )
