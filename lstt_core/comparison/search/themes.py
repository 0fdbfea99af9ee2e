"""The findings that differ, with those that tell one story put together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lstt_core.base.wording import names as list_names
from lstt_core.comparison.search.changes import Names
from lstt_core.comparison.search.findings import Finding

NAMED_PARTNERS = 4


@dataclass(frozen=True, eq=False)
class Theme:
    """One finding; or all the changed pairs of one column, which is then the only `columns`; or
    all the columns that changed only in how they fit their rows."""

    findings: tuple[Finding, ...]  # the strongest first: its p stands for all
    columns: tuple[str, ...]
    words: str


def themes(findings: Sequence[Finding], names: Names) -> list[Theme]:
    """In the order of `findings`. The column in the most changed pairs takes them, and so on."""
    flagged = [finding for finding in findings if finding.differs]
    left, found = [finding for finding in flagged if finding.pair], []
    while left:
        ((hub, pairs),) = Counter(name for pair in left for name in pair.names).most_common(1)
        if pairs < 2:
            break
        own = tuple(pair for pair in left if hub in pair.names)
        left = [pair for pair in left if hub not in pair.names]
        found.append(Theme(own, (hub,), _words(hub, own, names)))
    single = [finding for finding in flagged if not finding.pair] + left
    misfits = tuple(finding for finding in single if finding.change.aspects == ("fit",))
    if len(misfits) > 1:
        single = [finding for finding in single if finding not in misfits]
        words = (
            f"their own values look alike, but they do not fit the rest of their rows in "
            f"{names[1]} as they do in {names[0]}"
        )
        found.append(Theme(misfits, tuple(finding.names[0] for finding in misfits), words))
    found += [Theme((finding,), finding.names, finding.change.words) for finding in single]
    return sorted(found, key=lambda theme: flagged.index(theme.findings[0]))


def _words(hub: str, pairs: Sequence[Finding], names: Names) -> str:
    partners = list_names(
        (name for pair in pairs for name in pair.names if name != hub), NAMED_PARTNERS
    )
    correlations = [finding.pair.correlations for finding in pairs if finding.pair]
    if all(abs(b) < abs(a) for a, b in correlations):
        return f"less closely tied to {partners} in {names[1]}"
    if all(abs(b) > abs(a) for a, b in correlations):
        return f"more closely tied to {partners} in {names[1]}"
    return f"tied differently to {partners} in {names[1]}"
