"""The scripts of --code print the report's numbers."""

import csv
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import ALGERIA

import fitreport

NAMES = ["=1+1", "it's \"x\"'); stop(); %s\\", "température;@SUM(1)"]


def printed(language, folder, tool):
    command = {
        "python": lambda: [sys.executable, folder / "reproduce.py"],
        "r": lambda: [tool("Rscript"), folder / "reproduce.R"],
        "matlab": lambda: [tool("octave"), "--quiet", "--no-history", folder / "reproduce.m"],
    }[language]()
    return subprocess.check_output(command, encoding="utf-8")


@pytest.mark.parametrize("language", ["python", "r", "matlab"])
@pytest.mark.parametrize("model", [{}, {"log": ["y", NAMES[0]], "no_intercept": True}])
def test_a_script_prints_the_reports_numbers(language, model, tool, tmp_path):
    data = pd.DataFrame(np.random.default_rng(4).uniform(1, 9, (30, 4)), columns=["y", *NAMES])
    data.iloc[0, 1] = data.iloc[5, 3] = np.nan
    report = fitreport.fit(data, y="y", code=language, **model)
    output = printed(language, report.write(tmp_path / "my site").parent, tool)
    expected = [
        value
        for fit in report.fits
        for value in (
            fit.slope.estimate,
            fit.terms[0].estimate * fit.intercept,
            fit.sse,
            fit.sst,
            fit.r_squared,
        )
    ]
    numbers = map(float, re.findall(r"^  \S+ = (\S+)$", output, re.M))
    assert list(numbers) == pytest.approx(expected, rel=1e-9)
    assert NAMES[1] in output


def test_only_the_fitted_rows_and_columns_are_written_and_no_formula(tmp_path):
    data = pd.read_csv(ALGERIA).rename(columns={"BUI": NAMES[0], "RH": NAMES[2]})
    data.loc[0, "FWI"] = np.nan
    page = fitreport.fit(data, y="FWI", x=[NAMES[0], NAMES[2]], code="r").write(tmp_path)
    header, *rows = csv.reader(page.with_name("reproduce.csv").read_text("utf-8").splitlines())
    assert (header, len(rows)) == (["FWI", "'=1+1", "température;'@SUM(1)"], 58)
    assert "This report includes the data" in page.read_text("utf-8")
