"""Every choice that a user can make, on any page. Each field is saved under its own name."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Columns(NamedTuple):
    x: str | None = None
    y: tuple[str, ...] = ()
    several_y: Literal["groups", "replicates"] = "groups"
    group: str | None = None
    errors: str | None = None
    errors_are: Literal["standard deviations", "weights"] = "standard deviations"

    @property
    def error_keyword(self) -> str:
        return "weights" if self.errors_are == "weights" else "sigma"


class Constraint(NamedTuple):
    family: str
    parameter: str
    fixed: float | None = None
    low: float | None = None
    high: float | None = None
    start: float | None = None


class Point(NamedTuple):
    row: int
    column: str


@dataclass(frozen=True)
class Choices:
    columns: Columns = field(default_factory=Columns)
    left_out: tuple[Point, ...] = ()

    knows: tuple[str, ...] = ()
    """Names in `Shape`."""
    more_families: tuple[str, ...] = ()
    formula: str = ""
    family: str | None = None
    """None follows the suggestion."""
    scale: str = "linear"
    scheme: str | None = None
    robust: str | None = None
    constraints: tuple[Constraint, ...] = ()
    shared: tuple[str, ...] = ()
    level: float = 0.95

    group: str | None = None
    """The one whose detail is shown."""
    reference_group: str | None = None
    gaps: bool = False
    bands: bool = True
    log_x: bool | None = None
    """None leaves it to the data."""
    means: bool = False

    view: str | None = None
    base: Literal["10", "e"] = "10"

    direction: Literal["y from x", "x from y"] | None = None
    predict_at: str = ""
    unknowns: str = ""
    sample_names: str | None = None
    """The column that names unknown rows: None guesses one, and "" uses none."""
    dilution: float = 1.0
    new_error: float | None = None
    """A new reading's standard deviation or weight, like the data's own column of them."""
    ec_percent: float = 50.0
