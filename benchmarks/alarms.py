"""How often each check alarms, on clean data and on data with its fault."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
from timing import header, row

import fitreport

SIZES = (30, 100, 300, 1000)
SETS = 250
Maker = Callable[[np.random.Generator, int], tuple[np.ndarray, np.ndarray]]


def clean(random: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    x = random.choice([random.normal, random.uniform, random.lognormal])(size=n)
    return x, random.uniform(0, 2) * x + random.normal(size=n)


def line_with(noise: Callable[[np.random.Generator, np.ndarray], np.ndarray]) -> Maker:
    def make(random: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
        x = random.uniform(0, 10, n)
        return x, x + noise(random, x)

    return make


def far_point(random: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    x, y = random.normal(size=(2, n))
    x[0] = y[0] = 40
    return x, y


def persistent(random: np.random.Generator, x: np.ndarray) -> np.ndarray:
    return np.convolve(random.normal(size=len(x)), 0.6 ** np.arange(30))[: len(x)]


FAULTS: dict[str, tuple[str, Maker]] = {
    "a parabola, 2.5 σ deep": (
        "curved",
        line_with(lambda random, x: 0.1 * (x - 5) ** 2 + random.normal(size=len(x))),
    ),
    "one point 8 σ out": (
        "outlier",
        line_with(lambda random, x: random.normal(size=len(x)) + 8 * (x == x[0])),
    ),
    "one point 40 σ along both axes": ("leverage", far_point),
    "σ growing from 1 to 6": (
        "unequal_spread",
        line_with(lambda random, x: random.normal(scale=1 + x / 2)),
    ),
    "errors with correlation 0.6": ("autocorrelated", line_with(persistent)),
    "two unrelated random walks": (
        "autocorrelated",
        lambda random, n: tuple(random.normal(size=(2, n)).cumsum(axis=1)),
    ),
}


def findings(make: Maker, n: int) -> Counter[str]:
    random, seen = np.random.default_rng(n), Counter[str]()
    for _ in range(SETS):
        x, y = make(random, n)
        (fit,) = fitreport.fit(pd.DataFrame({"x": x, "y": y}), y="y").fits
        seen.update([finding.code for finding in fit.findings] + ["any"] * bool(fit.findings))
    return seen


if __name__ == "__main__":
    header("data", "finding", *(f"{n:,} rows" for n in SIZES))
    false_alarms = [findings(clean, n) for n in SIZES]
    for code in ("any", *dict.fromkeys(code for code, _ in FAULTS.values())):
        row("clean", f"`{code}`", *(f"{seen[code] / SETS:.1%}" for seen in false_alarms))
    for name, (code, make) in FAULTS.items():
        row(name, f"`{code}`", *(f"{findings(make, n)[code] / SETS:.0%}" for n in SIZES))
