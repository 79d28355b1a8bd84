"""The pages in Chromium, offline: the dashboard, phones and print."""

import math

import pandas as pd
import pytest
from support import DATA

import fitreport

FIRES = pd.read_csv(DATA / "brazil-by-state.csv").pivot(
    index="year", columns="state", values="fires"
)
AVERAGE = FIRES.loc[1999:2016].mean()


@pytest.fixture
def visit(browser):
    contexts, errors = [], []

    def visit(file, fragment="", width=1200, **settings):
        contexts.append(
            browser.new_context(viewport={"width": width, "height": 800}, offline=True, **settings)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.on("requestfailed", lambda request: errors.append(request.url))
        page.goto(file.as_uri() + fragment)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []


def circles(page):
    script = "all => all.map(c => [c.dataset.place, +c.dataset.value, c.r.baseVal.value])"
    found = page.eval_on_selector_all("[data-place]", script)
    return pd.DataFrame(found, columns=["place", "value", "radius"]).set_index("place")


def assert_shows(page, expected):
    shown = circles(page)
    assert dict(shown["value"]) == pytest.approx(dict(expected))
    assert expected.idxmax() in page.locator(".standings li").first.inner_text()


def test_a_year_redraws_the_map_on_one_scale(visit, demo):
    page = visit(demo / "brazil" / "index.html")
    assert_shows(page, AVERAGE)
    seen = []
    for year in (2004, 2013, 1998):
        page.click(f'[data-year="{year}"]')
        assert_shows(page, FIRES.loc[year])
        assert page.url.endswith(f"#year={year}")
        seen.append(circles(page))
    everything = pd.concat(seen)
    scale = everything["radius"].max() / math.sqrt(everything["value"].max())
    expected = (scale * everything["value"] ** 0.5).clip(lower=2)
    assert list(everything["radius"]) == pytest.approx(list(expected), abs=0.02)
    assert "partial" in page.inner_text(".shown")
    page.click("button.average")
    assert_shows(page, AVERAGE)
    assert "#" not in page.url


def test_the_keyboard_reaches_years_and_places(visit, demo):
    page = visit(demo / "brazil" / "index.html", "#year=2010")
    assert_shows(page, FIRES.loc[2010])
    page.focus("button.play")
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    assert_shows(page, FIRES.loc[2011])
    page.keyboard.press("Tab")
    first, second = FIRES.loc[2011].nlargest(2).index
    assert page.inner_text(".readout") == f"{first}: {FIRES.loc[2011, first]:,}"
    page.keyboard.press("Enter")
    assert first in page.inner_text(".own")
    assert page.locator(".own circle").count() == 20
    page.keyboard.press("Tab")
    assert page.inner_text(".readout").startswith(second)


def test_play_goes_through_the_years_and_stops(visit, demo):
    page = visit(demo / "brazil" / "index.html", "#year=2015")
    page.click("button.play")
    page.wait_for_url("**#year=2017")
    page.wait_for_selector("button.play:has-text('Play')")
    assert_shows(page, FIRES.loc[2017])


def test_touch_and_hover(visit, demo):
    page = visit(demo / "brazil" / "index.html", width=375, has_touch=True)
    page.tap('[data-year="2007"]')
    page.tap('[data-place="Bahia"]')
    assert page.inner_text(".readout") == f"Bahia: {FIRES.loc[2007, 'Bahia']:,}"
    page.hover('[data-place="Acre"]')
    assert page.inner_text(".readout").startswith("Acre")


def test_without_a_script_the_still_map_shows(visit, demo):
    page = visit(demo / "brazil" / "index.html", java_script_enabled=False)
    assert page.is_visible(".dashboard img")
    assert not page.is_visible(".live")


@pytest.mark.parametrize("name", ["", "algeria", "brazil", "misread", "anscombe"])
def test_no_sideways_scrolling_on_a_phone(visit, demo, name):
    page = visit(demo / name / "index.html", width=375, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_single_file_stands_alone_and_fits_the_paper(visit, demo):
    page = visit(demo.parent / "all.html", width=670)
    assert page.locator("h1").count() == 4
    assert page.evaluate("[...document.images].every(image => image.naturalWidth == 1050)")
    page.click('[data-year="2004"]')
    assert_shows(page, FIRES.loc[2004])
    page.emulate_media(media="print")
    assert page.is_visible(".dashboard img")
    assert page.evaluate("document.documentElement.scrollWidth") == 670


def test_a_places_name_stays_text(visit, tmp_path):
    name = '</script><img src=x onerror="throw 1">'
    data = pd.DataFrame(
        {"at": [name, "B"] * 2, "year": [2000, 2000, 2001, 2001], "v": [4, 1, 5, 2]}
    )
    data = data.assign(lat=[1, 2] * 2, lon=[3, 4] * 2)
    report = fitreport.trend(data, value="v", year="year", by="at", lat="lat", lon="lon")
    page = visit(report.write(tmp_path))
    assert dict(circles(page)["value"]) == {name: 4.5, "B": 1.5}
    assert name in page.inner_text(".standings")


def test_a_notebook_shows_the_report(visit, tmp_path):
    report = fitreport.trend(
        DATA / "brazil-by-state.csv", value="fires", year="year", by="state", map="brazil"
    )
    (tmp_path / "cell.html").write_text("<meta charset=utf-8>" + report._repr_html_(), "utf-8")
    frame = visit(tmp_path / "cell.html").frames[1]
    frame.click("text=By state >> nth=0")
    frame.click('[data-year="2004"]')
    assert_shows(frame, FIRES.loc[2004])
