"""Rankings are made on shared rows, and differences are tested."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests
from support import ALGERIA, CASES

import fitreport


def wide(columns, rows=120):
    random = np.random.default_rng(columns)
    y = random.normal(size=rows)
    noise = np.linspace(0.5, 6, columns)
    return pd.DataFrame(
        {"y": y} | {f"c{i}": y + random.normal(0, s, rows) for i, s in enumerate(noise)}
    )


def test_williams_test_agrees_with_r():
    tests = fitreport.fit(ALGERIA, y="FWI").comparisons
    assert [(t.a, t.b) for t in tests] == [
        ("BUI", "Temperature"),
        ("BUI", "RH"),
        ("Temperature", "RH"),
    ]
    assert [t.t for t in tests] == pytest.approx(
        [4.04628739798604, 4.76362033530782, 1.69146821007269]
    )
    holm = [0.000322234867428454, 4.16264723976285e-05, 0.0963059091942523]
    assert [t.p_holm for t in tests] == pytest.approx(holm)


def test_holm_agrees_with_statsmodels():
    tests = fitreport.fit(wide(8), y="y").comparisons
    want = multipletests([test.p for test in tests], method="holm")[1]
    assert [test.p_holm for test in tests] == pytest.approx(list(want))


def test_fits_are_ranked_on_the_rows_they_share():
    file = CASES / "different-rows.csv"
    report = fitreport.fit(file, y="y", x=["a", "b"])
    (ranking,) = report.rankings
    assert report.fits[0].r_squared > report.fits[1].r_squared
    assert (ranking.order, ranking.n) == (("b", "a"), 100)
    shared = pd.read_csv(file).dropna().corr()["y"] ** 2
    assert ranking.r_squared == pytest.approx((shared["b"], shared["a"]))


def test_a_mostly_empty_column_is_ranked_only_when_named():
    data = wide(3)
    data.loc[10:, "c2"] = np.nan
    report = fitreport.fit(data, y="y")
    assert len(report.fits) == 3
    assert (report.rankings[0].order, report.rankings[0].n) == (("c0", "c1"), 120)
    assert fitreport.fit(data, y="y", x=["c0", "c2"]).rankings[0].n == 10


def test_predictors_that_share_no_rows_are_not_ranked(tmp_path):
    data = wide(2)
    data.loc[:59, "c0"] = data.loc[60:, "c1"] = np.nan
    report = fitreport.fit(data, y="y", x=["c0", "c1"])
    assert report.rankings == ()
    assert "too few rows to be ranked" in report.write(tmp_path).read_text("utf-8")


def test_one_predictor_in_two_units_is_a_tie():
    (test,) = fitreport.fit(CASES / "collinear.csv", y="sales").comparisons
    assert test.p is None


def test_many_predictors_are_compared_only_with_the_best():
    report = fitreport.fit(wide(1200, rows=40), y="y")
    assert len(report.comparisons) == 1199
    assert {test.a for test in report.comparisons} == {report.rankings[0].order[0]}
    with pytest.raises(fitreport.InputError, match="too many to draw"):
        report._repr_html_()
