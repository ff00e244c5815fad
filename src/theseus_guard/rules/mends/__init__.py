"""Says how to mend each finding on a copy, and makes the plainest mends.

This is no rule. It runs after the rules, on the places of their findings, so a clean check pays nothing for it.

1. `differences` asks the aligner what differs between the copy and its twin.
2. `sameness` proves that two functions mean the same, down to their defaults and the names that they use.
   `inlined` does that for a function that is written out inside another.
3. `homes` chooses the file that both places may import. Decisions and tickets use it too.
4. `advice` puts these together as a `Mend`.
5. `fixing` gives the edits of `theseus fix`, or the cause for which it declines.

Cannot see a name that is reached through reflection, a caller outside the repository, or what a third-party package
does when it is imported.
"""

from collections.abc import Sequence

from theseus_guard.model import Finding
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rule_table import RULES


def is_on_a_copy(finding: Finding) -> bool:
    """A new site of a named decision counts as a copy of its owner's."""
    return RULES[finding.rule].check in ("duplicates", "decisions") and bool(finding.related)


def with_mends(findings: Sequence[Finding], head: Snapshot) -> list[Finding]:
    if not any(map(is_on_a_copy, findings)):
        return list(findings)
    from theseus_guard.rules.mends.advice import Adviser

    adviser = Adviser(head)
    return [adviser.with_mend(one) if is_on_a_copy(one) else one for one in findings]
