"""Every equation and every piece of exported code redraws the curve when it is run."""

import os
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import leastwise as lw
from benchmarks.curves import TRUTHS, UNITS, drawn
from core.families.catalogue import FAMILIES

FUNCTIONS = {"ln": np.log, "exp": np.exp, "sin": np.sin, "pi": np.pi}


def fitted(family, kind="plain", seed=0):
    problem, (origin, unit) = drawn(family, 20, np.random.default_rng(seed)), UNITS[kind]
    x = problem.x * (unit + origin) if FAMILIES[family].needs_zero else problem.x * unit + origin
    return lw.fit(x, problem.y, family), x


@given(
    st.sampled_from(list(TRUTHS)),
    st.sampled_from(list(TRUTHS)),
    st.sampled_from(list(UNITS)),
    st.integers(0, 999),
)
def test_an_equation_copied_as_it_stands_redraws_the_curve(source, family, kind, seed):
    own, x = fitted(source, kind, seed)
    y = own.data.y
    fit = lw.fit(x, y, family)
    with np.errstate(all="ignore"):
        redrawn = eval(fit.equation().removeprefix("y = ").replace("^", "**"), FUNCTIONS | {"x": x})
    assert np.abs(redrawn - (y - fit.residuals)).max() <= 1e-3 * np.ptp(y)


def test_calendar_years_get_the_shifted_form():
    years = np.arange(1970, 2020, 5)
    assert (
        lw.fit(years, 212 * 1.01622 ** (years - 1970), "exponential").equation()
        == "y = 212*1.01622^(x - 1970)"
    )


@pytest.fixture(scope="module")
def cases():
    found = [fitted(family, kind) for family in TRUTHS for kind in ("plain", "epoch seconds")]
    x = np.linspace(0, 3, 20)
    for formula in (
        "a*exp(-x^2) - x^2*b",
        "a*erf(x) + b*log2(x + 1) + max(x, 1)*c + cbrt(x - 1)",
        "a + 0*x",
    ):
        found.append((lw.fit(x, np.cos(x), formula), x))
    doses = np.array([0, 0.1, 0.3, 1, 3, 10, 30])
    found += [
        (lw.fit(doses, sign * doses / (1 + doses), "dose_response"), doses) for sign in (1, -1)
    ]
    for first in ("2026-01-01 06:00", "1850-01-01"):
        days = pd.date_range(first, periods=20, freq="7D")
        found.append((lw.fit(days, np.sin(3 * x), "sine"), days))
    return [(fit, at[:3], fit.predict(at[:3]).y.tolist()) for fit, at in found]


def program(name):
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_python(cases):
    for fit, x, y in cases:
        scope = {}
        exec(fit.code("python"), scope)
        assert scope["f"](x) == approx(y, rel=1e-9, abs=1e-12)


def test_r(cases, tmp_path):
    lines = []
    for fit, x, _ in cases:
        is_dated = isinstance(x, pd.DatetimeIndex)
        values = ", ".join(f'"{own}"' if is_dated else repr(float(own)) for own in x)
        at = f'as.POSIXct(c({values}), tz = "UTC")' if is_dated else f"c({values})"
        lines += [fit.code("r"), f'cat(sprintf("%.17g", f({at})), "\\n")']
    (tmp_path / "curves.R").write_text("\n".join(lines))
    output = subprocess.check_output([program("Rscript"), tmp_path / "curves.R"], text=True)
    for line, (_, _, y) in zip(output.splitlines(), cases, strict=True):
        assert list(map(float, line.split())) == approx(y, rel=1e-9, abs=1e-12)


def test_a_spreadsheet(cases, tmp_path):
    book, expected = openpyxl.Workbook(), []
    for fit, x, y in cases:
        for at, value in zip(x, y, strict=True):
            if not (isinstance(at, pd.Timestamp) and at.year < 1900):  # Excel has no such dates
                expected.append(value)
                book.active.append([at, fit.code("excel").replace("A2", f"A{len(expected)}")])
    book.save(tmp_path / "curves.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        program("soffice"),
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "out",
        "curves.xlsx",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    sheet = openpyxl.load_workbook(tmp_path / "out/curves.xlsx", data_only=True).active
    assert [cell.value for cell in sheet["B"]] == approx(expected, rel=1e-8, abs=1e-9)
