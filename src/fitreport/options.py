"""Every option, defined once. Flags, config keys and Python arguments all come from here."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field
from pathlib import Path
from typing import Any, Literal

from fitreport.bundled import DATA
from fitreport.checked import Checked
from fitreport.errors import InputError, suggestion

MAX_DEGREE = 10


def option(text: str, default: Any = None, *, metavar: str | None = None, flags: str = "") -> Any:
    """A field with its help text. `flags` replaces `--name`; "none" makes it a key only."""
    about = {"help": text, "metavar": metavar, "flags": flags}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=about)
    return field(default=default, metadata=about)


@dataclass(frozen=True, kw_only=True)
class Reading(Checked):
    """Which rows, and how to read them"""

    where: Sequence[str] = option(
        "Keep the rows that match, such as 'year >= 2000'. Repeat to combine.", (), metavar="EXPR"
    )
    missing: Sequence[str] = option(
        "A code that means missing, such as -999; 'none' keeps such values.", (), metavar="CODE"
    )
    drop_duplicates: bool = option("Count exactly repeated rows once.", False)
    thousands: str | None = option("The mark between thousands.", metavar="C")
    decimal: str | None = option("The decimal mark.", metavar="C")
    date_order: Literal["dmy", "mdy"] | None = option("Whether the day or the month is first.")
    encoding: str | None = option("The file's encoding, such as cp1251.", metavar="NAME")
    sheet: str | None = option("A workbook's sheet (default: the first visible).", metavar="NAME")


@dataclass(frozen=True, kw_only=True)
class Words(Checked):
    """Your own words"""

    title: str | None = option("The title.")
    author: str | None = option("Your name.")
    source: str | None = option("Where the data came from.")
    summary: str | None = option("A sentence for the index and link previews.")
    note: str | None = option("An introduction, in Markdown.")
    conclusion: str | None = option("Your conclusions, in Markdown.")


@dataclass(frozen=True, kw_only=True)
class Section(Words, Reading):
    """How it is shown"""

    labels: Mapping[str, str] = option(
        "A column's name in the report, with its unit in brackets.",
        {},
        metavar="COL=TEXT",
        flags="--label --labels",
    )
    show: Sequence[str] = option("Show only these parts.", (), metavar="PART")
    stamp: str | None = option("A warning printed across every figure.")
    beside: bool = option("Set this section beside the one before it.", False, flags="none")

    def parts(self) -> tuple[str, ...]:
        """The parts that `show` can name."""
        return ()

    def shows(self, part: str) -> bool:
        return not self.show or part in self.show

    def check(self) -> None:
        for part in self.show:
            if part not in self.parts():
                raise InputError(
                    f"--show has no part “{part}”.{suggestion(part, self.parts())} "
                    f"The parts are {', '.join(self.parts())}."
                )


@dataclass(frozen=True, kw_only=True)
class FitOptions(Section):
    """The model"""

    y: str = option("The column to explain.", MISSING, metavar="COL", flags="-y --y")
    x: Sequence[str] = option(
        "A predictor. Repeat to compare (default: every other numeric column).",
        (),
        metavar="COL",
        flags="-x --x",
    )
    together: bool = option("One multiple regression on all the predictors.", False)
    category: Sequence[str] = option(
        "With --together, treat this column's numbers as names.", (), metavar="COL"
    )
    degree: int = option("Fit a polynomial of this degree.", 1, metavar="N")
    log: Sequence[str] = option("Use this column's natural logarithm.", (), metavar="COL")
    no_intercept: bool = option("Force the fit through zero.", False)
    by: str | None = option("Also fit each group of this column.", metavar="COL")
    predict: Sequence[str] = option(
        "Predict at this x; with several predictors, 'A=1, B=2'.", (), metavar="VALUE"
    )
    derived: Mapping[str, Sequence[str]] = option(
        "Say that the target is computed from a predictor.", {}, metavar="Y=X"
    )
    code: Literal["python", "matlab", "r"] | None = option(
        "Add a script that reproduces the fits, and your rows beside it."
    )

    def parts(self) -> tuple[str, ...]:
        return ("ranking", "line", "numbers", "squares", "checks", "calculation")

    def check(self) -> None:
        super().check()
        if not 1 <= self.degree <= MAX_DEGREE:
            raise InputError(f"--degree must be from 1 to {MAX_DEGREE}, not {self.degree}.")
        if self.category and not self.together:
            raise InputError("--category needs --together. For a fit in each group, use --by.")
        if self.code and (self.together or self.degree > 1):
            raise InputError("--code reproduces straight lines; drop --together and --degree.")


@dataclass(frozen=True, kw_only=True)
class TrendOptions(Section):
    """The trend"""

    value: str = option("The column to follow over time.", MISSING, metavar="COL")
    date: str | None = option("The column of dates.", metavar="COL")
    year: str | None = option("The column of years.", metavar="COL")
    month: str | None = option("The column of months, as numbers or names.", metavar="COL")
    by: str | None = option("The column of places or groups.", metavar="COL")
    agg: Literal["sum", "mean"] = option("Add the rows of a period, or average them.", "sum")
    partial: Sequence[str] = option(
        "A year known to be incomplete; 'none' counts every year.", (), metavar="YEAR"
    )
    map: str | None = option("'brazil', or a GeoJSON file of your regions.", metavar="MAP")
    lat: str | None = option("The column of latitudes.", metavar="COL")
    lon: str | None = option("The column of longitudes.", metavar="COL")

    @property
    def map_file(self) -> Path | None:
        if self.map and self.map.lower() == "brazil":
            return DATA / "brazil-states.geojson"
        return Path(self.map) if self.map else None

    def parts(self) -> tuple[str, ...]:
        return ("yearly", "monthly", "seasons", "places", "dashboard", "ranking", "numbers")

    def check(self) -> None:
        super().check()
        if bool(self.date) == bool(self.year) or (self.date and self.month):
            raise InputError("Give either --date COL, or --year COL with an optional --month COL.")
        if bool(self.lat) != bool(self.lon):
            raise InputError("--lat and --lon go together: give both.")
        if (self.map or self.lat) and not self.by:
            raise InputError("A map needs --by, the column that names the places.")


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(Section):
    """The predictions"""

    actual: str = option("The column of true values.", MISSING, metavar="COL")
    predicted: Sequence[str] = option(
        "A column of predictions. Repeat to compare.", MISSING, metavar="COL"
    )

    def parts(self) -> tuple[str, ...]:
        return ("ranking", "line", "squares")

    def check(self) -> None:
        super().check()
        if not self.predicted:
            raise InputError("--predicted needs at least one column.")


@dataclass(frozen=True, kw_only=True)
class Output(Checked):
    """Where it goes"""

    out: Path | None = option("The site's folder (default: site).", metavar="DIR")
    zip: Path | None = option("Also write the Markdown and figures as a zip.", metavar="FILE")
    single_file: Path | None = option("Also write one self-contained HTML file.", metavar="FILE")
    templates: Path | None = option("A folder of your templates and custom.css.", metavar="DIR")
    url: str | None = option("The site's public address, for link previews.", metavar="URL")
    force: bool = option("Overwrite files of ours that you have edited.", False)
    open: bool = option("Open the report in a browser.", False)
    json: bool = option("Print the results as JSON; write no site unless --out is given.", False)


KINDS: Mapping[str, type[Section]] = {
    "fit": FitOptions,
    "trend": TrendOptions,
    "score": ScoreOptions,
}
