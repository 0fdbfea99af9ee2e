"""Nothing that a visitor loaded or chose is lost, and no result belongs to something else."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import settle
from tests.browser.test_upload import card, upload
from tests.browser.workbench import Workbench

FEW = "/compare?data=upload&shuffles=99&v=1"
PROSE = b"Dear all\nHere is the table\nIt has two arms\nPlease check it\nThanks\n"


def trial(seed=0, rows=60):
    """Only `dose` differs between the arms."""
    rng = np.random.default_rng(seed)
    arm = np.arange(rows) % 3
    numbers = {"dose": rng.normal(3 * arm, 2), "age": rng.normal(50, 9, rows)}
    table = pd.DataFrame(numbers).round(2).assign(arm=np.array(["a", "b", "c"])[arm])
    return table.to_csv(index=False).encode()


def open_trial(visit):
    page = visit(FEW)
    upload(page, "A", "trial.csv", trial())
    page.get_by_role("button", name="Split by arm").click()
    page.get_by_role("radio", name="P against Q").click()
    expect(page.locator(".verdict h1")).to_have_text("arm = a and arm = b differ")
    settle(page)
    return page


def open_grid(page):
    page.get_by_text("Columns: which are compared").click()
    grid = page.locator(".st-key-user-grid-plan").get_by_test_id("stDataFrame")
    grid.get_by_test_id("data-grid-canvas").wait_for()
    grid.click(position={"x": 12, "y": 48})
    expect(grid.locator("[role=gridcell]").first).to_have_attribute("aria-selected", "true")
    return grid


def run_code(page, folder, monkeypatch):
    """The p of the screen's Python lines, and the p on the screen."""
    settle(page)
    page.get_by_role("button", name=re.compile("Code$")).click()
    code, scope = page.get_by_role("dialog").locator("code").inner_text(), {}
    page.keyboard.press("Escape")
    monkeypatch.chdir(folder)
    exec(code, scope)
    return scope["result"].pvalue, float(page.locator(".verdict").get_attribute("data-pvalue"))


def test_a_tick_moves_nothing_and_outlasts_groups_options_and_files(visit):
    page = open_trial(visit)
    grid, tally = open_grid(page), page.locator(".section").first
    grid.evaluate(
        """grid => { window.tops = new Set();
            setInterval(() => tops.add(grid.getBoundingClientRect().top), 10); }"""
    )
    page.keyboard.press("Space")
    expect(tally).to_contain_text(" of 1 differ")
    settle(page)
    assert page.evaluate("tops.size") == 1 and grid.is_visible()

    def assert_kept(sides):
        expect(page.locator(".sides")).to_contain_text(re.compile(sides, re.S))
        expect(page.locator(".finding h3")).to_have_text(["age"])
        settle(page)

    Workbench(page).choose_sides("c")
    assert_kept("arm = c.*arm = b")
    card(page, "A").get_by_role("button", name="Preview").click()
    page.get_by_label("Skip rows at the bottom").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("57 rows")
    page.get_by_role("button", name="Done").click()
    assert_kept("arm = c.*19 rows")
    upload(page, "A", "corrected.csv", trial(1, 90))
    assert_kept("arm = c.*30 rows")
    expect(page.get_by_role("button", name="Go back")).to_have_count(0)

    for name in ("letter.txt", "second-letter.txt"):
        upload(page, "A", name, PROSE)
        expect(card(page, "A")).to_contain_text(name)
        expect(page.locator(".verdict")).to_have_count(0)
    page.get_by_role("button", name="Go back to corrected.csv").click()
    assert_kept("arm = c.*30 rows")


@pytest.mark.parametrize("screen", ["Compare tables", "Learn"])
def test_a_reload_asks_first_and_then_says_that_the_upload_is_gone(visit, screen):
    page, asked = open_trial(visit), []
    page.get_by_role("link", name=screen).click()
    expect(page).to_have_title(re.compile(screen))
    settle(page)
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    settle(page)
    if screen == "Learn":
        page.get_by_role("link", name="Workbench").click()
    expect(page.get_by_text("The uploaded tables are gone")).to_be_visible()
    expect(page.locator(".verdict")).to_have_count(0)
    page.reload()
    assert asked == ["beforeunload"]


