"""Numbers, dates and durations, in columns, in the editable table and typed on a line."""

import pickle
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from math import inf

import numpy as np
import pandas as pd
import pytest

from core.data.columns import read_column
from core.data.read import Ambiguous, as_cells, read_cells, read_text, read_values
from core.notices import InputError


def column(*cells, **keywords):
    values, _ = read_column(pd.Series(cells, dtype=object), **keywords)
    return [None if pd.isna(value) else value for value in values]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2,5", 2.5),
        ("0,125", 0.125),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,234,567", 1234567),
        ("1 234,567", 1234.567),
        ("1’234.5", 1234.5),
        ("12,34,567.5", 1234567.5),
        ("−3.5", -3.5),
        ("+3", 3),
        ("(3.5)", -3.5),
        ("3.5-", -3.5),
        ("1,5E-3", 0.0015),
        ("1.5D+03", 1500),
        ("1.5 × 10⁻³", 0.0015),
        ("1.5x10^3", 1500),
        ("10³", 1000),
        ("１２．５", 12.5),
        ("12.5 %", 12.5),
        ("-$1,200.50", -1200.5),
        ("($12.50)", -12.5),
        ("12,50 €", 12.5),
        ("5 mg/L", 5),
        ("-∞", -inf),
        ("Infinity", inf),
    ],
)
def test_spellings_of_a_number(text, value):
    assert column(text) == [value]


@pytest.mark.parametrize(
    "cell",
    [
        "<0.05",
        "12..5",
        "1,2,3",
        "1 2",
        "2³",
        "1½",
        "5k",
        "1-2",
        "0x10",
        "1_0",
        "#DIV/0!",
        "ca. 5",
        "--5",
        "50%",
    ],
)
def test_a_bad_cell_is_named_and_never_becomes_a_number(cell):
    table = read_text(f"x\ty\n1\t2.5\n2\t{cell}\n3\t4.5")
    assert table["y"].dropna().to_dict() == {2: 2.5, 4: 4.5}
    (finding,) = table.attrs["findings"]
    assert finding.code == "rows_left_out"
    assert f"row 3 (“{cell}”)" in finding.message and "“y”" in finding.message
    assert as_cells(table).loc[3, "y"] == cell


def test_cells_below_a_detection_limit_do_not_make_a_column_text():
    assert column("<0.05", "<0.05", "BLQ", "0.3") == [None, None, None, 0.3]


def test_another_unit_is_not_read_as_the_usual_one():
    assert column("5 mg", "2 g", "7 mg") == [5, None, 7]


@pytest.mark.parametrize("cell", ["", "NA", "n/a", "#N/A", "NaN", "null", "-", "—", ".", "n.d."])
def test_missing_values_need_no_finding(cell):
    table = read_text(f"x;y\n1;2,5\n2;{cell}\n3;4,5")
    assert table["y"].isna().tolist() == [False, True, False]
    assert table.attrs["findings"] == ()


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("x,y\n1,1.234\n2,2.500", [1.234, 2.5]),
        ("x\ty\n1\t1.234\n2\t2.500", [1.234, 2.5]),
        ("x;y\n1;1,234\n2;2,500", [1.234, 2.5]),
        ("x\ty\n1\t1,234\n2\t2,5", [1.234, 2.5]),
        ("x\ty\n1\t1,234\n2\t2.5", [1234, 2.5]),
        ("x\ty\n0,5\t1,234\n2\t2,500", [1.234, 2.5]),
        ("x\ty\n0.5\t1,234\n2\t2,500", [1234, 2500]),
        ("x;y\n0,5;1.234\n2;2.500", [1234, 2500]),
        ("x;y\n0.5;1.234\n2;2.500", [1.234, 2.5]),
    ],
)
def test_the_rest_of_the_file_settles_three_digits_after_a_mark(text, y):
    assert read_text(text)["y"].tolist() == y


@pytest.mark.parametrize(
    ("text", "keyword", "readings"),
    [
        ("x\ty\n1\t1,234", "decimal", {",": 1.234, ".": 1234}),
        ("x;y\n1;1.234", "decimal", {".": 1.234, ",": 1234}),
        (
            "x,y\n1,03/04/2026",
            "dayfirst",
            {True: datetime(2026, 4, 3), False: datetime(2026, 3, 4)},
        ),
    ],
)
def test_an_open_spelling_is_a_question_that_a_keyword_answers(text, keyword, readings):
    with pytest.raises(Ambiguous, match="Row 2 of column “y”") as raised:
        read_text(text)
    question = pickle.loads(pickle.dumps(raised.value))
    assert question.keyword == keyword
    assert {c: read_text(text, **{keyword: c})["y"].item() for c in question.choices} == readings


