"""Numbers as people write them: decimal and thousands marks, signs, exponents and units."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Cells, Mask, filled, matches, nullable, quoted, rewritten, selected, spread_sample
from .notation import Notation, Reading, question

MARK_NAMES = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}

CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF)"
SIGNS = r"[%‰\p{Sc}]"
UNIT = rf"(?:{SIGNS}|[\pL°][\pL°/·]*(?:\^-?\d)?)"
DRESSED = (
    rf"^(?P<sign>-?)\+? ?(?P<before>{CURRENCY}?) ?(?P<inner_sign>-?)"
    r"(?P<digits>(?:[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?:[eE][-+]?\d+)?"
    rf"|(?i:inf|infinity)) ?(?P<after>{UNIT}?)$"
)
RESPELLINGS = (
    (r"[−–‐‑‒]", "-"),
    (r"[’‘]", "'"),
    (r"∞", "inf"),
    (r"^((?:\p{Sc} ?)?)\((.+)\)$", r"-\1\2"),  # an accountant's negative
    (r"^([\d.,' ]+)-$", r"-\1"),
    (r"(\d)(?: ?[x×*·] ?10 ?\^ ?|[dD])([-+]?\d+)$", r"\1e\2"),  # 1.5 × 10^3, and Fortran's 1.5D3
    (r"^(-?)10\^([-+]?\d+)$", r"\11e\2"),
)


def grammar(mark: str) -> str:
    """Numbers with this decimal mark. Thousands come in threes, or in India's twos and a three."""
    point, group = f"[{mark}]", f"[{OTHER_MARK[mark]}]"
    plain = rf"(?:\d+(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    grouped = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})*|[1-9]\d?(?:,\d\d)+){group}\d{{3}}"
    if mark == ",":
        grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+"
    return rf"[-+]?(?:{plain}|{grouped}(?:{point}\d+)?|(?i:inf|infinity))"


@dataclass(frozen=True)
class Numerals:
    """A column's cells stripped to sign, digits and marks, and the decimal marks each allows."""

    text: Cells
    allows: dict[str, Mask]
    unit: str = ""

    @classmethod
    def of(cls, cells: Cells, units: str = ".*") -> Self:
        allows = {mark: matches(cells, grammar(mark)) for mark in MARK_NAMES}
        bare = allows["."] | allows[","]
        rest = ~bare & filled(cells)
        if not rest.any():
            return cls(cells, allows)
        text, carried = undressed(selected(cells, rest))
        unit = usual_unit(carried.filter(matches(carried, units)), int(bare.sum()))
        # 2 g among milligrams is another quantity, and 5k among plain numbers is not 5.
        text = pc.if_else(pc.is_in(carried, pa.array(["", unit])), text, "")
        for mark in MARK_NAMES:
            allows[mark][rest] = matches(text, grammar(mark))
        return cls(pc.replace_with_mask(cells, pa.array(rest), text), allows, unit)

    @property
    def readable(self) -> Mask:
        return self.allows["."] | self.allows[","]

    def only(self, mark: str) -> Mask:
        return self.allows[mark] & ~self.allows[OTHER_MARK[mark]]

    def holding(self, mark: str) -> Mask:
        return matches(self.text, f".*[{mark}].*")

    def proven_marks(self, notation: Notation) -> set[str]:
        marks = "," if notation.own_points else MARK_NAMES
        return {mark for mark in marks if self.only(mark).any()}

    def read(self, notation: Notation, where: Callable[[int], str]) -> Reading:
        """A cell that has one reading gets it. The column's notation settles the others."""
        remarks, doubts = [], []
        if self.unit:
            remarks.append(f"the numbers are read as written, without {quoted(self.unit)}")
        if len(self.proven_marks(notation)) > 1:
            doubts.append("some numbers have a decimal point and some a decimal comma")
        with_comma = self.only(",")
        either = self.allows["."] & self.allows[","]
        for mark in MARK_NAMES:
            undecided = either & self.holding(mark)
            if not undecided.any():
                continue
            first = int(undecided.argmax())
            example = self.text[first].as_py()
            readings = {
                mark: f"{example} is {example.replace(mark, '.')} (decimal {MARK_NAMES[mark]})",
                OTHER_MARK[mark]: f"{example} is {example.replace(mark, '')} "
                f"(thousands {MARK_NAMES[mark]})",
            }
            decimal = self.settle(mark, notation)
            if decimal is None:
                raise question(where(first), "decimal", readings)
            if decimal == ",":
                with_comma |= undecided
            if decimal != mark and notation.decimal is None:
                (doubts if mark == "." else remarks).append(readings[decimal])
        values = np.full(len(self.text), np.nan)
        for mark, chosen in ((",", with_comma), (".", self.readable & ~with_comma)):
            ungrouped = pc.replace_substring(selected(self.text, chosen), OTHER_MARK[mark], "")
            values[chosen] = cast(ungrouped, mark)
        return Reading(values, remarks, doubts)

    def settle(self, mark: str, notation: Notation) -> str | None:
        """The decimal mark for cells such as 1,234 that hold `mark`, or None if nothing tells."""
        proven = self.proven_marks(notation)
        if mark == "." and (notation.own_points or (proven == {".", ","} and not notation.decimal)):
            # A stray 2,5 does not turn its neighbours' points into thousands; 1.234,5 may.
            return notation.decimal if (self.holding(".") & self.only(",")).any() else "."
        if notation.decimal:
            return notation.decimal
        if mark == "." and proven == {","} and notation.delimiter != ";":
            # Nor is one comma among many points proof enough.
            is_stray = self.holding(",").sum() == 1 < (self.holding(".") & self.allows["."]).sum()
            return None if is_stray and not (self.holding(".") & self.only(",")).any() else ","
        if proven:
            return proven.pop() if len(proven) == 1 else None
        if len(elsewhere := notation.marks_elsewhere()) == 1:
            return next(iter(elsewhere))
        # Spreadsheets separate with semicolons where the comma is the decimal mark.
        usual = "," if notation.delimiter == ";" else "."
        return mark if mark == usual else None


