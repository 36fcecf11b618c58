"""An analysis as a JSON file. The format is described in docs/sharing.md."""

import json
import math
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ConfigDict, TypeAdapter

from ..data.columns import TEXT, Unread
from ..data.limits import check_shape
from ..data.sources import File, content
from ..families.catalogue import FAMILIES
from ..families.family import Shape
from ..notices import Finding, InputError, Severity
from .analysis import Analysis
from .choices import Choices
from .source import Source

FORMAT, VERSION = "leastwise-analysis", 1
_MOST_CONSTRAINTS = 200
_KINDS = {"f": "number", "M": "date", "m": "duration", "O": "text"}
_CHOICES = TypeAdapter(tuple[Choices], config=ConfigDict(allow_inf_nan=False, extra="forbid"))
DAMAGED = "is damaged or incomplete, so nothing was changed. Ask for a fresh copy"


def document(analysis: Analysis, brief: bool = False) -> dict[str, Any]:
    """`brief` names an example in place of its table, and leaves out choices that are as usual."""
    source, usual = analysis.source, Choices()
    choices = {
        field.name: _plain(value)
        for field in fields(Choices)
        if (value := getattr(analysis.choices, field.name)) != getattr(usual, field.name)
        or not brief
    }
    data = {"example": source.example} if brief and source.example else _stored(source)
    return {"format": FORMAT, "version": VERSION, "choices": choices, "data": data}


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(part) for name, part in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _stored(source: Source) -> dict[str, Any]:
    columns = []
    for name, values in source.table.items():
        column = {"name": name, "kind": _KINDS[values.dtype.kind], "values": _values(values)}
        if (unread := source.unread.get(str(name))) is not None:
            column["unread"] = {str(row): text for row, text in unread.items()}
        columns.append(column)
    rows = source.table.index
    is_run = len(rows) and rows.equals(pd.RangeIndex(rows[0], rows[0] + len(rows)))
    numbering = {"first_row": int(rows[0])} if is_run else {"rows": rows.tolist()}
    notes = [
        {"code": note.code, "message": note.message, "severity": int(note.severity)}
        for note in source.findings
    ]
    return {"name": source.name, **numbering, "columns": columns, "notes": notes}


def _values(values: "pd.Series[Any]") -> list[Any]:
    match values.dtype.kind:
        case "f":
            return [
                value if math.isfinite(value) else None if math.isnan(value) else str(value)
                for value in values.tolist()
            ]
        case "M":
            cells = np.datetime_as_string(values.to_numpy(), unit="auto")
        case "m":
            cells = values.dt.total_seconds().to_numpy()
        case _:
            cells = values.to_numpy()
    return np.where(values.isna(), None, cells).tolist()  # type: ignore[call-overload]


def dumps(analysis: Analysis) -> str:
    """A line for each choice and each column."""

    def lines(value: Any, depth: int) -> str:
        is_table = isinstance(value, list) and depth == 2 and value and isinstance(value[0], dict)
        if not (is_table or (isinstance(value, dict) and depth < 2)):
            return json.dumps(value, ensure_ascii=False, allow_nan=False)
        if is_table:
            items, ends = [lines(item, depth + 1) for item in value], "[]"
        else:
            items, ends = (
                [f'"{key}": {lines(part, depth + 1)}' for key, part in value.items()],
                "{}",
            )
        indent = "\n" + "  " * depth
        return f"{ends[0]}{indent}  " + f",{indent}  ".join(items) + indent + ends[1]

    return lines(document(analysis), 0) + "\n"


def load_analysis(file: File) -> Analysis:
    """Open a saved analysis from a path, bytes or an open file."""
    return opened(content(file), "This analysis file")


def is_analysis(data: bytes) -> bool:
    return data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and FORMAT.encode() in data


def opened(text: bytes | str, what: str) -> Analysis:
    try:
        saved = json.loads(text)
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise InputError(f"{what} was not made by Leastwise, so nothing was changed.")
        if saved["version"] > VERSION:
            raise InputError(
                f"{what} was made by a newer Leastwise (format {saved['version']}), so nothing was "
                "changed. Upgrade Leastwise to open it."
            )
        (choices,) = _CHOICES.validate_python([saved["choices"]])
        analysis = Analysis(_source(saved["data"]), choices)
        _check(analysis)
        return analysis
    except InputError:
        raise
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise InputError(f"{what} {DAMAGED}.") from error


def _source(data: dict[str, Any]) -> Source:
    if "example" in data:
        return Source.of_example(data["example"])
    count = len(data["columns"][0]["values"])
    check_shape(count, len(data["columns"]))
    rows = pd.Index(
        data["rows"] if "rows" in data else range(data["first_row"], data["first_row"] + count),
        dtype="int64",
    )
    columns = {
        column["name"]: _column(column["kind"], column["values"]) for column in data["columns"]
    }
    table = pd.DataFrame(columns, rows)
    unread = {
        column["name"]: pd.Series(column["unread"], dtype=TEXT).rename(int)
        for column in data["columns"]
        if "unread" in column
    }
    notes = (
        Finding(str(note["code"]), str(note["message"]), Severity(note["severity"]))
        for note in data["notes"]
    )
    table.attrs = {"findings": tuple(notes), "unread": Unread(unread)}
    names = [data["name"], *columns]
    if not (
        rows.is_unique
        and rows.is_monotonic_increasing
        and len(columns) == len(data["columns"])
        and all(isinstance(name, str) for name in names)
    ):
        raise ValueError("rows and columns need names of their own")
    return Source(data["name"], table)


def _column(kind: str, values: list[Any]) -> Any:
    if kind == "text":
        return pd.array(values, dtype=TEXT)
    array = np.array(values, {"number": "f8", "duration": "f8", "date": "M8[us]"}[kind]).reshape(
        len(values)
    )
    return (array * 1e6).round().astype("m8[us]") if kind == "duration" else array


def _check(analysis: Analysis) -> None:
    """That the choices are ones which the pages could have made for this table."""
    choices, columns = analysis.choices, analysis.choices.columns
    named = {columns.x, *columns.y, columns.group, columns.errors, choices.sample_names or None}
    sizes = choices.dilution, choices.new_error or 1
    if not (
        named - {None} <= set(analysis.source.table)
        and set(choices.more_families) <= set(FAMILIES)
        and set(choices.knows) <= set(Shape.__members__)
        and len(set(columns.y)) == len(columns.y)
        and len(choices.constraints) <= _MOST_CONSTRAINTS
        and 0 < choices.level < 1
        and 0 < choices.ec_percent < 100
        and min(sizes) > 0
    ):
        raise ValueError("the choices do not suit the table")
    for model in {"line", *(rule.family for rule in choices.constraints)}:
        try:
            analysis.spec(analysis.family_called(model))
        except InputError as error:
            raise ValueError(error) from error
