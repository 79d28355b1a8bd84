"""Cells to provisional numbers, one block at a time.

A lone dot or comma is taken as a decimal mark here. Each cell's form is kept, so that `marks` can
decide for the whole column without the text.
"""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from fitreport.read import arrays
from fitreport.read.arrays import Floats, Integers, Mask, Strings
from fitreport.read.spelling import MISSING, NUMBER, TEXT, WHOLE, Form, form_of_shape

COMMA_TO_DOT = bytes.maketrans(b",", b".")
MANY_SHAPES = 200


@dataclass(frozen=True)
class Forms:
    """The forms of a run of cells. Without `codes`, they all have the first form."""

    size: int
    forms: list[Form]
    codes: Integers | None = None


@dataclass(frozen=True)
class Scan:
    values: Floats
    runs: list[Forms] = field(default_factory=list)

    def counts(self) -> Counter[Form]:
        counts: Counter[Form] = Counter()
        for run in self.runs:
            sizes = [run.size] if run.codes is None else np.bincount(run.codes).tolist()
            for form, size in zip(run.forms, sizes, strict=False):
                counts[form] += size
        return +counts

    def where(self, test: Callable[[Form], bool]) -> Mask:
        found = np.zeros(len(self.values), np.bool_)
        start = 0
        for run in self.runs:
            passed = np.array([test(form) for form in run.forms])
            if passed.any():
                found[start : start + run.size] = True if run.codes is None else passed[run.codes]
            start += run.size
        return found


def scan(cells: Strings, thousands: Collection[str] = ()) -> Scan:
    """Read cells. `thousands` holds the marks that the user has ruled out as decimal marks."""
    plain = _plain_numbers(cells, thousands)
    if plain is None:
        return _by_shape(cells)
    values, form, is_plain = plain
    if is_plain.all():
        return Scan(values, [Forms(len(cells), [form])])
    others = np.flatnonzero(~is_plain)
    rest = _by_shape(arrays.take(cells, others))
    forms = [*rest.runs[0].forms, form]
    codes = np.full(len(cells), len(forms) - 1, np.min_scalar_type(len(forms)))
    codes[others] = rest.runs[0].codes
    values = values.copy()
    values[others] = rest.values
    return Scan(values, [Forms(len(cells), forms, codes)])


def _plain_numbers(cells: Strings, thousands: Collection[str]) -> tuple[Floats, Form, Mask] | None:
    """The short cut: the cells that end in a digit, if Arrow reads them and one form will do."""
    data, bounds = arrays.content(cells), arrays.offsets(cells)
    marks = [mark for mark in ".," if mark.encode() in data]
    if len(marks) > 1 or any(mark in thousands for mark in marks):
        return None
    mark = "".join(marks)
    lengths = np.diff(bounds)
    is_plain = (arrays.byte_at(data, bounds[1:] - 1) - ord("0") < 10) & (lengths > 0)
    dotted = data.translate(COMMA_TO_DOT) if mark == "," else data
    candidates = arrays.refilled(cells, dotted, is_plain)
    try:
        arrays.floats(candidates[:100])  # Arrow is slow to fail on a whole block of text.
        values = arrays.floats(candidates)
    except pa.ArrowInvalid:
        return None
    if not mark:
        return values, WHOLE, is_plain

    def three_digits(most: int) -> Mask:
        fourth_last = arrays.byte_at(data, bounds[1:][:most] - 4)
        return (fourth_last == ord(mark)) & (lengths[:most] >= 4)

    first = values[:500]
    if (is_plain[:500] & ~three_digits(500) & (first != np.floor(first))).sum() >= 10:
        return values, Form("decimal", mark), is_plain
    if b"e" in data or b"E" in data:
        return None
    return values, Form("three", mark), is_plain & three_digits(len(cells))


def _by_shape(cells: Strings) -> Scan:
    shape_codes, shapes = arrays.shapes(cells)
    worth_a_look = np.arange(len(shapes))
    if len(shapes) > MANY_SHAPES:
        worth_a_look = np.flatnonzero(arrays.matches(shapes, rf"^\s*(?:{NUMBER}|{MISSING}|)\s*$"))
    code_of = {TEXT: 0}
    form_codes = np.zeros(len(shapes), np.int32)
    letters: dict[Form, set[str]] = {}
    outlines = arrays.take(shapes, worth_a_look).to_pylist()
    for place, outline in zip(worth_a_look, outlines, strict=True):
        form = form_of_shape(outline)
        form_codes[place] = code_of.setdefault(form, len(code_of))
        if form.is_number:
            letters.setdefault(form, set()).update(outline.replace(form.unit, ""))
    codes = form_codes.astype(np.min_scalar_type(len(code_of)))[shape_codes]
    values = np.full(len(cells), np.nan)
    for form, used in letters.items():
        rows = np.flatnonzero(codes == code_of[form])
        values[rows] = _values(arrays.take(cells, rows), form, used)
    return Scan(values, [Forms(len(cells), list(code_of), codes)])


def _values(cells: Strings, form: Form, letters: set[str]) -> Floats:
    """Cells of one form as numbers. `letters` are the characters in them, apart from the unit."""
    kept = {"9", form.mark, *("eE+-−" if form.kind == "exponent" else "")}
    for unwanted in filter(None, [form.unit, *(letters - kept)]):
        cells = arrays.replace(cells, unwanted, "")
    for old, new in ((",", "."), ("−", "-")):
        if old in letters & kept:
            cells = arrays.replace(cells, old, new)
    sizes = np.abs(arrays.floats(cells))
    return -sizes if form.negative else sizes
