"""Each feature at a usual size and ten times that: python benchmarks/features.py [WORD...]"""

import sys
from collections.abc import Callable
from functools import partial

from tables import events, measurements, saved
from timing import FITREPORT, OUT, header, medians, row

USUAL = 100_000
API = "import fitreport, sys; fitreport.fit(sys.argv[1], y='y').write(sys.argv[2])"


def fit(flags: str, rows: int, form: str = "csv", groups: int = 0) -> list[object]:
    file = saved(measurements, rows, 3, groups, form=form)
    out = [] if "--json" in flags else ["--out", OUT]
    return [*FITREPORT, "fit", file, "-y", "y", *flags.split(), *out]


def trend(flags: str, rows: int, form: str = "csv") -> list[object]:
    flags = f"--value area --date day {flags} --out {OUT}"
    return [*FITREPORT, "trend", saved(events, rows, form=form), *flags.split()]


def score(rows: int) -> list[object]:
    flags = f"--actual y --predicted x1 --predicted x2 --predicted x3 --out {OUT}"
    return [*FITREPORT, "score", saved(measurements, rows, 3, 0), *flags.split()]


def api(rows: int) -> list[object]:
    return [sys.executable, "-c", API, saved(measurements, rows, 3, 0), OUT]


FEATURES: dict[str, Callable[[int], list[object]]] = {
    "fit, 3 pairs": partial(fit, ""),
    "fit, five bad cells": partial(fit, "", form="flawed.csv"),
    "fit, European CSV": partial(fit, "", form="european.csv"),
    "fit, Parquet": partial(fit, "", form="parquet"),
    "fit, workbook (a tenth of the rows)": lambda rows: fit("", rows // 10, form="xlsx"),
    "fit --json": partial(fit, "--json"),
    "fit --together": partial(fit, "--together"),
    "fit --degree 3": partial(fit, "--degree 3"),
    "fit --by, 1,000 groups": partial(fit, "-x x1 --by site", groups=1000),
    "score, 3 columns": score,
    "trend": partial(trend, ""),
    "trend --map": partial(trend, "--by state --map brazil"),
    "trend --map, European CSV": partial(trend, "--by state --map brazil", form="european.csv"),
    "trend --map, Parquet": partial(trend, "--by state --map brazil", form="parquet"),
    "Python: fit(...).write()": api,
}

if __name__ == "__main__":
    header("work", f"{USUAL:,} rows", f"{10 * USUAL:,} rows")
    for name, command in FEATURES.items():
        if all(word in name for word in sys.argv[1:]):
            costs = medians({"usual": command(USUAL), "large": command(10 * USUAL)}, 3).values()
            row(name, *(f"{cost.seconds:.2f} s, {cost.megabytes:,.0f} MB" for cost in costs))
    demo = medians({"demo": [*FITREPORT, "demo", "--out", OUT]}, 3)["demo"]
    row("demo (its own tables)", f"{demo.seconds:.2f} s, {demo.megabytes:,.0f} MB", "")
