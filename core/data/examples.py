"""The built-in examples, as the text that a user might have pasted.

Links name an example by its id, so an id and its numbers never change.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Example:
    title: str
    columns: Mapping[str, str]
    """Each column's cells, with spaces between."""
    credit: str = ""
    choices: Mapping[str, Any] = field(default_factory=dict)


EXAMPLES = {
    "arch": Example(
        "The arch",
        {"water": "1 3 5 7 9", "crop": "3.8 6.2 7 6.2 3.8"},
        choices={"predict_at": "4"},
    ),
    "colonies": Example(
        "Colonies by week",
        {"week": "0 2 4 6 8", "count (thousand)": "0.5 1 2 4 8"},
        choices={"predict_at": "10"},
    ),
    "power_law": Example(
        "A power law", {"x": "1 2 4 8", "y": "3 12 48 192"}, choices={"predict_at": "10"}
    ),
    "rainfall": Example(
        "Rainfall in Seattle",
        {
            "month": " ".join(f"{2012 + n // 12}-{1 + n % 12:02}-01" for n in range(48)),
            "rainfall (mm)": (
                "173.3 92.3 183.0 68.1 52.2 75.1 26.3 0.0 0.9 170.3 210.5 174.0 "
                "105.7 40.3 69.7 149.6 60.5 33.1 0.0 34.4 156.8 39.2 96.3 42.4 "
                "94.0 155.2 240.0 106.1 80.0 18.8 19.6 46.0 56.7 171.5 123.1 121.8 "
                "93.0 134.2 113.5 51.6 14.8 5.9 2.3 83.3 21.1 122.4 212.6 284.5 "
            ),
        },
        "Summed by month from NOAA's public-domain daily records, 2012 to 2015.",
        {"predict_at": "2016-06-01"},
    ),
    "census": Example(
        "US census population",
        {
            "year": " ".join(map(str, range(1790, 1971, 10))),
            "population (million)": (
                "3.93 5.31 7.24 9.64 12.9 17.1 23.2 31.4 39.8 50.2 62.9 76 92 105.7 122.8 131.7 "
                "151.3 179.3 203.2"
            ),
        },
        "McNeil (1977), Interactive Data Analysis, by way of R's uspop.",
        {"predict_at": "2020"},
    ),
    "puromycin": Example(
        "Puromycin: two treatments",
        {
            "substrate (ppm)": (
                "0.02 0.02 0.06 0.06 0.11 0.11 0.22 0.22 0.56 0.56 1.1 1.1 "
                "0.02 0.02 0.06 0.06 0.11 0.11 0.22 0.22 0.56 0.56 1.1"
            ),
            "rate": (
                "76 47 97 107 123 139 159 152 191 201 207 200 "
                "67 51 84 86 98 115 131 124 144 158 160"
            ),
            "cells": "treated " * 12 + "untreated " * 11,
        },
        "Treloar (1974), by way of Bates and Watts (1988) and R's Puromycin.",
        {"knows": ("LEVELS_OFF",), "predict_at": "0.4"},
    ),
    "dnase": Example(
        "DNase: a standard curve",
        {
            "concentration (ng/mL)": (
                "0.04882812 0.04882812 0.1953125 0.1953125 0.390625 0.390625 0.78125 0.78125 "
                "1.5625 1.5625 3.125 3.125 6.25 6.25 12.5 12.5"
            ),
            "optical density": (
                "0.017 0.018 0.121 0.124 0.206 0.215 0.377 0.374 "
                "0.614 0.609 1.019 1.001 1.334 1.364 1.73 1.71"
            ),
        },
        "Davidian and Giltinan (1995), by way of R's DNase, run 1. The unknowns are made up.",
        {"family": "dose_response", "unknowns": "A 0.48 0.51\nB 1.21 1.18\nC 1.95 1.98"},
    ),
}
