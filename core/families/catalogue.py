"""Every built-in family. Where two fit equally well, the earlier one here is suggested."""

import re
from difflib import get_close_matches
from functools import lru_cache

from ..notices import InputError
from .family import Derived, Family, Measure, Mirror, Shape

PLACE, SPAN, LEVEL, SHARE, NUMBER = Measure
_REPEATS, _LEVELS_OFF, _ONE_PEAK, _MULTIPLIES, _ORIGIN = (frozenset([shape]) for shape in Shape)

_SLOPE = "the change in {y} {per}"
_SIGMOID = {
    "top": "the level that {y} approaches",
    "k": "how quickly it changes; below 0 the curve falls",
    "x0": "the {x} at which it changes fastest",
}
_DOSE = {
    "bottom": "the lower plateau of {y}",
    "top": "the upper plateau of {y}",
    "ec50": "the {x} that gives a response halfway between them",
    "hill": "the steepness; below 0 the curve falls",
}
_HALFWAY = ", and is halfway (EC50) {EC50}"
_PEAK = {
    "base": "the level of {y} far from the peak",
    "height": "how far the peak stands above that; below 0 it is a dip",
    "center": "the {x} at the peak",
}
_PEAK_SAYS = {
    "height": "{y} peaks at {peak} {peak position}, with a width at half height of {full width}",
    "1": "{y} dips to {peak} {peak position}, with a width at half depth of {full width}",
}
_PEAK_PLACE = (Derived("peak position", "center", PLACE), Derived("peak", "base + height", LEVEL))
_WAVE = {
    "a": "the amplitude: how far {y} swings either way",
    "b": "the angular frequency, in radians {per}",
    "c": "the phase where x is 0, in radians",
    "d": "the level that {y} swings about",
}
_PERIOD = Derived("period", "2*pi/b", SPAN)
_BACKWARDS = Mirror("-b", {"b": "-b", "c": "pi - c"})

