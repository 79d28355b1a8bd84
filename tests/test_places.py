"""Placing names, ranking places, and the still map."""

import json

import numpy as np
import pandas as pd
import pytest
from support import CASES, DATA

import fitreport

OPTIONS = {"value": "count", "year": "year", "by": "state"}


def table(names, years=6):
    rows = [
        (name, 2000 + year, 10 * (i + 1) + year)
        for i, name in enumerate(names)
        for year in range(years)
    ]
    return pd.DataFrame(rows, columns=["state", "year", "count"])


def groups(report):
    return {group.name: group for group in report.trends[0].groups}


def text(report, folder):
    return report.write(folder).with_name("report.md").read_text("utf-8")


def test_brazils_states_are_placed_and_ranked():
    file = DATA / "brazil-by-state.csv"
    report = fitreport.trend(
        file, value="fires", year="year", by="state", map="brazil", partial=[1998, 2017]
    )
    means = pd.read_csv(file).query("1998 < year < 2017").groupby("state")["fires"].mean()
    assert {name: g.yearly_mean for name, g in groups(report).items()} == pytest.approx(dict(means))
    assert list(groups(report))[:3] == ["Mato Grosso", "Pará", "Maranhão"]
    assert (groups(report)["São Paulo"].rank, report.trends[0].unplaced) == (14, ())


def test_names_are_matched_exactly_or_not_at_all(tmp_path):
    report = fitreport.trend(CASES / "state-names.csv", map="Brazil", **OPTIONS)
    latitudes = {name: group.lat for name, group in groups(report).items()}
    known = {"MT": -12.9, "SAO PAULO": -22.3, "para": -4.0, "Paraná": -24.6, "Rio": None}
    assert latitudes == pytest.approx(known, abs=0.5)
    assert "Rio de Janeiro, Rio Grande do Norte or Rio Grande do Sul" in text(report, tmp_path)


def test_two_spellings_of_a_state_are_one_place():
    data = table(["Mato Grosso", "Acre"])
    data.loc[:1, "state"] = "MT"
    found = groups(fitreport.trend(data, map="brazil", **OPTIONS))
    assert (list(found), found["Mato Grosso"].yearly_mean) == (["Acre", "Mato Grosso"], 12.5)


def test_places_under_one_name_are_counted_but_not_ranked(tmp_path):
    data = table(["Acre", "Bahia", "Pará", "Paraíba", "Paraíba"])
    report = fitreport.trend(data, map="brazil", **OPTIONS)
    merged = groups(report)["Paraíba"]
    assert (merged.rank, merged.lat, report.trends[0].yearly[0].value) == (None, None, 150)
    assert [finding.code for finding in report.trends[0].findings] == ["merged_places"]
    assert "leaving aside “Paraíba”" in text(report, tmp_path)


def test_a_place_that_enters_the_record_is_a_finding():
    data = table(["A", "B"], 8).query("state == 'A' or year > 2003")
    findings = {f.code: f for f in fitreport.trend(data, **OPTIONS).trends[0].findings}
    assert findings["changing_places"].names == ("B",)
    assert findings["changing_places"].slope == pytest.approx(1)


def test_regions_of_your_own(tmp_path):
    def square(name, x):
        ring = [[x, 50], [x + 2, 50], [x + 2, 52], [x, 52], [x, 50]]
        return {
            "properties": {"shire": name},
            "geometry": {"type": "Polygon", "coordinates": [ring]},
        }

    file = tmp_path / "shires.geojson"
    file.write_text(
        json.dumps({"features": [square("West", 0), square("Twin", 2), square("Twin", 4)]})
    )
    report = fitreport.trend(table(["west", "Twin"]), map=file, **OPTIONS)
    assert (groups(report)["west"].lat, groups(report)["west"].lon) == (51, 1)
    assert report.trends[0].unplaced == ("Twin",)
    assert "figures/map-count.png" in text(report, tmp_path / "site")
    file.write_text("[1, 2]")
    with pytest.raises(fitreport.InputError, match="not GeoJSON"):
        fitreport.trend(table(["west"]), map=file, **OPTIONS)


def test_coordinates_with_negative_and_missing_values(tmp_path):
    data = table(["A", "B", "C"]).assign(
        lat=np.repeat([-17, -18, np.nan], 6), lon=np.repeat([179, -179, 0], 6)
    )
    data.loc[data["state"] == "A", "count"] *= -1
    report = fitreport.trend(data.drop(7), lat="lat", lon="lon", **OPTIONS)
    assert report.trends[0].unplaced == ("C",)
    written = text(report, tmp_path)
    assert "Blue circles are below zero. An empty ring has no value." in written
    with pytest.raises(fitreport.InputError, match="--lat needs degrees"):
        fitreport.trend(data, lat="lon", lon="lat", **OPTIONS)


def test_groups_without_a_map_get_small_multiples(tmp_path):
    assert "figures/groups-count.png" in text(
        fitreport.trend(table(["A", "B"]), **OPTIONS), tmp_path
    )
