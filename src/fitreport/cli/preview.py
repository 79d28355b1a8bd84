"""Tell the preview server what to rebuild, and which files to watch."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from fitreport.cli import terminal
from fitreport.cli.building import build
from fitreport.config import load_config
from fitreport.errors import InputError
from fitreport.options import TrendOptions
from fitreport.plan import SitePlan
from fitreport.site.serve import serve


def preview(config: Path, port: int, flags: Mapping[str, Any]) -> None:
    def planned() -> SitePlan:
        plan = load_config(config)
        return plan._replace(output=plan.output.changed(**{**flags, "open": False}))

    def watched() -> list[Path]:
        inputs: list[object] = [config]
        with suppress(InputError):
            plan = planned()
            inputs.append(plan.output.templates)
            for data, options in (part for report in plan.reports for part in report.parts):
                inputs += [data, options.map_file if isinstance(options, TrendOptions) else None]
        return [path for path in inputs if isinstance(path, Path)]

    if not config.exists():
        planned()
    serve(lambda: build(planned()).folder.out, watched, port, terminal.say, "open" in flags)
