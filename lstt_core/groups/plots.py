"""A map of all pairs, bars against a reference, or a line through time.

Each point's `customdata` is the position of its contrast, so that a click can open it.
"""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.cluster import hierarchy

from lstt_core.base.wording import printable
from lstt_core.groups.outcome import Contrast, GroupsOutcome
from lstt_core.groups.story import GroupsStory, short
from lstt_core.plots.style import ACCENT, NEUTRAL, TRANSPARENT, escape, new_figure, translucent

# More points than this name their column on hover only.
MOST_LABELS = 26
MOST_TICKS = 13
# The scale reaches at least a moderate size, so that noise does not look large.
LEAST_REACH = 0.14
ROW_PIXELS = 34


def groups_figure(result: GroupsOutcome) -> go.Figure:
    story = GroupsStory(result)
    draw = _line if result.plan.every else _map if result.plan.reference is None else _bars
    return draw(story).update_layout(showlegend=False, dragmode=False, hovermode="closest")


def like_next_to_like(result: GroupsOutcome) -> list[str]:
    """The groups in the order of a clustering by the sizes."""
    names = list(result.plan.sizes)
    gaps = np.sqrt([size_of(c) if c.effect else float(c.differs) for c in result.contrasts])
    if len(names) < 3 or not gaps.any():
        return names
    tree = hierarchy.linkage(gaps, "average", optimal_ordering=True)
    return [names[i] for i in hierarchy.leaves_list(tree)]


def size_of(contrast: Contrast) -> float:
    return contrast.effect.size if contrast.effect else 0.0


def reach_of(story: GroupsStory) -> float:
    return max(*map(size_of, story.result.contrasts), LEAST_REACH)


def _points(story: GroupsStory, contrasts: list[Contrast]) -> dict[str, Any]:
    def hover(contrast: Contrast) -> str:
        first, second, *cells = map(escape, story.cells(contrast))
        lines = (f"{head}: {cell}" for head, cell in zip(story.heads[2:], cells, strict=True))
        return "<br>".join([f"<b>{first} and {second}</b>", *lines])

    position = {id(contrast): i for i, contrast in enumerate(story.result.contrasts)}
    return {
        "customdata": [position[id(contrast)] for contrast in contrasts],
        "hovertext": [hover(contrast) for contrast in contrasts],
        "hoverinfo": "text",
    }


def _ticks(names: list[str], most: int | None = None) -> dict[str, Any]:
    """Places are numbers, since two long names can be cut to the same text."""
    places = list(range(0, len(names), -(-len(names) // (most or len(names)))))
    labels = [escape(short(names[place])) for place in places]
    return {"tickvals": places, "ticktext": labels, "showgrid": False, "fixedrange": True}


def _label(story: GroupsStory, contrast: Contrast) -> str:
    if contrast.obstacle:
        return "no verdict"
    is_named = story.has_choice or story.plan.every
    column = escape(printable(contrast.column or "", 18)) if is_named else ""
    return column if contrast.effect else f"{column} (no size)"


def color_of(contrast: Contrast) -> str:
    return ACCENT if contrast.differs else NEUTRAL


def _map(story: GroupsStory) -> go.Figure:
    names, contrasts = like_next_to_like(story.result), list(story.result.contrasts)
    first, second = (
        [names.index(getattr(c, side)) for c in contrasts] for side in ("first", "second")
    )
    sizes = np.full((len(names), len(names)), np.nan)
    sizes[first, second] = sizes[second, first] = [size_of(contrast) for contrast in contrasts]
    texts = [f"<b>{story.mark(c)}</b>" if c.differs else story.mark(c) for c in contrasts]
    shades = go.Heatmap(
        z=np.sqrt(sizes),  # which gives room to the small sizes
        zmin=0,
        zmax=np.sqrt(reach_of(story)),
        colorscale=[[0, translucent(NEUTRAL, 0.1)], [1, translucent(ACCENT, 0.45)]],
        showscale=False,
        hoverinfo="skip",
        xgap=3,
        ygap=3,
    )
    # A heatmap's cells cannot be selected, so unseen markers lie over them.
    cells = go.Scatter(
        x=first + second,
        y=second + first,
        mode="markers+text",
        text=texts * 2,
        textfont={"size": 14 if len(names) <= 8 else 10},
        marker={"color": TRANSPARENT, "size": ROW_PIXELS, "symbol": "square"},
        **_points(story, contrasts * 2),
    )
    ends = [-0.5, len(names) - 0.5]
    return new_figure(
        shades,
        cells,
        xaxis=_ticks(names) | {"side": "top", "range": ends},
        yaxis=_ticks(names) | {"range": ends[::-1]},
        height=max(ROW_PIXELS * len(names) + 70, 280),
    )


def _bars(story: GroupsStory) -> go.Figure:
    contrasts = story.ranking
    bars = go.Bar(
        x=[size_of(contrast) for contrast in contrasts],
        y=list(range(len(contrasts))),
        orientation="h",
        marker={"color": [color_of(contrast) for contrast in contrasts]},
        text=[_label(story, contrast) for contrast in contrasts],
        textposition="outside",
        cliponaxis=False,
        **_points(story, contrasts),
    )
    return new_figure(
        bars,
        xaxis={"title": "Size", "range": [0, min(1.3 * reach_of(story), 1.2)], "fixedrange": True},
        yaxis=_ticks([contrast.second for contrast in contrasts]) | {"autorange": "reversed"},
        height=ROW_PIXELS * len(contrasts) + 90,
    )


def _line(story: GroupsStory) -> go.Figure:
    names, contrasts = list(story.plan.sizes), list(story.result.contrasts)
    reference = names.index(str(story.plan.reference))
    places = [names.index(contrast.second) for contrast in contrasts]
    known = [contrast.effect.size if contrast.effect else None for contrast in contrasts]
    is_few = len(contrasts) <= MOST_LABELS
    line = go.Scatter(
        y=[*known[:reference], None, *known[reference:]],
        mode="lines",
        line={"color": translucent(NEUTRAL, 0.5), "width": 1.5},
        hoverinfo="skip",
    )
    points = go.Scatter(
        x=places,
        y=[size_of(contrast) for contrast in contrasts],
        mode="markers+text" if is_few else "markers",
        marker={
            "color": [color_of(contrast) for contrast in contrasts],
            "symbol": [
                "x-open" if c.obstacle else "circle" if c.differs else "circle-open"
                for c in contrasts
            ],
            "size": 12 if is_few else 7,
        },
        text=[_label(story, contrast) for contrast in contrasts],
        # Neighbours take turns, so that their labels do not run into each other.
        textposition=["top center" if place % 2 else "bottom center" for place in places],
        textfont={"color": [color_of(contrast) for contrast in contrasts]},
        cliponaxis=False,
        **_points(story, contrasts),
    )
    reach = reach_of(story)
    figure = new_figure(
        line,
        points,
        xaxis=_ticks(names, MOST_TICKS) | {"range": [-0.6, len(names) - 0.4]},
        yaxis={"title": "Size", "range": [-0.12 * reach, 1.15 * reach], "fixedrange": True},
        height=380,
    )
    figure.add_vline(reference, line={"color": NEUTRAL, "dash": "dot", "width": 1})
    return figure.add_annotation(
        x=reference, y=1, yref="paper", yanchor="bottom", text="reference", showarrow=False
    )
