import base64
import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from plotly.colors import hex_to_rgb

from lstt_core import fit_ratio
from lstt_core.design.free import Rows
from lstt_core.plots.field import SHOWN_ROWS, image_uri, ratio_field
from lstt_core.plots.marks import P_COLOR, Q_COLOR
from lstt_core.plots.plane import column_plane, principal_plane
from lstt_core.plots.playback.scene import loss_table
from lstt_core.plots.ratio import ratio_figure, surface_figure
from lstt_core.plots.scale import Scale
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables


def normal_samples(d, rows=40):
    rng = np.random.default_rng(0)
    return as_samples(rng.normal(1, 1, (rows, d)), rng.normal(0, 1, (rows, d)))


def first_column(points):
    return points[:, 0]


def decode(uri):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(uri.split(",")[1]))))


@pytest.mark.parametrize("make", [principal_plane, lambda samples: column_plane(samples, 2, 0)])
def test_flat_data_lie_in_their_plane(make):
    flat = np.random.default_rng(1).normal(size=(60, 2)) @ [[1, 200, 3, 0], [4, -5, 0.1, 0]] + 7
    plane = make(as_samples(flat[:30], flat[30:]))
    np.testing.assert_allclose(plane.lift(plane.project(flat)), flat, atol=1e-8)
    assert "slice" in plane.description


def test_the_field_has_the_first_shown_column_across():
    samples = normal_samples(3)
    field = ratio_field(lambda points: points[:, 2], samples, column_plane(samples, 2, 1))
    np.testing.assert_allclose(field.values[5], field.axes[0])
    np.testing.assert_allclose(field.sides[1], samples.y[:, [2, 1]])


def test_the_picture_is_upright_and_fades_where_there_are_no_data():
    corners = np.array([[0.0, 10.0]] * 5), np.array([[0.0, 0.0]] * 5 + [[10.0, 0.0]] * 5)
    figure = ratio_figure(
        ratio_field(lambda points: abs(points[:, 1]) / 2 * (points[:, 1] > 5), as_samples(*corners))
    )
    pixels = decode(figure.layout.images[0].source)
    top_left, bottom_left, top_right = pixels[5, 5], pixels[-5, 5], pixels[5, -5]
    assert tuple(top_left[:3]) == hex_to_rgb(P_COLOR)
    assert tuple(bottom_left[:3]) == hex_to_rgb(Q_COLOR)
    assert top_left[3] > 100 and top_right[3] == 0


def test_the_scale_is_centred_on_one_and_reverses_for_q_over_p():
    def color(value, reverse=False):
        return decode(image_uri(np.full((2, 2), value), np.ones((2, 2)), Scale(reverse=reverse)))[
            0, 0
        ]

    assert color(2.0)[3] == color(0.5)[3] > color(1.0)[3]
    assert np.array_equal(color(2.0), color(0.5, reverse=True))
    assert np.array_equal(color(0.01), color(0.25))
    assert (color(-3.0)[:3] < 0.7 * color(0.25)[:3]).all()


def test_a_shuffle_relabels_the_rows():
    samples = normal_samples(2)
    order = Rows(*np.split(np.arange(80)[::-1], [40]))
    p, q = (
        t
        for t in ratio_figure(ratio_field(first_column, samples, order=order)).data
        if t.name in ("P", "Q")
    )
    np.testing.assert_allclose(p.x, samples.y[::-1, 0])
    assert p.marker.symbol != q.marker.symbol


def test_rows_that_are_not_drawn_are_counted():
    samples = normal_samples(2, rows=1000)
    field = ratio_field(first_column, samples, column_plane(samples))
    assert field.remark == f"{2 * SHOWN_ROWS:,} of 2,000 rows in view"
    wild = normal_samples(2, rows=100)
    wild.pooled[0, 0] = 1e6
    field = ratio_field(first_column, wild, column_plane(wild))
    assert field.extent[0][1] < 20 and field.remark == "199 of 200 rows in view"


@pytest.mark.parametrize("draw", [ratio_figure, surface_figure])
@pytest.mark.parametrize("d", [1, 2])
def test_names_stay_text_and_constant_columns_are_drawn(draw, d):
    samples = Samples(np.full((6, d), 3.0), 3, ("<b>%{x}</b>", "y")[:d])
    figure = draw(ratio_field(first_column, samples, names=("<i>a</i>", "b")))
    axes = figure.layout.scene if draw is surface_figure and d == 2 else figure.layout
    flat = axes is figure.layout
    assert axes.xaxis.title.text == ("&lt;b&gt;&#37;{x}&lt;/b&gt;" if flat else "‹b›%{x}‹/b›")
    assert axes.xaxis.range[0] < 3 < axes.xaxis.range[1]
    assert "&lt;i&gt;a&lt;/i&gt;" in [trace.name for trace in figure.data]


@pytest.mark.parametrize("d", [1, 2])
def test_a_steep_ratio_is_drawn_whole_on_a_log_height(d):
    field = ratio_field(lambda points: 3 ** (2 * points[:, 0]), normal_samples(d))
    figure = surface_figure(field)
    axis = figure.layout.yaxis if d == 1 else figure.layout.scene.zaxis
    heights = figure.data[-1].y if d == 1 else figure.data[0].z
    assert np.nanmax(field.seen) > 100
    assert np.nanmax(heights) == pytest.approx(np.log2(np.nanmax(field.seen)))
    assert axis.range[0] < np.nanmin(heights) and np.nanmax(heights) < axis.range[1]
    assert dict(zip(axis.ticktext, axis.tickvals, strict=True))["1"] == 0


@pytest.mark.parametrize("make", [column_plane, principal_plane])
@pytest.mark.parametrize("d", [1, 2])
def test_a_blank_cell_adds_no_axis_to_the_picture(make, d):
    table = pd.DataFrame(normal_samples(d).pooled, columns=["a", "b"][:d])
    table.iloc[3, 0] = np.nan
    samples = plan_columns(TwoTables(table[:40], table[40:])).samples()
    plane = make(samples)
    assert samples.d == d + 1 and len(plane.labels) == d
    assert not any("missing" in label for label in plane.labels)
    assert not plane.lift(np.ones((1, d)))[0, 1]
    if make is column_plane:
        assert ratio_field(first_column, samples, plane).remark == "79 of 80 rows in view"


def test_the_map_marks_the_least_loss():
    samples = normal_samples(2)
    ratio = fit_ratio(samples.x, samples.y, sigma_scale=[0.5, 1, 2], lam=[0.01, 1], rng=0)
    table = loss_table(ratio)
    assert table["sigmas"] == pytest.approx([0.5, 1, 2])
    assert np.unravel_index(np.argmax(table["shades"]), (3, 2)) == ratio.cell == table["chosen"]


def test_a_still_has_its_axes_and_no_text_over_the_rows():
    rows = np.random.default_rng(0).normal(size=(2, 1000, 2))
    curve = ratio_figure(ratio_field(first_column, as_samples(*rows[..., 0]))).layout
    assert not curve.annotations and "1,500 of 2,000 rows" in curve.xaxis.title.text
    scene = surface_figure(ratio_field(first_column, as_samples(*rows))).layout.scene
    for axis in (scene.xaxis, scene.yaxis, scene.zaxis):
        assert axis.showline and axis.title.text and "rgba" not in axis.gridcolor
