"""The one least-squares solver: QR a block at a time, then a step of iterative refinement."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitreport.stats.arrays import BLOCK_CELLS, Floats, Rows, over_blocks
from fitreport.stats.design import LINE, Design, Model
from fitreport.stats.distributions import f_test
from fitreport.stats.variables import CannotFit, Sample

# A term that differs from a mix of the earlier ones by less than this share is that mix.
DEPENDENT = 1e-10
# An SSE below this share of SST is rounding error.
PERFECT = 1e-20
MOST_THIN_COLUMNS = 6


class Residuals(NamedTuple):
    """Some rows of a solved model, in its scaled units."""

    terms: Floats
    orthonormal: Floats
    fitted: Floats
    residual: Floats
    leverage: Floats


class Solution:
    """`sse`, `beta` and `effects` are in the design's scaled units; `estimates` in the data's."""

    def __init__(self, sample: Sample, model: Model = LINE) -> None:
        self.design = design = Design(sample, model)
        self.sample, self.n, self.df = sample, design.n, design.n - design.size
        triangle = _triangle(design)
        self.r, self.effects = triangle[:-1, :-1], triangle[:-1, -1]
        _refuse_dependent_terms(design, self.r)
        self.r_inverse = np.linalg.inv(self.r)
        beta = (self.r_inverse @ self.effects).astype(np.longdouble)
        self.sse = float(triangle[-1, -1] ** 2)
        if design.n * design.size <= BLOCK_CELLS // 8:
            block = design.block(slice(None), np.longdouble)
            residual = block[-1] - beta @ block[:-1]
            beta += self.r_inverse @ (self.r_inverse.T @ (block[:-1] @ residual))
        self.beta = beta.astype(float)

        centre, self.scale = design.y_scaling
        self.sst = sample.y.sum_of_squares / self.scale**2
        self.exact = self.df == 0 or self.sse <= PERFECT * self.sst
        if self.exact:
            self.sse = 0.0
        change = design.to_data_units()
        estimates = change @ beta
        estimates[0] += centre
        self.estimates = estimates.astype(float)
        self._to_estimates = (change @ self.r_inverse).astype(float)

    @property
    def r_squared(self) -> float | None:
        if self.sst == 0:
            return None
        share = 1 - self.sse / self.sst
        # With an intercept, only rounding can take it below zero.
        return max(share, 0.0) if self.design.model.intercept else share

    @property
    def variance(self) -> float:
        return self.sse / self.df if self.df else 0.0

    @property
    def gains(self) -> Floats:
        """The effects of all terms but the intercept. Their squares add up to what is explained."""
        return self.effects[int(self.design.model.intercept) :]

    def f_test(self) -> tuple[float, float]:
        return f_test(float(self.gains @ self.gains), len(self.gains), self.sse, self.df)

    def standard_errors(self, covariance: Floats | None = None) -> Floats:
        """Classical errors, or those from a covariance of the orthonormal coefficients."""
        size = np.abs(self._to_estimates).max(axis=1)
        rows = self._to_estimates / size[:, None]  # their squares could overflow
        weighted = rows * self.variance if covariance is None else rows @ covariance
        return size * np.sqrt(np.maximum((weighted * rows).sum(axis=1), 0))

    def at(self, rows: slice | Rows) -> Residuals:
        block = self.design.block(rows)
        terms = block[:-1]
        orthonormal = self.r_inverse.T @ terms
        fitted = self.beta @ terms
        residual = np.subtract(fitted if self.exact else block[-1], fitted, out=block[-1])
        leverage = np.einsum("ij,ij->j", orthonormal, orthonormal)
        return Residuals(terms, orthonormal, fitted, residual, leverage)

    def predict(self, columns: Sequence[NDArray[Any]]) -> tuple[Floats, Floats]:
        """The fit, in the data's units, and the leverage at these values of the predictors."""
        terms = self.design.basis(columns)[:-1]
        return self.in_data_units(self.beta @ terms), ((self.r_inverse.T @ terms) ** 2).sum(axis=0)

    def in_data_units(self, fitted: Floats) -> Floats:
        return fitted * self.scale + self.design.y_scaling.centre


def _triangle(design: Design) -> Floats:
    """R of the QR factors of the terms with the target beside them."""
    parts = over_blocks(lambda rows: _r_factor(design.block(rows)), design.n, design.size)
    return parts[0] if len(parts) == 1 else _r_factor(np.vstack(parts).T)


def _r_factor(columns: Floats) -> Floats:
    """Overwrites `columns`. For a few of them, LAPACK would spend its time making copies, and
    modified Gram–Schmidt gives as accurate an R."""
    size = len(columns)
    r = np.zeros((size, size))
    if size > MOST_THIN_COLUMNS:
        r[: columns.shape[1]] = np.linalg.qr(columns.T, mode="r")
        return r
    for position, column in enumerate(columns):
        products = columns[position:] @ column
        if products[0] > 0:
            r[position, position:] = products / np.sqrt(products[0])
            for later, product in zip(columns[position + 1 :], products[1:], strict=True):
                later -= product / products[0] * column
    return r


def _refuse_dependent_terms(design: Design, r: Floats) -> None:
    lengths = np.sqrt((r * r).sum(axis=0))
    dependent = np.abs(r.diagonal()) <= DEPENDENT * lengths
    if not dependent.any():
        return
    term = int(dependent.argmax())
    mix = np.abs(np.linalg.solve(r[:term, :term], r[:term, term])) * lengths[:term]
    involved = [*np.flatnonzero(mix > 1e-6 * lengths[term]).tolist(), term]
    names = [name for name in dict.fromkeys(map(design.owner, involved)) if name is not None]
    raise CannotFit("collinear" if len(names) > 1 else "levels", *names)
