"""Free text as its length and its words. Nothing here sees which table a row is in."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.arrays import BoolArray, IntArray
from lstt_core.base.wording import quoted
from lstt_core.reading.values.strings import matches
from lstt_core.samples.variables import Variable
from lstt_core.tables import people
from lstt_core.tables.scales import CALENDAR_WORDS
from lstt_core.tables.tallies import Tally, by_row, fewest_rows

# Characters of private use stand in for what is not read letter by letter.
LINK, ADDRESS, NUMBER = "\ue000", "\ue001", "\ue002"
# How a sentence names each mark, and how a row shows it.
MARKS = {
    LINK: ("a link", "‹link›"),
    ADDRESS: ("an e-mail address or @name", "‹address›"),
    NUMBER: ("a number", "#"),
    "!": ("an exclamation mark", "!"),
    "?": ("a question mark", "?"),
}
_REWRITES = (
    ("’", "'"),
    (r"(?i)(?:https?://|www\.)\S+", f" {LINK} "),
    (rf"{people.EMAIL}|\B@\w+", f" {ADDRESS} "),
    # Scripts without blanks have a word, or nearly one, in each character.
    (r"([\p{So}\p{Han}\p{Hiragana}\p{Katakana}.!?])", r" \1 "),
    # A month between its day and its year, in any language.
    (r"\b\d\d?(?: \. )? +(?:de )?\pL+(?: \. )?,? +(?:de )?(?:19|20)\d\d\b", "0"),
    (r"[\pL\pN-]*\pN[\pL\pN-]*(?: ?(?:[AaPp](?: \. )?[Mm]|UTC|[A-Z]{1,3}T)\b)*", f" {NUMBER} "),
    (rf"[^\pL\pM\p{{So}}'.!? {LINK}-{NUMBER}]+|\B'|'\B", " "),
)
# Where this share of the longer words has a capital, that is a style, and marks no name.
TITLE_CASE = 0.85
_GERMAN = r"\b(?:der|das|und|nicht|ist|mit|ein|eine)\b"


def read_words(name: str, levels: pd.Categorical, m: int) -> tuple[Tally, Variable, list[str]]:
    """The words, their number, and each level with all but the words that may be named blanked."""
    texts = pa.array([text.encode(errors="replace") for text in levels.categories], pa.string())
    text, spelt, spellings = _tokens(texts)
    lowered = pc.dictionary_encode(pc.utf8_lower(spellings))
    words = np.array(lowered.dictionary.to_pylist(), object)
    word, codes = lowered.indices.to_numpy()[spelt], levels.codes.astype(np.intp)
    is_name = _names(texts, text, spelt, spellings, word, words)
    # A date's words would tell any two periods apart, in themselves and in the text's length.
    kept = ~_among(words, {"", ".", *CALENDAR_WORDS})[word]
    text, word = text[kept], word[kept]
    held = Tally.of(words.tolist(), text, word, codes)
    is_common = held.rows >= fewest_rows(len(codes))
    labels, shown = np.full(len(words), "", object), np.full(len(words), "…", object)
    for j in np.flatnonzero(is_common & ~is_name):
        labels[j], shown[j] = MARKS.get(words[j]) or (quoted(words[j]), words[j])
    hidden = sorted(np.flatnonzero(is_common & is_name), key=words.__getitem__)
    labels[hidden] = [f"withheld name {number}" for number in range(1, len(hidden) + 1)]
    length = np.bincount(text[~_among(words, set(MARKS))[word]], minlength=len(texts))
    return (
        Tally(labels.tolist(), held.held),
        Variable(name, by_row(length, codes), m, part="length in words"),
        _joined(pa.array(shown, pa.string()).take(word), text, len(texts)),
    )


def is_text(cells: list[str]) -> bool:
    """Whether cells that hardly repeat are made of words, and are not the names of things."""
    words = np.mean([len(re.findall(r"[\u3040-\u9fff]|\S+", cell)) for cell in cells])
    if words >= 2.5 and people.reads_as_prose(cells):
        return True
    longer = [word for cell in cells for word in re.findall(r"\b[^\W\d_]{3,}\b", cell)]
    return bool(words >= 4 and longer and np.mean([word.istitle() for word in longer]) < 0.5)


def _tokens(texts: pa.Array) -> tuple[IntArray, IntArray, pa.Array]:
    """For each token, its text and its place among the distinct spellings; and those."""
    for pattern, replacement in _REWRITES:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    lists = pc.ascii_split_whitespace(texts)
    coded = pc.dictionary_encode(lists.flatten())
    return pc.list_parent_indices(lists).to_numpy(), coded.indices.to_numpy(), coded.dictionary


def _among(words: np.ndarray, some: set[str] | frozenset[str]) -> BoolArray:
    return np.array([word in some for word in words], bool)


def _names(
    texts: pa.Array,
    text: IntArray,
    spelt: IntArray,
    spellings: pa.Array,
    word: IntArray,
    words: np.ndarray,
) -> BoolArray:
    """The words that may name a person or a street: mostly written with a capital inside a
    sentence, or after a title such as Mrs, or known as names."""
    is_stop = _among(words, {"", ".", "!", "?"})[word]
    # The last token before each that is no full stop.
    before = np.r_[0, np.maximum.accumulate(np.where(is_stop, 0, np.arange(len(word))))[:-1]]
    is_title = _among(words, set(people.HONORIFIC.split("|")))
    titled = is_title[word[before]] & (text[before] == text) & ~is_title[word]
    inside = np.r_[False, (text[1:] == text[:-1]) & ~is_stop[:-1]] | titled
    capital = matches(spellings, r"^\p{Lu}(?:'?\p{Lu})?\p{Ll}")[spelt]
    longer = capital[matches(spellings, r"^\pL{4}")[spelt]]
    # German gives every noun a capital.
    if longer.sum() >= TITLE_CASE * len(longer) or matches(texts, _GERMAN).mean() > 0.3:
        capital = np.zeros_like(capital)
    signs = np.bincount(word, inside & (capital | titled), len(words))
    bare = np.array([own.removesuffix("'s") for own in words], object)
    return (2 * signs > np.bincount(word, inside, len(words))) | _among(bare, people.COMMON_NAMES)


def _joined(tokens: pa.Array, text: IntArray, texts: int) -> list[str]:
    starts = np.searchsorted(text, np.arange(texts + 1))
    lines = pc.binary_join(pa.ListArray.from_arrays(starts, tokens), " ")
    lines = pc.replace_substring_regex(lines, "#(?: #)+", "#")
    return [line or "…" for line in lines.to_pylist()]