def test_the_door_and_the_address_of_compare_tables(visit):
    page = visit("/")
    Workbench(page).finish()
    page.get_by_role("link", name="Compare tables").click()
    page.get_by_role("button", name="Do people spend more at dinner?").click()
    expect(page.locator(".finding h3")).to_have_count(2)
    steps = page.evaluate("history.length")
    open_grid(page)
    page.keyboard.press("Space")
    expect(page.locator(".finding h3")).to_have_text(["tip"])
    pvalue = page.locator(".verdict").get_attribute("data-pvalue")
    assert page.evaluate("history.length") == steps
    settle(page)
    page.go_back()
    expect(page.locator(".st-key-door")).to_be_visible()
    expect(page.get_by_text("The uploaded tables are gone")).to_have_count(0)
    settle(page)
    page.go_forward()
    expect(page.locator(".finding h3")).to_have_text(["tip"])
    settle(page)
    page.reload()
    expect(page.locator(".finding h3")).to_have_text(["tip"])
    expect(page.locator(".verdict")).to_have_attribute("data-pvalue", pvalue)


def test_the_door_chooses_nothing_and_the_workbench_reloads_an_example_and_a_drawing(visit):
    bench = Workbench(page := visit("/compare"))
    expect(page.locator(".st-key-door")).to_be_visible()
    page.get_by_role("link", name="Workbench").click()
    title = page.locator(".st-key-toolbar")
    expect(title).to_contain_text("Shift")
    page.get_by_role("radio", name="Examples").click()
    bench.choose("Table", "Iris")
    expect(page).to_have_url(re.compile("example=iris"))
    page.reload()
    expect(title).to_contain_text("versicolor (50 rows)")

    page.get_by_role("radio", name="Draw").click()
    bench.press("Spray")
    page.locator(".pad canvas").click(position={"x": 40, "y": 40})
    expect(page).to_have_url(re.compile(r"data=draw&p=[\w-]"))
    page.reload()
    expect(page.locator(".pad p")).to_have_text("1 of P and 0 of Q.")


def test_the_code_gives_the_p_of_namesakes_copies_and_pastes(visit, tmp_path, monkeypatch):
    page, files = visit(FEW), []
    for seed, folder in enumerate("AB"):
        (tmp_path / folder).mkdir()
        files.append(tmp_path / folder / "export.csv")
        files[-1].write_bytes(trial(seed))
    card(page, "A").locator("input[type=file]").set_input_files(files)
    expect(page.locator(".verdict")).to_be_visible()
    ran, shown = run_code(page, tmp_path, monkeypatch)
    assert ran == shown < 1

    card(page, "B").get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Split by arm").click()
    page.get_by_role("radio", name="P against Q").click()
    expect(page.locator(".sides")).to_contain_text("arm = a")
    upload(page, "A", "copy.csv", files[0].rename(tmp_path / "copy.csv").read_bytes())
    expect(card(page, "A").get_by_test_id("stText").first).to_have_text("copy.csv")
    ran, shown = run_code(page, tmp_path, monkeypatch)
    assert ran == shown

    page.get_by_role("button", name="Paste instead").click()
    page.get_by_role("dialog").get_by_role("textbox").fill(trial(2).decode())
    page.get_by_role("button", name="Use this table").click()
    expect(page.locator(".sides")).to_contain_text("pasted-B.txt")
    settle(page)
    card(page, "B").get_by_role("button", name="Preview").click()
    Workbench(page).download("Save this file").rename(tmp_path / "pasted-B.txt")
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    ran, shown = run_code(page, tmp_path, monkeypatch)
    assert ran == shown


def test_too_large_a_paste_says_to_upload_a_file(visit):
    page = visit("/compare", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Paste instead").click()
    box = page.get_by_role("dialog").get_by_role("textbox")
    box.fill("kept")
    page.evaluate("navigator.clipboard.writeText('1.5\\t2.5\\n'.repeat(3.3e6))")
    box.press("Control+v")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("as a file, and upload")
    expect(box).to_have_value("kept")


def test_the_server_keeps_no_copy_of_a_replaced_upload(visit, server):
    page = open_trial(visit)
    upload(page, "A", "corrected.csv", trial(1))
    # The uploader shows the new name before the server has taken the file.
    expect(card(page, "A")).not_to_contain_text("trial.csv")
    expect(card(page, "A")).to_contain_text("corrected.csv")
    metrics = page.request.get(f"{server.url}/_stcore/metrics?families=cache_memory_bytes").text()
    assert "cache_memory_bytes" in metrics
    assert not re.search(r'"UploadedFileManager".*\} [1-9]', metrics)


def test_a_paused_run_says_so_and_continues(visit):
    page = visit("/compare?data=generate&m=2000&n=2000&d=8&test=classic&shuffles=9999&v=1")
    page.get_by_role("button", name="Compare", exact=True).click()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_text("Paused, with about")).to_be_visible()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Comparing, with about")).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
