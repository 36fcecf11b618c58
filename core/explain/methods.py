"""How a fit was made, in a paragraph fit for a paper."""

from collections.abc import Iterator

from ..estimation.estimate import Estimate
from ..figures import figure, percent
from ..formula.render import render
from ..notices import counted, listing
from ..spec import ROBUST_TUNING


def how_fitted(estimate: Estimate) -> list[str]:
    """Each way in which the fit departs from plain least squares."""
    spec, data = estimate.spec, estimate.data
    ways = ["on the log scale, so that the curve is the median"] if spec.log else []
    if spec.scheme:
        ways.append(
            f"with weights of {spec.scheme}"
            + (" from the fitted values" if "y" in spec.scheme else "")
        )
    elif data.weights is not None:
        ways.append(
            "with known standard deviations" if data.known_errors else "with relative weights"
        )
    if spec.robust:
        loss = "Huber's" if spec.robust == "huber" else "Tukey's bisquare"
        ways.append(f"robustly, with {loss} loss (tuning constant {ROBUST_TUNING[spec.robust]})")
    ways += [f"with {name} fixed at {figure(value, 10)}" for name, value in spec.fixed]
    ways += [
        f"with {name} between {figure(low, 10)} and {figure(high, 10)}"
        for name, low, high in spec.bounds
    ]
    if spec.shared:
        ways.append(f"with {listing(spec.shared, 30)} shared by all groups")
    return ways


def methods(estimate: Estimate, level: float, rows: int, families: int, groups: int) -> str:
    return " ".join(_sentences(estimate, level, rows, families, groups))


def _sentences(
    estimate: Estimate, level: float, rows: int, families: int, groups: int
) -> Iterator[str]:
    data, spec = estimate.data, estimate.spec
    model = f"y = {render(estimate.family.parsed.tree)}"
    if not estimate.family.is_typed:
        model += f" ({estimate.family.name})"
    x = data.x_axis.say_meaning() if data.x_axis.is_restated else f"x is {data.x_axis.name}"
    kind = "nonlinear" if estimate.problem.model.nonlinear else "linear"
    ways = "".join(f", {way}" for way in how_fitted(estimate))
    yield (
        f"The model {model}, where y is {data.y_axis.name} and {x}, was fitted to"
        f" {counted(rows, 'observation')}{f' in {groups:,} groups' if groups > 1 else ''} by {kind}"
        f" least squares{ways}, using Leastwise."
    )
    if kind == "nonlinear":
        yield (
            "The minimum was found by a seeded multi-start search with variable projection and"
            " Levenberg-Marquardt steps."
        )
    if families > 1:
        yield (
            f"In all, {families} families of curves were compared by the small-sample Akaike "
            "criterion (AICc), or by F ratios where few degrees of freedom were left."
        )
    if groups > 1 and not spec.robust:
        yield (
            f"Groups were compared by extra-sum-of-squares {'χ²' if data.known_errors else 'F'}"
            " tests."
        )
    method = "symmetric (Wald)" if spec.robust or spec.shared else "profile-likelihood"
    yield (
        f"Parameters are given with {percent(level)} {method} intervals. Confidence and "
        "prediction bands use the delta method, and inverse predictions invert those bands. "
        "No observation was excluded automatically."
    )
