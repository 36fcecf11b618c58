"""Changes that touch several choices at once. Each gives a new analysis."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..formula.render import render
from ..notices import InputError
from .analysis import Analysis
from .choices import Constraint, Point

Cells = Mapping[str, Any]


def with_columns(analysis: Analysis, **changes: Any) -> Analysis:
    """A question or an error that belongs to the old columns means nothing for the new."""
    old = analysis.choices.columns
    new, stale = old._replace(**changes), dict[str, Any]()
    if new.x != old.x:
        analysis, stale["predict_at"] = _with_formula_in_x(analysis), ""
    if set(new.y).isdisjoint(old.y):
        stale["unknowns"] = ""
    if (new.errors, new.errors_are) != (old.errors, old.errors_are):
        stale["new_error"] = None
    return analysis.choose(columns=new, **stale)


def _with_formula_in_x(analysis: Analysis) -> Analysis:
    """A formula may use the x column's name, which is about to change."""
    choices = analysis.choices
    with suppress(InputError):
        typed, name = analysis.family_called(choices.formula), choices.columns.x or "x"
        if typed.is_typed and name != "x" and name.split()[0] in typed.formula:
            text = render(typed.parsed.tree)
            rules = (
                rule._replace(family=text) if rule.family == typed.id else rule
                for rule in choices.constraints
            )
            family = text if choices.family == typed.id else choices.family
            return analysis.choose(formula=text, family=family, constraints=tuple(rules))
    return analysis


def with_formula(analysis: Analysis, text: str) -> Analysis:
    """A new formula becomes the chosen curve, and the old one's constraints go with it."""
    choices, text = analysis.choices, text.strip()
    family = None if choices.family == choices.formula else choices.family
    rules = tuple(
        rule
        for rule in choices.constraints
        if rule.family != choices.formula or text == rule.family
    )
    return analysis.choose(formula=text, family=text or family, constraints=rules)


def constrained(analysis: Analysis, rule: Constraint) -> Analysis:
    """The family is then the user's choice, so that the suggestion cannot move away from it."""
    others = [other for other in analysis.choices.constraints if other[:2] != rule[:2]]
    changed = analysis.choose(constraints=(*others, rule), family=rule.family)
    changed.spec(analysis.family_called(rule.family))  # refuses a rule that contradicts itself
    return changed


def toggled(analysis: Analysis, point: Point) -> Analysis:
    return analysis.choose(left_out=tuple(sorted({*analysis.choices.left_out} ^ {point})))


def with_rows_used(analysis: Analysis, used: Mapping[int, bool]) -> Analysis:
    choices = analysis.choices
    left_out = {point for point in choices.left_out if not used.get(point.row)}
    left_out |= {Point(row, name) for row in used if not used[row] for name in choices.columns.y}
    return analysis.choose(left_out=tuple(sorted(left_out)))


def with_cells(
    analysis: Analysis,
    changed: Mapping[int, Cells],
    added: Sequence[Cells],
    deleted: Sequence[int],
    **notation: Any,
) -> Analysis:
    if not (changed or added or deleted):
        return analysis
    edited = Analysis(analysis.source.edited(changed, added, deleted, **notation), analysis.choices)
    if analysis.choices.columns.x is None or not analysis.choices.columns.y:
        edited = edited.choose(columns=edited.source.guessed_columns)
    return with_rows_used(edited, dict.fromkeys(deleted, True))


def renamed(analysis: Analysis, old: str, new: str) -> Analysis:
    def swap(name: Any) -> Any:
        return new if name == old else name

    source = analysis.source.renamed(old, new)
    choices = (
        _with_formula_in_x(analysis) if old == analysis.choices.columns.x else analysis
    ).choices
    columns = choices.columns
    names = {role: swap(getattr(columns, role)) for role in ("x", "group", "errors")}
    return Analysis(source, choices).choose(
        columns=columns._replace(y=tuple(map(swap, columns.y)), **names),
        left_out=tuple(Point(row, swap(name)) for row, name in choices.left_out),
        sample_names=swap(choices.sample_names),
    )