DEFAULT = (
    Family(
        "line",
        "straight line",
        "a + b*x",
        {"a": "the intercept: {y} where x is 0", "b": f"the slope: {_SLOPE}"},
        (Derived("rise", "b", LEVEL, "b"), Derived("fall", "-b", LEVEL, "-b")),
        {
            "b": "{y} rises by {rise} {per}",
            "-b": "{y} falls by {fall} {per}",
            "1": "{y} stays at {a}",
        },
        contains=("proportional",),
    ),
    Family(
        "quadratic",
        "quadratic",
        "a*x^2 + b*x + c",
        {
            "a": "the bend: below 0 an arch, above 0 a bowl",
            "b": "the slope where x is 0",
            "c": "{y} where x is 0",
        },
        (
            Derived("vertex position", "-b/(2*a)", PLACE, "abs(a)"),
            Derived("vertex height", "c - b^2/(4*a)", LEVEL, "abs(a)"),
        ),
        {
            "-a": "{y} peaks at {vertex height} {vertex position}",
            "a": "{y} is lowest, at {vertex height}, {vertex position}",
        },
        _ONE_PEAK,
        contains=("line",),
        other_form="vertex_height + a*(x - vertex_position)^2",
    ),
    Family(
        "cubic",
        "cubic",
        "a*x^3 + b*x^2 + c*x + d",
        {
            "a": "how quickly the bend changes",
            "b": "the bend where x is 0",
            "c": "the slope where x is 0",
            "d": "{y} where x is 0",
        },
        (
            Derived("inflection", "-b/(3*a)", PLACE, "abs(a)"),
            Derived(
                "peak position", "(-b - sqrt(b^2 - 3*a*c))/(3*a)", PLACE, "abs(a)*(b^2 - 3*a*c)"
            ),
            Derived(
                "dip position", "(-b + sqrt(b^2 - 3*a*c))/(3*a)", PLACE, "abs(a)*(b^2 - 3*a*c)"
            ),
        ),
        {
            "abs(a)*(b^2 - 3*a*c)": "{y} has a peak {peak position} and a dip {dip position}",
            "abs(a)": "{y} changes its direction of bend {inflection}",
        },
        contains=("quadratic",),
    ),
    Family(
        "exponential",
        "exponential",
        "a*b^x",
        {"a": "{y} where x is 0", "b": "the factor that {y} is multiplied by {per}"},
        (
            Derived("growth", "b - 1", SHARE, "b - 1"),
            Derived("doubling time", "ln(2)/ln(b)", SPAN, "b - 1"),
            Derived("loss", "1 - b", SHARE, "1 - b"),
            Derived("half-life", "-ln(2)/ln(b)", SPAN, "1 - b"),
        ),
        {
            "b - 1": "{y} grows {growth} {per}, doubling every {doubling time}",
            "1 - b": "{y} shrinks {loss} {per}, halving every {half-life}",
            "1": "{y} stays at {a}",
        },
        _MULTIPLIES,
        contains=("exp_shift",),
    ),
    Family(
        "power",
        "power law",
        "a*x^b",
        {"a": "{y} where {x} is 1", "b": "the exponent: the % change in {y} for 1 % more {x}"},
        (Derived("doubling factor", "2^b", NUMBER),),
        {
            "1": (
                "{y} goes as {x} to the power {b}, so doubling {x} multiplies it by {doubling"
                " factor}"
            )
        },
        _ORIGIN,
        contains=("proportional",),
        needs_zero=True,
        least_x=0,
    ),
    Family(
        "sine",
        "sine wave",
        "a*sin(b*x + c) + d",
        _WAVE,
        (
            _PERIOD,
            Derived("amplitude", "abs(a)", LEVEL),
            Derived("mean level", "d", LEVEL),
            Derived(
                "next peak",
                "(sign(a)*pi/2 - c + 2*pi*(floor((b*last + c - sign(a)*pi/2)/(2*pi)) + 1))/b",
                PLACE,
            ),
        ),
        {
            "1": (
                "{y} repeats every {period}, swinging {amplitude} either side of {mean level}, "
                "and next peaks {next peak}"
            )
        },
        _REPEATS,
        mirror=_BACKWARDS,
    ),
    Family(
        "logarithmic",
        "logarithmic curve",
        "a + b*ln(x)",
        {"a": "{y} where {x} is 1", "b": "the change in {y} when {x} is multiplied by e"},
        (Derived("change per doubling", "b*ln(2)", LEVEL),),
        {"1": "{y} changes by {change per doubling} each time that {x} doubles"},
        needs_zero=True,
    ),
    Family(
        "decay",
        "decay to a plateau",
        "plateau + span*exp(-k*x)",
        {
            "plateau": "the level that {y} settles at",
            "span": "how far {y} is from that level where x is 0",
            "k": "the rate of approach {per}; below 0 the curve moves away",
        },
        (
            Derived("half-life", "ln(2)/k", SPAN, "k"),
            Derived("doubling time", "-ln(2)/k", SPAN, "-k"),
        ),
        {
            "k": "{y} settles at {plateau}, closing half of the gap every {half-life}",
            "-k": "{y} moves away from {plateau}, doubling the gap every {doubling time}",
        },
        _LEVELS_OFF,
        contains=("exponential",),
    ),
    Family(
        "michaelis_menten",
        "Michaelis-Menten curve",
        "vmax*x/(km + x)",
        {"vmax": "the level that {y} approaches", "km": "the {x} at which {y} is half of that"},
        (Derived("half-way point", "km", PLACE, "km"), Derived("initial slope", "vmax/km", NUMBER)),
        {"km": "{y} levels off at {vmax}, and is halfway there {half-way point}"},
        _LEVELS_OFF | _ORIGIN,
        effective_x="km*share/(1 - share)",
        needs_zero=True,
    ),
    Family(
        "logistic",
        "logistic curve",
        "top/(1 + exp(-k*(x - x0)))",
        _SIGMOID,
        (
            Derived("midpoint", "x0", PLACE),
            Derived("steepest slope", "top*k/4", NUMBER),
            Derived("early doubling time", "ln(2)/k", SPAN, "k"),
        ),
        {
            "k": "{y} levels off at {top}, and is halfway there {midpoint}",
            "1": "{y} falls from {top} towards 0, and is halfway there {midpoint}",
        },
        _LEVELS_OFF,
        effective_x="x0 + ln(share/(1 - share))/abs(k)",
    ),
    Family(
        "dose_response",
        "dose-response curve",
        "bottom + (top - bottom)/(1 + (ec50/x)^hill)",
        _DOSE,
        (Derived("EC50", "ec50", PLACE), Derived("window", "top - bottom", LEVEL)),
        {
            "min(hill, top - bottom)": "{y} rises from {bottom} to {top}" + _HALFWAY,
            "top - bottom": "{y} falls from {top} to {bottom}" + _HALFWAY,
            "hill": "{y} falls from {bottom} to {top}" + _HALFWAY,
            "1": "{y} rises from {top} to {bottom}" + _HALFWAY,
        },
        _LEVELS_OFF,
        contains=("michaelis_menten",),
        effective_x="ec50*(share/(1 - share))^(1/abs(hill))",
        mirror=Mirror("bottom - top", {"top": "bottom", "bottom": "top", "hill": "-hill"}),
        needs_zero=True,
        least_x=0,
    ),
    Family(
        "gompertz",
        "Gompertz curve",
        "top*exp(-exp(-k*(x - x0)))",
        _SIGMOID,
        (Derived("steepest point", "x0", PLACE), Derived("steepest slope", "top*k/exp(1)", NUMBER)),
        {
            "k": "{y} levels off at {top}, and changes fastest {steepest point}",
            "1": "{y} falls from {top} towards 0, fastest {steepest point}",
        },
        _LEVELS_OFF,
    ),
    Family(
        "gaussian",
        "Gaussian peak",
        "base + height*exp(-(x - center)^2/(2*width^2))",
        {**_PEAK, "width": "the standard deviation of the peak"},
        (
            *_PEAK_PLACE,
            Derived("full width", "2*sqrt(2*ln(2))*width", SPAN),
            Derived("area", "height*width*sqrt(2*pi)", NUMBER),
        ),
        _PEAK_SAYS,
        _ONE_PEAK,
    ),
    Family(
        "biexponential",
        "double exponential",
        "a1*exp(-k1*x) + a2*exp(-k2*x)",
        {
            "a1": "the fast part of {y} where x is 0",
            "k1": "its rate of decay {per}",
            "a2": "the slow part of {y} where x is 0",
            "k2": "its rate of decay {per}",
        },
        (
            Derived("fast half-life", "ln(2)/k1", SPAN, "k1"),
            Derived("slow half-life", "ln(2)/k2", SPAN, "k2"),
        ),
        {
            "k2": (
                "{y} has a fast part that halves every {fast half-life}, "
                "and a slow part that halves every {slow half-life}"
            )
        },
        _LEVELS_OFF,
        contains=("decay",),
        mirror=Mirror("k2 - k1", {"a1": "a2", "a2": "a1", "k1": "k2", "k2": "k1"}),
    ),
)


