"""The browser's fit on a blank page. The benchmark of its level uses this too."""

from lstt_core.plots.live.problem import live_script

PVALUE = "([problem, total]) => new LiveNull(problem, total).done"


def live_page(browser, folder):
    """A page from a file, as a deck is, with the scripts of the browser's fit."""
    path = folder / "live.html"
    path.write_text(f'<meta charset="utf-8"><script>{live_script()}</script>', encoding="utf-8")
    page = browser.new_page()
    page.goto(path.as_uri())
    return page
