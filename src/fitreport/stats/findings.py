"""What a check can find. Each holds the numbers that its sentence needs."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, TypeVar


@dataclass(frozen=True, kw_only=True)
class Finding:
    code: ClassVar[str]
    lines: tuple[int, ...] = ()
    count: int = 0


F = TypeVar("F", bound=Finding)


def find(findings: tuple[Finding, ...], kind: type[F]) -> F | None:
    return next((finding for finding in findings if isinstance(finding, kind)), None)


class Remedy(NamedTuple):
    """A higher degree, or the columns to take logarithms of."""

    degree: int | None = None
    logs: tuple[str, ...] = ()


class Without(NamedTuple):
    """The same model fitted without some rows. Only a straight line has a `slope`."""

    slope: float | None
    r_squared: float | None


@dataclass(frozen=True, kw_only=True)
class Outlier(Finding):
    code = "outlier"
    share_of_sse: float
    without: Without | None


@dataclass(frozen=True, kw_only=True)
class Leverage(Finding):
    code = "leverage"
    without: Without | None


@dataclass(frozen=True, kw_only=True)
class Curved(Finding):
    code = "curved"
    share_of_sse: float
    remedy: Remedy | None = None


@dataclass(frozen=True, kw_only=True)
class UnequalSpread(Finding):
    code = "unequal_spread"
    ratio: float
    widest: Literal["low", "middle", "high"]
    narrowest: Literal["low", "middle", "high"]
    remedy: Remedy | None = None


@dataclass(frozen=True, kw_only=True)
class Autocorrelated(Finding):
    code = "autocorrelated"
    correlation: float
    drifts: bool


@dataclass(frozen=True, kw_only=True)
class Collinear(Finding):
    code = "collinear"
    names: tuple[str, ...]
    inflation: float


@dataclass(frozen=True, kw_only=True)
class Reversal(Finding):
    """`count` of the `groups` slope against the pooled line."""

    code = "reversal"
    predictor: str
    pooled: float
    within: float
    groups: int


@dataclass(frozen=True, kw_only=True)
class Dominated(Finding):
    code = "few_rows_dominate"
    share_of_sse: float


@dataclass(frozen=True, kw_only=True)
class Biased(Finding):
    code = "biased"
    share_of_sse: float


@dataclass(frozen=True, kw_only=True)
class RanksDiffer(Finding):
    """This model has the lower RMSE, and `other` the lower MAE."""

    code = "ranks_differ"
    other: str


@dataclass(frozen=True, kw_only=True)
class MergedPlaces(Finding):
    code = "merged_places"
    names: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ChangingPlaces(Finding):
    """`slope` is the trend of the places that are in every complete year."""

    code = "changing_places"
    names: tuple[str, ...]
    slope: float | None


@dataclass(frozen=True, kw_only=True)
class UnusualYears(Finding):
    code = "unusual_years"
    years: tuple[int, ...]
    without: Without | None


class FewRows(Finding):
    code = "few_rows"


class PerfectFit(Finding):
    code = "perfect_fit"


class ConstantY(Finding):
    code = "constant_y"


class WorseThanMean(Finding):
    code = "worse_than_mean"


class NeedsIntercept(Finding):
    code = "needs_intercept"


class DuplicateRows(Finding):
    code = "duplicate_rows"


class UnevenYears(Finding):
    code = "uneven_years"


class FewYears(Finding):
    code = "few_years"
