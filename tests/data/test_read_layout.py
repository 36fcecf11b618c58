"""Finding the table, and saying what was set aside."""

import pandas as pd
import pytest

from core.data.read import read_text
from core.notices import InputError, Severity

POINTS = [[1, 3.8], [3, 6.2], [5, 7]]


def contents(text):
    table = read_text(text)
    return {name: [None if pd.isna(v) else v for v in table[name]] for name in table}


def said(text):
    return " ".join(finding.message for finding in read_text(text).attrs["findings"])


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,3.8\n3,6.2\n5,7",
        "1,3.8\n3,6.2\n5,7",
        "1;3,8\n3;6,2\n5;7",
        "1 3,8\n3 6,2\n5 7",
        "x, y\n1, 3.8\n3, 6.2\n5, 7",
        '"x", "y"\n"1", "3,8"\n"3", "6,2"\n"5", "7"',
        "x,\ty\n1,\t3.8\n3,\t6.2\n5,\t7",
        "sep=;\nx;y\n1;3,8\n3;6,2\n5;7",
        "# x y\n1 3.8\n3 6.2\n5 7",
        "# x,y\n1,3.8\n#2,9\n3,6.2\n5,7",
        "x,y\n# in a warm room, at noon\n1,3.8\n3,6.2\n5,7",
        "Run 3, 2020\nx y\n1 3.8\n3 6.2\n5 7",
        "x\xa0y\n1\xa03.8\n3\xa06.2\n5\xa07",
        "```\n| x | y |\n|:--|--:|\n| 1 | 3.8 |\n| 3 | 6.2 |\n| 5 | 7 |\n```",
        ",,,\n,x,,y\n,1,,3.8\n,,,\n,3,,6.2\n,5,,7\n,,,",
        "x,y\n1,3.8\n3,6.2\nx,y\n5,7",
        "x,y\n1,3.8\n3,6.2\n5,7\nMean,5.67\nSD,1.67\n\nSource: a notebook, 2026",
        "Gain,2\nLamp,on\nPoints,3\nx,y\n1,3.8\n3,6.2\n5,7",
        "1024,2\nx,y\n1,3.8\n3,6.2\n5,7",
        "(1, 3.8), (3, 6.2), (5, 7)",
        "Points: {(1,3.8),(3,6.2) and (5,7)}.",
        "(1; 3,8)\n(3; 6,2)\n(5; 7)",
        "[[1, 3.8], [3, 6.2], [5, 7]]",
        "x\t1\t3\t5\ny\t3.8\t6.2\t7",
        "Table\t\t\t\t\n\tx\t1\t3\t5\n\ty\t3.8\t6.2\t7",
        "Table 2\nx 1 3 5\ny 3.8 6.2 7",
        "| x | 1 | 3 | 5 |\n|---|---|---|---|\n| y | 3.8 | 6.2 | 7 |",
        "1, 3, 5\n3.8, 6.2, 7",
        "x: 1, 3, 5\ny: 3,8, 6,2, 7",
        "x = [1, 3, 5]\ny = [3.8, 6.2, 7]",
        "x = 1,3,5\ny = 3.8,6.2,7",
        "x: 1; 3; 5\ny: 3,8; 6,2; 7",
        "x = 1, 3, 5; y = 3.8, 6.2, 7",
        "Week 3 results\nx = 1, 3, 5\ny = 3.8, 6.2, 7",
    ],
)
def test_three_points_read_the_same_however_they_are_laid_out(text):
    table = read_text(text)
    assert list(table) == ["x", "y"]
    assert table.to_numpy().tolist() == POINTS


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("a,a,", ["a", "a (2)", "column 3"]),
        ("a,a,a (2)", ["a", "a (3)", "a (2)"]),
        ("", ["column 1", "column 2", "column 3"]),
        ("t,m,n\ns,kg,", ["t (s)", "m (kg)", "n"]),
        ("t,m,n\n(days),[furlongs],-", ["t (days)", "m (furlongs)", "n"]),
        ("t (s),m,n\ns,kg,", ["t (s)", "m (kg)", "n"]),
        ("t,m,n\n,%,", ["t", "m (%)", "n"]),
        ("Operator,Ann\nt,m,n", ["t", "m", "n"]),
        ("Plate,A,B\ntime,h,mass", ["time", "h", "mass"]),
        (",control,treated\ndose,mean,mean", ["dose", "control mean", "treated mean"]),
        ("time,10,20", ["time", "10", "20"]),
        ("time,10 µM,20 µM", ["time", "10 µM", "20 µM"]),
        ("2θ,1/x,<b>y</b>", ["2θ", "1/x", "<b>y</b>"]),
        ("#,% yield,n", ["#", "% yield", "n"]),
        ("% ethanol,ND,none", ["% ethanol", "ND", "none"]),
        ('"two\nlines",b,c', ["two lines", "b", "c"]),
    ],
)
def test_columns_get_unique_names(header, names):
    table = read_text(f"{header}\n1,2,3\n4,5,6\n7,8,9\n10,11,12")
    assert list(table) == names
    assert len(table) == 4