def test_one_stray_comma_does_not_make_thousands_of_its_neighbours():
    with pytest.raises(Ambiguous):
        read_text("x\ty\n1\t1.234\n2\t2.345\n3\t2,5")


def test_an_empty_column_is_numbers():
    assert read_text("x;y\n1;\n2;")["y"].dtype == float


def test_another_column_settles_the_order_of_day_and_month():
    assert read_text("a,b\n03/04/2026,25/04/2026")["a"].item() == datetime(2026, 4, 3)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(
            (text, datetime(2026, 3, 14))
            for text in [
                "2026-03-14", "2026/3/14", "14/03/26", "3/14/2026", "14.03.2026", "14-Mar-26",
                "14th March 2026", "Sat, March 14, 2026", "14. März 2026", "14 de marzo de 2026",
                "14MAR2026",
            ]
        ),
        *((text, datetime(2026, 3, 1)) for text in ["2026-03", "03/2026", "Mar 2026", "Mar-26"]),
        ("2026 Q3", datetime(2026, 7, 1)),
        ("03.04.2026", datetime(2026, 4, 3)),
        ("1659-01-01", datetime(1659, 1, 1)),
        ("2026-03-14T15:09:26.5Z", datetime(2026, 3, 14, 15, 9, 26, 500000)),
        ("2026-03-14 15:09+02:00", datetime(2026, 3, 14, 15, 9)),
        ("3/14/2026 12:09 AM", datetime(2026, 3, 14, 0, 9)),
        ("1:30:00", timedelta(minutes=90)),
        ("36:00", timedelta(hours=36)),
        ("01:30.5", timedelta(seconds=90.5)),
        ("1 days 02:00:00", timedelta(hours=26)),
        ("1:30 pm", timedelta(hours=13.5)),
    ],
)  # fmt: skip
def test_spellings_of_dates_and_durations(text, value):
    assert column(text) == [value]


def test_a_day_that_never_was_is_left_out():
    assert column("2026-02-28", "2026-02-30", "2026-13-01") == [datetime(2026, 2, 28), None, None]


def test_times_across_a_clock_change_keep_their_true_distance():
    before, after = column("2026-03-29T01:30+01:00", "2026-03-29T03:30+02:00")
    assert after - before == timedelta(hours=1)


def test_month_names_alone_are_month_numbers():
    assert column("Jan", "February", "Dec") == [1, 2, 12]


def test_python_objects_are_typed_like_text():
    mixed = (Decimal("1.234"), None, "2,5", 3, Fraction(1, 4), np.float32(0.5), pd.NA)
    assert column(*mixed) == [1.234, None, 2.5, 3, 0.25, 0.5, None]
    assert column(date(2026, 3, 4), None, "5 March 2026") == [
        datetime(2026, 3, 4),
        None,
        datetime(2026, 3, 5),
    ]
    assert column() == []


def test_a_decimal_comma_typed_into_the_table_changes_only_its_own_cell():
    cells = pd.DataFrame({"y": ["1.234", "2,5", None, " "]}, index=[2, 3, 7, 9])
    table = read_cells(cells)
    assert table["y"].dropna().to_dict() == {2: 1.234, 3: 2.5}
    assert list(table.index) == [2, 3, 7, 9]


def test_the_tables_own_points_do_not_settle_a_typed_comma():
    with pytest.raises(Ambiguous):
        read_cells(pd.DataFrame({"y": ["3.8", "1,234"]}))


def test_an_empty_table_can_be_edited():
    assert read_cells(as_cells(pd.DataFrame({"x": [], "y": []}))).shape == (0, 2)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (" ", []),
        ("10, 12, 14", [10, 12, 14]),
        ("2,5", [2.5]),
        ("1e-3;2\t3\n4 1.234", [0.001, 2, 3, 4, 1.234]),
        ("1.5 × 10^3, −2", [1500, -2]),
        ("1:30:00 2:00:00", [timedelta(minutes=90), timedelta(hours=2)]),
    ],
)
def test_typed_values(text, values):
    assert read_values(text).tolist() == values


def test_typed_dates_keep_their_spaces():
    typed = "2027-03-01, 1 March 2027 Mar 2027; March 1, 2027\n2030, 2027-03-01 12:00"
    expected = [datetime(2027, 3, 1)] * 4 + [datetime(2030, 1, 1), datetime(2027, 3, 1, 12)]
    assert read_values(typed, dates=True).tolist() == expected


@pytest.mark.parametrize(
    ("text", "dates", "piece"),
    [("1, ten", False, "ten"), ("5k", False, "5k"), ("nan", False, "nan"), ("2030 12", True, "12")],
)
def test_an_unreadable_typed_value_is_named(text, dates, piece):
    with pytest.raises(InputError, match=f"“{piece}”"):
        read_values(text, dates=dates)
