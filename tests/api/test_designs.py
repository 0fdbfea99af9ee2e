import json

import numpy as np
import pandas as pd
import pytest

from lstt_core import InputError, aggregated_lstt, compare
from lstt_core.base.notes import of_kind
from tests.compatibility.internals import lstt_command
from tests.frames import python_code
from tests.real_tables import real

QUICK = {"method": "aggregated", "n_resamples": 199, "rng": 0}


def visits(seed, shift=0.0):
    """Sixty subjects in twelve clinics in three regions, on consecutive days."""
    rng, subject = np.random.default_rng(seed), np.arange(60)
    return pd.DataFrame(
        {
            "subject": [f"s{i}" for i in subject],
            "clinic": subject // 5,
            "region": np.array(["north", "south", "west"])[subject // 20],
            "day": pd.date_range("2024-01-01", periods=60) + pd.Timedelta(days=60 * seed),
            "cases": rng.integers(0, 4, 60),
            "score": np.random.default_rng(9).normal(size=60) + rng.normal(shift, 0.2, 60),
            "drink": rng.choice(["tea", "coffee", "water"], 60),
        }
    )


A, B = visits(0), visits(1, 0.2)
DESIGNS = [
    {"paired": "subject"},
    {"paired": True},
    {"cluster": "clinic"},
    {"within": ["region", "drink"]},
    {"time": "day"},
    {"time": True},
    {"count": "cases"},
    {"cluster": "clinic", "within": ["region"]},
    {"paired": "subject", "cluster": "clinic"},
    {"count": "cases", "within": ["region"]},
    {"count": "cases", "cluster": "clinic"},
]


@pytest.mark.parametrize("design", DESIGNS, ids=lambda design: "+".join(design))
def test_library_settings_code_and_command_agree(design, tmp_path):
    result = compare(A, B, **design, n_resamples=39, rng=0)
    record = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert record["settings"].items() >= design.items()
    assert not set(result.columns.index) & set(result.plan.design.roles)
    # The clinics follow each other, which is too slow a series for a verdict.
    assert result.decided == ("time" not in design)
    assert "time" in design or result.test.design.shuffled in " ".join(str(result).split())
    assert "time" in design or len(result.weights) == 120

    names = {"a": A, "b": B}
    exec(python_code(result), names)
    assert names["result"].test.statistic == result.test.statistic

    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for frame, path in zip((A, B), paths, strict=True):
        frame.to_csv(path, index=False)
    flags = f"{result.plan.design.flags} --permutations 39 --seed 0 --json".split()
    printed = json.loads(lstt_command("compare", *paths, *flags).stdout)
    assert (printed["pvalue"], printed["statistic"]) == (
        record["pvalue"],
        pytest.approx(record["statistic"]),
    )


def test_pairs_are_matched_by_name_and_those_without_a_partner_are_counted():
    result = compare(A[:55], B[3:].sample(frac=1, random_state=0), paired="SUBJECT", **QUICK)
    assert result.test.sizes == (52, 52)
    assert any("8 rows without a partner" in note for note in result.notes)
    assert result.columns.index[result.columns["differs"]].tolist() == ["score"]
    assert result.weights["ratio"].isna().sum() == 8
    assert not compare(A, B, columns=["score"], independent=True, **QUICK).differs


def test_a_table_and_its_arrays_give_one_p():
    result = compare(A, B, columns=["score"], cluster="clinic", **QUICK)
    arrays = aggregated_lstt(
        A["score"], B["score"], cluster=(A["clinic"], B["clinic"]), n_resamples=199, rng=0
    )
    assert result.test.null_distribution == pytest.approx(arrays.null_distribution)


def test_counts_give_the_result_of_the_expanded_table():
    table = real("datasets/Titanic")
    counted = compare(table, group="Survived", count="Freq", **QUICK)
    expanded = compare(table.loc[table.index.repeat(table.pop("Freq"))], group="Survived", **QUICK)
    assert counted.differs
    assert counted.test.sizes == (1490, 711)
    assert counted.test.statistic == expanded.test.statistic
    pd.testing.assert_frame_equal(counted.columns, expanded.columns)
    assert counted.effect == expanded.effect
    assert len(counted.weights) == 32
    assert not of_kind(counted.notes, "order")


def test_sleep_differs_within_pairs():
    table = real("datasets/sleep")
    result = compare(table, group="group", paired="ID", rng=0)
    assert result.differs
    assert "by 1.58 on average (up in 9 of 10 pairs" in result.columns.loc["extra", "description"]
    assert not compare(table, group="group", independent=True, rng=0).differs


def test_the_gap_in_admissions_changes_sign_within_departments():
    table = real("datasets/UCBAdmissions")
    assert compare(table, group="Gender", count="Freq", **QUICK).differs
    result = compare(table, group="Gender", count="Freq", within="Dept", **QUICK)
    (finding,) = result.column_findings
    crude, adjusted = finding.detail.means[:2] @ [1, -1]
    assert finding.variables[0].levels[finding.detail.level[0]] == "Rejected"
    assert crude == pytest.approx(1198 / 2691 - 557 / 1835)
    assert -0.03 < adjusted < 0
    assert finding.detail.subgroups == list("ABCDEF")
    # Department A alone admits clearly more of its women.
    assert result.differs
    assert (
        result.columns["description"]
        .iloc[0]
        .startswith("in 'A', 'Rejected' is more common in Male (38% against 18%)")
    )


def test_a_change_inside_strata_that_the_crude_gap_hides():
    rng = np.random.default_rng(0)
    a, b = (pd.DataFrame({"ward": np.repeat([0, 1], rows)}) for rows in ([160, 40], [40, 160]))
    a["stay"], b["stay"] = (
        3 * t["ward"] + rng.normal(mean, 1, 200) for t, mean in ((a, 0), (b, -1))
    )
    words = compare(a, b, within="ward", **QUICK).columns.loc["stay", "description"]
    assert words.startswith("within 'ward', lower in B")
    assert "with 'ward' ignored" in words
    crude = compare(a, b, columns=["stay"], **QUICK)
    assert "higher in B" in crude.columns.loc["stay", "description"]


def test_three_rows_a_side_get_no_verdict(tmp_path):
    path = tmp_path / "few.csv"
    path.write_text("arm,value\na,1.0\na,1.1\na,0.9\nb,50.0\nb,51.5\nb,49.0\n")
    shown = lstt_command("compare", path, "--group", "arm").stdout
    assert "No verdict" in shown
    assert "No difference" not in shown
    assert lstt_command("compare", path, "--group", "arm", "--fail-on-difference").exit_code == 2


@pytest.mark.parametrize(
    ("b", "design", "message"),
    [
        (B, {"paired": "patient"}, "no column 'patient'"),
        (B.drop(columns="clinic"), {"cluster": "clinic"}, "'clinic' is needed for cluster, but B"),
        (B.assign(subject=B["subject"] + "x"), {"paired": "subject"}, "No value of 'subject'"),
        (B[:50], {"paired": True}, "not 60 and 50"),
        (B.assign(clinic=None), {"cluster": "clinic"}, "'clinic' is missing in 60 rows"),
        (
            B,
            {"cluster": "clinic", "within": "drink"},
            "'clinic' must lie inside one value of 'drink'",
        ),
        (B[::5], {"cluster": "clinic"}, "'clinic', the first table has more rows.*`within`"),
        (B, {"time": "drink"}, "'drink' holds .*cannot put the rows in order"),
        (B, {"count": "score"}, "'score' holds .*cannot be negative"),
        (B.assign(cases=1.5), {"count": "cases"}, "Survey weights"),
        (B.assign(cases=10**12), {"count": "cases"}, "past the limit"),
        (B.assign(cases=1e308), {"count": "cases"}, "past the limit"),
        (B.assign(cases=np.nan), {"count": "cases"}, "write 0 for none"),
        (B, {"count": "cases", "paired": "subject"}, "paired and count cannot be combined"),
        (B, {"cluster": "clinic", "within": "clinic"}, "named twice"),
        (B, {"cluster": True}, "cluster must name a column"),
        (B, {"cluster": (A["clinic"], B["clinic"])}, "cluster must name a column"),
    ],
)
def test_a_design_that_does_not_fit_names_the_column_and_the_cause(b, design, message):
    with pytest.raises(InputError, match=message):
        compare(A, b, **design)
