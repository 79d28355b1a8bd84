"""Run every check on a solved model, so that one fault does not raise several alarms."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fitreport.stats import unusual
from fitreport.stats.arrays import MOST_LINES, NO_ROWS, Rows, sample
from fitreport.stats.distributions import f_test, normal_above
from fitreport.stats.findings import (
    Autocorrelated,
    ConstantY,
    FewRows,
    Finding,
    NeedsIntercept,
    PerfectFit,
    WorseThanMean,
)
from fitreport.stats.least_squares import PERFECT, Solution
from fitreport.stats.remedy import remedy
from fitreport.stats.residuals import ALARM, Sums
from fitreport.stats.results import Checks, Test
from fitreport.stats.shape import FEWEST_DF, SHAPE_ROWS, Shape, examine_shape
from fitreport.stats.variables import CannotFit, Numeric

FEW_DF = 8
SMALLEST_CORRELATION = 0.15
SMALLEST_INTERCEPT_GAIN = 0.02
PLAIN_BEND, PLAIN_SPREAD_RATIO = 0.25, 2.0
OVERRIDING_BEND = 0.95
WANDERING, PLAIN_DRIFT = 0.6, 0.8


class Verdict(NamedTuple):
    checks: Checks
    findings: tuple[Finding, ...]
    marked: Rows = NO_ROWS


def examine(solution: Solution, sums: Sums) -> Verdict:
    if solution.sst == 0:
        return Verdict(Checks(), (ConstantY(),))
    few = FewRows(count=solution.n) if solution.df < FEW_DF else None
    if solution.exact:
        return Verdict(Checks(), _present(PerfectFit() if solution.df else None, few))
    worse = WorseThanMean() if solution.sse > solution.sst * (1 + 1e-12) else None
    if solution.df < 3:
        return Verdict(Checks(), _present(worse, few))

    deciding, leverage = unusual.find_leverage(solution, sums)
    outlying = np.setdiff1d(unusual.outlying_rows(solution, sums), deciding)
    shape = _shape_without(solution, np.union1d(deciding, outlying))
    misshapen = shape is not None and (shape.curved or shape.unequal)
    if misshapen and 0 < len(outlying) <= MOST_LINES and solution.n <= SHAPE_ROWS:
        whole = _shape_without(solution, NO_ROWS)
        if whole is not None:
            confirmed = unusual.stand_out_locally(outlying, whole, solution.df)
            if len(confirmed) < len(outlying):
                outlying = confirmed
                shape = _shape_without(solution, np.union1d(deciding, outlying))

    sorted_by_target = solution.sample.y.is_sorted and not any(
        isinstance(item, Numeric) and item.is_sorted for item in solution.sample.predictors
    )
    in_order = not sorted_by_target and solution.df >= FEWEST_DF
    serial = _serial_test(sums.lag_product / solution.sse, solution.n) if in_order else None
    ends = sums.first**2 + sums.last**2
    checks = Checks(
        curvature=shape.curvature if shape else None,
        breusch_pagan=shape.breusch_pagan if shape else None,
        white=shape.white if shape else None,
        autocorrelation=serial,
        durbin_watson=2 - (2 * sums.lag_product + ends) / solution.sse if in_order else None,
        unusual_rows=True,
        sorted_by_target=sorted_by_target,
        sampled_rows=SHAPE_ROWS if solution.n > SHAPE_ROWS else None,
    )
    autocorrelated = _autocorrelated(solution, sums, serial, shape)
    curved, unequal = (shape.curved, shape.unequal) if shape else (None, None)
    if autocorrelated:
        # Runs of like residuals imitate a mild bend or fan, and both tests assume there are none.
        worth = (1 - autocorrelated.correlation) / (1 + autocorrelated.correlation)
        if curved and curved.share_of_sse < PLAIN_BEND and not _survives(checks.curvature, worth):
            curved = None
        if unequal and unequal.ratio < PLAIN_SPREAD_RATIO and not _survives(checks.spread, worth):
            unequal = None
    if curved:
        curved = replace(curved, remedy=remedy(solution, curved=True))
    elif unequal:
        unequal = replace(unequal, remedy=remedy(solution, curved=False))
    findings = _present(
        worse,
        _needs_intercept(solution),
        leverage,
        curved,
        unusual.describe_outliers(solution, outlying) if len(outlying) else None,
        autocorrelated,
        unequal,
        few,
    )
    worst = unusual.worst_first(solution, outlying) if len(outlying) else outlying
    return Verdict(checks, findings, np.concatenate([deciding, worst[: unusual.MOST_MARKED]]))


def _survives(test: Test | None, worth: float) -> bool:
    """Whether a test would still alarm if each row were worth this share of an independent one."""
    return test is not None and test.p**worth < ALARM


def _present(*findings: Finding | None) -> tuple[Finding, ...]:
    return tuple(finding for finding in findings if finding is not None)


def _shape_without(solution: Solution, unusual_rows: Rows) -> Shape | None:
    """The shape of the ordinary rows, with an intercept, whose absence would look like a bend."""
    model = solution.design.model
    if model.intercept and solution.n <= SHAPE_ROWS and not len(unusual_rows):
        return examine_shape(solution)
    rows = np.setdiff1d(sample(solution.n, SHAPE_ROWS), unusual_rows, assume_unique=True)
    try:
        return examine_shape(Solution(solution.sample.take(rows), model._replace(intercept=True)))
    except CannotFit:
        return None


def _needs_intercept(solution: Solution) -> NeedsIntercept | None:
    model = solution.design.model
    if model.intercept:
        return None
    try:
        free = Solution(solution.sample, model._replace(intercept=True))
    except CannotFit:
        return None
    sse = free.sse * (free.scale / solution.scale) ** 2
    gain = solution.sse - sse
    matters = gain > SMALLEST_INTERCEPT_GAIN * solution.sse
    return NeedsIntercept() if matters and f_test(gain, 1, sse, free.df)[1] < ALARM else None


def _serial_test(correlation: float, n: int) -> Test:
    """Ljung and Box's test at lag 1, one-sided: only a positive correlation narrows intervals."""
    return Test(correlation, normal_above(correlation * math.sqrt(n * (n + 2) / (n - 1))))


