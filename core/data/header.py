"""Column names, from a header with perhaps a row of groups above it and of units below."""

import re
from collections.abc import Sequence

import numpy as np

from .grid import Mask, Positions

UNIT = re.compile(
    r"[(\[].*[)\]]|[^ ]*[%°^²³‰$€£][^ ]*|-|(?:1|[A-Za-zµμ]{1,4})/(?![xy]$)\S{2,7}|\w{1,4}/[sLlhdgm]"
    r"|[pnuµμmcdkMGh]?(?:s|m|g|l|L|M|V|A|W|J|N|K|Hz|Pa|mol|bar|eV|Ω|[oO]hm|Wh)"
    r"|h|d|C|F|min|(?i:secs?|mins|hrs?|yrs?|ppm|ppb|rpm|cps|deg ?[cf]?|rad|a\.?u\.?|r[fl]u|od|db"
    r"|mmhg|atm|psi|ft|in|lbs?|mph|usd|eur|gbp|units?|seconds|minutes|hours|days|weeks|months|years"
    r"|counts|cells|met(?:er|re)s|grams|volts|degrees|percent|dollars|thousands|millions)"
)


def heading_rows(
    text: np.ndarray, numbers: Positions, above: list[int], numeric: Mask
) -> list[int]:
    """Which of the rows above the data name it: the names, and any groups or units, top first."""
    fill = text != ""
    needed = min(2, numeric.sum())

    def names_columns(row: int) -> bool:
        return bool(fill[row].sum() >= needed and 2 * fill[row, numeric].sum() >= numeric.sum())

    candidates = [row for row in above if names_columns(row)]
    if not candidates:
        # The one name over values whose row labels have none, as pandas and R write them.
        return [row for row in above[-1:] if not fill[row, 0] and fill[row, numeric].any()]
    # A comment below the header is not the header.
    row = ([r for r in candidates if not text[r, 0].startswith("# ")] or candidates)[-1]

    def adjoins(upper: int) -> bool:
        return upper in above and upper + 1 in above and numbers[upper + 1] - numbers[upper] <= 2

    def has_units_below(upper: int) -> bool:
        return adjoins(upper) and all(fill[upper] >= fill[upper + 1]) and are_units(text[upper + 1])

    if has_units_below(row - 1):
        row -= 1
    rows = [row, row + 1] if has_units_below(row) else [row]
    names = [name for name in text[row] if name]
    if adjoins(row - 1) and len(set(names)) < len(names) and fill[row - 1, 1:].any():
        rows.insert(0, row - 1)  # groups, which tell repeated names apart
    return rows


def are_units(cells: Sequence[str]) -> bool:
    known = [bool(UNIT.fullmatch(cell)) for cell in cells if cell]
    return 2 * sum(known) >= len(known)


def column_names(header: Sequence[Sequence[str]], width: int) -> list[str]:
    """Unique names. `header` holds the names' row, with those of groups and units if any."""
    if not header:
        return ["x", "y"] if width == 2 else unique([""] * width)
    rows = [[" ".join(cell.split()) for cell in row] for row in header]
    for row in rows:
        row[0] = re.sub(r"^(?:#|//) (?!of )", "", row[0])
    units = rows.pop() if len(rows) > 1 and are_units(rows[-1]) else [""] * width
    groups = rows[0] if len(rows) > 1 else [""] * width
    names, group = [], ""
    for own_group, name, unit in zip(groups, rows[-1], units, strict=True):
        group = own_group or group  # a merged cell has its text in its first column
        unit = re.sub(r"^\((.*)\)$|^\[(.*)\]$", r"\1\2", unit)
        is_new = unit.strip("-") and not name.endswith((f"({unit})", f"[{unit}]"))
        parts = (group, name, f"({unit})" if is_new else "")
        names.append(" ".join(filter(None, parts)))
    return unique(names)


def unique(names: Sequence[str]) -> list[str]:
    taken = set(names)
    result: dict[str, None] = {}
    for place, given in enumerate(names, 1):
        name = base = given or f"column {place}"
        copy = 1
        while name in result or (name != given and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        result[name] = None
    return list(result)
