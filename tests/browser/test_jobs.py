"""Five everyday jobs, from the keyboard, in a real browser."""

import re

import numpy as np
import pandas as pd
from pytest import approx

NOISE = np.random.default_rng(0).normal(0, 1, 100)


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def test_homework_by_logarithms(visitor):
    visitor.type("Paste or type", "hour N\n0 100\n1 300\n2 900\n3 2700\n4 8100")
    visitor.go("Transform")
    visitor.sees("gradient 0.4771, intercept 2")
    visitor.sees("y = 100*3^x")
    visitor.click("Predict with the log fit")
    visitor.type("hour", "6")
    visitor.sees("At hour 6: 72,900")
    visitor.sees("10^4.863")
    visitor.sees("2 hours past")


def test_a_forecast_from_yearly_figures(visitor):
    rows = (f"{2005 + n}\t{50 * 2 ** (n / 5) + NOISE[n]:.1f}" for n in range(16))
    visitor.type("Paste or type", "year\tmembers\n" + "\n".join(rows))
    visitor.go("Compare families")
    visitor.sees(re.compile(r"doubling every (4\.9\d*|5|5\.0\d*) years"))
    visitor.go("Predict")
    visitor.type("year", "2030")
    visitor.sees(re.compile(r"At year 2030: 1[56]\d\d"))
    visitor.sees("beyond the data, which end at year 2020")
    visitor.sees("Other curves that the data support give")


def test_the_next_peak_of_uploaded_monthly_readings(visitor):
    months = pd.date_range("2021-01-15", periods=48, freq=pd.DateOffset(months=1))
    days = (months - pd.Timestamp("2021-07-20")).days
    visitor.upload(
        "pond.csv",
        csv(
            date=months.strftime("%d/%m/%Y"), temperature=11 + 8 * np.cos(2 * np.pi * days / 365.25)
        ),
    )
    visitor.go("Compare families")
    visitor.sees("repeats every 365 days")
    visitor.sees("next peaks on 2025-07-20")
    assert "2023" in visitor.main.locator(".vega-embed").first.text_content()
    visitor.go("Predict")
    visitor.type("date", "20 July 2025")
    visitor.sees("On 2025-07-20: 19")
    visitor.sees("beyond the data")


def test_unknowns_off_an_assay_and_a_report(visitor):
    dose = np.array([0, 0.3, 1, 3, 10, 30, 100, 300, 8, 900])
    od = 0.05 + 2 * dose**1.5 / (8**1.5 + dose**1.5) + [*[0] * 9, 0.3]
    known = np.where(np.arange(10) < 8, dose, np.nan)
    columns = {"sample": ["standard"] * 8 + ["serum", "spiked"], "dose": known}
    visitor.upload(
        "plate.csv",
        csv(**columns, **{"OD 1": od + 0.004 * NOISE[:10], "OD 2": od - 0.004 * NOISE[:10]}),
    )
    visitor.go("Predict")
    visitor.sees("1 of 2 unknowns read, 1 flagged")
    visitor.sees("spiked: No dose gives 2.348")
    visitor.type("Dilution factor", "5")
    assert pd.read_csv(visitor.saved("These results")).x[0] == approx(40, rel=1e-3)
    visitor.click("Share")
    report = visitor.saved("Report").read_text("utf-8")
    assert "<td>serum</td><td>40</td>" in report
    assert "Standards read back" in report


def test_a_typed_formula_with_a_fixed_value_copied_to_a_spreadsheet(visitor):
    t = np.linspace(0, 6, 100)
    visitor.upload(
        "spring.csv", csv(t=t, position=4 * np.exp(-0.5 * t) * np.cos(7 * t + 1) + 0.001 * NOISE)
    )
    visitor.go("Compare families")
    visitor.unfold("Your own formula")
    visitor.type("Your own formula", "y = A e^(-g t) cos(ω t + φ) + c")
    visitor.sees("Parameters found: A, g, ω, φ and c")
    visitor.unfold("Fixed values and bounds")
    visitor.type("c fixed at", "0")
    visitor.sees("with c fixed at 0")
    visitor.click("Share")
    visitor.click("Copy the curve")
    formula = visitor.page.locator("code").filter(has_text="A2").inner_text()
    assert eval(formula[1:], {"EXP": np.exp, "COS": np.cos, "A2": 1}) == approx(
        4 * np.exp(-0.5) * np.cos(8), abs=1e-3
    )
