"""Whether a column's dots and commas mark decimals or thousands, decided from all of its cells."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from fitreport.errors import InputError
from fitreport.options import Reading
from fitreport.read.arrays import Floats, Mask
from fitreport.read.codes import is_nines
from fitreport.read.scan import Scan
from fitreport.read.source import Column
from fitreport.read.spelling import OTHER_MARK, SPACE, Form

NAME = {".": "dot", ",": "comma"}
POINT_CURRENCIES = {"$", "US$", "USD", "£", "GBP", "¥", "JPY", "CNY", "₹", "INR"}


def thousands_marks(options: Reading) -> set[str]:
    """The marks that the options rule out as decimal marks."""
    if options.decimal not in (None, ".", ","):
        raise InputError(f"--decimal must be . or , and not “{options.decimal}”.")
    if options.thousands not in (None, "", *f".,'’{SPACE}"):
        raise InputError(
            f"--thousands must be a dot, comma, space or apostrophe, not “{options.thousands}”."
        )
    if options.decimal and options.decimal == options.thousands:
        raise InputError("--thousands and --decimal must be different marks.")
    if options.decimal:
        return {OTHER_MARK[options.decimal]}
    return {mark for mark in OTHER_MARK if mark == options.thousands}


def shared_mark(scans: Iterable[Scan]) -> str | None:
    """The decimal mark of the columns that show theirs, if they agree."""
    marks = set()
    for scan in scans:
        counts = scan.counts()
        numbers = sum(count for form, count in counts.items() if form.is_number)
        if numbers > sum(count for form, count in counts.items() if form.kind == "text"):
            marks.update(_proofs(scan, counts))
    return marks.pop() if len(marks) == 1 else None


def settle_marks(column: Column, scan: Scan, elsewhere: Callable[[], str | None]) -> Mask | None:
    """Correct `scan.values` in place. Returns the cells that are written the other way, if any."""
    counts = scan.counts()
    marks = {form.mark for form in counts} - {""}
    betweens = {form.between for form in counts} - {""}
    if betweens - set(OTHER_MARK):
        column.log.about(column.name, "spaces or apostrophes mark thousands")
    if not marks:
        return None
    given = thousands_marks(column.options)
    if column.options.thousands in marks and _are_decimals(scan, column.options.thousands):
        column.log.about(column.name, "the cells cannot be thousands, and are read as decimals")
        given = set()
    decimal = OTHER_MARK[min(given)] if given else _decimal_mark(column, scan, counts, elsewhere)
    between = OTHER_MARK[decimal]
    if decimal == "," and any(form.mark == "," and form.kind != "three" for form in counts):
        column.log.about(column.name, "a comma is the decimal mark (1,5 is 1.5)")
    elif all(form.kind == "three" for form in counts if form.mark) and marks == {decimal}:
        column.log.about(column.name, f"1{decimal}234 is read as a decimal, not as thousands")
    thousands = f"a {NAME[between]} marks thousands (1{between}234 is 1234)"
    if between in betweens:
        column.log.about(column.name, thousands)
    if between not in marks:
        return None

    lost_zeros = column.options.thousands == between and bool(given)
    scaled = _could_be_thousands(scan, between)
    others = scan.where(lambda form: form.mark == between and form.kind != "exponent") & ~scaled
    if lost_zeros:
        short = scan.where(lambda form: form.mark == between and form.kind == "decimal")
        whole = short & (scan.values == np.floor(scan.values))
        trimmed = short & ~whole & _fit_thousands(scan.values)
        scaled |= trimmed
        others &= ~trimmed & ~whole
        if trimmed.any():
            column.log.about(column.name, f"lost zeros are put back (2{between}59 is 2590)")
    if scaled.any():
        scan.values[scaled] = np.rint(scan.values[scaled] * 1000)
        column.log.about(column.name, thousands)
    return others


def _fit_thousands(values: Floats) -> Mask:
    """Which values run from 1 to 999.999 with at most three decimals."""
    sizes = np.minimum(np.abs(values), 1000)
    return (sizes >= 1) & (sizes < 1000) & (np.round(sizes, 3) == sizes)


def _could_be_thousands(scan: Scan, mark: str) -> Mask:
    three = scan.where(lambda form: form.mark == mark and form.kind == "three")
    return three & _fit_thousands(scan.values)


def _are_decimals(scan: Scan, mark: str) -> bool:
    """Whether a column is plainly not the one that --thousands was meant for."""
    marked = scan.where(lambda form: form.mark == mark and form.kind != "exponent")
    count = np.count_nonzero(marked)
    impossible = np.count_nonzero(marked & ~_fit_thousands(scan.values))
    return bool(
        impossible > max(1, count / 100)
        or (count >= 5 and not _could_be_thousands(scan, mark).any())
    )


def _proofs(scan: Scan, counts: Counter[Form]) -> Counter[str]:
    """For each mark, how many cells can only be read with it as the decimal mark."""
    proofs: Counter[str] = Counter()
    for form, count in counts.items():
        if form.kind in ("decimal", "grouped"):
            proofs[form.mark] += count
    for mark in {form.mark for form in counts if form.kind == "three"}:
        outside = (scan.values >= 1000) | (scan.values <= -1000)
        outside |= (scan.values < 1) & (scan.values > -1)
        proofs[mark] += int(np.count_nonzero(outside & scan.where(_is_three(mark))))
    return +proofs


def _is_three(mark: str) -> Callable[[Form], bool]:
    return lambda form: form.kind == "three" and form.mark == mark


def _decimal_mark(
    column: Column, scan: Scan, counts: Counter[Form], elsewhere: Callable[[], str | None]
) -> str:
    if proofs := _proofs(scan, counts):
        mark = proofs.most_common(1)[0][0]
        if not column.source.typed and _look_like_trimmed_thousands(scan.values):
            raise _ambiguous(column, scan, mark)
        return mark
    lone = {form.mark for form in counts if form.kind == "three"}
    if not lone:
        return max(form.mark for form in counts)
    if len(lone) > 1:
        raise _ambiguous(column, scan, ".")
    mark = lone.pop()
    if not column.source.typed and Form("exponent", mark) in {
        Form(form.kind, form.mark) for form in counts
    }:
        return mark
    decimal = _by_whole_numbers(column, scan, mark, elsewhere) or elsewhere()
    decimal = decimal or _by_currency({form.unit for form in counts}, mark)
    if decimal:
        return decimal
    if mark == "." and not column.source.semicolons:
        return "."
    raise _ambiguous(column, scan, mark)


def _telling_wholes(wholes: Floats, marked_sizes_are_positive: bool) -> Floats:
    """The sizes of whole numbers, without zeros and missing codes: those are written bare anyway."""
    kept = wholes[wholes > 0] if marked_sizes_are_positive else np.abs(wholes[wholes != 0])
    return (
        kept[kept != 999]
        if len(np.unique(kept)) > 1 or not is_nines(kept.max(initial=0))
        else kept[:0]
    )


def _by_whole_numbers(
    column: Column, scan: Scan, mark: str, elsewhere: Callable[[], str | None]
) -> str | None:
    """The decimal mark that 958 beside 1.588 and 2.590 shows: a decimal would be 958.000."""
    wholes = scan.values[scan.where(lambda form: form.kind == "whole")]
    if not wholes.any():
        return None
    marked = scan.values[scan.where(_is_three(mark))]
    wholes = _telling_wholes(wholes, bool(marked.min() > 0))
    if not len(wholes):
        return None
    if elsewhere() == OTHER_MARK[mark]:
        return OTHER_MARK[mark]
    sizes = np.abs(marked)
    zeros_kept = bool((np.rint(sizes * 1000) % 10 == 0).any())
    if wholes.max() >= 1000:
        # Spanish and Polish leave four digits unmarked: 9500 beside 10.500.
        if wholes.max() < 10_000 and sizes.min() >= 10 and len(wholes) > 1:
            raise _ambiguous(column, scan, mark)
        return None
    hundreds = wholes.max() > 100 and (zeros_kept or np.median(wholes) > 2 * np.median(sizes))
    if hundreds and elsewhere() is None:
        return OTHER_MARK[mark]
    if hundreds or (zeros_kept and elsewhere() is None):
        raise _ambiguous(column, scan, mark)
    return None


def _by_currency(units: set[str], mark: str) -> str | None:
    currencies = {unit.upper() for unit in units} - {"", "%", "‰"}
    if not currencies:
        return None
    # Prices have two decimals, except at fuel pumps: $3.459.
    return "." if currencies <= POINT_CURRENCIES else OTHER_MARK[mark]


def _look_like_trimmed_thousands(values: Floats) -> bool:
    """Whether these are hundreds beside 1.588 and 2.59, as when a spreadsheet has misread them."""
    large = np.count_nonzero(values > 100) + np.count_nonzero(values < -100)
    if not large or _few_whole_numbers(values):
        return False
    is_whole = values == np.floor(values)
    fractions = values[~is_whole & np.isfinite(values)]
    fitting = np.abs(fractions[_fit_thousands(fractions)])
    if not len(fitting) or len(fractions) - len(fitting) > max(
        len(fractions) / 100, len(fitting) > 10
    ):
        return False
    if np.mean(np.round(fitting, 2) != fitting) < 0.5:
        return False
    wholes = _telling_wholes(values[is_whole], bool(fractions.min() > 0))
    if not len(wholes) or wholes.max() <= 100 or np.mean(wholes >= 1000) > 0.01:
        return False
    # One decimal in a thousand is whole by chance, and is then of the same size as the others.
    beyond_chance = len(wholes) >= max(3, len(fitting) / 100)
    larger = np.median(wholes) > 2 * np.median(fitting) or len(wholes) > len(fitting) / 4
    return bool((beyond_chance and larger) or np.median(wholes) > 2 * fitting.max())


def _few_whole_numbers(values: Floats) -> bool:
    """A quick way out for long columns of measurements, without a copy of them."""
    step = 1 << 16
    runs = (values[start : start + step] for start in range(0, len(values), step))
    return (
        len(values) > step
        and sum(np.count_nonzero(run == np.floor(run)) for run in runs) < len(values) / 500
    )


def _ambiguous(column: Column, scan: Scan, mark: str) -> InputError:
    values = scan.values
    fractional = np.isfinite(values) & (values != np.floor(values))
    short = fractional & (np.round(values, 2) == values)
    kinds = [~fractional & (np.abs(values) > 100), fractional & ~short, short]
    cells = [column.example(kind) for kind in kinds if kind.any()]
    return column.refusal(
        f"has cells such as {', '.join(cells or [column.example(np.isfinite(values))])}, where the "
        f"{NAME[mark]} could mark thousands or decimals. "
        f"Say which: --thousands '{mark}' or --decimal '{mark}'."
    )
