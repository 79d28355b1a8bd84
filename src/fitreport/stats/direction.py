"""Is there a trend in some yearly values? A line and a rank test must agree."""

import math
from typing import Literal, NamedTuple

import numpy as np

from fitreport.stats.arrays import Floats
from fitreport.stats.distributions import SIGNIFICANT, normal_above
from fitreport.stats.fit import fit_model
from fitreport.stats.results import Fit
from fitreport.stats.variables import Numeric, Sample

FEWEST_YEARS = 5

Direction = Literal["up", "down", "none", "unclear"]


class Movement(NamedTuple):
    """In `line`, a finding's lines are years."""

    direction: Direction = "unclear"
    line: Fit | None = None
    theil_sen_slope: float | None = None
    mann_kendall_p: float | None = None

    @property
    def slope(self) -> float | None:
        return self.line.terms[1].estimate if self.line else None


def movement(years: Floats, values: Floats, drawn: bool = False) -> Movement:
    if len(years) < 2:
        return Movement()
    # Sums of the same numbers in another order differ in their last digits.
    if np.ptp(values) <= 1e-12 * np.abs(values).max():
        values = np.full(len(values), values[0])
    data = Sample(
        Numeric("value", values),
        [Numeric("year", years)],
        lambda rows: years[rows].astype(np.int64),
    )
    line = fit_model(data, drawn=drawn)
    earlier, later = np.triu_indices(len(years), 1)
    rises = values[later] - values[earlier]
    theil_sen = float(np.median(rises / (years[later] - years[earlier])))
    balance = float(np.sign(rises).sum())
    rank_p = _mann_kendall_p(balance, values)
    direction: Direction = "unclear"
    if len(years) >= FEWEST_YEARS:
        slope = line.terms[1].estimate
        by_line = line.sst > 0 and (line.p is None or line.p < SIGNIFICANT)
        by_rank = rank_p < SIGNIFICANT
        if by_line and by_rank and (slope > 0) == (balance > 0):
            direction = "up" if slope > 0 else "down"
        elif not by_line and not by_rank:
            direction = "none"
    return Movement(direction, line, theil_sen, rank_p)


def _mann_kendall_p(balance: float, values: Floats) -> float:
    """The normal approximation, corrected for ties and for continuity."""
    n, ties = len(values), np.unique(values, return_counts=True)[1]
    variance = (n * (n - 1) * (2 * n + 5) - int((ties * (ties - 1) * (2 * ties + 5)).sum())) / 18
    return 2 * normal_above((abs(balance) - 1) / math.sqrt(variance)) if balance else 1.0
