"""Years, months, and which years are complete."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import CASES, DATA

import fitreport

BY_MONTH = {"value": "value", "year": "year", "month": "month"}


def trend(data, **options):
    return fitreport.trend(data, **options).trends[0]


def yearly(values, **options):
    data = pd.DataFrame({"year": 2000 + np.arange(len(values)), "value": values})
    return trend(data, value="value", year="year", **options)


def monthly(values):
    index = np.arange(len(values))
    return pd.DataFrame({"year": 2000 + index // 12, "month": index % 12 + 1, "value": values})


def partial(found):
    return {year.year: year.partial_reason for year in found.yearly if not year.complete}


@pytest.mark.parametrize(
    ("column", "slope", "p", "direction", "peak"),
    [
        ("fires", 683.5727554179568, 0.7965326400170948, "none", 9),
        ("fires_dot_as_decimal", 570.1238823529415, 0.00733580396979851, "up", 10),
    ],
)
def test_brazil_read_rightly_and_wrongly(column, slope, p, direction, peak):
    found = trend(DATA / "brazil-by-month.csv", value=column, year="year", month="month")
    assert (found.slope, found.p) == pytest.approx((slope, p))
    assert (found.direction, found.peak_month, list(partial(found))) == (
        direction,
        peak,
        [1998, 2017],
    )


def test_mann_kendall_agrees_with_r():
    # cor.test(1:12, values, method = "kendall", exact = FALSE, continuity = TRUE)
    assert yearly([3, 5, 5, 4, 8, 7, 7, 9, 6, 12, 11, 11]).mann_kendall_p == pytest.approx(
        0.0037247475560906
    )


@given(st.integers(0, 9999), st.integers(2, 40), st.floats(-0.5, 0.5))
def test_the_direction_follows_the_two_tests(seed, years, slope):
    values = 50 + slope * np.arange(years) + np.random.default_rng(seed).normal(size=years)
    found, line = yearly(values), stats.linregress(np.arange(years), values)
    assert found.slope == pytest.approx(line.slope)
    assert found.theil_sen_slope == pytest.approx(stats.theilslopes(values).slope)
    agreeing = int(line.pvalue < 0.05) + (found.mann_kendall_p < 0.05)
    expected = ["none", "unclear", "up" if line.slope > 0 else "down"][agreeing]
    assert found.direction == (expected if years >= 5 else "unclear")


def test_a_year_without_its_usual_months_is_partial():
    options = {"value": "fires", "year": "year", "month": "month"}
    assert 2010 in partial(trend(CASES / "gap-year.csv", **options))
    assert partial(trend(CASES / "gap-year.csv", partial="none", **options)) == {}


def test_opening_zeros_are_partial_unless_they_are_the_season():
    values = np.full(72, 50.0)
    values[:4] = 0
    assert partial(trend(monthly(values), **BY_MONTH)) == {2000: "zero_months"}
    values[24:28] = 0
    assert partial(trend(monthly(values), **BY_MONTH)) == {}


def test_daily_data_that_stops_early_is_partial_but_a_recorded_season_is_not():
    days = pd.DataFrame({"day": pd.date_range("2010-01-02", "2016-12-10"), "value": 1.0})
    assert partial(trend(days, value="value", date="day")) == {2016: "ends_early"}
    summers = days[days["day"].dt.month.between(6, 9)]
    assert partial(trend(summers, value="value", date="day")) == {}


def test_no_peak_month_from_noise_growth_or_the_lengths_of_months():
    noise = np.random.default_rng(0).normal(size=120)
    assert trend(monthly(100 + 5 * noise), **BY_MONTH).peak_month is None
    assert trend(monthly(100 + np.arange(120) + noise / 10), **BY_MONTH).peak_month is None
    days = pd.DataFrame({"day": pd.date_range("2010-01-01", "2019-12-31"), "value": 7})
    assert trend(days, value="value", date="day").peak_month is None


def test_means_of_daily_rows_agree_with_pandas():
    file = CASES / "daily-mean.csv"
    found, data = (
        trend(file, value="level", date="day", agg="mean"),
        pd.read_csv(file, parse_dates=["day"]),
    )
    means = data.groupby(data["day"].dt.year)["level"].mean()
    assert [year.value for year in found.yearly] == pytest.approx(list(means))
    assert (found.peak_month, list(partial(found))) == (3, [2011, 2019])


@pytest.mark.parametrize("values", [[5], [5, 6], [1, 2, 3, 4], [0] * 8, list(range(8))])
def test_short_and_flat_records_still_get_a_report(values, tmp_path):
    data = pd.DataFrame({"year": 2000 + np.arange(len(values)), "value": values})
    text = fitreport.trend(data, value="value", year="year").write(tmp_path).read_text("utf-8")
    assert ("No trend can be judged" in text) == (len(values) < 5)
    assert (" rose " in text) == (values == list(range(8)))


def test_a_partial_year_that_is_not_in_the_data_is_refused():
    with pytest.raises(fitreport.InputError, match="2000 to 2005"):
        yearly(range(6), partial=1999)


def test_a_year_that_lacks_most_of_its_days_is_partial():
    days = pd.DataFrame({"day": pd.date_range("2012-01-01", "2021-12-31"), "value": 100})
    thinned = days[(days["day"].dt.year < 2020) | (days["day"].dt.day <= 8)]
    found = trend(thinned, value="value", date="day")
    assert (list(partial(found)), found.direction) == ([2020, 2021], "none")


def test_unevenly_covered_years_temper_the_headline():
    data = monthly(np.full(144, 10.0)).query("year < 2005 or month not in (6, 7, 8)")
    report = fitreport.trend(data, **BY_MONTH)
    assert "uneven_years" in [finding.code for finding in report.trends[0].findings]
    assert "not covered alike" in repr(report)


def test_in_a_log_of_events_an_empty_month_is_zero():
    offsets = np.random.default_rng(1).integers(0, 3652, 60)
    events = pd.DataFrame({"day": np.datetime64("2010-01-01") + offsets, "value": 1})
    found = trend(events, value="value", date="day", partial="none")
    assert sum(month.mean for month in found.monthly) == pytest.approx(60 / 10)


def test_a_place_that_loses_months_gets_no_trend_from_that():
    season = monthly(np.tile([0, 1, 4, 8, 12, 16, 18, 17, 13, 8, 4, 1], 12))
    summers = season.query("year < 2008 or 5 <= month <= 9")
    data = pd.concat([season.assign(place="A"), summers.assign(place="B")])
    found = trend(data, by="place", agg="mean", **BY_MONTH)
    assert [group.slope for group in found.groups] == [0, 0]
    assert "changing_places" in [finding.code for finding in found.findings]
