"""A study's table as figures: curves of rejection rates, and histograms of p."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.stats import binom

from lstt_core.experiments.rows_needed import RowsNeeded
from lstt_core.experiments.samplers import DIFFERENT, SAME
from lstt_core.experiments.study import CONTENDERS
from lstt_core.plots.marks import ACCENT, NEUTRAL
from lstt_core.plots.style import new_figure, translucent


@dataclass(frozen=True)
class Look:
    color: str
    symbol: str
    glyph: str
    size: int = 7


# Orange and blue belong to P and Q. The shapes tell the tests apart where colour cannot.
_PALETTE = (
    Look(ACCENT, "circle", "●"),
    Look("#9470e0", "square", "■"),
    Look("#e0457b", "diamond", "◆"),
    Look("#7d8896", "triangle-down", "▼", 9),
    Look("#b89a12", "star", "★", 9),
    Look("#5c9e31", "cross", "✚", 8),
    Look("#a5714f", "triangle-right", "►", 9),
)
LOOKS = dict(zip(CONTENDERS, cycle(_PALETTE)))
MAX_TICKS = 8


def legend_html(methods: Iterable[str], both_truths: bool = False) -> str:
    """One legend for several figures. Unlike Plotly's, it wraps on a narrow screen."""
    entries = [
        f'<span style="color:{LOOKS[name].color}">{LOOKS[name].glyph}</span> {CONTENDERS[name]}'
        for name in methods
    ]
    if both_truths:
        line = '<span style="display:inline-block;width:2em;vertical-align:middle;border-top:2px'
        entries += [
            f'{line} solid"></span> P ≠ Q: should fall to 0',
            f'{line} dotted"></span> P = Q: should stay high',
        ]
    items = "".join(f"<span>{entry}</span>" for entry in entries)
    return f'<div style="display:flex;flex-wrap:wrap;gap:.2em 1.4em">{items}</div>'


def acceptance_figure(table: pd.DataFrame) -> go.Figure:
    """The paper's picture: how often H₀ is not rejected, against η."""
    flipped = table.assign(
        rejection_rate=1 - table["rejection_rate"],
        rate_low=1 - table["rate_high"],
        rate_high=1 - table["rate_low"],
        rejections=table["trials"] - table["rejections"],
    )
    same, different = (flipped[flipped["truth"] == truth] for truth in (SAME, DIFFERENT))
    traces = [
        *_bands(different, "eta"),
        *_lines(same, "eta", "P = Q: not rejected", faint=True),
        *_lines(different, "eta", "P ≠ Q: not rejected"),
    ]
    allowed = 1 - table["level"].iat[0]
    return _rate_figure(traces, table["eta"], "η, the share of rows", "H₀ not rejected", allowed)


def power_figure(table: pd.DataFrame, effect_label: str | None = None) -> go.Figure:
    """How often H₀ is rejected, against the rows or, given its label, the effect size."""
    x, label = ("effect", effect_label) if effect_label else ("m", "Rows of P")
    differ = (table["truth"] == DIFFERENT).any()
    title = "Power: H₀ rejected" if differ else "False alarms: H₀ rejected"
    traces = [*_bands(table, x), *_lines(table, x, "Rejected")]
    return _rate_figure(traces, table[x], label, title, table["level"].iat[0])


def search_figure(table: pd.DataFrame, target: float, answers: dict[str, RowsNeeded]) -> go.Figure:
    """The sizes tried so far, the target, and where each finished curve meets it."""
    tried = table[table["trials"] > 0]
    figure = power_figure(tried if len(tried) else table).update_shapes(y0=target, y1=target)
    for method, answer in answers.items():
        if answer.rows is not None:
            line = {"color": LOOKS[method].color, "width": 1.5, "dash": "dot"}
            figure.add_shape(
                type="line", x0=answer.rows, x1=answer.rows, y0=0, y1=target, line=line
            )
    return figure


