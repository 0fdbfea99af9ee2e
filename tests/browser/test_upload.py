import re

from playwright.sync_api import expect

from tests.browser.driver import settle
from tests.reading.helpers import FILES

HOSTILE = ["<script>x</script>", "**a**", "![i](u)", "=1+1"]


def open_upload(visit):
    page = visit("/")
    page.get_by_role("radio", name="Upload").click()
    return page


def card(page, side):
    return page.locator(f".st-key-upload-card-{side}")


def upload(page, side, name, data):
    expect(card(page, side)).to_be_visible()
    settle(page)
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    card(page, side).locator("input[type=file]").set_input_files(file)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_an_upload_outlives_page_changes_and_bad_files_but_not_a_new_file(visit):
    page = open_upload(visit)
    title = page.locator(".st-key-toolbar")
    upload(page, "A", "survey.csv", (FILES / "excel-fr.csv").read_bytes())
    choose(page, "Group column", "group")
    expect(title).to_contain_text("a (12 rows) against b (12 rows), on 2 columns")

    # The grid is a canvas, so its first cell is reached by position.
    page.get_by_role("button", name="Columns: 2 of 2").click()
    grid = page.get_by_role("dialog").get_by_test_id("stDataFrame")
    settle(page)
    grid.get_by_test_id("data-grid-canvas").wait_for()
    grid.click(position={"x": 12, "y": 48})
    expect(grid.locator("[role=gridcell]").first).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Space")
    expect(page.get_by_role("dialog").get_by_role("button", name="Reset")).to_be_enabled()
    page.get_by_role("button", name="Done").click()
    expect(title).to_contain_text("on 1 column")

    page.get_by_role("link", name="Learn").click()
    expect(title).to_have_count(0)
    page.get_by_role("link", name="Workbench").click()
    expect(title).to_contain_text("a (12 rows) against b (12 rows), on 1 column")

    upload(page, "A", "photo.csv", b"\x89PNG\r\n\x1a\n" + bytes(50))
    expect(card(page, "A")).to_contain_text("The file is a picture")
    expect(title).to_contain_text("a (12 rows)")

    upload(page, "A", "survey.csv", b"x,group\n" + b"1.5,a\n2.5,b\n3.5,a\n" * 3)
    # It shares too few columns to be a corrected file, so the choices have ended.
    expect(title).not_to_contain_text("12 rows")
    settle(page)
    choose(page, "Group column", "group")
    expect(title).to_contain_text("a (6 rows) against b (3 rows)")


def test_pasted_text_an_override_and_names_that_stay_text(visit):
    page = open_upload(visit)
    header = "\t".join(HOSTILE)
    page.get_by_role("button", name="Paste instead").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill(header + "\n1,234\tn/a\tn/a\t1\n2,500\t2\t3\t4" * 2)
    dialog.get_by_role("button", name="Use this table").click()
    expect(card(page, "A")).to_contain_text("4 rows, 4 columns")

    card(page, "A").get_by_role("button", name="Preview").click()
    expect(dialog).to_contain_text(re.compile(r"<script>x</script>.*read as 1234"))
    expect(dialog).to_contain_text("**a**")
    expect(dialog).to_contain_text("![i](u)")
    dialog.get_by_test_id("stDataFrame").hover()
    expect(dialog.get_by_role("button", name="Download as CSV")).to_have_count(0)
    expect(dialog.locator("img")).to_have_count(0)
    choose(page, "Decimal mark", "comma")
    expect(dialog).to_contain_text("tab-separated, decimal comma")
    expect(dialog.get_by_role("gridcell", name="1.234", include_hidden=True).first).to_be_attached()