def _alarming(serial: Test) -> bool:
    return serial.p < ALARM and serial.statistic >= SMALLEST_CORRELATION


def _autocorrelated(
    solution: Solution, sums: Sums, serial: Test | None, shape: Shape | None
) -> Autocorrelated | None:
    if serial is None or not _alarming(serial):
        return None
    if shape is not None and (shape.curved or not solution.design.model.intercept):
        # In rows sorted by x, a wrong shape alone makes neighbours miss alike.
        rest, n = shape.residual, len(shape.residual)
        total = float(rest @ rest)
        if total <= PERFECT * n or (shape.curved and shape.curved.share_of_sse > OVERRIDING_BEND):
            return None
        again = _serial_test(float(rest[1:] @ rest[:-1]) / total, n)
        if solution.n <= SHAPE_ROWS and again.p > 5 * ALARM:
            return None
    return Autocorrelated(correlation=serial.statistic, drifts=_drifts(solution, sums))


def _dickey_fuller(solution: Solution, sums: Sums) -> float:
    """The t statistic for the residuals' pull back towards zero."""
    earlier, later = solution.sse - sums.last**2, solution.sse - sums.first**2
    carried = sums.lag_product / earlier
    noise = max(later - carried * sums.lag_product, PERFECT * solution.sse) / (solution.n - 2)
    return (carried - 1) / math.sqrt(noise / earlier)


def _drifts(solution: Solution, sums: Sums) -> bool:
    """Engle and Granger's test: true when a random walk cannot be ruled out at 5%."""
    fitted = solution.at(slice(0, SHAPE_ROWS)).fitted
    fitted -= fitted.mean()
    # In short tables the test rules out little, so a chance match also takes a wandering predictor.
    wanders = fitted[1:] @ fitted[:-1] >= WANDERING * (fitted @ fitted)
    if not wanders and sums.lag_product < PLAIN_DRIFT * solution.sse:
        return False
    predictors = len(solution.design.predictors)
    # MacKinnon's (2010) critical values for one predictor, and about 0.4 lower for each further.
    critical = -3.336 - 6.11 / solution.n - (0.4 + 2.5 / solution.n) * (predictors - 1)
    return _dickey_fuller(solution, sums) > critical
