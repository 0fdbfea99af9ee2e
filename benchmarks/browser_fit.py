"""The browser's own p: its level, and how long a deck takes for it after a drag.

The results are in docs/validation.md. It needs Chromium on the PATH.
"""

import os
import tempfile
from pathlib import Path

import click
import numpy as np
import psutil
from playwright.sync_api import Browser
from scipy.stats import binomtest

from lstt_core.deck.page import deck_page
from lstt_core.deck.talk import read_talk
from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.live.problem import live_problem
from lstt_core.samples.samples import as_samples
from lstt_core.stats.classic import ClassicStatistic
from tests.browser.deck import drag, open_deck
from tests.browser.driver import chromium
from tests.browser.live import PVALUE, live_page

LINK = "http://127.0.0.1:8501/?scenario=shift&m=100&n=100&shuffles=499&v=1"
# From the release of the mouse to the verdict: the times of the screen's frames.
WATCH = """() => {
    window.frameTimes = new Promise((resolve) => addEventListener("pointerup", () => {
        const times = [performance.now()];
        const tick = () => {
            times.push(performance.now());
            if (document.querySelector(".player").dataset.state === "finished") resolve(times);
            else requestAnimationFrame(tick);
        };
        requestAnimationFrame(tick);
    }, {once: true}));
}"""


def level(browser: Browser, folder: Path, trials: int, rows: int, shuffles: int) -> None:
    """Every second trial has one column, and the others two."""
    page, rng, rejected, agreed = live_page(browser, folder), np.random.default_rng(0), 0, 0
    for trial in range(trials):
        test = ClassicStatistic(as_samples(*rng.normal(size=(2, rows, 1 + trial % 2))), trial)
        pvalue = page.evaluate(PVALUE, [live_problem(test), shuffles])
        rejected += pvalue <= 0.05
        agreed += pvalue == PermutationRun(test).result(shuffles).pvalue
    low, high = binomtest(rejected, trials).proportion_ci()
    click.echo(
        f"P = Q, {rows} rows a side, {shuffles} shuffles: {rejected} of {trials:,} trials reject "
        f"at 0.05 ({low:.3f} to {high:.3f}). p equals Python's in {agreed:,}."
    )


def _processor_seconds() -> float:
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def after_a_drag(browser: Browser, folder: Path, rounds: int) -> None:
    (talk := folder / "talk.md").write_text(LINK)
    (deck := folder / "talk.html").write_text(deck_page(read_talk(talk)), encoding="utf-8")
    page, _ = open_deck(browser, deck, (1366, 768))
    page.keyboard.press("f")
    for _ in range(rounds):
        page.wait_for_selector('.player[data-state="finished"]')
        page.evaluate(WATCH)
        before = _processor_seconds()
        drag(page, "P", -15)
        gaps = np.diff(page.evaluate("frameTimes"))
        click.echo(
            f"499 shuffles at 100 rows a side: {gaps.sum() / 1000:.1f} s, at "
            f"{1000 / gaps.mean():.0f} frames a second, the longest {gaps.max():.0f} ms. The "
            f"browser used {_processor_seconds() - before:.1f} s of processor, and the load is "
            f"{psutil.getloadavg()[0]:.1f} on {os.cpu_count()} cores."
        )


@click.command()
@click.option("--trials", default=1000, show_default=True, help="For the level; 0 skips it.")
@click.option("--rows", default=15, show_default=True, help="In each sample, for the level.")
@click.option("--shuffles", default=99, show_default=True, help="For the level.")
@click.option("--drags", default=3, show_default=True, help="For the time; 0 skips it.")
def main(trials: int, rows: int, shuffles: int, drags: int) -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        if drags:
            after_a_drag(browser, Path(folder), drags)
        if trials:
            level(browser, Path(folder), trials, rows, shuffles)


if __name__ == "__main__":
    main()
