"""When most of two files is alike, says so once. It runs after the acceptances, which cover each part by itself."""

from collections import defaultdict
from collections.abc import Iterable

from theseus_guard.messages import say
from theseus_guard.model import LEVEL_ORDER, Finding, Place
from theseus_guard.rules import MAX_RELATED


def said_once(findings: Iterable[Finding]) -> list[Finding]:
    alone, mirrored = [], defaultdict(list)
    for finding in findings:
        if finding.twin_file and finding.level in ("block", "warn"):
            mirrored[finding.path, finding.twin_file].append(finding)
        else:
            alone.append(finding)
    return alone + [_joined(parts) if len(parts) > 1 else parts[0] for parts in mirrored.values()]


def _joined(parts: list[Finding]) -> Finding:
    """It takes the id, the rule and the level of its gravest part."""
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
