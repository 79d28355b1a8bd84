"""Where the table starts: its row of names, its units, and which columns hold numbers."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, zip_longest

from fitreport.read.arrays import shape
from fitreport.read.datefields import spelling_of
from fitreport.read.dialect import is_comment, usual_width
from fitreport.read.names import fold
from fitreport.read.spelling import as_shown, form_of_shape

# A row is summed up as one letter a cell.
BLANK, ABSENT, NUMBER, DATE, WORDS = " ?nda"

_UNIT = (
    r"[(\[].*[)\]]|.*[%°º/$€£²³µμ^].*|[kcmnd]?(?:m|g|l|s|w|wh|j|v|a|n|hz|pa|mol)[23]?|hpa|m?bar"
    r"|[cfkht-]|ha|min|hrs?|ft|in|mi|lbs?|oz|mph|pp[mb]|db|usd|eur|pct|percent|index|count|units?"
    r"|deg.*|(?:year|yr|month|day|hour|second|met(?:er|re)|tonne|ton|number)s?|y{2,4}.*|text"
)


@lru_cache(maxsize=4096)
def _letter_of_shape(outline: str) -> str:
    form = form_of_shape(outline)
    if form.kind != "text":
        return {"empty": BLANK, "missing": ABSENT}.get(form.kind, NUMBER)
    is_date = re.search(r"9[-/. ,Q]+9|9999|9[- ]\w+[- ]9", outline) and spelling_of(outline)
    return DATE if is_date else WORDS


def letters(row: list[str]) -> str:
    return "".join(_letter_of_shape(shape(cell)) for cell in row)


@dataclass(frozen=True)
class Profile:
    """What the data rows look like: for each column, the letter of most of its cells."""

    columns: str

    @classmethod
    def of(cls, rows: list[str]) -> "Profile":
        def usual(cells: tuple[str, ...]) -> str:
            numbers, dates, words = map(cells.count, (NUMBER, DATE, WORDS))
            # Names and units are words above numbers, so words must be the clear majority.
            if numbers + dates and numbers + dates >= words - 2:
                return NUMBER if numbers >= dates else DATE
            return WORDS if words else BLANK

        return cls("".join(map(usual, zip_longest(*rows, fillvalue=BLANK))))

    def under_values(self, row: str) -> str:
        """The row's letters in the columns of numbers and dates."""
        pairs = zip(row, self.columns, strict=False)
        return "".join(letter for letter, usual in pairs if usual in (NUMBER, DATE))

    def fits(self, row: str) -> bool:
        cells = self.under_values(row)
        return WORDS not in cells and bool(cells.strip())

    def has_values(self, row: str) -> bool:
        return bool({NUMBER, DATE} & set(self.under_values(row)))

    def is_full(self, row: str) -> bool:
        """Whether a row fills more of the table's width than a title does."""
        used = len(self.columns.replace(BLANK, ""))
        unnamed_index = row.startswith(BLANK) and self.columns[0] != BLANK
        return len(row.replace(BLANK, "")) + unnamed_index > used / 2

    def could_be_names(self, row: str) -> bool:
        return (
            self.is_full(row) and WORDS in row and not self.has_values(row) and not self.fits(row)
        )


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty when the file has no row of names
    units: list[str]
    row: int | None
    first_data: int
    width: int
    profile: Profile


