"""The comparison of families in a few sentences."""

from collections.abc import Callable, Iterator

from ..estimation.estimate import Estimate
from ..figures import capitalised, p_value
from ..inference.comparison import Ranking
from ..inference.pattern import Pattern
from ..notices import listing
from ..solve.ending import Kind
from .checks import pattern_lobes, pattern_name
from .meaning import in_words, with_article

CHOICE_BELONGS_TO_SCIENCE = (
    "What you know about the situation decides the family; least squares only decides its numbers."
)
_NOTABLE = 0.05
"""Below this p, a reader would not accept that a larger family wins "only" by its size."""
Patterns = Callable[[str], Pattern]


def called(estimate: Estimate) -> str:
    family = estimate.family
    return "your formula" if family.is_typed else with_article(family.name)


def _named(estimate: Estimate) -> str:
    return "your formula" if estimate.family.is_typed else f"the {estimate.family.name}"


def _with_meaning(opening: str, estimate: Estimate) -> str:
    meaning = in_words(estimate)
    return capitalised(f"{opening}: {meaning}." if meaning else f"{opening}.")


def support(ranking: Ranking, name: str) -> str:
    """One family's standing, for a table."""
    estimate, entrant = ranking.estimates[name], ranking.entrants[name]
    standing = "supported" if name in ranking.supported else "not supported"
    if name == ranking.suggested:
        standing = "suggested"
    elif name in ranking.tied:
        standing = "tied"
    if entrant.df < 1:
        return "cannot be tested"
    if entrant.is_sound:
        return standing
    faults = {Kind.NO_BEST_FIT: "no best fit", Kind.NOT_UNIQUE: "not unique"}
    return f"{standing}; {faults.get(estimate.solution.ending.kind, 'has an asymptote')}"


def headline(ranking: Ranking, patterns: Patterns, chosen: str | None = None) -> str:
    """The answer in one sentence, for the suggestion or for a family chosen in its place."""
    if not ranking.estimates:
        return "No family can be fitted to these data."
    if chosen is not None and chosen != ranking.suggested:
        estimate = ranking.estimates[chosen]
        return _with_meaning(f"with {_named(estimate)}, which you chose", estimate)
    first = next(iter(ranking.estimates.values()))
    data = first.data
    if ranking.suggested is None:
        x, y = data.x_axis.short_name, data.y_axis.short_name
        if len(data) > 1 and data.y_axis.spread == 0:
            return (
                f"Every {y} is {data.y_axis.say_amount(data.y[0])}, so it does not depend on {x}."
            )
        if len(data) < 3:
            return "There are too few rows to choose a family: add more."
        return (
            f"No curve does clearly better than the mean, {data.y_axis.say_amount(data.y.mean())}: "
            f"these data do not show that {y} depends on {x}."
        )
    is_clean = first.is_sound and not patterns(ranking.suggested).is_present
    verb = "describes these data" if is_clean else "comes closest, though it is not a clean fit"
    return _with_meaning(f"{called(first)} {verb}", first)


def group_headline(ranking: Ranking, chosen: str) -> str:
    estimate = ranking.estimates[chosen]
    if chosen == ranking.suggested:
        return capitalised(f"{called(estimate)} suits these groups.")
    why = (
        "though no curve clearly beats the mean" if ranking.suggested is None else "which you chose"
    )
    return f"Each group has {called(estimate)}, {why}."


def remarks(ranking: Ranking, patterns: Patterns, chosen: str | None = None) -> Iterator[str]:
    """What else the comparison shows, most telling first."""
    suggested, estimates = ranking.suggested, ranking.estimates
    if suggested is None:
        return
    suggestion = estimates[suggested]
    if chosen not in (None, suggested):
        support = "support it too" if chosen in ranking.supported else "do not support it"
        yield f"The data {support}. The suggestion is {_named(suggestion)}."
        return
    if suggested != "line" and "line" in estimates and (pattern := patterns("line")).is_present:
        yield (
            f"A straight line leaves {pattern_name(pattern)} in the gaps: {pattern_lobes(pattern)}."
        )
    if ranking.tied:
        rivals = listing([_named(estimates[name]) for name in ranking.tied], 3)
        yield f"It is tied with {rivals}: the data cannot choose between them."
    if larger := ranking.containing(suggested):
        rival = estimates[larger[0]]
        test = ranking.nested_test(suggested, larger[0])
        evidence = f" ({test.name}, {p_value(test.p)})" if test and not suggestion.is_exact else ""
        if test and test.p < _NOTABLE and not suggestion.is_exact:
            yield capitalised(
                f"{_named(rival)} contains {_named(suggestion)} and fits closer{evidence}, but not"
                " by enough to stand out among so many families."
            )
            return
        fits = "just as well" if suggestion.is_exact else "a little closer"
        yield capitalised(
            f"{_named(rival)} fits {fits} only because it contains {_named(suggestion)}{evidence}."
        )
