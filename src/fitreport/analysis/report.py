"""Analyse every section of a report."""

from fitreport.errors import InputError, suggestion
from fitreport.options import FitOptions, ScoreOptions, TrendOptions
from fitreport.plan import Part, ReportPlan
from fitreport.sections import Analysed


def analyse(plan: ReportPlan, drawn: bool | None) -> tuple[Analysed, ...]:
    """`drawn` keeps what figures need; None keeps it unless there are too many to draw."""
    sections = tuple(_section(part, drawn, i) for i, part in enumerate(plan.parts, 1))
    # A report's labels serve all its sections, so each need only fit one of their tables.
    used = {label for section in sections for label in section.provenance.labels_used}
    for section in sections:
        for label in section.options.labels:
            if label not in used:
                hint = suggestion(label, section.provenance.columns)
                raise InputError(
                    f"labels: {section.provenance.file} has no column “{label}”.{hint}"
                )
    return sections


def _section(part: Part, drawn: bool | None, position: int) -> Analysed:
    match part.options:
        case FitOptions():
            from fitreport.analysis.fit import analyse_fit

            return analyse_fit(part.data, part.options, drawn, position)
        case TrendOptions():
            from fitreport.analysis.trend import analyse_trend

            return analyse_trend(part.data, part.options)
        case ScoreOptions():
            from fitreport.analysis.score import analyse_score

            return analyse_score(part.data, part.options)
    raise TypeError(part.options)
