"""What a family's record holds. Everything numerical follows from its formula."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from ..figures import capitalised
from ..formula.parse import Formula, parse
from ..formula.render import render


class Shape(Enum):
    """What a person may know about the situation before seeing any data."""

    REPEATS = "repeats"
    LEVELS_OFF = "levels off"
    ONE_PEAK = "has one peak or dip"
    MULTIPLIES = "multiplies by a constant factor"
    THROUGH_ORIGIN = "passes through the origin"


class Measure(Enum):
    """How a derived quantity is told."""

    PLACE = "a value of x"
    SPAN = "a distance along x"
    LEVEL = "a value of y"
    SHARE = "a percentage"
    NUMBER = "a plain number"


@dataclass(frozen=True)
class Derived:
    name: str
    formula: str
    """In the family's parameters, and `last` for the greatest x of the data."""
    measure: Measure
    when: str = "1"
    """The quantity applies where this is above 0."""


@dataclass(frozen=True)
class Mirror:
    """The same curve under other values: swap to them where `when` is above 0."""

    when: str
    swap: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Family:
    id: str
    name: str
    """As it stands in the middle of a sentence."""
    formula: str
    meanings: Mapping[str, str] = field(default_factory=dict)
    """Sentences may use {x} and {y}, the columns' names, and {per}, as in "per week"."""
    derived: tuple[Derived, ...] = ()
    says: Mapping[str, str] = field(default_factory=dict)
    """The curve in a clause; the first whose key is above 0 is used. It may also name
    parameters and derived quantities in braces."""
    shape: frozenset[Shape] = frozenset()
    contains: tuple[str, ...] = ()
    """Families that are special cases of this one, at ordinary values of its parameters."""
    mirror: Mirror | None = None
    needs_zero: bool = False
    """Whether the curve depends on where x = 0 is, which dates cannot say."""
    least_x: float | None = None
    expected_value_form: str = ""
    """The curve in y1, its value at x1."""
    effective_x: str = ""
    """The x at which the response has gone `share` of the way from one plateau to the other."""
    other_form: str = ""
    """The same curve written with derived quantities, whose spaces become underscores."""
    x_name: str = "x"
    is_typed: bool = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Family) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[str, ...]:
        return self.id, self.name, self.formula, self.x_name

    @property
    def is_dose(self) -> bool:
        """Whether x is an amount that is best judged by its ratios."""
        return bool(self.effective_x) and self.needs_zero

    @property
    def title(self) -> str:
        return self.formula.strip() if self.is_typed else capitalised(self.name)

    @property
    def parsed(self) -> Formula:
        return parse(self.formula, self.x_name)

    @property
    def latex(self) -> str:
        return render(self.parsed.tree, "latex")

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(self.meanings) or self.parsed.parameters
