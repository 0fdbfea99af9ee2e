"""The findings that differ, with those that tell one story put together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lstt_core.findings.search import Finding


@dataclass(frozen=True, eq=False)
class Theme:
    """One finding; or all the changed pairs of one column, which is then the only `columns`; or
    all the columns that changed only in how they fit their rows."""

    findings: tuple[Finding, ...]  # the strongest first: its p stands for all
    columns: tuple[str, ...]


def themes(findings: Sequence[Finding]) -> list[Theme]:
    """In the order of `findings`. The column in the most changed pairs takes them, and so on."""
    flagged = [finding for finding in findings if finding.differs]
    left, found = [finding for finding in flagged if finding.pair], []
    while left:
        ((hub, pairs),) = Counter(name for pair in left for name in pair.names).most_common(1)
        if pairs < 2:
            break
        own = tuple(pair for pair in left if hub in pair.names)
        left = [pair for pair in left if hub not in pair.names]
        found.append(Theme(own, (hub,)))
    single = [finding for finding in flagged if not finding.pair] + left
    misfits = tuple(finding for finding in single if finding.aspects == ("fit",))
    if len(misfits) > 1:
        single = [finding for finding in single if finding not in misfits]
        found.append(Theme(misfits, tuple(finding.names[0] for finding in misfits)))
    found += [Theme((finding,), finding.names) for finding in single]
    return sorted(found, key=lambda theme: flagged.index(theme.findings[0]))
