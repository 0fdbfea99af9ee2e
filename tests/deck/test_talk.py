import base64
import re

import pytest
from PIL import Image

from lstt_core.base.errors import InputError
from lstt_core.deck.formulas import mathml
from lstt_core.deck.page import deck_page
from lstt_core.deck.talk import read_talk

APP = "http://127.0.0.1:8501"
LINK = f"{APP}/?scenario=shift&m=10&n=10&shuffles=19&v=1"


@pytest.fixture
def read(tmp_path):
    def read_(text, encoding="utf-8"):
        (tmp_path / "talk.md").write_bytes(text.encode(encoding))
        return read_talk(tmp_path / "talk.md")

    return read_


def test_dashes_part_the_slides_but_not_inside_code(read):
    text = (
        f"---\n# One\ntext\n---\n## Two *b*\n```\n---\n{LINK}\n```\n***\n\n---\n---\nthree\n---\n"
    )
    one, two, three = read(text.replace("\n", "\r\n"), "utf-8-sig")
    assert (one.kind, one.title, one.prose) == ("cover", "One", "<p>text</p>\n")
    assert (two.title, two.heading) == ("Two b", "<h2>Two <em>b</em></h2>\n")
    assert two.stage is None and "---" in two.prose and "<hr>" in two.prose
    assert (three.heading, three.prose) == ("", "<p>three</p>\n")


def test_a_link_is_a_stage_only_when_alone_on_its_line(read):
    lines = [
        f"Look:\n{LINK}  steps=1 show=fit\nSee?",
        f"See {LINK}",
        f"<{LINK}>",
        "It is in a.json",
    ]
    staged, *others = read("\n---\n".join(lines))
    assert (staged.stage.steps, staged.stage.show, staged.stage.view.source.m) == (1, "fit", 10)
    assert staged.prose == "<p>Look:</p>\n<p>See?</p>\n"
    assert [slide.stage for slide in others] == [None] * 3


def test_prices_are_not_formulas(read):
    (slide,) = read("It costs $5 or $10.\n\n$x^2$ and\n$$y$$")
    assert "$5 or $10" in slide.prose
    assert re.findall(r'display="(\w+)"', slide.prose) == ["inline", "block"]


def test_nothing_in_the_markdown_can_run(read):
    text = r"""# </title><script>mine()</script>
<img src=x onerror=mine()> [a](javascript:mine()) ![<b>"](data:image/png;base64,AA==)

$\text{</math><script>mine()</script>} \text{&lt;b&gt;} \href{javascript:mine()}{x} \style{mine}{y}$
"""
    (slide,) = slides = read(text)
    shown = slide.heading + slide.prose
    assert set(re.findall(r"<(\w+)", shown)) == {"h1", "p", "img", "math", "mrow", "mtext", "mi"}
    assert not re.search(r"<[^>]*(href|style|onerror)=", shown)
    assert "<script>mine" not in deck_page(slides)


def test_pictures_are_inside_the_page(read, tmp_path):
    (tmp_path / "figures").mkdir()
    Image.new("RGB", (3, 2)).save(photo := tmp_path / "figures" / "été 1.png", "JPEG")
    (tmp_path / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    (slide,) = read("![A photo](<figures/été 1.png>)\n\nInline ![](a.svg)")
    content = base64.b64encode(photo.read_bytes()).decode()
    assert f'<p class="picture"><img src="data:image/jpeg;base64,{content}"' in slide.prose
    assert '<p>Inline <img src="data:image/svg+xml;base64,' in slide.prose


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r"$\frac{1}$", "lacks one of its arguments"),
        (r"$x^{2$", "braces"),
        (r"$\alhpa$", r"unknown command '\alhpa'"),
        (r"$\left( x$", "missing right"),
        (r"$\begin{table}x\end{table}$", "unknown environment"),
        ("$$x", "no $$ ends it"),
        ("![](nowhere.png)", "nowhere.png' cannot be read"),
        ("![](talk.md)", "is not a PNG"),
        ("![](https://example.org/a.png)", "Save this picture beside the talk"),
        (LINK.removesuffix("&v=1"), "has lost its end. Copy the link again"),
        (LINK.replace("m=10", "m=ten"), "(m) was damaged"),
        (LINK.replace("v=1", "v=9"), "from a newer LSTT. Copy"),
        (LINK.replace("m=10", "mm=10"), "not understood. Copy"),
        (LINK.replace("/?", "/compare?"), "another screen"),
        (f"{LINK}&move=p99,1,1", "do not fit its data"),
        (f"{LINK} steps=many", "'steps=many' is not an option"),
        (f"{APP}/?data=upload&v=1", "Export and then Data for a deck"),
        (f"{APP}/?data=draw&v=1", "too few points"),
        (f"{APP}/?data=example&p=Adelie&q=Adelie&v=1", "the same group"),
        ("https://example.org/watch?v=abc", "between < and >"),
        ("nowhere.json", "nowhere.json' cannot be read"),
    ],
)
def test_an_error_names_its_slide_and_line(read, line, cause):
    with pytest.raises(InputError, match=rf"^talk.md, slide 2, line 6: .*{re.escape(cause)}"):
        read(f"# Title\n\n---\nSome $a +\nb$ words\n{line}\n")


def test_all_errors_are_told_at_once(read):
    text = f"| a |\n|---|\n| $\\foo$ |\n\n$$\n\\bar\n$$\n---\n{LINK}\n{LINK}\n"
    with pytest.raises(InputError) as caught:
        read(text)
    places = re.findall(r"slide (\d), line (\d+)", str(caught.value))
    assert places == [("1", "3"), ("1", "5"), ("2", "10")]
    assert "room for one stage" in str(caught.value)


def test_an_error_of_the_test_itself_names_its_slide(read):
    with pytest.raises(InputError, match=r"slide 2, line 3: Using all rows"):
        deck_page(read(f"a\n---\n{APP}/?scenario=shift&m=600&centers=all&v=1"))


def test_an_empty_talk_and_another_encoding(read):
    with pytest.raises(InputError, match="has no slides"):
        read("---\n")
    with pytest.raises(InputError, match="UTF-8"):
        read("été", "cp1252")


def test_formulas_use_only_what_every_browser_draws():
    assert "𝐚" in mathml(r"\mathbf{ab}", False) and "𝜶" in mathml(r"\boldsymbol\alpha", False)
    assert mathml(r"\begin{aligned}a &= b \\ c &= d\end{aligned}", True).count("<mtr") == 2
    assert "&lt;" in mathml(r"a < \{ b", False)
