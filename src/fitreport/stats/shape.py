"""Tests of the residuals' shape: do they bend, and does their spread change?"""

from typing import Literal, NamedTuple

import numpy as np

from fitreport.stats.arrays import Floats
from fitreport.stats.distributions import chi_squared_p, f_test, wald_p
from fitreport.stats.findings import Curved, UnequalSpread
from fitreport.stats.least_squares import PERFECT, Solution
from fitreport.stats.residuals import ALARM, PINNED
from fitreport.stats.results import Test
from fitreport.stats.variables import Numeric

# However sure the test is, a departure below these sizes does not matter.
SMALLEST_BEND = 0.02  # of SSE
SMALLEST_SPREAD_RATIO = 1.4
FEWEST_DF = 4
# Far more rows than it takes to see a bend or a fan that is large enough to matter.
SHAPE_ROWS = 50_000

_THIRDS: tuple[Literal["low", "middle", "high"], ...] = ("low", "middle", "high")


class Shape(NamedTuple):
    """`residual` and `leverage` are those of the bent fit where there is a bend."""

    along: Floats
    residual: Floats
    leverage: Floats
    curvature: Test | None = None
    breusch_pagan: Test | None = None
    white: Test | None = None
    curved: Curved | None = None
    unequal: UnequalSpread | None = None


def examine_shape(solution: Solution) -> Shape:
    design, rows = solution.design, solution.at(slice(None))
    numeric = [
        span
        for span, predictor in zip(design.spans, design.predictors, strict=True)
        if isinstance(predictor, Numeric)
    ]
    powers = [rows.terms[span.stop - 1] * rows.terms[span.start] for span in numeric]
    if len(design.predictors) == len(numeric) == 1:
        along = rows.terms[numeric[0].start]
        powers.append(powers[0] * along)
    else:
        along = rows.fitted - rows.fitted.mean()
        powers += [along**2] if numeric else []
    shape = Shape(along, rows.residual, rows.leverage)
    if solution.exact or solution.df < FEWEST_DF:
        return shape

    extra = _orthonormal(powers, rows.orthonormal)
    df = solution.df - len(extra)
    if not len(extra) or df < 2:
        return _with_spread(shape, solution.sst)
    gains = extra @ rows.residual
    bent = Shape(along, rows.residual - gains @ extra, rows.leverage + (extra**2).sum(axis=0))
    gain = float(gains @ gains)
    curvature = Test(*f_test(gain, len(extra), float(bent.residual @ bent.residual), df))
    if curvature.p < ALARM and gain >= SMALLEST_BEND * solution.sse:
        bent = _with_spread(bent, solution.sst)
        # A fan alone makes the F test cry wolf, so then a robust test must agree.
        if bent.unequal is None or _robust_p(extra, gains, bent, df) < ALARM:
            curved = Curved(share_of_sse=min(gain / solution.sse, 1.0))
            return bent._replace(curvature=curvature, curved=curved)
    return _with_spread(shape._replace(curvature=curvature), solution.sst)


def _orthonormal(columns: list[Floats], against: Floats) -> Floats:
    """What is new in each column, at unit length. A column with nothing new is dropped."""
    new, kept = np.array(columns).reshape(len(columns), against.shape[1]), 0
    sizes = np.einsum("ij,ij->i", new, new)
    for _ in range(2):  # the second pass removes what rounding left of the first
        new -= (new @ against.T) @ against
    for rest, size in zip(new, sizes, strict=True):
        if kept:
            rest -= (new[:kept] @ rest) @ new[:kept]
        if (squared := rest @ rest) > 1e-18 * size:
            new[kept] = rest / np.sqrt(squared)
            kept += 1
    return new[:kept]


def _robust_p(extra: Floats, gains: Floats, bent: Shape, df: int) -> float:
    scores = extra * (bent.residual / np.maximum(1 - bent.leverage, PINNED))
    return wald_p(gains, scores @ scores.T, df)


def _with_spread(shape: Shape, sst: float) -> Shape:
    """Can the position along the fit predict the squared miss? White's test adds its square."""
    squares, n = shape.residual**2, len(shape.residual)
    centred = squares - squares.mean()
    directions = _orthonormal([shape.along, shape.along**2], np.full((1, n), n**-0.5))
    total = float(centred @ centred)
    if not len(directions) or total <= 1e-20 * (squares @ squares) or squares.sum() < PERFECT * sst:
        return shape
    statistics = n * np.cumsum((directions @ centred) ** 2) / total
    tests = [Test(s, chi_squared_p(s, df)) for df, s in enumerate(statistics.tolist(), 1)]
    shape = shape._replace(breusch_pagan=tests[0], white=tests[-1])
    if min(test.p for test in tests) >= ALARM:
        return shape
    # Tied rows must fall in the same third, or a predictor with few values would hide its fan.
    low, high = np.quantile(shape.along, [1 / 3, 2 / 3])
    parts = [shape.along <= low, (shape.along > low) & (shape.along < high), shape.along >= high]
    if low == high:
        parts = [shape.along < low, shape.along == low, shape.along > low]
    spreads = {
        third: float(np.sqrt(squares[part].mean()))
        for third, part in zip(_THIRDS, parts, strict=True)
        if part.any()
    }
    narrowest, *_, widest = sorted(spreads, key=spreads.__getitem__)
    ratio = spreads[widest] / max(spreads[narrowest], 1e-9 * spreads[widest])
    if ratio < SMALLEST_SPREAD_RATIO:
        return shape
    return shape._replace(unequal=UnequalSpread(ratio=ratio, widest=widest, narrowest=narrowest))
