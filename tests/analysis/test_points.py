"""From a table to the points: guessed columns, wide form, unknowns, edits and leaving out."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from core.analysis.analysis import Analysis
from core.analysis.choices import Constraint, Point
from core.analysis.edits import (
    constrained,
    renamed,
    toggled,
    with_cells,
    with_columns,
    with_formula,
    with_rows_used,
)
from core.analysis.readings import readings
from core.analysis.source import Source
from core.analysis.verdict import verdict
from core.charts.points import thinned
from core.data.read import read_text
from core.data.samples import read_samples
from core.notices import InputError


def pasted(text):
    return Analysis.of(Source("pasted", read_text(text)))


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("id,time,mass\n1,0,5\n2,3,6", "time", ("mass",)),
        ("sales,day\n5,2026-01-01\n6,2026-01-02", "day", ("sales",)),
        ("y,x\n1,2\n3,4", "x", ("y",)),
        ("dose,OD 1,OD 2\n1,2,3\n4,5,6", "dose", ("OD 1", "OD 2")),
    ],
)
def test_columns_are_guessed(text, x, y):
    assert pasted(text).choices.columns[:2] == (x, y)


def test_wide_columns_are_groups_or_replicates():
    wide = with_columns(pasted("x,a,b\n1,1,2\n2,2,4\n3,3,6\n4,4,8"), y=("a", "b")).choose(
        family="line"
    )
    assert wide.groups.params.b.to_dict() == approx({"a": 1, "b": 2})
    together = with_columns(wide, several_y="replicates")
    assert (together.fit.params["b"], together.fit.df) == approx((1.5, 6))
    assert toggled(together, together.points.point(5)).choices.left_out == (Point(3, "b"),)


def test_leaving_out_an_infinite_point_mends_the_fit():
    analysis = pasted("x,y\n1,2\n2,inf\n3,6\n4,8\n5,10")
    with pytest.raises(InputError, match="row 3"):
        _ = analysis.fit
    assert with_rows_used(analysis, {3: False}).fit.params["b"] == approx(2)


def test_rows_with_no_x_are_unknowns_and_those_with_one_name_are_replicates():
    standards = "\n".join(f"std,{x},{2 * x + 0.01 * (-1) ** x}" for x in range(6))
    analysis = pasted(f"sample,conc,od\n{standards}\nA,,3.9\nA,,4.1\nB,,7\nC,<0.5,1\nD,,99").choose(
        family="line"
    )
    table = readings(analysis).table
    assert table.replicates.to_dict() == {"A": 2, "B": 1, "D": 1}
    assert table.x.tolist() == approx([2, 3.5, np.nan], abs=0.01, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "names", "values"),
    [
        ("0.5, 0.8", ["#1", "#2"], [0.5, 0.8]),
        ("0,5\t0,6\n0,8\t0,9", ["#1", "#1", "#2", "#2"], [0.5, 0.6, 0.8, 0.9]),
        ("A 0.48 0.51\nA1, 0.3", ["A", "A", "A1"], [0.48, 0.51, 0.3]),
        (
            "Sample 1 0.4 0.5\nliver extract\t0.7",
            ["Sample 1", "Sample 1", "liver extract"],
            [0.4, 0.5, 0.7],
        ),
        ("17: 0.4\n18: -0.1", ["17", "18"], [0.4, -0.1]),
        ("A,0.48,0.51\nB,1.2,1.3", ["A", "A", "B", "B"], [0.48, 0.51, 1.2, 1.3]),
    ],
)
def test_typed_samples(text, names, values):
    found = read_samples(text)
    assert (found.index.tolist(), found.tolist()) == (names, values)


def test_a_decimal_comma_typed_into_the_table_is_never_25():
    source = pasted("x,y\n1,2.25\n2,4\n3,6").source.edited(
        {3: {"y": "2,5"}}, [{"x": "4", "y": "8"}], [4]
    )
    assert source.table["y"].to_dict() == {2: 2.25, 3: 2.5, 5: 8}


def test_one_edited_cell_of_a_large_table_is_never_stale_and_nothing_else_is_refitted():
    x = np.arange(60_000.0)
    analysis = Analysis.of(Source("large", pd.DataFrame({"x": x, "y": 2 * x}))).choose(
        knows=("THROUGH_ORIGIN",), family="line"
    )
    before = analysis.fit
    assert analysis.choose(level=0.9, formula="a*x").choose(family="line").fit is before
    edited = with_cells(analysis, {31_234: {"y": "1e7"}}, [], [])
    assert edited.fit.rss > 1e13
    assert 31_234 in thinned(edited.fit.data)
    assert len(thinned(edited.fit.data)) < 2000


def test_a_formula_outlives_the_name_of_its_x():
    analysis = with_formula(pasted("water,crop\n1,3\n2,12\n3,27\n4,48"), "a*water^2 + c")
    analysis = renamed(
        constrained(analysis, Constraint(analysis.family.id, "c", 0.0)), "water", "rain"
    )
    assert analysis.fit.params == approx({"a": 3, "c": 0})
    assert analysis.fit.df == 3


def test_a_left_out_duration_is_drawn_where_it_was():
    analysis = toggled(
        pasted("t,y\n0:10:00,1\n0:20:00,9\n0:30:00,3\n0:40:00,4\n0:50:00,5"), Point(3, "y")
    )
    frames = verdict(analysis).chart.spec["datasets"].values()
    (hollow,) = (frame for frame in frames if "row" in frame and "left out" in frame["row"][0])
    assert hollow["x"].tolist() == approx([20])


def test_replicates_in_one_row_name_it_once():
    table = pd.DataFrame({"dose": [0.0, 1, 2], "OD 1": [1.0, 2, 3], "OD 2": [1.0, 2, 4]}, [2, 3, 4])
    skipped = Analysis.of(Source("plate", table)).comparison.skipped
    assert "in row 2." in skipped["logarithmic"]