def _polynomial(degree: int) -> Family:
    powers = range(2, degree + 1)
    return Family(
        f"polynomial_{degree}",
        f"polynomial of degree {degree}",
        " + ".join(["c0", "c1*x", *(f"c{power}*x^{power}" for power in powers)]),
        {f"c{power}": f"the coefficient of x^{power}" for power in range(degree + 1)},
        contains=(f"polynomial_{degree - 1}" if degree > 4 else "cubic",),
    )


ON_REQUEST = (
    Family(
        "proportional",
        "line through the origin",
        "a*x",
        {"a": _SLOPE},
        says={"1": "{y} is {a} times {x}"},
        shape=_ORIGIN,
        needs_zero=True,
    ),
    Family(
        "reciprocal",
        "reciprocal curve",
        "a + b/x",
        {"a": "the level that {y} settles at", "b": "how far {y} is from that where {x} is 1"},
        says={"1": "{y} settles at {a}, and the gap halves each time that {x} doubles"},
        shape=_LEVELS_OFF,
        needs_zero=True,
    ),
    *map(_polynomial, range(4, 11)),
    Family(
        "dose_response_5",
        "asymmetric dose-response curve",
        "bottom + (top - bottom)/(1 + (c/x)^hill)^s",
        {
            "bottom": "the plateau of {y} on the sharper or gentler side, which s shapes",
            "top": "the other plateau of {y}",
            "c": "the {x} at the bend; it is the EC50 only where s is 1",
            "hill": "the steepness",
            "s": "the asymmetry; 1 gives the ordinary dose-response curve",
        },
        (Derived("EC50", "c/(2^(1/s) - 1)^(1/hill)", PLACE, "s"),),
        {"s": "{y} runs between {bottom} and {top}, and is halfway (EC50) {EC50}"},
        shape=_LEVELS_OFF,
        contains=("dose_response",),
        effective_x="c/((0.5 + sign(hill)*(share - 0.5))^(-1/s) - 1)^(1/hill)",
        needs_zero=True,
        least_x=0,
    ),
    Family(
        "lorentzian",
        "Lorentzian peak",
        "base + height/(1 + ((x - center)/width)^2)",
        {**_PEAK, "width": "half of the peak's width at half its height"},
        (
            *_PEAK_PLACE,
            Derived("full width", "2*width", SPAN),
            Derived("area", "pi*height*width", NUMBER),
        ),
        _PEAK_SAYS,
        _ONE_PEAK,
    ),
    Family(
        "damped_sine",
        "damped sine wave",
        "a*exp(-k*x)*sin(b*x + c) + d",
        {**_WAVE, "a": "the amplitude where x is 0", "k": "the amplitude's rate of decay {per}"},
        (_PERIOD, Derived("half-life", "ln(2)/k", SPAN, "k")),
        {
            "k": "{y} swings about {d} every {period}, and the swing halves every {half-life}",
            "1": "{y} swings about {d} every {period}, ever more widely",
        },
        _REPEATS,
        contains=("sine",),
        mirror=_BACKWARDS,
    ),
    Family(
        "sine_trend",
        "sine wave on a trend",
        "a*sin(b*x + c) + d + m*x",
        {**_WAVE, "d": "the trend's level where x is 0", "m": f"the trend: {_SLOPE}"},
        (_PERIOD,),
        {"1": "{y} swings by {a} every {period}, about a trend of {m} {per}"},
        _REPEATS,
        contains=("sine",),
        mirror=_BACKWARDS,
    ),
    Family(
        "log_shift",
        "shifted logarithm",
        "ln(x - alpha)",
        {"alpha": "the {x} at which the curve plunges to minus infinity"},
        says={"1": "{y} is the logarithm of the distance of x from {alpha}"},
        expected_value_form="ln(x - x1 + exp(y1))",
    ),
    Family(
        "reciprocal_one",
        "one-parameter hyperbola",
        "1/(1 + alpha*x)",
        {"alpha": "the change in 1/{y} {per}"},
        (
            Derived("half-way point", "1/alpha", PLACE, "alpha"),
            Derived("asymptote", "-1/alpha", PLACE, "-alpha"),
        ),
        {
            "alpha": "{y} falls from 1, and is down to a half {half-way point}",
            "-alpha": "{y} rises from 1, without limit {asymptote}",
        },
        needs_zero=True,
        expected_value_form="1/(1 + (1/y1 - 1)*x/x1)",
    ),
    Family(
        "exp_shift",
        "shifted exponential",
        "exp(x - alpha)",
        {"alpha": "the {x} at which {y} is 1"},
        (Derived("unit point", "alpha", PLACE),),
        {"1": "{y} is multiplied by e {per}, and is 1 {unit point}"},
        expected_value_form="y1*exp(x - x1)",
    ),
)

FAMILIES = {family.id: family for family in (*DEFAULT, *ON_REQUEST)}


def family_of(model: str, x_name: str = "x") -> Family:
    """A built-in family by its id, or else a family made from a typed formula."""
    if not isinstance(model, str):
        raise InputError("Name a family, such as 'line', or give a formula as text.")
    return FAMILIES.get(model) or _typed(model, x_name)


@lru_cache(maxsize=256)
def _typed(text: str, x_name: str) -> Family:
    if re.fullmatch(r"[A-Za-z_][\w-]{3,40}", text) and "-x" not in text:
        near = get_close_matches(text.lower(), FAMILIES, n=1)
        guess = f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(FAMILIES)}."
        raise InputError(f"There is no family called {text}. {guess} Or give a formula in x.")
    family = Family(text, "typed formula", text, x_name=x_name, is_typed=True)
    family.parsed  # noqa: B018 - a fault in the text is raised here, not later
    return family


def contains(larger: Family, smaller: Family) -> bool:
    return any(name == smaller.id or contains(FAMILIES[name], smaller) for name in larger.contains)


def with_shapes(shapes: frozenset[Shape]) -> list[Family]:
    return [family for family in FAMILIES.values() if shapes <= family.shape]
