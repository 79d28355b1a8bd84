"""The results as results.json: plain values, full precision, and null for what is undefined."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from fitreport.sections import Analysed, FitSection, ScoreSection
from fitreport.stats.findings import Finding
from fitreport.wording.findings import Advice, about_fit
from fitreport.wording.names import Names

FORMAT = 1
KEYS = ("fits", "skipped", "rankings", "comparisons", "trends", "scores", "reading")


def results(sections: Sequence[Analysed]) -> dict[str, Any]:
    found: dict[str, list[Any]] = {key: [] for key in KEYS}
    for section in sections:
        source, names = section.provenance, Names(section.provenance.columns)
        read = {"file": source.file, "rows": source.rows, "selected": source.selected}
        found["reading"].append({**read, "decisions": list(source.decisions)})
        if isinstance(section, FitSection):
            found["fits"] += (_with_findings(fit, about_fit, names) for fit in section.fits)
            found["comparisons"] += map(_plain, section.comparisons)
        elif isinstance(section, ScoreSection):
            from fitreport.wording.score import about_score

            found["scores"] += (_with_findings(item, about_score, names) for item in section.scores)
        else:
            from fitreport.wording.trend_findings import about_trend

            found["trends"].append(
                _with_findings(section.trend, about_trend, names[section.trend.value])
            )
            continue
        found["skipped"] += map(_plain, section.skipped)
        found["rankings"] += map(_plain, section.rankings)
    return {"format": FORMAT, **found}


def to_json(content: object) -> bytes:
    text = json.dumps(content, ensure_ascii=False, allow_nan=False)
    # Indenting is several times slower, and nobody reads a megabyte by eye.
    if len(text) < 2**20:
        text = json.dumps(content, ensure_ascii=False, indent=1)
    return f"{text}\n".encode(errors="replace")


def _with_findings(result: Any, about: Callable[..., Advice], names: object) -> dict[str, Any]:
    findings = [
        {"code": item.code, "text": str(about(item, result, names)), "lines": list(item.lines)}
        for item in result.findings
    ]
    return {**_plain(result), "findings": findings}


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, Finding):
        return value.code
    if hasattr(value, "_asdict"):
        value = value._asdict()
    elif is_dataclass(value):
        value = {spec.name: getattr(value, spec.name) for spec in fields(value) if spec.repr}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value]