def pvalue_figure(cell: pd.DataFrame) -> go.Figure:
    """One cell's p-values, from its rejections at equally spaced levels, beside the uniform."""
    trials, method = int(cell["trials"].iat[0]), cell["method"].iat[0]
    edges = np.array([0, *cell["level"], 1])
    counts = np.diff([0, *cell["rejections"], trials])
    shares, uniform = counts / max(trials, 1), 1 / len(counts)
    color = LOOKS[method].color
    bars = go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=shares,
        width=0.9 * uniform,
        marker_color=[color] + [translucent(color, 0.55)] * (len(counts) - 1),
        customdata=np.column_stack([edges[:-1], edges[1:], counts]),
        hovertemplate="%{customdata[0]:.2f} &lt; p ≤ %{customdata[1]:.2f}: "
        f"%{{customdata[2]}} of {trials:,} trials<extra></extra>",
    )
    figure = _frame([bars], "p-value", "Share of trials", uniform).update_shapes(layer="above")
    if trials:
        low, high = np.array(binom.interval(0.95, trials, uniform)) / trials
        figure.add_hrect(
            low, high, fillcolor=translucent(NEUTRAL, 0.18), line_width=0, layer="below"
        )
    figure.update_xaxes(range=[-0.01, 1.01], showgrid=False)
    return figure.update_yaxes(range=[0, max(3 * uniform, 1.05 * shares.max())])


def _rate_figure(
    traces: list[go.Scatter], x: pd.Series, label: str, title: str, rule: float
) -> go.Figure:
    """The axes depend on the points alone, so they hold still while the rates come in."""
    ticks = np.unique(x)
    logarithmic = x.name != "effect"
    first, last = (np.log10(ticks) if logarithmic else ticks)[[0, -1]]
    pad = 0.04 * (last - first) or 0.1
    shown = ticks[:: -(-len(ticks) // MAX_TICKS)]
    figure = _frame(traces, label, title, rule).update_yaxes(range=[-0.03, 1.03], dtick=0.2)
    return figure.update_xaxes(
        type="log" if logarithmic else "linear",
        range=[first - pad, last + pad],
        tickvals=shown,
        ticktext=[f"{tick:,.10g}" for tick in shown],
    )


def _frame(traces: list[go.Scatter | go.Bar], across: str, up: str, rule: float) -> go.Figure:
    """Shares against something, with a dashed line at the share `rule`."""
    figure = new_figure(
        *traces,
        xaxis={"title": {"text": across, "standoff": 6}, "fixedrange": True},
        yaxis={"title": {"text": up, "standoff": 6}, "tickformat": ".0%", "fixedrange": True},
        showlegend=False,
        margin={"t": 8, "r": 16},
    )
    return figure.add_hline(
        rule, line={"color": NEUTRAL, "width": 1, "dash": "dash"}, layer="below"
    )


def _bands(table: pd.DataFrame, x: str) -> list[go.Scatter]:
    return [
        go.Scatter(
            x=[*curve[x], *curve[x][::-1]],
            y=[*curve["rate_high"], *curve["rate_low"][::-1]],
            mode="lines",
            fill="toself",
            fillcolor=translucent(LOOKS[method].color, 0.13),
            # A band at a single point has no area, and shows as a bar.
            line={"width": 0 if len(curve) > 1 else 10, "color": translucent(NEUTRAL, 0.2)},
            hoverinfo="skip",
        )
        for method, curve in table[table["trials"] > 0].groupby("method", sort=False)
    ]


def _lines(table: pd.DataFrame, x: str, outcome: str, faint: bool = False) -> list[go.Scatter]:
    details = ["m", "n", "rejections", "trials", "rate_low", "rate_high"]
    return [
        go.Scatter(
            x=curve[x],
            y=curve["rejection_rate"],
            name=CONTENDERS[method],
            mode="lines+markers",
            line={
                "color": LOOKS[method].color,
                "width": 1.25 if faint else 2,
                "dash": "dot" if faint else "solid",
            },
            marker={
                "symbol": LOOKS[method].symbol + "-open" * faint,
                "size": 4 if faint else LOOKS[method].size,
            },
            customdata=curve[details],
            hovertemplate=f"<b>{CONTENDERS[method]}</b>, "
            "%{customdata[0]:,} and %{customdata[1]:,} rows<br>"
            f"{outcome} in %{{customdata[2]:,}} of %{{customdata[3]:,}} trials<br>"
            "%{y:.1%} (95% interval %{customdata[4]:.1%} to %{customdata[5]:.1%})<extra></extra>",
        )
        for method, curve in table.groupby("method", sort=False)
    ]
