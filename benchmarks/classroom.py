"""A class on one server: many visitors at once, each with their own data and seed.

python -m benchmarks.classroom [--root CHECKOUT]

The visitors speak the browser's protocol without drawing anything, because thirty browsers on
the server's own cores would measure the browsers. They ask for pictures as often as a browser
may. One real browser then shows that work stops when a visitor leaves. Any error, or any p other
than the library's, ends the run with a failure.
"""

import json
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from threadpoolctl import threadpool_limits
from websockets.sync.client import ClientConnection, connect

from lstt_core import lstt
from lstt_core.scenarios import SCENARIOS
from lstt_core.workbench.sources import Generated
from lstt_core.workbench.view import Settings, View
from tests.browser.driver import ROOT, Server, chromium, serve

# The later waves are there to show the memory, and need no long runs.
SHORT_RUN = 99
LONG_RUN = "m=1000&n=1000&d=10&shuffles=9999&v=1"
# As SURFACE_GAP_MS and DELIVERIES_PER_PICTURE in the stage's script.
PICTURE_SECONDS, DELIVERIES_PER_PICTURE = 0.35, 3
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Visit:
    view: View
    observed: float
    pvalue: float
    seconds: dict[str, float]


def view_of(seed: int, effect: float, shuffles: int) -> View:
    return View(
        Generated("shift", 100, 100, 2, effect, seed), Settings(shuffles=shuffles, seed=seed)
    )


def query_of(view: View) -> str:
    """Only keys that every release knows."""
    source, settings = view.source, view.settings
    assert isinstance(source, Generated)
    return (
        f"effect={source.effect}&data_seed={source.seed}&shuffles={settings.shuffles}"
        f"&seed={settings.seed}&v=1"
    )


def load_page(socket: ClientConnection, view: View) -> dict[str, Any]:
    """Run the page to its end, and return the player's data."""
    request = BackMsg()
    request.rerun_script.query_string = query_of(view)
    socket.send(request.SerializeToString())
    player: dict[str, Any] = {}
    while True:
        received = socket.recv(timeout=600)
        assert isinstance(received, bytes)
        message = ForwardMsg.FromString(received)
        element = message.delta.new_element
        kind = element.WhichOneof("type")
        if kind in ("exception", "alert"):
            raise click.ClickException(f"A visitor was shown: {element}")
        if kind == "bidi_component" and element.bidi_component.component_name == "lstt_player":
            player = json.loads(element.bidi_component.json)
        if message.WhichOneof("type") == "script_finished":
            return player


def visit(server: Server, seed: int, shuffles: int) -> Visit:
    """Open the page, change the effect, and watch the run to its end."""
    address = server.url.replace("http", "ws", 1) + "/_stcore/stream"
    started = time.perf_counter()
    with connect(
        address, max_size=None, open_timeout=600, ping_interval=None, proxy=None
    ) as socket:
        load_page(socket, view_of(seed, 0.7, shuffles))
        seconds = {"page drawn": time.perf_counter() - started}
        view, started = view_of(seed, 0.3, shuffles), time.perf_counter()
        player = load_page(socket, view)
        seconds["page drawn after a change"] = time.perf_counter() - started
        pvalues: list[float] = []
        pictured, deliveries = 0.0, DELIVERIES_PER_PICTURE
        while len(pvalues) < shuffles:
            url = f"{server.url}/{player['address']}?start={len(pvalues)}&stop={shuffles}"
            with _direct.open(url, timeout=600) as response:
                pvalues += json.load(response).get("pvalue", [])
            if pvalues:
                seconds.setdefault("first bars", time.perf_counter() - started)
            deliveries += 1
            due = deliveries >= DELIVERIES_PER_PICTURE or len(pvalues) == shuffles
            if pvalues and "pictures" in player and due and time.monotonic() > pictured:
                url = f"{server.url}/{player['pictures']}?shuffle={len(pvalues)}"
                with _direct.open(url, timeout=600) as response:
                    response.read()
                pictured, deliveries = time.monotonic() + PICTURE_SECONDS, 0
        seconds[f"verdict after {shuffles} shuffles"] = time.perf_counter() - started
    return Visit(view, player["config"]["observed"], pvalues[-1], seconds)


def wave(server: Server, seeds: range, shuffles: int) -> list[Visit]:
    with ThreadPoolExecutor(len(seeds)) as visitors:
        return list(visitors.map(lambda seed: visit(server, seed, shuffles), seeds))


def check(done: Visit) -> None:
    source, settings = done.view.source, done.view.settings
    assert isinstance(source, Generated)
    x, y = SCENARIOS[source.scenario].draw(source.m, source.n, source.d, source.effect, source.seed)
    own = lstt(x, y, n_resamples=settings.shuffles, rng=settings.seed)
    if own.pvalue != done.pvalue or abs(own.statistic - done.observed) > 1e-9:
        raise click.ClickException(f"Visitor {settings.seed} got a result that is not their own.")


def load_around_leaving(server: Server) -> tuple[float, float]:
    """The server's use of one core, in percent, during a long run and after its tab is closed."""
    process = psutil.Process(server.pid)
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{server.url}/?{LONG_RUN}")
        page.get_by_role("button", name="Finish").click(timeout=120_000)
        watching = process.cpu_percent(3)
        page.close()
        time.sleep(1)
        return watching, process.cpu_percent(3)


@click.command()
@click.option("--visitors", default=30, type=click.IntRange(1), show_default=True)
@click.option("--shuffles", default=999, type=click.IntRange(1, 9999), show_default=True)
@click.option("--waves", default=14, type=click.IntRange(1), show_default=True)
@click.option(
    "--root",
    default=ROOT,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The checkout to serve, if not this one.",
)
def main(visitors: int, shuffles: int, waves: int, root: Path) -> None:
    with serve(root=root.resolve()) as server:
        process = psutil.Process(server.pid)
        memory = process.memory_info
        visit(server, 0, SHORT_RUN)
        spent = [sum(process.cpu_times()[:2])]
        visits, sizes = [], [memory().rss]
        for number in range(waves):
            seeds = range(1 + number * visitors, 1 + (number + 1) * visitors)
            visits += wave(server, seeds, SHORT_RUN if number else shuffles)
            sizes.append(memory().rss)
            spent.append(sum(process.cpu_times()[:2]))
        watching, left = load_around_leaving(server)

    print(f"{visitors} visitors at the same moment, each with 100 rows a side; seconds")
    print(f"{'':<32}{'median':>8}{'slowest':>9}")
    for name in visits[0].seconds:
        times = [done.seconds[name] for done in visits[:visitors]]
        print(f"{name:<32}{np.median(times):8.2f}{max(times):9.2f}")
    print(f"The server's processor time for these: {spent[1] - spent[0]:.1f} s")
    print("MB before and after each wave:", *(f"{size / 1e6:.0f}" for size in sizes))
    print(f"Server CPU: {watching:.0f}% while a visitor watches, {left:.0f}% after they leave")
    with threadpool_limits(1):
        for done in visits:
            check(done)
    print(f"All {len(visits)} visitors got the library's p for their own data, and no error.")


if __name__ == "__main__":
    main()
