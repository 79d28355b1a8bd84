"""Choose the rows that figures draw, and compute the curves that go with them."""

from collections.abc import Sequence

import numpy as np

from fitreport.stats.arrays import Floats, Rows, largest, sample
from fitreport.stats.distributions import normal_quantiles, t_critical
from fitreport.stats.least_squares import Residuals, Solution
from fitreport.stats.results import Curve, Picture
from fitreport.stats.shape import SHAPE_ROWS
from fitreport.stats.variables import Numeric, Variable

MOST_POINTS = 2000
SAMPLED_POINTS = 1500
FARTHEST_POINTS = 30
QUANTILES = 300


def rows_to_draw(variables: Sequence[Variable], *kept: Rows) -> Rows:
    """Every row of a small table; else a seeded sample, each column's ends, and `kept`."""
    n = len(variables[0].values)
    if n <= MOST_POINTS:
        return np.arange(n)
    ends = [item.ends for item in variables if isinstance(item, Numeric)]
    return np.unique(np.concatenate([sample(n, SAMPLED_POINTS), *ends, *kept]))


def picture(solution: Solution, extremes: Rows, marked: Rows) -> Picture:
    data, design = solution.sample, solution.design
    many = sample(solution.n, SHAPE_ROWS)
    residual = solution.at(many).residual
    candidates = np.union1d(extremes, many[largest(np.abs(residual), FARTHEST_POINTS)])
    farthest = candidates[largest(np.abs(solution.at(candidates).residual), FARTHEST_POINTS)]
    rows = rows_to_draw([data.y, *data.predictors], farthest, marked)
    drawn = solution.at(rows)
    first = design.predictors[0]
    single = first if isinstance(first, Numeric) and len(design.predictors) == 1 else None
    y = data.y.values[rows]
    positions = np.searchsorted(rows, marked).tolist()
    return Picture(
        x=single.values[rows] if single else None,
        y=y,
        fitted=y if solution.exact else solution.in_data_units(drawn.fitted),
        marked=dict(zip(positions, data.lines(marked).tolist(), strict=True)),
        curve=curve(solution, single) if single else None,
        quantiles=None if solution.exact else _quantiles(residual / solution.variance**0.5),
        added=() if single else tuple(_added(solution, drawn, span) for span in design.spans),
    )


def predict(solution: Solution, columns: Sequence[Floats]) -> tuple[Floats, Floats, Floats, Floats]:
    """The fit at new values, the half-widths for the mean and for one row, and the leverage."""
    fitted, leverage = solution.predict(columns)
    margin = t_critical(solution.df) * solution.variance**0.5 * solution.scale if solution.df else 0
    return fitted, margin * np.sqrt(leverage), margin * np.sqrt(1 + leverage), leverage


def curve(solution: Solution, x: Numeric) -> Curve:
    grid = np.linspace(x.low, x.high, 120)
    return Curve(grid, *predict(solution, [grid])[:3])


def _quantiles(standardized: Floats) -> tuple[Floats, Floats]:
    n = len(standardized)
    ranks = np.arange(n)
    if n > QUANTILES:
        body = np.linspace(0, n - 1, QUANTILES).astype(np.intp)
        ranks = np.unique(np.concatenate([ranks[:40], body, ranks[-40:]]))
    return normal_quantiles((ranks + 0.5) / n), np.sort(standardized)[ranks]


def _added(solution: Solution, drawn: Residuals, span: slice) -> tuple[Floats, Floats]:
    """A predictor's share of the fit that the others cannot account for, and y likewise."""
    inverse = solution.r_inverse[span]
    own = np.linalg.solve(inverse @ inverse.T, inverse @ drawn.orthonormal)
    explained = solution.beta[span] @ own
    return explained * solution.scale, (explained + drawn.residual) * solution.scale
