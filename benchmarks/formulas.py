"""Formulas from the sciences: each with the range of x and of every parameter.

A range of x with "log" after it is spaced geometrically.
"""

from typing import Any

Entry = tuple[str, tuple[Any, ...], dict[str, tuple[float, float]]]


def _peaks(count: int, shape: str, background: str = "") -> Entry:
    terms = [shape.replace("#", str(n)) for n in range(count)]
    ranges = {"c": (0.5, 2)} if background else {}
    for n in range(count):
        centre = 400 + 100 * (n + 1) / (count + 1)
        gap = 100 / (count + 1)
        ranges |= {
            f"h{n}": (3, 10),
            f"m{n}": (centre - gap / 6, centre + gap / 6),
            f"w{n}": (gap / 5, gap / 2.6),
        }
    return " + ".join(terms) + background, (400, 500), ranges


_GAUSSIAN, _LORENTZIAN = "h#*exp(-(x - m#)^2/(2*w#^2))", "h#/(1 + ((x - m#)/w#)^2)"
_PHASE = (-3, 3)

TUNED_ON: dict[str, Entry] = {
    "Arrhenius": ("A*exp(-E/(8.314*x))", (280, 360), {"A": (1e6, 1e9), "E": (3e4, 7e4)}),
    "Antoine": (
        "10^(A - B/(C + x))",
        (0, 100),
        {"A": (7, 8.2), "B": (1200, 1750), "C": (210, 240)},
    ),
    "Planck": ("a/(x^5*(exp(b/x) - 1))", (3e-7, 3e-6), {"a": (1e-16, 4e-16), "b": (2.5e-6, 5e-6)}),
    "diode": ("I*(exp(x/V) - 1)", (0.3, 0.7), {"I": (1e-12, 1e-9), "V": (0.03, 0.06)}),
    "RC charging": ("V*(1 - exp(-x/tau))", (0, 5e-3), {"V": (3, 12), "tau": (5e-4, 2e-3)}),
    "stretched exponential": (
        "a*exp(-(x/tau)^beta)",
        (0.01, 100, "log"),
        {"a": (1, 9), "tau": (1, 10), "beta": (0.4, 1.6)},
    ),
    "resonance": (
        "F/sqrt((w^2 - x^2)^2 + (g*x)^2)",
        (10, 200),
        {"F": (1e3, 1e4), "w": (60, 140), "g": (4, 25)},
    ),
    "Morse": ("D*(1 - exp(-a*(x - r)))^2", (0.8, 5), {"D": (2, 6), "a": (1, 2), "r": (1.1, 1.6)}),
    "Lennard-Jones": (
        "4*eps*((s/x)^12 - (s/x)^6)",
        (3.2e-10, 8e-10),
        {"eps": (1e-21, 3e-21), "s": (3.2e-10, 3.6e-10)},
    ),
    "Curie-Weiss": ("C/(x - T) + b", (120, 400), {"C": (1, 5), "T": (-50, 100), "b": (1e-3, 1e-2)}),
    "Fermi-Dirac": (
        "a/(exp((x - mu)/kT) + 1) + b",
        (4, 7),
        {"a": (1, 9), "mu": (5, 6), "kT": (0.05, 0.3), "b": (0, 1)},
    ),
    "single slit": (
        "I*(sin(k*(x - c))/(k*(x - c)))^2 + b",
        (-10, 10),
        {"I": (5, 9), "k": (0.6, 1.5), "c": (-1, 1), "b": (0, 1)},
    ),
    "Malus": ("I*cos(pi*(x - t)/180)^2 + b", (0, 360), {"I": (5, 9), "t": (0, 180), "b": (0, 1)}),
    "error function": (
        "a*erf((x - m)/s) + b",
        (0, 50),
        {"a": (1, 5), "m": (15, 35), "s": (3, 10), "b": (1, 9)},
    ),
    "damped cosine": (
        "A*exp(-g*x)*cos(w*x + p) + c",
        (0, 10),
        {"A": (1, 5), "g": (0.1, 0.5), "w": (2, 12), "p": _PHASE, "c": (-1, 1)},
    ),
    "damped, by period": (
        "A*exp(-x/tau)*sin(2*pi*x/T + p)",
        (0, 2e-3),
        {"A": (1, 5), "tau": (5e-4, 2e-3), "T": (1e-4, 5e-4), "p": _PHASE},
    ),
    "two tones": (
        "a*sin(u*x + p) + b*sin(v*x + q) + c",
        (0, 20),
        {
            "a": (2, 5),
            "u": (0.6, 2),
            "p": _PHASE,
            "b": (1, 3),
            "v": (2.5, 6),
            "q": _PHASE,
            "c": (0, 9),
        },
    ),
    "beats": ("a*cos(u*x)*cos(v*x)", (0, 20), {"a": (2, 5), "u": (0.2, 0.7), "v": (3, 6)}),
    "chirp": (
        "a*sin(b*x + c*x^2 + p)",
        (0, 10),
        {"a": (1, 5), "b": (1, 3), "c": (0.05, 0.2), "p": _PHASE},
    ),
    "seasons on a trend": (
        "a + b*x + c*sin(2*pi*x/P + p)",
        (1990, 2005),
        {"a": (300, 350), "b": (0.5, 2), "c": (3, 6), "P": (0.9, 1.1), "p": _PHASE},
    ),
    "Bateman": (
        "D*ka/(ka - ke)*(exp(-ke*x) - exp(-ka*x))",
        (0.1, 24),
        {"D": (5, 20), "ka": (0.8, 2.5), "ke": (0.08, 0.3)},
    ),
    "three compartments": (
        "A*exp(-a*x) + B*exp(-b*x) + C*exp(-c*x)",
        (0.02, 60, "log"),
        {
            "A": (40, 60),
            "a": (4, 8),
            "B": (20, 30),
            "b": (0.4, 0.8),
            "C": (8, 15),
            "c": (0.03, 0.06),
        },
    ),
    "Hill": (
        "V*x^n/(K^n + x^n)",
        (1e-9, 1e-5, "log"),
        {"V": (50, 150), "n": (0.7, 3), "K": (3e-8, 5e-7)},
    ),
    "log dose": (
        "b + (t - b)/(1 + 10^((L - x)*h))",
        (-10, -4),
        {"b": (0, 20), "t": (80, 120), "L": (-8, -6), "h": (0.6, 2)},
    ),
    "substrate inhibition": (
        "V*x/(K + x + x^2/Ki)",
        (0.1, 300, "log"),
        {"V": (5, 20), "K": (1, 5), "Ki": (20, 90)},
    ),
    "two sites": (
        "B1*x/(K1 + x) + B2*x/(K2 + x)",
        (0.01, 3000, "log"),
        {"B1": (3, 9), "K1": (0.1, 1), "B2": (3, 9), "K2": (30, 200)},
    ),
    "tight binding": (
        "F*((P + x + K) - sqrt((P + x + K)^2 - 4*P*x))/(2*P)",
        (0, 50),
        {"F": (1, 9), "P": (8, 15), "K": (0.5, 3)},
    ),
    "titration": ("a + b/(1 + 10^(pK - x))", (2, 12), {"a": (0.1, 1), "b": (0.5, 2), "pK": (5, 9)}),
    "BET": ("m*c*x/((1 - x)*(1 + (c - 1)*x))", (0.02, 0.6), {"m": (1, 9), "c": (20, 150)}),
    "second order": ("c0/(1 + k*c0*x)", (0, 600), {"c0": (0.01, 0.1), "k": (0.2, 1)}),
    "von Bertalanffy": (
        "L*(1 - exp(-K*(x - t0)))",
        (1, 15),
        {"L": (50, 120), "K": (0.15, 0.5), "t0": (-1, 0.5)},
    ),
    "Richards": (
        "A/(1 + v*exp(-k*(x - m)))^(1/v)",
        (0, 40),
        {"A": (5, 9), "v": (0.4, 2.5), "k": (0.25, 0.6), "m": (12, 25)},
    ),
    "Verhulst": (
        "K*N/(N + (K - N)*exp(-r*x))",
        (0, 24),
        {"K": (1e8, 9e8), "N": (1e6, 9e6), "r": (0.4, 0.8)},
    ),
    "Ricker": ("a*x*exp(-b*x)", (0, 5000), {"a": (2, 6), "b": (5e-4, 2e-3)}),
    "gamma variate": ("A*x^a*exp(-x/b)", (0, 60), {"A": (0.1, 2), "a": (1.5, 4), "b": (2, 7)}),
    "broken stick": (
        "a + b*x + c*max(x - k, 0)",
        (0, 100),
        {"a": (1, 9), "b": (0.1, 0.3), "c": (0.5, 1), "k": (30, 70)},
    ),
    "lognormal peak": (
        "A/x*exp(-(ln(x) - m)^2/(2*s^2))",
        (1, 200),
        {"A": (50, 90), "m": (3, 4), "s": (0.25, 0.6)},
    ),
    **{f"{n} Gaussians": _peaks(n, _GAUSSIAN, " + c") for n in (2, 3, 4, 5)},
    **{f"{n} Lorentzians": _peaks(n, _LORENTZIAN) for n in (2, 3, 5)},
}

