"""What was found in one table: the results of a fit, trend or score, with where they came from."""

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from fitreport.options import FitOptions, ScoreOptions, TrendOptions
from fitreport.stats.arrays import Floats
from fitreport.stats.results import Comparison, Fit, Ranking, Score

if TYPE_CHECKING:
    from fitreport.scripts import Reproduction
    from fitreport.stats.trend import Trend


class Column(NamedTuple):
    """What the file and the author say about a column."""

    label: str | None = None
    unit: str | None = None
    time_unit: Literal["day", "year"] | None = None
    origin: datetime.date | None = None


class Provenance(NamedTuple):
    file: str
    rows: int
    selected: int
    decisions: tuple[str, ...]
    columns: Mapping[str, Column]
    labels_used: tuple[str, ...]


class Skipped(NamedTuple):
    y: str
    x: tuple[str, ...]
    group: str | None
    reason: str


class FitSection(NamedTuple):
    options: FitOptions
    provenance: Provenance
    fits: tuple[Fit, ...]
    skipped: tuple[Skipped, ...]
    rankings: tuple[Ranking, ...]
    comparisons: tuple[Comparison, ...]
    mostly_empty: tuple[str, ...]
    by: str | None
    derived: tuple[str, ...]
    script: "Reproduction | None"

    @property
    def ranking(self) -> Ranking | None:
        return next((ranking for ranking in self.rankings if ranking.group is None), None)

    def groups_of(self, pooled: Fit) -> list[Fit]:
        return [fit for fit in self.fits if fit.group is not None and fit.x == pooled.x]

    @property
    def pooled(self) -> list[Fit]:
        """The fits to all rows, best first, then those without a rank."""
        order = self.ranking.order if self.ranking else ()
        places = {name: place for place, name in enumerate(order)}
        fits = (fit for fit in self.fits if fit.group is None)
        return sorted(fits, key=lambda fit: places.get(fit.x[0], len(places)))


class TrendSection(NamedTuple):
    """`outlines` are rings of longitude and latitude; `lookalikes` are for unplaced names."""

    options: TrendOptions
    provenance: Provenance
    trend: "Trend"
    by: str | None
    outlines: tuple[Floats, ...]
    map_credit: str | None
    lookalikes: Mapping[str, tuple[str, ...]]

    @property
    def trends(self) -> "tuple[Trend]":
        return (self.trend,)


class ScoreSection(NamedTuple):
    """`ranked` holds the same scores on the rows that they share, best first."""

    options: ScoreOptions
    provenance: Provenance
    scores: tuple[Score, ...]
    ranked: tuple[Score, ...]
    rankings: tuple[Ranking, ...]
    skipped: tuple[Skipped, ...]


Analysed = FitSection | TrendSection | ScoreSection
