"""Fit one model and gather all that is known about it."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from fitreport.stats.arrays import Floats
from fitreport.stats.checks import examine
from fitreport.stats.design import LINE, Model
from fitreport.stats.distributions import f_test, t_critical, t_p, wald_p
from fitreport.stats.findings import Autocorrelated, Collinear, Finding, UnequalSpread, find
from fitreport.stats.least_squares import Solution
from fitreport.stats.picture import picture, predict
from fitreport.stats.residuals import PINNED, Sums, newey_west, newey_west_lags, sum_residuals
from fitreport.stats.results import Contribution, Extent, Fit, Prediction, Robust, Term, Test
from fitreport.stats.variables import Category, Sample, Variable

HIGH_INFLATION = 10

Point = Mapping[str, float | str]


class _Covariance(NamedTuple):
    method: Literal["HC3", "Newey–West"]
    matrix: Floats
    lags: int | None = None


def fit_model(
    data: Sample, model: Model = LINE, points: Sequence[Point] = (), drawn: bool = False
) -> Fit:
    """Raises CannotFit. `points` are where to predict; `drawn` keeps what figures need."""
    data, left_out = data.complete()
    solution = Solution(data, model)
    sums = sum_residuals(solution)
    checks, findings, marked = examine(solution, sums)
    robust = _robust_covariance(solution, sums, findings)
    contributions = _contributions(solution)
    inflated = {c.x: c.vif for c in contributions if c.vif and c.vif > HIGH_INFLATION}
    if inflated:
        findings += (Collinear(names=tuple(inflated), inflation=max(inflated.values())),)

    n, df, r_squared = solution.n, solution.df, solution.r_squared
    sse, sst = solution.sse * solution.scale**2, data.y.sum_of_squares
    testable = not solution.exact and sst > 0
    gains, slopes = solution.gains, slice(int(model.intercept), None)
    explained = float(gains @ gains)
    f, p = solution.f_test() if testable else (None, None)
    can_leave_out = sst > 0 and sums.most_leverage < 1 - PINNED
    numeric = [item for item in (data.y, *data.predictors) if not isinstance(item, Category)]
    return Fit(
        y=data.y.name,
        x=tuple(item.name for item in data.predictors),
        degree=model.degree,
        intercept=model.intercept,
        logged=tuple(item.name for item in numeric if item.logged),
        n=n,
        df=df,
        left_out=left_out,
        terms=_terms(solution, robust),
        r_squared=r_squared,
        adj_r_squared=1 - (1 - r_squared) * (n - 1) / df if df and r_squared is not None else None,
        predicted_r_squared=1 - sums.press / solution.sst if can_leave_out else None,
        uncentered_r_squared=(
            explained / (explained + solution.sse)
            if not model.intercept and explained + solution.sse
            else None
        ),
        sse=sse,
        ssr=sst - sse if r_squared is None else r_squared * sst,
        sst=sst,
        mae=sums.absolute / n * solution.scale,
        rmse=math.sqrt(solution.sse / n) * solution.scale,
        residual_std_error=math.sqrt(solution.variance) * solution.scale if df else None,
        f=f,
        p=p,
        robust_method=robust.method if robust else None,
        robust_lags=robust.lags if robust else None,
        robust_p=wald_p(gains, robust.matrix[slopes, slopes], df) if robust else None,
        versus_line=_versus_line(solution),
        contributions=contributions,
        predictions=tuple(filter(None, (_prediction(solution, sums, at) for at in points))),
        checks=checks,
        findings=findings,
        target=_extent(data.y),
        predictors=tuple(map(_extent, solution.design.predictors, solution.design.spans)),
        picture=picture(solution, sums.extremes, marked) if drawn else None,
    )


def _extent(item: Variable, span: slice = slice(0, 1)) -> Extent:
    terms = span.stop - span.start
    if isinstance(item, Category):
        return Extent(item.name, levels=item.levels, terms=terms)
    summary = item.low, item.high, item.mean, item.sum_of_squares
    return Extent(item.name, item.logged, *summary, (), item.is_two_valued, terms)


def _robust_covariance(
    solution: Solution, sums: Sums, findings: tuple[Finding, ...]
) -> _Covariance | None:
    if serial := find(findings, Autocorrelated):
        if serial.drifts:
            return None
        lags = newey_west_lags(solution.n, serial.correlation)
        return _Covariance("Newey–West", newey_west(solution, lags), lags)
    if find(findings, UnequalSpread) and sums.most_leverage < 1 - PINNED:
        return _Covariance("HC3", sums.hc3)
    return None


def _terms(solution: Solution, robust: _Covariance | None) -> tuple[Term, ...]:
    names, estimates, df = solution.design.names, solution.estimates.tolist(), solution.df
    if df == 0:
        return tuple(
            Term(*pair, None, None, None, None) for pair in zip(names, estimates, strict=True)
        )
    critical = t_critical(df)
    errors = solution.standard_errors().tolist()
    others = solution.standard_errors(robust.matrix).tolist() if robust else [0.0] * len(names)

    def term(name: str, estimate: float, error: float, other: float) -> Term:
        def interval(size: float) -> tuple[float, float]:
            return estimate - critical * size, estimate + critical * size

        t, p = (estimate / error, t_p(estimate / error, df)) if error else (None, None)
        second = Robust(other, t_p(estimate / other, df), interval(other)) if other else None
        return Term(name, estimate, error, t, p, interval(error), second)

    return tuple(map(term, names, estimates, errors, others))


def _versus_line(solution: Solution) -> Test | None:
    model = solution.design.model
    if model.degree == 1 or solution.df == 0 or solution.sst == 0:
        return None
    line = Solution(solution.sample, model._replace(degree=1))
    if line.exact or line.df == solution.df:
        return None
    return Test(*f_test(line.sse - solution.sse, line.df - solution.df, solution.sse, solution.df))


def _contributions(solution: Solution) -> tuple[Contribution, ...]:
    design = solution.design
    if len(design.predictors) == 1:
        return ()
    found = []
    for predictor, span in zip(design.predictors, design.spans, strict=True):
        precision = solution.r_inverse[span] @ solution.r_inverse[span].T
        beta, terms = solution.beta[span], span.stop - span.start
        gain = float(beta @ np.linalg.solve(precision, beta))
        testable = not solution.exact and solution.sst > 0
        f, p = f_test(gain, terms, solution.sse, solution.df) if testable else (None, None)
        vif = None
        if design.model.intercept:
            # Fox and Monette's generalized VIF, for each term; with one term, the usual VIF.
            centred = solution.r[1:, span]
            vif = math.exp(np.linalg.slogdet(centred.T @ centred @ precision)[1] / terms)
        added = gain / solution.sst if solution.sst else None
        found.append(Contribution(predictor.name, added, f, p, vif))
    return tuple(found)


def _prediction(solution: Solution, sums: Sums, point: Point) -> Prediction | None:
    """None when the point is for another predictor, or names a level that these rows lack."""
    columns, outside = [], False
    for predictor in solution.design.predictors:
        value = point.get(predictor.name)
        if isinstance(predictor, Category):
            if value not in predictor.levels:
                return None
            columns.append(np.array([float(predictor.levels.index(str(value)))]))
        elif value is None:
            return None
        else:
            scaled = float(np.log(float(value))) if predictor.logged else float(value)
            outside |= not predictor.low <= scaled <= predictor.high
            columns.append(np.array([scaled]))
    with np.errstate(over="ignore", invalid="ignore"):
        middle, mean, one, leverage = (item[0] for item in predict(solution, columns))
        values = middle + np.array([0, -mean, mean, -one, one])
        estimate, *ends = (np.exp(values) if solution.sample.y.logged else values).tolist()
    # Each value may be in range while no row comes near their combination.
    outside |= len(columns) > 1 and bool(leverage > sums.most_leverage * (1 + 1e-9))
    ci, interval = ((ends[0], ends[1]), (ends[2], ends[3])) if solution.df else (None, None)
    at = {item.name: point[item.name] for item in solution.design.predictors}
    return Prediction(at, estimate, ci, interval, outside)
