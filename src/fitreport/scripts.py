"""A script that reproduces the fitted lines from first principles, and the rows that it reads."""

import csv
import io
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

import jinja2
import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from fitreport.bundled import TEMPLATES

Language = Literal["python", "matlab", "r"]


class Pair(NamedTuple):
    y: str
    x: str
    log_y: bool
    log_x: bool


class Reproduction(NamedTuple):
    script_name: str
    script: str
    rows_name: str
    rows: bytes


def _double_quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _single_quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


# Each language's suffix, and its way to write a string. Names enter a script in no other way.
_LANGUAGES: Mapping[Language, tuple[str, Callable[[str], str]]] = {
    "python": ("py", _double_quoted),
    "r": ("R", _double_quoted),
    "matlab": ("m", _single_quoted),
}


def reproduce(
    language: Language,
    stem: str,
    columns: Mapping[str, NDArray[np.float64]],
    pairs: Sequence[Pair],
    intercept: bool,
) -> Reproduction:
    """The script finds each column by its position."""
    suffix, quoted = _LANGUAGES[language]
    positions = {name: position for position, name in enumerate(columns)}

    def side(name: str, logged: bool) -> dict[str, object]:
        return {
            "column": positions[name],
            "logged": logged,
            "name": f"log({name})" if logged else name,
        }

    loader = jinja2.FileSystemLoader(TEMPLATES / "scripts")
    environment = jinja2.Environment(loader=loader, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["quoted"] = lambda text: quoted(_printable(text))
    script = environment.get_template(f"reproduce.{suffix}.j2").render(
        rows=f"{stem}.csv",
        pairs=[(side(pair.x, pair.log_x), side(pair.y, pair.log_y)) for pair in pairs],
        intercept=intercept,
    )
    return Reproduction(f"{stem}.{suffix}", script, f"{stem}.csv", _rows(columns))


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _rows(columns: Mapping[str, NDArray[np.float64]]) -> bytes:
    # A spreadsheet would run a cell that starts with one of these, whichever separator it assumes.
    names = [re.sub(r"(^|;)(?=[\s\"]*[=+@-])", r"\1'", _printable(name)) for name in columns]
    csv.writer(header := io.StringIO(), lineterminator="\n").writerow(names)
    table = pa.table(list(columns.values()), names=names)
    pyarrow.csv.write_csv(table, body := io.BytesIO(), pyarrow.csv.WriteOptions(False))
    return header.getvalue().encode() + body.getvalue().replace(b"nan", b"NaN")