FRESH: dict[str, Entry] = {
    "Vogel-Fulcher": (
        "A*exp(B/(x - T))",
        (260, 400),
        {"A": (0.01, 0.1), "B": (400, 900), "T": (120, 190)},
    ),
    "Steinhart-Hart": (
        "1/(A + B*ln(x) + C*ln(x)^3)",
        (500, 1e5, "log"),
        {"A": (1e-3, 1.4e-3), "B": (2e-4, 2.6e-4), "C": (5e-8, 2e-7)},
    ),
    "Sellmeier": ("sqrt(1 + B*x^2/(x^2 - C))", (0.3, 1.6), {"B": (0.8, 1.6), "C": (0.005, 0.02)}),
    "Einstein solid": (
        "C*(T/x)^2*exp(T/x)/(exp(T/x) - 1)^2",
        (30, 900),
        {"C": (20, 26), "T": (150, 700)},
    ),
    "Langevin": ("M*(coth(x/H) - H/x)", (50, 2e4), {"M": (20, 90), "H": (500, 4000)}),
    "Fano": (
        "A*(q + (x - E)/G)^2/(1 + ((x - E)/G)^2) + b",
        (500, 540),
        {"A": (1, 5), "q": (1.5, 4), "E": (512, 528), "G": (1, 3), "b": (0, 3)},
    ),
    "pseudo-Voigt": (
        "A*(f/(1 + ((x - m)/w)^2) + (1 - f)*exp(-ln(2)*((x - m)/w)^2)) + b",
        (26, 30),
        {"A": (500, 900), "f": (0.2, 0.8), "m": (27.5, 28.5), "w": (0.1, 0.4), "b": (20, 60)},
    ),
    "tailing peak": (
        "A*exp((m - x)/tau)*erfc((m - x)/s + s/(2*tau))",
        (0, 20),
        {"A": (1, 9), "m": (5, 9), "tau": (1, 3), "s": (0.5, 1.2)},
    ),
    "Carreau": (
        "e0*(1 + (L*x)^2)^((n - 1)/2)",
        (0.01, 1000, "log"),
        {"e0": (50, 500), "L": (0.3, 5), "n": (0.2, 0.7)},
    ),
    "Avrami": ("1 - exp(-k*x^n)", (0, 60), {"k": (1e-4, 1e-3), "n": (2.2, 3)}),
    "Butler-Volmer": (
        "i*(exp(a*x) - exp(-b*x))",
        (-0.15, 0.15),
        {"i": (1e-6, 1e-4), "a": (12, 26), "b": (12, 26)},
    ),
    "Toth": (
        "q*K*x/(1 + (K*x)^t)^(1/t)",
        (1, 1e4, "log"),
        {"q": (2, 9), "K": (0.005, 0.05), "t": (0.4, 0.9)},
    ),
    "diffusion by FCS": (
        "G/((1 + x/tau)*sqrt(1 + x/(25*tau))) + b",
        (1e-6, 1, "log"),
        {"G": (0.05, 0.5), "tau": (5e-5, 2e-3), "b": (0.99, 1.01)},
    ),
    "inversion recovery": (
        "abs(M*(1 - f*exp(-x/T)))",
        (0.02, 6),
        {"M": (50, 200), "f": (1.7, 2), "T": (0.5, 1.6)},
    ),
    "melting": (
        "(a + b*exp(H*(1/T - 1/x)))/(1 + exp(H*(1/T - 1/x)))",
        (290, 360),
        {"a": (-22, -15), "b": (-6, -2), "H": (2e4, 5e4), "T": (315, 338)},
    ),
    "hormesis": (
        "c + (d - c + f*x)/(1 + (x/m)^b)",
        (0.01, 300, "log"),
        {"c": (0, 10), "d": (90, 110), "f": (5, 15), "m": (3, 9), "b": (1.8, 3)},
    ),
    "two doses": (
        "b + A/(1 + 10^(p - x)) + B/(1 + 10^(q - x))",
        (-11, -3),
        {"b": (0, 9), "A": (30, 60), "p": (-9.5, -8.5), "B": (30, 60), "q": (-6, -5)},
    ),
    "lagged absorption": (
        "A*(exp(-ke*max(x - L, 0)) - exp(-ka*max(x - L, 0)))",
        (0, 24),
        {"A": (5, 20), "ke": (0.08, 0.2), "ka": (0.7, 1.5), "L": (0.5, 2)},
    ),
    "Zwietering": (
        "A*exp(-exp(mu*2.718281828/A*(L - x) + 1))",
        (0, 48),
        {"A": (4, 8), "mu": (0.25, 0.6), "L": (4, 12)},
    ),
    "photoinhibition": (
        "P*(1 - exp(-a*x/P))*exp(-b*x/P)",
        (0, 2000),
        {"P": (5, 15), "a": (0.03, 0.09), "b": (0.002, 0.006)},
    ),
    "circadian": (
        "M + A*cos(2*pi*(x - p)/T) + B*cos(4*pi*(x - q)/T)",
        (0, 96),
        {
            "M": (36, 38),
            "A": (0.4, 0.8),
            "p": (0, 24),
            "T": (23, 25),
            "B": (0.1, 0.3),
            "q": (0, 12),
        },
    ),
    "Ramsey": (
        "a + b*exp(-(x/T)^2)*cos(2*pi*f*x + p)",
        (0, 4e-6),
        {"a": (0.4, 0.6), "b": (0.3, 0.5), "T": (1.5e-6, 3e-6), "f": (1e6, 3e6), "p": _PHASE},
    ),
    "two ringdowns": (
        "A*exp(-g*x)*sin(u*x + p) + B*exp(-h*x)*sin(v*x + q)",
        (0, 10),
        {
            "A": (2, 5),
            "g": (0.1, 0.4),
            "u": (2, 4),
            "p": _PHASE,
            "B": (1, 3),
            "h": (0.1, 0.5),
            "v": (5.5, 9),
            "q": _PHASE,
        },
    ),
    "3 peaks by area on a slope": _peaks(
        3, "h#/(w#*sqrt(2*pi))*exp(-0.5*((x - m#)/w#)^2)", " + c*x/1000"
    ),
    "4 sech peaks": _peaks(4, "h#*sech((x - m#)/w#)^2", " + c"),
}
"""Written after the search was tuned, and never tuned on."""