def test_rows_keep_the_files_numbers_and_the_rest_is_listed():
    text = "Growth\n\nx,y\n1,2\n\n3,4\nTotal,6\nChecked twice"
    assert list(read_text(text).index) == [4, 6]
    assert "row 1 (“Growth”), row 7 (“Total, 6”) and row 8 (“Checked twice”)" in said(text)


def test_unknowns_with_no_x_survive_at_either_end():
    assert contents("c,a\n,0.3\n1,0.1\n2,0.2\n,0.15\nsample,0.17") == {
        "c": [None, 1, 2, None, None],
        "a": [0.3, 0.1, 0.2, 0.15, 0.17],
    }


def test_more_unknowns_than_standards_survive():
    assert contents("c\ta\n1\t0.1\n2\t0.2\n" + "\t0.15\n" * 60)["c"] == [1, 2] + [None] * 60


def test_a_ragged_wide_table_keeps_its_gaps():
    assert contents("x,a,b,c\n1,2,3,4\n2,,5\n3,6\n4,7") == {
        "x": [1, 2, 3, 4],
        "a": [2, None, 6, 7],
        "b": [3, 5, None, None],
        "c": [4, None, None, None],
    }


def test_a_gap_in_aligned_text_stays_in_its_column():
    text = (
        "dose  group       signal\n"
        "1     low salt    0.5\n"
        "      high salt   0.7\n"
        "3\n"
        "4     none        0.9\n"
        "5     none        1.1"
    )
    assert contents(text) == {
        "dose": [1, None, 3, 4, 5],
        "group": ["low salt", "high salt", None, "none", "none"],
        "signal": [0.5, 0.7, None, 0.9, 1.1],
    }


def test_a_printed_frame_and_an_r_table_keep_their_names_over_their_values():
    frame = pd.DataFrame({"time": [10, 20, 30], "mass": [1.5, 2.5, 3.5]})
    for text in (frame.to_string(), '"time" "mass"\n"1" 10 1.5\n"2" 20 2.5\n"3" 30 3.5'):
        assert read_text(text)[["time", "mass"]].to_numpy().tolist() == frame.to_numpy().tolist()


def test_groups_may_be_called_total_or_be_numbered_with_a_hash():
    assert contents("g,x,y\nfree,1,2\ntotal,1,3\ntotal,2,4")["g"] == ["free", "total", "total"]
    assert contents("g,x,y\n#1,1,2\n#2,1,3\nblank,2,4")["y"] == [2, 3, 4]


def test_a_second_row_called_count_is_data_and_not_a_total():
    assert contents("Time\t0\t1\t2\nCount\t10\t20\t40") == {
        "Time": [0, 1, 2],
        "Count": [10, 20, 40],
    }


def test_names_that_spaces_cannot_tell_apart_are_set_aside_whole():
    assert "row 1 (“Air temperature Wind speed”)" in said("Air temperature Wind speed\n0 1\n2 3")


def test_a_plate_keeps_its_column_numbers_as_names():
    assert list(read_text(",1,2\nA,0.1,0.2\nB,0.3,0.4")) == ["column 1", "1", "2"]


def test_a_second_table_is_set_aside_with_a_caution():
    table = read_text("x,y\n1,2\n3,4\n\nslope,offset\n5,6")
    assert table.to_numpy().tolist() == [[1, 2], [3, 4]]
    assert table.attrs["findings"][0].severity == Severity.CAUTION


def test_spoilt_rows_do_not_split_the_table():
    text = "x,y\n1,oops\n2,3\nlost,lost\n4,5\n6,7"
    assert contents(text) == {"x": [1, 2, None, 4, 6], "y": [None, 3, None, 5, 7]}


def test_a_decimal_comma_that_splits_a_cell_is_not_read_as_its_whole_part():
    text = "x,y\n1,2.5\n2,3,5\n3,4.5"
    assert contents(text) == {"x": [1, 3], "y": [2.5, 4.5]}
    assert "too many cells: row 3" in said(text)
    assert "more than the header names" in said("x,y\n1,2,5\n2,3,5")


def test_a_calculation_beside_the_table_costs_it_no_rows_or_names():
    text = "x,y,,,,\n1,2,,slope,offset,r\n2,4,,2,0,1\n3,6,,,,\n4,8,,,,\n5,10,,,,"
    assert contents(text)["y"] == [2, 4, 6, 8, 10]


def test_an_empty_x_in_text_separated_by_single_spaces_stays_empty():
    assert contents("x y\n1 2\n 3\n4 5") == {"x": [1, None, 4], "y": [2, 3, 5]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No rows of numbers"),
        ("x,y\n", "No rows of numbers"),
        ("name,town\nAnn,Leeds", "No rows of numbers"),
        ('x,y\n1,"2\n3,4\n5,6\n', "quotation mark in row 2"),
        ("x: 1, 2, 3, 4\ny: 5, 6, 7", "4 values and the second has 3"),
        ("(1, 2), (3, 4, 5)", "Pair 2"),
        ('[{"x": 1, "y": 2}]', "JSON"),
        ("<html><table><tr><td>1</td>", "web page"),
    ],
)
def test_text_with_no_table_says_why(text, message):
    with pytest.raises(InputError, match=message):
        read_text(text)
