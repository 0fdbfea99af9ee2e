"""What a user may say about a file, and what the reader works out for itself."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from lstt_core.base.errors import InputError
from lstt_core.base.wording import listing

# The last three are not characters: any run of blanks, two or more blanks, and one column only.
SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "pipe": "|",
    "whitespace": "whitespace",
    "aligned": "aligned",
    "none": "none",
}
BLANKS = ("whitespace", "aligned")
DECIMALS = {".": "point", ",": "comma"}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
QUOTES = {"double": '"', "single": "'", "none": "none"}
_CHOICES: dict[str, list[Any]] = {
    "quote": [*QUOTES.values()],
    "decimal": [*DECIMALS],
    "date_order": [*DATE_ORDERS],
} | {name: [True, False] for name in ("header", "row_names", "pad_rows")}


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_table`, which describes them. None means "work it out"."""

    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    quote: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    header: bool | None = None
    row_names: bool | None = None
    skip_rows: int | None = None
    skip_footer: int | None = None
    pad_rows: bool | None = None
    missing: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, words in (
            ("separator", SEPARATORS | {" ": "whitespace", "space": "whitespace", "\\t": "\t"}),
            ("quote", QUOTES),
            ("decimal", {word: mark for mark, word in DECIMALS.items()}),
        ):
            value = getattr(self, name)
            if isinstance(value, str):
                object.__setattr__(self, name, words.get(value, value))
        spellings = [self.missing] if isinstance(self.missing, str | int | float) else self.missing
        object.__setattr__(self, "missing", tuple(str(text).strip() for text in spellings or ()))
        mark = self.separator
        single = isinstance(mark, str) and len(mark) == 1 and mark not in "\r\n\"'\0"
        if not (mark is None or single or mark in SEPARATORS.values()):
            raise InputError(
                f"The separator must be one character, or one of {listing(SEPARATORS)}; "
                f"not {mark!r}."
            )
        for name, allowed in _CHOICES.items():
            value = getattr(self, name)
            # header=0 means "the first row" in pandas, and must not pass for False.
            if value is not None and (value not in allowed or type(value) is int):
                choices = listing(map(repr, allowed))
                raise InputError(f"{name} must be one of {choices}; not {value!r}.")
        for name in ("skip_rows", "skip_footer"):
            value = getattr(self, name)
            if not (value is None or (isinstance(value, int) and value >= 0)):
                raise InputError(f"{name} must be a whole number of 0 or more; not {value!r}.")

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, ())}


@dataclass
class Trace:
    format: str = ""  # as `detect_format` calls it
    size: int = 0  # of the file as it was given, in bytes
    notes: list[str] = field(default_factory=list)
    # The reading options that the user gave.
    given: dict[str, Any] = field(default_factory=dict)
    # The value that each reading option took, whether it was given or worked out.
    options: dict[str, Any] = field(default_factory=dict)
    # The options that the file could not settle, and that a convention decided.
    guessed: set[str] = field(default_factory=set)
    sheets: tuple[str, ...] = ()
    # By column: the unit that stood after its numbers, or under its name.
    units: dict[str, str] = field(default_factory=dict)
