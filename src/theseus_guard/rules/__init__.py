"""One pure module per check: a change in, findings out. `rules.py` names them."""

from collections import Counter
from collections.abc import Iterable, Iterator

from theseus_guard.model import Finding, digest

MAX_RELATED = 50


def finding_id(rule: str, *identity: object) -> str:
    """Holds no line number, so it survives line shifts."""
    return f"{rule[0]}-{digest(rule, *identity, size=3)}"


def with_distinct_ids(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Findings that differ only in their line are told apart by their order."""
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.id] += 1
        yield finding if seen[finding.id] == 1 else finding._replace(id=f"{finding.id}-{seen[finding.id]}")
