"""Numbers, dates, missing values and letters as people write them."""

import math

import pandas as pd
import pytest

from lstt_core import read_table
from tests.reading.helpers import columns, noted, read


def table_of(cells, separator="\t", **options):
    rows = (f"{cell}{separator}x" for cell in cells)
    return read("\n".join([f"value{separator}other", *rows]), **options)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["-.18", "3504.", "+1e3"], [-0.18, 3504, 1000]),
        (["1,5", "2", "1,5E-3"], [1.5, 2, 0.0015]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["1 234,5", "1\u202f000"], [1234.5, 1000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["$1,200.50", "-$5", "($3.00)", "7"], [1200.5, -5, -3, 7]),
        (["12,3 %", "0%"], [0.123, 0]),
        (["−3", "(4)", "5-"], [-3, -4, -5]),
        (["5 kg", "6.5kg"], [5, 6.5]),
        (["1.5D+02", "１２．５"], [150, 12.5]),
        (['="12"', '="13"'], [12, 13]),
        (["inf", "-Inf", "1,5"], [math.inf, -math.inf, 1.5]),
        (["1.5", "2,5"], [1.5, 2.5]),
        (["1", "n/a", "-", "***", "#DIV/0!", "None", "2"], [1, None, None, None, None, None, 2]),
        (["1.1M", "8.7K", "950", "2B"], [1_100_000, 8700, 950, 2e9]),
        (["12K", "27K"], [12_000, 27_000]),
        (["$1.2m", "-$300k", "$2 bn"], [1_200_000, -300_000, 2e9]),
        (["1,2 Mio", "8,7 k", "15"], [1_200_000, 8700, 15]),
        (["300 K", "273.5 K"], [300, 273.5]),
        (["6M", "12M"], [6, 12]),
        (["1.5m", "2m"], [1.5, 2]),
        (["TRUE", "false"], [True, False]),
    ],
)
def test_values(cells, expected):
    assert columns(table_of(cells))["value"] == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["01234", "90210"],
        ["12345678901234567891", "12345678901234567892"],
        ["300", "5g", "200"],
        ["12", "12B", "14"],
        ["1A", "1.5B", "2B"],
        ["5 kg", "6 lb"],
        ["$5", "€6"],
        ["0x1F", "0x20"],
        ["1.2.3", "1.10.0"],
        ["DE", "NA", "FR"],
        ["None", "Mild", "-"],
        ["Na", "Cl"],
    ],
)
def test_what_is_not_a_number_or_missing_stays_as_written(cells):
    assert columns(table_of(cells))["value"] == cells


@pytest.mark.parametrize(
    ("cell", "separator", "guess", "decimal", "other"),
    [
        ("1,234", "\t", 1234, ",", 1.234),
        ("1,234", ";", 1.234, ".", 1234),
        ("1.234", ";", 1.234, ",", 1234),
    ],
)
def test_an_ambiguous_mark_has_a_note_and_an_override(cell, separator, guess, decimal, other):
    table = table_of([cell, cell], separator)
    assert columns(table)["value"] == [guess, guess]
    assert noted(table, cell, f"read as {guess}", "decimal mark")
    assert columns(table_of([cell, cell], separator, decimal=decimal))["value"] == [other, other]


def test_other_columns_settle_an_ambiguous_mark():
    assert columns(read("a\tb\n1.234\t2,5\n2.500\t3,5\n"))["a"] == [1234, 2500]


def test_numbers_beside_other_text_lose_the_files_marks():
    table = table_of(["1.234,5", "<0,5", "2,125"])
    assert columns(table)["value"] == ["1234.5", "<0,5", "2.125"]
    assert noted(table, "1 cell", "<0,5")


def test_missing_spellings_are_counted_and_can_be_added():
    table = table_of(["1", "-999", "n/a", "n/a", "2"], missing=["-999"])
    assert columns(table)["value"] == [1, None, None, None, 2]
    assert noted(table, "'n/a' (2 cells)", "'-999' (1 cell)")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-01-31", "2024-01-31"),
        ("2024/1/31", "2024-01-31"),
        ("31/01/2024", "2024-01-31"),
        ("1/31/24 3:05 PM", "2024-01-31 15:05"),
        ("1/31/24 12:05 AM", "2024-01-31 00:05"),
        ("01.02.2024", "2024-02-01"),
        ("31-Jan-24", "2024-01-31"),
        ("Monday, January 29, 2024", "2024-01-29"),
        ("2024-01-31T12:00:00+02:00", "2024-01-31 10:00"),
    ],
)
def test_dates(cell, expected):
    table = table_of([cell, cell])
    assert table.frame["value"].tolist() == [pd.Timestamp(expected)] * 2
    assert not table.notes


def test_an_ambiguous_date_has_a_note_and_an_override():
    cells = ["01/02/2024", "03/04/2024"]
    assert noted(table_of(cells), "01/02/2024", "month first")
    assert table_of(cells).frame["value"].dt.month.tolist() == [1, 3]
    assert table_of(cells, date_order="dmy").frame["value"].dt.month.tolist() == [2, 4]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["durée", "Crème", "señor"]),
        ("cp1252", ["Größe", "5 µm", "20 °C ± 1"]),
        ("cp1252", ["owner’s note", "It’s 20 m³ – “full”", "O’Neil’s café"]),
        ("cp1250", ["miasto", "Białystok", "Wrocław"]),
        ("cp1254", ["şehir", "Şanlıurfa", "Muğla"]),
        ("cp1252", ["staður", "Þórshöfn", "Mývatn og Ísafjörður"]),
        ("mac_roman", ["région", "Orléans près de la forêt", "Genève et Besançon"]),
        ("cp1251", ["город", "Москва", "Новосибирск"]),
        ("cp932", ["都市", "とうきょう", "大阪の南"]),
    ],
)
def test_legacy_encodings(encoding, words):
    table = read_table(f"{words[0]},n\n{words[1]},1\n{words[2]},2\n".encode(encoding))
    assert columns(table)[words[0]] == words[1:]
    assert noted(table, encoding)


@pytest.mark.parametrize(
    ("encoding", "words"), [("cp1252", ["m³", "Århus"]), ("mac_roman", ["Orléans", "Zürich"])]
)
def test_too_few_accents_to_tell_keep_their_numbers_and_can_be_set_right(encoding, words):
    data = f"name,n\n{words[0]},1\n{words[1]},2\n".encode(encoding)
    guessed = read_table(data)
    assert columns(guessed)["n"] == [1, 2]
    assert noted(guessed, "set the encoding")
    assert columns(read_table(data, encoding=encoding))["name"] == words
