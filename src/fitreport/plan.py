"""What to build, before any of it is read."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from fitreport.options import FitOptions, Output, ScoreOptions, Section, TrendOptions, Words
from fitreport.slugs import slugify

if TYPE_CHECKING:
    from pandas import DataFrame

# Bytes are what came on standard input.
Data: TypeAlias = "Path | bytes | DataFrame"


class Part(NamedTuple):
    data: Data
    options: Section

    @property
    def map_file(self) -> Path | None:
        return self.options.map_file if isinstance(self.options, TrendOptions) else None


class ReportPlan(NamedTuple):
    slug: str
    words: Words
    parts: tuple[Part, ...]


class SitePlan(NamedTuple):
    """A config describes a whole site. Without one, the reports join those already there."""

    reports: tuple[ReportPlan, ...]
    output: Output
    words: Words | None = None
    config: Path | None = None

    def with_output(self, **changes: object) -> "SitePlan":
        return self._replace(output=self.output.changed(**changes))

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that the site is made from."""
        found: list[object] = [self.config, self.output.templates]
        for part in (part for report in self.reports for part in report.parts):
            found += [part.data, part.map_file]
        return [path for path in found if isinstance(path, Path)]


def default_slug(part: Part) -> str:
    """Known without reading the file, so that an unchanged report is found quickly."""
    stem = slugify(part.data.stem, "data")[:30] if isinstance(part.data, Path) else "data"
    match part.options:
        case FitOptions(y=y):
            return slugify(f"{stem} {y}")
        case TrendOptions(value=value):
            return slugify(f"{stem} trend {value}")
        case ScoreOptions(actual=actual):
            return slugify(f"{stem} score {actual}")
    raise TypeError(part.options)


def single_report(data: Data, options: Section) -> ReportPlan:
    """A report of one section, whose words become the report's own."""
    words = Words(**options.values(Words))
    part = Part(data, options.changed(**Words().values()))
    return ReportPlan(slugify(words.title) if words.title else default_slug(part), words, (part,))