def undressed(cells: Cells) -> tuple[Cells, Cells]:
    """Split cells such as "−$1 200" into "-1200" and "$". Both are blank for any other text."""
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        # Normalising makes full-width digits plain, but would also make 10³ into 103.
        cells = pc.utf8_normalize(rewritten(cells, ("[⁺⁻⁰¹²³⁴-⁹₀-₉]+", r"^\0")), "NFKC")
    parts = pc.extract_regex(rewritten(cells, *RESPELLINGS), DRESSED).flatten()
    sign, before, inner_sign, digits, after = (part.fill_null("") for part in parts)
    text = pc.binary_join_element_wise(sign, inner_sign, rewritten(digits, ("[ ']", "")), "")
    return text, pc.binary_join_element_wise(before, after, "")


def usual_unit(units: Cells, bare_count: int) -> str:
    """The unit or sign that more cells carry than any other, and than carry none."""
    counts = pc.value_counts(units.filter(filled(units)))
    if len(counts) == 0:
        return ""
    commonest = counts[int(counts.field("counts").to_numpy().argmax())]
    return commonest["values"].as_py() if commonest["counts"].as_py() > bare_count else ""


def cast(cells: Cells, mark: str) -> Any:
    """Correctly rounded floats, with NaN for a blank."""
    text = cells if mark == "." else pc.replace_substring(cells, mark, ".")
    return nullable(text).cast(pa.float64()).to_numpy(zero_copy_only=False)


def plain_numbers(cells: Cells, notation: Notation) -> Reading | None:
    """The short road, for a column of bare numbers that all have the same decimal mark."""
    sample = spread_sample(cells)
    mark = "," if matches(sample, ".*,.*").any() else "."
    with suppress(pa.ArrowInvalid):
        cast(sample, mark)  # failing on every cell of the whole column would be slow
        mixed = mark == "," and pc.any(pc.match_substring(cells, ".")).as_py()
        if not mixed and Numerals.of(sample).settle(mark, notation) == mark:
            return Reading(cast(cells, mark))
    return None
