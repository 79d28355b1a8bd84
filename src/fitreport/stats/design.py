"""The design matrix, made a block at a time from centred and scaled columns."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitreport.stats.arrays import Rows
from fitreport.stats.variables import CannotFit, Category, Numeric, Sample, Variable


class Model(NamedTuple):
    degree: int = 1
    intercept: bool = True


LINE = Model()


class Scaling(NamedTuple):
    centre: float
    scale: float

    @classmethod
    def of(cls, column: Numeric, centred: bool) -> "Scaling":
        column.check_size()
        centre = column.mean if centred else 0.0
        reach = max(column.high - centre, centre - column.low)
        # Dividing by a power of two loses no digits.
        return cls(centre, 2.0 ** math.frexp(reach)[1])


class Design:
    """One row a term, one column an observation. `spans` holds each predictor's terms."""

    def __init__(self, sample: Sample, model: Model) -> None:
        self.sample, self.model, self.n = sample, model, sample.n
        if self.n < 2:
            raise CannotFit("rows")
        self.predictors: list[Variable] = [
            item.compact() if isinstance(item, Category) else item for item in sample.predictors
        ]
        self.y_scaling = Scaling.of(sample.y, model.intercept)
        self.names = ["intercept"] if model.intercept else []
        self.spans: list[slice] = []
        self._scalings: dict[int, Scaling] = {}
        for position, predictor in enumerate(self.predictors):
            start = len(self.names)
            self.names += self._terms(position, predictor)
            self.spans.append(slice(start, len(self.names)))
        self.size = len(self.names)
        if self.n < self.size:
            raise CannotFit("rows")

    def _terms(self, position: int, predictor: Variable) -> list[str]:
        if isinstance(predictor, Category):
            if len(predictor.levels) < 2:
                raise CannotFit("constant", predictor.name)
            return [f"{predictor.name}[{level}]" for level in predictor.levels[1:]]
        if predictor.low == predictor.high:
            raise CannotFit("constant", predictor.name)
        scaling = self._scalings[position] = Scaling.of(predictor, self.model.intercept)
        # The square of a 0/1 column is the column itself.
        dummy = len(self.predictors) > 1 and predictor.is_two_valued
        degree = 1 if dummy else self.model.degree
        highest_power = degree * math.log10(scaling.scale)
        if max(abs(highest_power), abs(highest_power - math.log10(self.y_scaling.scale))) > 295:
            raise CannotFit("size", predictor.name)
        powers = range(2, degree + 1)
        return [predictor.term, *(f"{predictor.term}^{power}" for power in powers)]

    def basis(self, columns: Sequence[NDArray[Any]], dtype: type = np.float64) -> NDArray[Any]:
        """The terms at these predictor values, with one spare row at the end."""
        matrix: NDArray[Any] = np.empty((self.size + 1, len(columns[0])), dtype)
        if self.model.intercept:
            matrix[0] = 1
        for position, (values, span) in enumerate(zip(columns, self.spans, strict=True)):
            if scaling := self._scalings.get(position):
                _rescale(values, scaling, matrix[span.start])
                for row in range(span.start + 1, span.stop):
                    np.multiply(matrix[row - 1], matrix[span.start], out=matrix[row])
            else:
                matrix[span] = values == np.arange(1, span.stop - span.start + 1)[:, None]
        return matrix

    def block(self, rows: slice | Rows, dtype: type = np.float64) -> NDArray[Any]:
        """The terms at these rows, and the scaled target as the last row."""
        matrix = self.basis([predictor.values[rows] for predictor in self.predictors], dtype)
        _rescale(self.sample.y.values[rows], self.y_scaling, matrix[-1])
        return matrix

    def to_data_units(self) -> NDArray[np.longdouble]:
        """The matrix that turns scaled coefficients into those of plain x, x², … and y."""
        change = np.eye(self.size, dtype=np.longdouble)
        for position, (centre, scale) in self._scalings.items():
            first, shift = self.spans[position].start, -np.longdouble(centre) / scale
            for power in range(1, self.spans[position].stop - first + 1):
                for lower in range(0 if self.model.intercept else 1, power + 1):
                    weight = math.comb(power, lower) * shift ** (power - lower) / scale**lower
                    change[first + lower - 1 if lower else 0, first + power - 1] = weight
        return change * self.y_scaling.scale

    def owner(self, term: int) -> str | None:
        """The predictor that a term comes from; None for the intercept."""
        owners = zip(self.predictors, self.spans, strict=True)
        return next((item.name for item, span in owners if span.start <= term < span.stop), None)


def _rescale(values: NDArray[Any], scaling: Scaling, out: NDArray[Any]) -> None:
    np.subtract(values, scaling.centre, out=out, dtype=out.dtype)
    out *= 1 / scaling.scale
