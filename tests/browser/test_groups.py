import numpy as np
import pandas as pd
from playwright.sync_api import expect

from lstt_core import compare_groups, read_table
from tests.browser.driver import settle
from tests.browser.workbench import Workbench
from tests.frames import HOSTILE


def upload(page, frame, path, offer):
    frame.to_csv(path, index=False)
    page.locator(".st-key-upload-card-A input[type=file]").set_input_files(path)
    Workbench(page).press(offer)
    expect(page.locator(".verdict")).to_be_visible()


def click_point(page, number, key="groups-picture"):
    settle(page)
    point = page.locator(f".st-key-{key} .point").nth(number)
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()


def test_all_groups_then_a_pair_then_its_shuffles(visit, tmp_path):
    values = np.random.default_rng(0).normal(np.repeat([0, 0, 3], 25)).round(2)
    frame = pd.DataFrame({"site": np.repeat(HOSTILE[:3], 25), "<i>y": values})
    page = visit("/compare")
    upload(page, frame, tmp_path / "sites.csv", "Split by site")
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("Some of the 3 groups of 'site' differ")
    expect(verdict).to_contain_text("is in '<i>y'")
    expected = compare_groups(read_table(tmp_path / "sites.csv"), "site", rng=0)
    assert float(verdict.get_attribute("data-pvalue")) == expected.pvalue
    expect(page.locator(".st-key-groups-picture .yaxislayer-above")).to_contain_text(HOSTILE[0])

    click_point(page, 1)
    first, second = expected.ranking[1].first, expected.ranking[1].second
    expect(verdict.locator("h1")).to_have_text(f"{first} and {second} differ")
    page.get_by_role("button", name="Watch the shuffles").click()
    expect(Workbench(page).player).to_be_visible()


def test_periods_and_a_pair_of_them(visit, tmp_path):
    days = pd.date_range("2023-01-01", "2023-12-31")
    level = np.random.default_rng(0).normal(2.0 * (days.quarter == 4)).round(2)
    page = visit("/compare")
    other = np.random.default_rng(1).normal(size=len(days)).round(2)
    frame = pd.DataFrame({"day": days, "quarter": days.quarter, "level": level, "<i>y": other})
    upload(page, frame, tmp_path / "t.csv", "Cut day into periods")
    expect(page.locator(".verdict h1")).to_contain_text("From October on, level is")
    expect(page.locator(".notes")).to_contain_text("'quarter' (only a restatement of the calendar)")

    click_point(page, 12, "changes")
    expect(page.locator(".st-key-periods-cell h2")).to_have_text("<i>y over time")
    Workbench(page).press("Open January and March as two tables")
    found = "No difference found in <i>y between January and March"
    expect(page.locator(".verdict h1")).to_have_text([found])
    expect(page.locator(".finding h3")).to_have_text(["<i>y", "level"])
    Workbench(page).press("Back to all months")
    expect(page.locator(".verdict h1")).to_contain_text("From October on")


def test_the_address_restores_all_groups_of_an_example(visit):
    page = visit("/compare?data=example&example=penguins&groups=all&against=Gentoo&v=1")
    expect(page.locator(".verdict h1")).to_have_text("2 of 2 groups differ from Gentoo")
    settle(page)
    assert "against=Gentoo" in page.url
