"""The columns that a model is made of, and the rows that they share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitreport.stats.arrays import Flags, Floats, LineFinder, Rows, first_lines, over_blocks
from fitreport.stats.results import LeftOut

# Sums of squares of values outside this range do not fit in a float.
SMALLEST, LARGEST = 1e-145, 1e145


class CannotFit(Exception):
    def __init__(self, why: Literal["rows", "constant", "levels", "collinear", "size"], *who: str):
        self.why, self.who = why, who


@dataclass(frozen=True, eq=False)
class Numeric:
    """Numbers on the model's scale: already logged, if `logged`. NaN is missing."""

    name: str
    values: Floats
    logged: bool = False

    @property
    def term(self) -> str:
        return f"log({self.name})" if self.logged else self.name

    @cached_property
    def ends(self) -> tuple[int, int]:
        return int(self.values.argmin()), int(self.values.argmax())

    @cached_property
    def low(self) -> float:
        return float(self.values[self.ends[0]])

    @cached_property
    def high(self) -> float:
        return float(self.values[self.ends[1]])

    @cached_property
    def mean(self) -> float:
        return self.low if self.low == self.high else float(self.values.mean())

    @cached_property
    def sum_of_squares(self) -> float:
        """Σ(v − mean)², corrected for the rounding of the mean."""
        n, mean = len(self.values), self.mean

        def sums(part: slice) -> tuple[float, float]:
            gaps = self.values[part] - mean
            return float(gaps @ gaps), float(gaps.sum())

        squares, drift = map(math.fsum, zip(*over_blocks(sums, n), strict=True))
        return squares - drift * (drift / n)

    @cached_property
    def is_sorted(self) -> bool:
        rising = self.ends[0] < self.ends[1]
        values = self.values if rising else self.values[::-1]
        return all((part[1:] >= part[:-1]).all() for part in (values[:64], values))

    @cached_property
    def is_two_valued(self) -> bool:
        parts = (self.values[:64], self.values)
        return all(((part == self.low) | (part == self.high)).all() for part in parts)

    def check_size(self) -> None:
        span = self.high - self.low
        if max(-self.low, self.high) > LARGEST or 0 < span < SMALLEST:
            raise CannotFit("size", self.name)

    def missing(self) -> Flags | None:
        # argmin stops at the first NaN, so a complete column costs no extra pass.
        return np.isnan(self.values) if len(self.values) and math.isnan(self.low) else None

    def take(self, rows: Rows) -> "Numeric":
        return replace(self, values=self.values[rows])


@dataclass(frozen=True, eq=False)
class Category:
    """Codes into `levels`, of which the first is the baseline. A negative code is missing."""

    name: str
    values: NDArray[np.int32]
    levels: tuple[str, ...]

    def missing(self) -> Flags | None:
        gaps = self.values < 0
        return gaps if gaps.any() else None

    def take(self, rows: Rows) -> "Category":
        return replace(self, values=self.values[rows])

    def compact(self) -> "Category":
        """The same, without the levels that no row has."""
        used = np.bincount(self.values, minlength=len(self.levels)) > 0
        codes = (np.cumsum(used, dtype=np.int32) - 1)[self.values]
        return Category(self.name, codes, tuple(self.levels[i] for i in np.flatnonzero(used)))


Variable = Numeric | Category


class Sample(NamedTuple):
    """A target and its predictors, with the way back to the lines of the file."""

    y: Numeric
    predictors: Sequence[Variable]
    lines: LineFinder

    @property
    def n(self) -> int:
        return len(self.y.values)

    def take(self, rows: Rows) -> "Sample":
        predictors = [predictor.take(rows) for predictor in self.predictors]
        return Sample(self.y.take(rows), predictors, lambda some: self.lines(rows[some]))

    def gaps(self) -> Flags | None:
        """The rows that lack a value, or None when no row does."""
        found = None
        for variable in (self.y, *self.predictors):
            if (missing := variable.missing()) is not None:
                found = missing if found is None else found | missing
        return found

    def complete(self) -> tuple["Sample", LeftOut]:
        gaps = self.gaps()
        if gaps is None:
            return self, LeftOut(0, ())
        dropped = np.flatnonzero(gaps)
        left_out = LeftOut(len(dropped), first_lines(self.lines, dropped))
        return self.take(np.flatnonzero(~gaps)), left_out
