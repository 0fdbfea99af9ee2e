"""Columns that name people or say where to reach them. They are IDs, however often one repeats."""

import re

import numpy as np
import pandas as pd

from lstt_core.reading.values.strings import spread
from lstt_core.tables.joint_column import MAX_LEVELS

PROBED_CELLS = 500
EMAIL = r"[^\s@<(]+@[\w-]+(?:\.[\w-]+)+"
HONORIFIC = "mr|mrs|ms|miss|mx|dr|prof|sir|herr|frau|mme|mlle|sr|sra"
# Common in many countries, and seldom a word or a place. Of any list of people, a part has one.
_NAMES = """
    james john robert michael william david richard joseph thomas charles christopher daniel
    matthew anthony paul steven andrew kenneth joshua kevin brian george edward ronald timothy
    jason jeffrey ryan jacob gary nicholas eric stephen jonathan larry justin scott brandon
    benjamin samuel gregory alexander patrick dennis peter henry adam oliver liam noah lucas harry
    tom bob mike jim joe dave chris steve alex sam ben dan tim tony mary patricia jennifer linda
    elizabeth barbara susan jessica sarah sara karen nancy lisa betty margaret sandra ashley emily
    donna michelle carol amanda melissa deborah stephanie rebecca laura helen amy anna ann anne
    emma olivia sophia sophie alice julia jane kate hannah rachel maria marie ana eva elena lucy
    jose josé juan luis carlos pedro miguel antonio manuel joão jean pierre michel hans klaus
    jürgen stefan andreas marco giuseppe luca ivan olga sergei piotr mohammed muhammad mohamed
    ahmed ali omar fatima aisha priya raj amit wei ming hiroshi yuki smith johnson williams jones
    miller davis wilson anderson taylor moore martin thompson harris clark lewis robinson walker
    allen wright evans roberts murphy garcia garcía rodriguez martinez hernandez lopez gonzalez
    perez sanchez silva santos müller schmidt schneider fischer meyer weber dubois rossi ivanov
    kowalski novak jansen hansen nielsen wang zhang liu chen yang huang li kim lee nguyen tran
    singh kumar patel sharma khan sato suzuki tanaka cohen
"""
COMMON_NAMES = frozenset(_NAMES.split())
# A sentence has some of these, and a name or an address hardly any.
_SMALL_WORDS = re.compile(
    r"(?i)\b(the|and|of|to|in|is|was|it|for|with|not|on|at|my|very|but|from|this|by|und|ist|nicht"
    r"|mit|das|est|pas|pour|avec|une|que|muy|con|para|não|che|non|het|een|niet|och|не|на)\b|[。，！]"
)
_ROLES = (
    "customer|client|patient|person|user|employee|student|pupil|member|contact|owner|author|player"
    "|passenger|respondent|participant|doctor|physician|nurse|teacher|manager|agent|driver|sender"
    "|recipient|assignee|reviewer|candidate|director|actor|guest|buyer|seller|staff|salesperson"
    "|artist|athlete|contestant|winner"
)
# These match a column's name, in lower case with one blank between its words.
_NAME_HEAD = re.compile(
    rf"(.* )?(first|last|given|family|middle|maiden|full|sur|fore|nick|{_ROLES}) ?names?( \d)?"
    r"|[fl]name|(vor|nach)name|pr[eé]nom|apellidos?|姓名|氏名"
)
_MAYBE_HEAD = re.compile(rf"(.* )?(names?|nom|nombre|nome|naam|by|({_ROLES})s?)")
_THING_HEAD = re.compile(".+ names?")  # such as a team's
_ADDRESS_HEAD = re.compile(
    r"(.* )?(addr|address|adresse|anschrift|direcci[oó]n|street|地址|住所)( line)?( ?\d)?"
)
_STREET = re.compile(
    r"(?i)\b\d+\w?,? (\S+ ){1,3}(st|street|rd|road|ave|avenue|ln|lane|dr|drive|blvd|boulevard|way"
    r"|ct|court|pl|place|close|terrace|square|hwy|highway)\b|\b(p\.? ?o\.? box|apt\.?|suite) \d"
    r"|(stra(ss|ß)e|str\.|weg|platz|gasse|allee|straat|laan|gatan|vej) \d|\b\d+,? (rue|avenue) "
    r"|^(calle|avenida|rua|via|ul\.) .*\d|, [A-Z]{2},? \d{5}\b"
)
_TITLED = re.compile(rf"\b(?i:{HONORIFIC})\.? [A-Z]")
_TWO_CAPITALS = re.compile(r"^[A-ZÀ-Þ][^\s\d]*( [A-ZÀ-Þ][^\s\d]*){1,3}$")
FEWEST_ON_A_ROLL = 10
# Beyond this many words, a cell that mentions a person or a street is a text about them.
NAME_WORDS, ADDRESS_WORDS = 6, 12


def probe(levels: pd.Categorical) -> list[str]:
    """The cells of some rows, chosen whatever their order."""
    known = np.sort(levels.codes[levels.codes >= 0])
    return [text[:1000] for text in levels.categories[known[spread(len(known), PROBED_CELLS)]]]


def share(pattern: re.Pattern[str] | str, cells: list[str]) -> float:
    found = {cell: bool(re.search(pattern, cell)) for cell in set(cells)}
    return sum(map(found.__getitem__, cells)) / len(cells)


def reads_as_prose(cells: list[str]) -> bool:
    return share(_SMALL_WORDS, cells) >= 0.15


def personal(head: str, levels: pd.Categorical) -> str:
    """What the cells are, if they point to people; otherwise blank. `head` is the column's name."""
    cells = probe(levels)
    # Two or three values are the arms of a study, or a kind of address.
    several = len(levels.categories) > 3
    words, is_prose = np.median([len(cell.split()) for cell in cells]), reads_as_prose(cells)
    if words <= NAME_WORDS and not is_prose and share(EMAIL, cells) > 0.5:
        return "e-mail addresses"
    has_streets = words <= ADDRESS_WORDS and share(_STREET, cells) > (0.7 if is_prose else 0.3)
    if several and (_ADDRESS_HEAD.fullmatch(head) or has_streets):
        return "addresses"
    if _NAME_HEAD.fullmatch(head) and share(r"\d", cells) < 0.5:
        return "people's names"
    is_hinted = bool(_MAYBE_HEAD.fullmatch(head))
    is_titled = words <= NAME_WORDS and share(_TITLED, cells) > 0.5
    # Under such a heading, many values that look like names are names, known or not.
    is_full = share(_TWO_CAPITALS, cells) > 0.6
    is_roll = words <= 3 and len(levels.categories) > (FEWEST_ON_A_ROLL if is_full else MAX_LEVELS)
    is_roll &= not _THING_HEAD.fullmatch(head) and share(r"\d", cells) < 0.5
    is_named = is_titled or (
        not is_prose and ((is_hinted and is_roll) or are_names(cells, is_hinted))
    )
    return "people's names" if several and is_named else ""


def are_names(cells: list[str], is_hinted: bool = False) -> bool:
    words = {cell: re.findall(r"[^\W\d_]+", cell.lower()) for cell in set(cells)}
    known = {cell: COMMON_NAMES.intersection(own) for cell, own in words.items()}
    sorts = len(set().union(*known.values()))
    part = np.mean([bool(own) for own in known.values()])
    if not is_hinted and np.mean([cell.islower() and len(words[cell]) > 3 for cell in words]) > 0.5:
        return False
    # A few towns and firms are named after people too.
    return bool(
        (sorts >= 2 and part >= (0.1 if is_hinted else 0.3)) or (sorts >= 8 and part >= 0.1)
    )
