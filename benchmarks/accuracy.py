"""Correct digits on NIST's linear least-squares sets: python benchmarks/accuracy.py FOLDER

The folder holds one CSV for each set, with the columns y and x (or x1, x2, …). The reference is
the exact solution in rational arithmetic, which is what NIST certifies to 15 digits.
"""

import math
import shutil
import subprocess
import sys
import warnings
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm

import fitreport


class Problem(NamedTuple):
    x: Sequence[str] = ("x",)
    degree: int = 1
    intercept: bool = True


PROBLEMS = {
    "norris": Problem(),
    "pontius": Problem(degree=2),
    "noint1": Problem(intercept=False),
    "noint2": Problem(intercept=False),
    "filip": Problem(["x1"], 10),
    "longley": Problem([f"x{i}" for i in range(1, 7)]),
    **{f"wampler{i}": Problem(degree=5) for i in range(1, 6)},
}


def _system(file: Path, problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_csv(file, dtype=str).map(Fraction)
    powers = range(1, problem.degree + 1)
    columns = [table[x] ** power for x in problem.x for power in powers]
    ones = [table["y"] ** 0] * problem.intercept
    return np.array([*ones, *columns], dtype=object).T, table["y"].to_numpy()


def exact(file: Path, problem: Problem) -> list[Fraction]:
    terms, y = _system(file, problem)
    system = np.column_stack([terms.T @ terms, terms.T @ y])
    for pivot in range(len(system)):
        system[pivot] /= system[pivot, pivot]
        others = np.arange(len(system)) != pivot
        system[others] -= np.outer(system[others, pivot], system[pivot])
    return list(system[:, -1])


def digits(estimates: Sequence[float], truth: Sequence[Fraction]) -> float:
    """Of the worst coefficient, from 0 to 15."""
    if not all(map(math.isfinite, estimates)):
        return 0.0
    error = max(abs(Fraction(got) / want - 1) for got, want in zip(estimates, truth, strict=True))
    return max(0.0, -math.log10(max(error, 1e-15)))


def by_fitreport(file: Path, problem: Problem) -> list[float]:
    model = {"degree": problem.degree, "no_intercept": not problem.intercept}
    (fit,) = fitreport.fit(file, y="y", x=problem.x, together=True, **model).fits
    return [term.estimate for term in fit.terms]


def by_statsmodels(file: Path, problem: Problem) -> list[float]:
    terms, y = _system(file, problem)
    with warnings.catch_warnings(action="ignore"):
        return list(sm.OLS(y.astype(float), terms.astype(float)).fit().params)


def by_r(file: Path, problem: Problem) -> list[float]:
    terms = [f"I({x}^{power})" for x in problem.x for power in range(1, problem.degree + 1)]
    formula = f"y ~ {int(problem.intercept)} + {' + '.join(terms)}"
    script = f'cat(sprintf("%.17g", coef(lm({formula}, read.csv(commandArgs(TRUE)[1])))))'
    printed = subprocess.check_output(["Rscript", "-e", script, file], text=True)
    return [float(word.replace("NA", "nan")) for word in printed.split()]


if __name__ == "__main__":
    from timing import header, row

    solvers = {"fitreport": by_fitreport, "statsmodels": by_statsmodels}
    solvers |= {"R `lm`": by_r} if shutil.which("Rscript") else {}
    header("set", *solvers)
    for name, problem in PROBLEMS.items():
        file = Path(sys.argv[1], f"{name}.csv")
        truth = exact(file, problem)
        row(
            name.title(),
            *(f"{digits(solve(file, problem), truth):.1f}" for solve in solvers.values()),
        )
