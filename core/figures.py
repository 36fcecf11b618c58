"""Numbers as people read them."""

import math

UNKNOWN = "–"


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def figure(value: float, digits: int = 4) -> str:
    """Significant digits, never rounded to the left of the decimal point: 0.1505, 2006, 31,657."""
    if math.isnan(value):
        return UNKNOWN
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    size = abs(rounded(value, digits))
    if size and not 1e-4 <= size < 1e12:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{_trimmed(mantissa)}e{int(exponent)}"
    decimals = max(0, digits - 1 - math.floor(math.log10(size))) if size else 0
    return _trimmed(f"{value + 0.0:{',' if size >= 1e4 else ''}.{decimals}f}")


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def digits_within(value: float, spread: float) -> int:
    """Enough digits to tell the value from its neighbours, where values differ by `spread`."""
    if not (math.isfinite(value) and 0 < spread < abs(value)):
        return 4
    return min(15, max(4, 3 + math.floor(math.log10(abs(value) / spread))))


def percent(share: float, digits: int = 3) -> str:
    return f"{figure(100 * share, digits)} %"


def p_value(p: float) -> str:
    return "p < 1e-12" if p < 1e-12 else f"p = {figure(p, 2 if p >= 1e-4 else 1)}"


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def base_name(base: float) -> str:
    return "e" if base == math.e else f"{base:g}"


def log_name(base: float) -> str:
    subscript = base_name(base).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
    return "ln" if base == math.e else f"log{subscript}"
