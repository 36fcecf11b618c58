"""Reference data and answers, for the tests and the benchmarks."""

import json
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]
R, HARD = ROOT / "tests/reference/r", ROOT / "tests/reference/hard"
NIST = ROOT.parent / "shared/reference/nist"

ARCH = [1, 3, 5, 7, 9], [3.8, 6.2, 7, 6.2, 3.8]
COLONIES = [0, 2, 4, 6, 8], [0.5, 1, 2, 4, 8]
POWER_LAW = [1, 2, 4, 8], [3, 12, 48, 192]


def cases(folder, name="cases.json"):
    return json.loads((folder / name).read_text("utf-8")) if folder.exists() else []


def table(case, folder=R):
    return pd.read_csv(folder / case["file"])


R_TESTS = cases(R, "tests.json")
