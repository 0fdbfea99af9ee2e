import pytest

from pages.ui.common.text import literal, plain


@pytest.mark.parametrize(
    "word",
    [
        "![i](u)",
        "**a**",
        "_a_",
        "(__a__)",
        "<script>",
        "$x$",
        ":red[x]",
        ":smile:",
        "http://a.b",
        "www.a.b",
        "a@b.c",
    ],
)
def test_words_that_markdown_would_act_on_become_code(word):
    assert plain(f"Column {word} is blank.") == f"Column ` {word} ` is blank."


def test_backticks_cannot_close_the_span():
    assert literal("a``b\n# c") == "``` a``b # c ```"


def test_ordinary_sentences_are_unchanged():
    sentence = "Left out 3 rows (2%) of 'bill_length_mm': too few, p = 0.05."
    assert plain(sentence) == sentence
