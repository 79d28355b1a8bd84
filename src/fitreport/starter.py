"""Write a first config from a table's own columns, and a workflow that deploys it."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import jinja2
import numpy as np

from fitreport.bundled import TEMPLATES
from fitreport.errors import InputError
from fitreport.options import Reading
from fitreport.read import Table, open_table
from fitreport.site.disk import create

CONFIG = Path("fitreport.toml")
MOST_PREDICTORS = 12


def init(data: Path | None, y: str | None, workflow: bool, reading: Reading) -> Iterator[str]:
    """Create the files in this folder, and say what was done. Without `data`, only the workflow."""
    if data is None and not (workflow and CONFIG.exists()):
        raise InputError("Name the table to start from: fitreport init FILE")
    root = next(
        (at for at in (Path.cwd(), *Path.cwd().parents) if (at / ".git").exists()), Path.cwd()
    )
    deploy = Path(os.path.relpath(root / ".github" / "workflows" / "fitreport.yml"))
    if data and os.path.lexists(CONFIG):
        alone = " For the workflow alone: fitreport init --workflow" if workflow else ""
        raise InputError(f"{CONFIG} already exists, and init never overwrites.{alone}")
    if workflow and os.path.lexists(deploy):
        raise InputError(f"{deploy} already exists, and init never overwrites.")
    if data:
        text, notes = _config(data, y, reading)
        create(CONFIG, text.encode())
        yield from notes
        yield f"Wrote {CONFIG}. Build it with: fitreport build"
    if workflow:
        source, folder = _own_source(), Path.cwd().relative_to(root).as_posix()
        create(deploy, _render("workflow.yml.j2", source=source, folder=folder).encode())
        yield f"Wrote {deploy}. Commit it with the config and the data, which it needs."
        yield "At GitHub, set Settings → Pages → Source to “GitHub Actions”."
        if not source:
            yield (
                "Also add the variable FITREPORT_SOURCE (Settings → Secrets and variables → "
                "Actions), with where to install fitreport from: git+https://…/fitreport.git"
            )


def _config(data: Path, y: str | None, reading: Reading) -> tuple[str, list[str]]:
    table = open_table(data, reading, None)
    usable, refusals = _usable_columns(table)
    if y is None and not usable:
        raise InputError(next(iter(refusals.values()), f"{table.name} has no numbers that vary."))
    target = table.resolve(y) if y else list(usable)[-1]
    has_y = _present(table, table.numbers(target).values)
    others = [name for name, has in usable.items() if name != target and (has & has_y).sum() > 2]
    if not others:
        raise InputError(
            next(
                iter(refusals.values()), f"{table.name} has no other numbers to fit “{target}” to."
            )
        )
    text = _render(
        "fitreport.toml.j2",
        title=data.stem,
        data=Path(
            os.path.relpath(data) if data.drive in ("", Path.cwd().drive) else data
        ).as_posix(),
        reading={key: value for key, value in reading.values().items() if value},
        y=target,
        x=others[:MOST_PREDICTORS],
        unused=[name for name in table.columns if name not in (target, *others[:MOST_PREDICTORS])],
    )
    return text, [f"Left out: {reason}" for reason in list(refusals.values())[:5]]


def _present(table: Table, values: np.ndarray) -> np.ndarray:
    return ~np.isnan(values) if table.selected is None else ~np.isnan(values) & table.selected


def _usable_columns(table: Table) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """The rows that each column of varying numbers has, and why others could not be read."""
    usable, refusals = {}, {}
    for name in (name for name in table.columns if table.kind(name) == "number"):
        try:
            values = table.numbers(name).values
        except InputError as error:
            refusals[name] = str(error)
            continue
        has = _present(table, values)
        if has.any() and values[has].min() < values[has].max():
            usable[name] = has
    return usable, refusals


def _own_source() -> str | None:
    """The public git URL that this copy was installed from. A bare name would be someone else's."""
    with suppress(metadata.PackageNotFoundError, LookupError, ValueError):
        origin = json.loads(metadata.distribution("fitreport").read_text("direct_url.json") or "")
        source = f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
        return source if re.fullmatch(r"git\+https://[\w./~-]+@\w+", source) else None
    return None


def _render(name: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / "starter"),
        finalize=_literal,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name).render(values)


def _literal(value: object) -> str:
    """JSON's strings and lists are also TOML's and YAML's."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
