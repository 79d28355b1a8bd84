"""Seeded tables for the benchmarks, made once and kept in the temporary folder."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

FOLDER = Path(tempfile.gettempdir(), "fitreport-benchmarks")
DATA = Path(__file__).parents[1] / "data"


def measurements(rows: int, predictors: int, groups: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(rows + predictors)
    xs = random.normal(50, 10, (predictors, rows))
    y = np.linspace(1, 0.1, predictors) @ xs + random.normal(0, 8, rows)
    frame = pd.DataFrame({"y": y, **{f"x{i}": x for i, x in enumerate(xs, 1)}}).round(4)
    if groups:
        frame["site"] = pd.Categorical.from_codes(
            random.integers(groups, size=rows), [f"site {i}" for i in range(groups)]
        )
    return frame


def events(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(rows)
    states = pd.read_csv(DATA / "brazil-by-state.csv")["state"].unique()
    days = np.datetime64("2000-01-01") + np.sort(random.integers(7305, size=rows))
    return pd.DataFrame(
        {
            "day": pd.array(pa.array(days), dtype=pd.ArrowDtype(pa.date32())),
            "state": pd.Categorical.from_codes(random.integers(len(states), size=rows), states),
            "area": random.lognormal(3, 1, rows).round(2),
        }
    )


def _clean(frame: pd.DataFrame, path: Path) -> None:
    table = pa.Table.from_pandas(frame)
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def _flawed(frame: pd.DataFrame, path: Path) -> None:
    """A clean file with a word in place of a number on five lines."""
    _clean(frame, path)
    lines = path.read_bytes().split(b"\n")
    for line in np.linspace(10, len(lines) - 10, 5).astype(int):
        lines[line] = b"oops," + lines[line].partition(b",")[2]
    path.write_bytes(b"\n".join(lines))


WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": _clean,
    "flawed.csv": _flawed,
    "european.csv": lambda frame, path: frame.to_csv(path, sep=";", decimal=",", index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path, index=False),
}


def saved(make: Callable[..., pd.DataFrame], *size: int, form: str = "csv") -> Path:
    path = FOLDER / f"{make.__name__}-{'-'.join(map(str, size))}.{form}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        unfinished = path.with_name(f"unfinished-{path.name}")
        WRITERS[form](make(*size), unfinished)
        unfinished.rename(path)
    return path
