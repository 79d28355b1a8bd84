"""Rows far from the fit, and rows that decide it. Neither kind is ever dropped from a result."""

import numpy as np

from fitreport.stats.arrays import Rows, first_lines, largest
from fitreport.stats.distributions import SIGNIFICANT, f_test, t_critical
from fitreport.stats.findings import Leverage, Outlier, Without
from fitreport.stats.least_squares import PERFECT, Solution
from fitreport.stats.residuals import ALARM, PINNED, Sums, outlier_share
from fitreport.stats.shape import Shape
from fitreport.stats.variables import CannotFit

NO_ROWS: Rows = np.array([], dtype=np.intp)
MOST_DECIDING = 5
# In small tables, two or three outliers inflate the SSE enough to hide one another.
MASKING_ROWS, MOST_MASKED = 200, 3
# Outliers matter when one holds this share of SSE, or all of them together that share.
ONE_SHARE, JOINT_SHARE = 0.01, 0.10


def refit_without(solution: Solution, rows: Rows) -> Solution | None:
    kept = np.ones(solution.n, dtype=bool)
    kept[rows] = False
    try:
        return Solution(solution.sample.take(np.flatnonzero(kept)), solution.design.model)
    except CannotFit:
        return None


def find_leverage(solution: Solution, sums: Sums) -> tuple[Rows, Leverage | None]:
    if not len(sums.remote):
        return NO_ROWS, None
    leverage = solution.at(sums.remote).leverage
    by_leverage = sums.remote[np.argsort(-leverage, kind="stable")]
    most = min(len(by_leverage), MOST_DECIDING, max(1, solution.n // 8))
    for count in range(1, most + 1):
        rows = np.sort(by_leverage[:count])
        rest = refit_without(solution, rows)
        if rest is None or _decides(solution, rest):
            lines = first_lines(solution.sample.lines, rows)
            return rows, Leverage(lines=lines, count=count, without=_summary(rest))
    return NO_ROWS, None


def _decides(whole: Solution, rest: Solution) -> bool:
    """Whether a slope moves by two errors and a fifth of itself, or the relation vanishes."""
    if rest.design.size < whole.design.size:
        return False  # a category's only row says nothing about the slopes
    slopes = slice(int(whole.design.model.intercept), None)
    moved = np.abs(rest.estimates - whole.estimates)
    enough = np.maximum(2 * whole.standard_errors(), np.abs(whole.estimates) / 5)
    if whole.design.model.degree == 1 and (moved > enough)[slopes].any():
        return True
    before, after = whole.r_squared or 0.0, rest.r_squared or 0.0
    return after < before / 3 and _overall_p(whole) < ALARM and _overall_p(rest) > SIGNIFICANT


def _overall_p(solution: Solution) -> float:
    gains = solution.effects[int(solution.design.model.intercept) :]
    return f_test(float(gains @ gains), len(gains), solution.sse, max(solution.df, 1))[1]


def outlying_rows(solution: Solution, sums: Sums) -> Rows:
    rows = sums.outlying
    if solution.n <= MASKING_ROWS:
        rows = np.union1d(rows, _masked_outliers(solution))
    if not len(rows):
        return rows
    shares = solution.at(rows).residual ** 2 / solution.sse
    if shares.sum() >= JOINT_SHARE or shares.max() >= ONE_SHARE:
        return rows
    return NO_ROWS


def _masked_outliers(solution: Solution) -> Rows:
    """Set the worst row aside, again and again; all up to the last that fails are outliers."""
    _, orthonormal, _, residual, _ = solution.at(slice(None))
    free = np.eye(solution.n) - orthonormal.T @ orthonormal
    peeled: list[int] = []
    failed = 0
    for step in range(min(MOST_MASKED, solution.df // 5)):
        sse = float(residual @ residual)
        drops = residual**2 / np.maximum(free.diagonal(), PINNED)
        worst = int(drops.argmax())
        if sse <= PERFECT * solution.sst or drops[worst] < 5 * sse / (solution.df - step):
            break
        peeled.append(worst)
        if step and drops[worst] > sse * outlier_share(solution.n, solution.df - step, ALARM / 5):
            failed = len(peeled)
        pull = free[worst] / free[worst, worst]
        residual = residual - pull * residual[worst]
        free = free - np.outer(pull, free[worst])
    return np.array(peeled[:failed], dtype=np.intp)


def stand_out_locally(rows: Rows, shape: Shape, df: int) -> Rows:
    """Those that are still far out once a bend, and the spread near them, are allowed for."""
    n = len(shape.residual)
    along, residual = np.delete(shape.along, rows), np.delete(shape.residual, rows)
    cutoff = t_critical(df - 1, ALARM / n)

    def stands_out(row: int) -> bool:
        near = residual[largest(-np.abs(along - shape.along[row]), max(n // 5, 8))]
        free = max(1 - shape.leverage[row], PINNED)
        return bool(shape.residual[row] ** 2 / free > cutoff**2 * np.mean(near**2))

    return rows[[stands_out(row) for row in rows]]


def describe_outliers(solution: Solution, rows: Rows) -> Outlier:
    residual = solution.at(rows).residual
    return Outlier(
        lines=first_lines(solution.sample.lines, rows),
        count=len(rows),
        share_of_sse=float(residual @ residual) / solution.sse,
        without=_summary(refit_without(solution, rows)),
    )


def _summary(rest: Solution | None) -> Without | None:
    if rest is None:
        return None
    straight = rest.design.size - rest.design.model.intercept == 1
    return Without(float(rest.estimates[-1]) if straight else None, rest.r_squared)
