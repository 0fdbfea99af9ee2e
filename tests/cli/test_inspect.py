from click.testing import CliRunner

from lstt_core.cli.main import main
from tests.reading.helpers import FILES


def inspect(*arguments, **options):
    result = CliRunner().invoke(main, ["inspect", *map(str, arguments)], **options)
    assert result.exit_code == 0, result.output
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_it_says_how_the_file_was_read_and_what_the_columns_hold():
    lines = inspect(FILES / "excel-fr.csv")
    assert lines[:2] == [
        "excel-fr.csv: 24 rows, 3 columns",
        "Read as text, cp1252, semicolon-separated, decimal comma.",
    ]
    assert "group category 0 a (12) and b (12)" in lines
    assert any(line.startswith("- The file is not UTF-8") for line in lines)


def test_overrides_and_standard_input():
    flags = ["--skip-rows", 1, "--skip-footer", 1, "--no-header", "--decimal", "comma"]
    text = "a\tb\n1,234\t-9\n2,234\t5\n3,234\t7\n9\t9\n"
    lines = inspect("-", *flags, "--separator", "tab", "--missing", "-9", input=text)
    assert "column 1 number 0 1.234 to 3.234, mean 2.234" in lines
    assert "column 2 number 1 5 to 7, mean 6" in lines


def test_a_name_cannot_steer_the_terminal():
    lines = inspect("-", input="a\x1b[2Jb,n\nx,1\ny,2\n", color=True)
    assert "\x1b" not in "".join(lines)
