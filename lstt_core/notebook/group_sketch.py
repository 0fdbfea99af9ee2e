"""The picture of many groups or periods, as a small SVG."""

from lstt_core.base.wording import printable
from lstt_core.groups.plots import color_of, like_next_to_like, reach_of, size_of
from lstt_core.groups.story import GroupsStory
from lstt_core.notebook.sketches import LINE, Sketch

NAME_WIDTH, NAME_PIXELS = 16, 110
CELL_WIDTH, CELL_HEIGHT = 44, 22
# Bars are named one by one up to this many, and otherwise by the first and the last.
MOST_NAMED = 8


def group_sketch(story: GroupsStory) -> Sketch:
    return _map(story) if story.plan.reference is None else _bars(story)


def _map(story: GroupsStory) -> Sketch:
    names, reach = like_next_to_like(story.result), reach_of(story)
    ends, size = len(names), (NAME_PIXELS + CELL_WIDTH * len(names), CELL_HEIGHT * len(names))
    caption = "Like groups stand together. A star marks those that differ."
    sketch = Sketch("Size", caption, (0, ends), (0, ends), size[0], size[1] + 2 * LINE, NAME_PIXELS)
    for place, name in enumerate(names):
        sketch.text(
            0, ends - place - 0.5, f"{printable(name, NAME_WIDTH)} {place + 1}\u00a0", "end", 4
        )
        sketch.text(place + 0.5, ends, str(place + 1), "middle", -4)
    for one in story.result.contrasts:
        pair = names.index(one.first), names.index(one.second)
        for x, row in (pair, pair[::-1]):
            y, shade = ends - row, 0.08 + 0.6 * (size_of(one) / reach) ** 0.5
            corners = [x, x + 1, x + 1, x], [y, y, y - 1, y - 1]
            sketch.line(*corners, color_of(one), shade, stroke="none")
            sketch.text(x + 0.5, y - 0.5, story.mark(one), "middle", 4)
    return sketch


def _bars(story: GroupsStory) -> Sketch:
    contrasts, reach = story.ranking, reach_of(story)
    title = f"Size against {printable(story.plan.reference, NAME_WIDTH)}, up to {reach:.2f}"
    sketch = Sketch(
        title, "Those that differ are coloured.", (0, len(contrasts)), (0, reach), 560, 150
    )
    names = [printable(one.second, NAME_WIDTH // 2 + 3) for one in contrasts]
    is_few = len(names) <= MOST_NAMED
    sketch.axis(*(("", "", "") if is_few else (names[0], "", names[-1])))
    for place, one in enumerate(contrasts):
        sketch.steps([place + 0.15, place + 0.85], [size_of(one)], color_of(one), fill=0.7)
        if is_few:
            sketch.text(place + 0.5, 0, names[place], "middle", LINE - 3)
    return sketch
