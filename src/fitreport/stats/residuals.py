"""One pass over every row's residual, for the sums and the rows that stand out."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fitreport.stats.arrays import Floats, Rows, blocks, over_blocks
from fitreport.stats.distributions import t_critical
from fitreport.stats.least_squares import Solution

# Each check is a test at this level, so that few clean data sets get any finding.
ALARM = 0.01
# A leverage within this of 1 means that the fit passes through the row whatever its value.
PINNED = 1e-10


class Sums(NamedTuple):
    """In the solution's scaled units."""

    absolute: float
    press: float
    hc3: Floats
    lag_product: float
    first: float
    last: float
    most_leverage: float
    outlying: Rows
    remote: Rows
    extremes: Rows


def outlier_share(n: int, df: int) -> float:
    """The share of SSE above which a row's studentized residual fails Bonferroni's test."""
    if df < 3:
        return math.inf
    t_squared = t_critical(df - 1, ALARM / n) ** 2
    return t_squared / (df - 1 + t_squared)


def sum_residuals(solution: Solution) -> Sums:
    share = outlier_share(solution.n, solution.df)
    outlying = math.inf if solution.exact or math.isinf(share) else share * solution.sse
    remote = min(max(0.2, 3 * solution.design.size / solution.n), 1 - PINNED)

    def sum_block(rows: slice) -> Sums:
        _, scores, _, residual, leverage = solution.at(rows)
        most_leverage = float(leverage.max())
        far = np.flatnonzero(leverage > remote) + rows.start
        free = np.subtract(1, leverage, out=leverage)
        if most_leverage > 1 - PINNED:
            np.maximum(free, PINNED, out=free)
        left_out = np.divide(residual, free, out=free)
        scores *= left_out
        return Sums(
            absolute=float(np.abs(residual).sum()),
            press=float(left_out @ left_out),
            hc3=scores @ scores.T,
            lag_product=float(residual[1:] @ residual[:-1]),
            first=float(residual[0]),
            last=float(residual[-1]),
            most_leverage=most_leverage,
            outlying=np.flatnonzero(residual * left_out > outlying) + rows.start,
            remote=far,
            extremes=np.array([residual.argmin(), residual.argmax()]) + rows.start,
        )

    parts = over_blocks(sum_block, solution.n, solution.design.size)
    if len(parts) == 1:
        return parts[0]
    seams = (before.last * after.first for before, after in pairwise(parts))
    return Sums(
        absolute=math.fsum(part.absolute for part in parts),
        press=math.fsum(part.press for part in parts),
        hc3=np.sum([part.hc3 for part in parts], axis=0),
        lag_product=math.fsum(part.lag_product for part in parts) + math.fsum(seams),
        first=parts[0].first,
        last=parts[-1].last,
        most_leverage=max(part.most_leverage for part in parts),
        outlying=np.concatenate([part.outlying for part in parts]),
        remote=np.concatenate([part.remote for part in parts]),
        extremes=np.concatenate([part.extremes for part in parts]),
    )


def newey_west_lags(n: int, correlation: float) -> int:
    """Newey and West's rule, lengthened by Andrews' when the residuals are persistent."""
    persistence = (2 * correlation / max(1 - correlation**2, 1e-6)) ** 2
    lags = max(4 * (n / 100) ** (2 / 9), 1.1447 * (persistence * n) ** (1 / 3))
    return max(1, min(int(lags), n // 4))


def newey_west(solution: Solution, lags: int) -> Floats:
    """The Bartlett-weighted covariance, which equals the sum of squared moving sums."""
    size = solution.design.size
    total, tail = np.zeros((size, size)), np.zeros((size, lags + 1))
    for rows in [*blocks(solution.n, size), None]:
        if rows is None:
            scores = np.zeros((size, lags))
        else:
            part = solution.at(rows)
            scores = part.orthonormal * part.residual
        joined = np.hstack([tail, scores])
        running = joined.cumsum(axis=1)
        windows = running[:, lags + 1 :] - running[:, : -lags - 1]
        total += windows @ windows.T
        tail = joined[:, -lags - 1 :]
    return total / (lags + 1) * solution.n / solution.df
