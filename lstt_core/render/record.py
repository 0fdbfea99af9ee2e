"""Results as plain values: the JSON format, which docs/compare.md describes."""

from dataclasses import asdict
from typing import Any

from lstt_core.base.snippets import plain
from lstt_core.findings.differences import Difference
from lstt_core.findings.search import Finding
from lstt_core.findings.size.crossfit import CONFIDENCE
from lstt_core.findings.two_tables import Outcome
from lstt_core.phrasebook.findings import rule
from lstt_core.report.two_tables import Story
from lstt_core.samples.variables import SECONDS_A_DAY
from lstt_core.version import __version__

FORMAT_VERSION = 1
FROM_THE_TEST = "method statistic pvalue pvalue_interval n_resamples n_extreme seed sizes"


def comparison_record(result: Outcome) -> dict[str, Any]:
    test, story, typical = result.test.to_dict(), Story(result), result.anonymous_rows
    origin, surface, sign = result.plan.tables.origin, result.surface, result.plan.sign

    def found(finding: Finding) -> dict[str, Any]:
        words = {"change": finding.aspects, "description": story.say.finding(finding)}
        return _fields(finding, "pvalue differs") | words

    record = {
        "format_version": FORMAT_VERSION,
        "lstt_version": __version__,
        **{key: test[key] for key in FROM_THE_TEST.split()},
        **_fields(result, "names level decided differs equivalent left_out"),
        "verdict": story.verdict(),
        "equivalence": result.equivalence and _fields(result.equivalence, "margin answer"),
        "effect": result.effect and {**asdict(result.effect), "confidence": CONFIDENCE},
        "columns": [
            {"name": one.names[0], **found(one), "distance": one.distance}
            | _amounts(result.differences[one.names[0]])
            for one in result.column_findings
        ],
        "pairs": [
            {"names": one.names, **found(one), "correlations": one.pair.correlations}
            for one in result.findings
            if one.pair
        ],
        "regions": [
            {"rule": rule(one), **_fields(one, "columns shares crude_shares pvalue differs")}
            for one in result.found_regions
        ],
        "most_telling": [axis.name for axis in surface.axes] if surface else [],
        "typical_rows": [
            {"table": name, "row": row, "ratio": ratio, "values": values}
            for (name, row, ratio), values in (
                ()
                if typical is None
                else zip(typical.index, typical.to_dict("records"), strict=True)
            )
        ],
        "summary": result.balance.lines.to_dict("records"),
        "weights": [
            {"table": name, **asdict(side), "balances": side.balances}
            for name, side in zip(result.names, result.balance.sides, strict=False)
        ],
        "plan": result.plan.to_records(),
        "settings": result.settings,
        "least_pvalue": test["least_pvalue"],
        "design": test.get("design"),
        "sign": sign
        and _fields(sign, "reason question is_clear") | {"design": sign.design.settings},
        "advice": [{"sign": sign.reason, "settings": sign.design.settings}]
        if sign and result.rival
        else [],
        "source": origin
        and {
            "files": [{"name": name, "options": given} for name, given in origin.files],
            **_fields(origin, "group values"),
        },
        "notes": story.notes(),
    }
    return dict(plain(record))


def _amounts(one: Difference) -> dict[str, Any]:
    values = {"mean_a": one.means[0], "mean_b": one.means[1], "difference": one.estimate}
    values["low"], values["high"] = one.interval
    if one.crude:
        values["crude"] = one.crude.estimate
        values["crude_low"], values["crude_high"] = one.crude.interval
    unit = SECONDS_A_DAY if one.variable.is_date else 1
    level = one.variable.part or one.level
    return {key: value / unit for key, value in values.items()} | {"level": level}


def _fields(source: object, names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names.split()}