def find_header(rows: list[list[str]], wanted: Collection[str], aligned: bool) -> Header:
    """`wanted` holds folded names that the user expects, which settles a doubt between rows."""
    width, _ = usual_width(rows)
    kinds = [letters(row) for row in rows]
    usable = [place for place, row in enumerate(rows) if any(row) and not is_comment(row)]
    usual = [place for place in usable if len(rows[place]) == width]
    profile = Profile.of([kinds[place] for place in usual])
    used = len(profile.columns.rstrip())

    def names_in(place: int) -> list[str]:
        names = [as_shown(cell) for cell in rows[place]]
        if is_comment(names) and not re.match("#$|# of ", names[0]):
            names[0] = names[0].lstrip("#/ ")
        return names[1:] if aligned and names[0] == "#" and len(names) > width else names

    def wide_enough(place: int) -> bool:
        count = len(names_in(place))
        return count >= max(used - 1, min(2, width)) and not (aligned and count > width)

    def score(place: int) -> int:
        return len({fold(name) for name in names_in(place)} & set(wanted))

    data = [p for p in usable if profile.fits(kinds[p]) and len(rows[p]) >= min(2, width)]
    data = [p for p in data if profile.is_full(kinds[p])] or data
    candidates = [
        p for p, row in enumerate(kinds) if wide_enough(p) and profile.could_be_names(row)
    ]
    start = _past_key_value_lines(rows, kinds, data, candidates) if data else len(rows)
    above = [place for place in candidates if place < start]
    above = [place for place in above if place in usable or score(place)] or above
    chosen = _choose(above, rows, [score(place) for place in above]) if data else None
    if not data:
        chosen = max(above, key=score, default=None)
    # Names may be numbers, such as years.
    numeric = [p for p in usable if p <= start and wide_enough(p) and profile.is_full(kinds[p])]
    for place in numeric:
        named = score(place) > (0 if chosen is None else score(chosen))
        if named or (chosen is None and _are_numeric_names(rows[place], kinds[place], profile)):
            chosen = place
    if chosen is None:
        return Header([], [], None, min(usual or usable, default=0), width, profile)

    names, units, first_data = names_in(chosen), [], chosen + 1
    for place in range(chosen + 1, min(start + 1, len(rows)) if data else 0):
        is_rule = any(rows[place]) and all(re.fullmatch("[-=:+ ]{3,}|", c) for c in rows[place])
        if is_rule or not any(rows[place]) or is_comment(rows[place]):
            first_data = place + 1 if is_rule or first_data == place else first_data
        elif (
            not units
            and WORDS in profile.under_values(kinds[place])
            and not profile.has_values(kinds[place])
        ):
            units, first_data = rows[place], place + 1
        else:
            break
    return Header(names, units, chosen, first_data, width, profile)


def _past_key_value_lines(
    rows: list[list[str]], kinds: list[str], data: list[int], candidates: list[int]
) -> int:
    """The first data row. Above a narrow table, a line such as "Year, 2020" looks like one."""
    for place in candidates:
        before = [row for row in data if row < place]
        if not before:
            continue
        pairs = all(re.fullmatch(f"{WORDS}. *", kinds[row]) for row in before)
        if pairs and len(before) < len(data) / 2 and rows[place] not in rows[:place]:
            return data[len(before)]
        break
    return data[0]


def _choose(above: list[int], rows: list[list[str]], scores: list[int]) -> int | None:
    """The row with the wanted names, else the nearest to the data that is not a row of units."""
    above = [place for place, score in zip(above, scores, strict=True) if score == max(scores)]
    if len(above) > 1 and above[-2] == above[-1] - 1:
        upper, lower = (list(filter(None, rows[place])) for place in above[-2:])
        units = sum(bool(re.fullmatch(_UNIT, cell, re.IGNORECASE)) for cell in lower)
        names_above = len(set(upper)) >= len(lower)
        if names_above and (units > len(lower) / 2 or len(set(lower)) < len(set(upper))):
            return above[-2]
    return above[-1] if above else None


def _are_numeric_names(row: list[str], kinds: str, profile: Profile) -> bool:
    if WORDS in profile.under_values(kinds):
        return True
    pairs = list(zip(kinds, profile.columns, strict=False))
    if pairs.count((DATE, NUMBER)) > 1:
        return True
    numbers = [cell for cell, kind in zip(row, kinds, strict=True) if kind == NUMBER]
    if len(numbers) < 2 or not all(cell.isdecimal() for cell in numbers):
        return False
    steps = {int(later) - int(earlier) for earlier, later in pairwise(numbers)}
    years = all(1800 <= int(cell) <= 2100 for cell in numbers) and min(steps) > 0
    return years or (steps == {1} and numbers[0] == "0" and kinds[0] == BLANK)
