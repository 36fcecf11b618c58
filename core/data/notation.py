"""What settles a spelling that has two readings, such as 1,234 or 03/04/2026."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..notices import InputError


class Ambiguous(InputError):
    """The data can be read in two ways. Read it again with `keyword` set to one of `choices`."""

    def __init__(self, message: str, keyword: str, choices: dict[Any, str]) -> None:
        super().__init__(message)
        self.keyword = keyword
        self.choices = choices

    @property
    def subject(self) -> str:
        """The cell in question, for a page that offers the choices as buttons."""
        return str(self).partition(" can be read in two ways")[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.keyword, self.choices)


def question(where: str, keyword: str, choices: dict[Any, str]) -> Ambiguous:
    readings = ", or ".join(choices.values())
    keywords = " or ".join(f"{keyword}={value!r}" for value in choices)
    message = f"{where} can be read in two ways: {readings}. Choose one ({keywords})."
    return Ambiguous(message, keyword, choices)


@dataclass(frozen=True)
class Notation:
    """The user's choices, and the evidence that lies outside a column.

    The evidence is gathered on demand, since few columns need it.
    """

    decimal: str | None = None
    dayfirst: bool | None = None
    delimiter: str = ""
    # Numbers were spelled by us, with points, which say nothing of the user's own habits.
    own_points: bool = False
    marks_elsewhere: Callable[[], set[str]] = set
    orders_elsewhere: Callable[[], set[bool]] = set

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if self.dayfirst not in (None, True, False):
            raise InputError(f"dayfirst must be True or False, not {self.dayfirst!r}.")


@dataclass(frozen=True)
class Reading:
    """A column read as one kind of value: missing where a cell is not of that kind.

    Remarks say how it was read. Doubts are remarks that the user should check.
    """

    values: Any
    remarks: Sequence[str] = ()
    doubts: Sequence[str] = ()
