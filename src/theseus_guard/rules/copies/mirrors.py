"""Says several findings on copies at once. Acceptances still cover each part by itself.

A file that mirrors another is one finding everywhere. A family, many copies of one piece of code, is one only in what
a person or an agent reads.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from theseus_guard.messages import say
from theseus_guard.model import LEVEL_ORDER, Finding, Place
from theseus_guard.rule_table import RULES
from theseus_guard.rules import MAX_RELATED, finding_id

_FAMILY = "family"


def said_once(findings: Iterable[Finding]) -> list[Finding]:
    alone, mirrored = [], defaultdict(list)
    for finding in findings:
        if finding.twin_file and finding.level in ("block", "warn"):
            mirrored[finding.path, finding.twin_file].append(finding)
        else:
            alone.append(finding)
    return alone + [_mirror(parts) if len(parts) > 1 else parts[0] for parts in mirrored.values()]


def _mirror(parts: list[Finding]) -> Finding:
    """The finding takes the id, the rule, the level and the mend of its gravest part."""
    parts = sorted(parts, key=lambda part: part.line)
    first = min(parts, key=lambda part: LEVEL_ORDER.index(part.level))
    twins: dict[Place, None] = dict.fromkeys(part.related[0] for part in (first, *parts))
    return first._replace(
        line=parts[0].line,
        end_line=max(part.end_line for part in parts),
        message=say("most of this file repeats {}, in {} places; {}", first.twin_file, len(parts), first.message),
        related=tuple(twins)[:MAX_RELATED],
        parts=tuple(parts),
    )


def with_families_joined(findings: Sequence[Finding]) -> list[Finding]:
    """Gives one finding for each family, where its first member stood."""
    by_place = {(one.path, one.line): one for one in findings if _can_join(one)}
    families: dict[Hashable, list[Finding]] = defaultdict(list)
    for number, finding in enumerate(findings):
        key = (finding.rule, finding.level, _original_of(finding, by_place)) if _can_join(finding) else number
        families[key].append(finding)
    return [_family(members) if len(members) > 1 else members[0] for members in families.values()]


def is_family(finding: Finding) -> bool:
    return finding.id.startswith(f"{_FAMILY}-")


def _can_join(finding: Finding) -> bool:
    is_copy = RULES[finding.rule].check == "duplicates" and finding.rule != "drift" and bool(finding.related)
    return is_copy and finding.level in ("block", "warn")


def _original_of(finding: Finding, by_place: dict[tuple[str, int], Finding]) -> Hashable:
    """Follows a copy of a copy to the code that they all repeat."""
    if finding.group and not finding.parts:
        return finding.group.members[0]
    seen = {(finding.path, finding.line)}
    twin = finding.related[0][:2]
    while twin in by_place and twin not in seen:
        seen.add(twin)
        twin = by_place[twin].related[0][:2]
    return twin


def _family(members: list[Finding]) -> Finding:
    first = members[0]
    places = {(member.path, member.line) for member in members}
    originals = dict.fromkeys(twin for member in members for twin in member.related if twin[:2] not in places)
    return first._replace(
        id=f"{_FAMILY}-{finding_id(first.rule, *(member.id for member in members))}",
        message=say("{}; {} new places in all", first.message, len(members)),
        related=(*list(originals)[:1], *(member.place for member in members[1:]), *list(originals)[1:]),
        parts=tuple(part for member in members for part in member.parts or [member]),
        awaits_approval=all(member.awaits_approval for member in members),
    )
