"""An edit of the map has a `relabel` finding for each file. A person reads it, and rules on it, as one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from theseus_guard.ledger.entries import Acceptance
from theseus_guard.messages import say
from theseus_guard.model import Finding
from theseus_guard.rules import finding_id
from theseus_guard.settings import SETTINGS_PATH

WHOLE_EDIT = "--rule relabel"  # stands where an id would, in `theseus accept`
_SHOWN_PAIRS = 12


def _by_pair(relabels: Iterable[Finding]) -> dict[str, list[Finding]]:
    """Groups the findings by their old and new area, with the largest group first."""
    pairs = defaultdict(list)
    for finding in relabels:
        pairs[finding.related[0].name].append(finding)
    return dict(sorted(pairs.items(), key=lambda row: (-len(row[1]), row[0])))


def _pair_line(pair: str, files: Sequence[Finding]) -> str:
    return f"{pair}: {len(files):,} files, such as {files[0].path}" if len(files) > 1 else f"{pair}: {files[0].path}"


def _as_one(relabels: Sequence[Finding]) -> Finding:
    lines = [_pair_line(*row) for row in _by_pair(relabels).items()]
    if len(lines) > _SHOWN_PAIRS:
        lines[_SHOWN_PAIRS - 1 :] = [f"and {len(lines) - _SHOWN_PAIRS + 1:,} more pairs of areas"]
    message = say(f"the map now gives {len(relabels):,} files to other areas")
    evidence = (*lines, *relabels[0].evidence)
    return relabels[0]._replace(id=WHOLE_EDIT, path=SETTINGS_PATH, message=message, related=(), evidence=evidence)


def with_relabels_joined(findings: Sequence[Finding]) -> list[Finding]:
    """The relabels of each verdict become one finding, in the place of their first."""
    groups: dict[object, list[Finding]] = defaultdict(list)
    for position, finding in enumerate(findings):
        is_relabel = finding.rule == "relabel" and finding.related
        groups[(finding.level, finding.reason) if is_relabel else position].append(finding)
    return [_as_one(group) if len(group) > 1 else group[0] for group in groups.values()]


def _marks(relabel: Finding) -> list[str]:
    """Gives the words of a finding's subject that all files of its pair of areas share."""
    return relabel.subject.split()[1:]


def acceptance_of(relabels: Sequence[Finding], reason: str) -> Acceptance:
    pairs = _by_pair(relabels)
    message = "; ".join(f"{pair}: {len(files)}" for pair, files in pairs.items())
    subject = " ".join(mark for files in pairs.values() for mark in _marks(files[0]))
    identity = finding_id("relabel", subject)
    return Acceptance(identity, "relabel", SETTINGS_PATH, f"files given to other areas: {message}", reason, subject)


def accepts_whole_edit(entry: Acceptance) -> bool:
    return entry.rule == "relabel" and entry.path == SETTINGS_PATH


def covered_by(entry: Acceptance, findings: Iterable[Finding]) -> list[Finding]:
    marks = set(entry.subject.split())
    return [finding for finding in findings if finding.rule == "relabel" and marks.intersection(_marks(finding))]
