"""The rule `duplicate` under `check --all`, which sets every group of the index against the ledger."""

from collections.abc import Iterable, Iterator, Mapping

from theseus_guard.ledger.entries import MARKER_PATH, Entry
from theseus_guard.messages import say
from theseus_guard.model import Finding
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.copies import clones
from theseus_guard.rules.copies.allowance import Unseen, allowances
from theseus_guard.rules.copies.clones import Group
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.rules.copies.duplicates import fresh_members
from theseus_guard.rules.copies.findings import function_finding
from theseus_guard.rules.copies.unseen import unseen_among

_UNSEEN = say("the release that blessed the ledger could not see it, and `theseus bless` can now record more")


def beyond_the_ledger(workspace: Workspace, snapshot: Snapshot, ledger: Mapping[str, Entry]) -> list[Finding]:
    groups = blocking_groups(snapshot)
    found = list(_findings(groups, snapshot, ledger, Unseen()))
    if found and MARKER_PATH in snapshot.files:
        copies = [member for group in groups for member in group.members]
        unseen = unseen_among(workspace, snapshot, snapshot.content(MARKER_PATH), copies, ledger.values())
        found = list(_findings(groups, snapshot, ledger, unseen)) if unseen.copies else found
    since_blessing = workspace.since_added(MARKER_PATH, snapshot) if found else None
    return _without_converged(found, since_blessing) if since_blessing else found


def _findings(
    groups: Iterable[Group], snapshot: Snapshot, ledger: Mapping[str, Entry], unseen: Unseen
) -> Iterator[Finding]:
    for allowance in allowances(groups, ledger, snapshot, unseen):
        allowed, mark = [*allowance.blessed, *allowance.accepted], allowance.group.mark
        copies = len(allowed) + len(allowance.excess)
        told = say("repeats {} ({} copies, the ledger allows {})", allowed[0].function.qualified, copies, len(allowed))
        for new in allowance.excess:
            found = function_finding("duplicate", new, told, allowed, mark)
            if new in unseen.copies:
                found = found._replace(level="warn", message=say("{}; {}", found.message, _UNSEEN))
            yield found


def _without_converged(findings: Iterable[Finding], since_blessing: Change) -> list[Finding]:
    """The gate lets near twins grow into one group, so a check of the whole index must not hold that against them."""
    comparison = Comparison(since_blessing)
    excused = set()
    for group in comparison.groups:
        settled = set(group.members) - fresh_members(comparison, group)
        pasts = [comparison.was.get(member, None if member in comparison.new else member.body) for member in settled]
        keys = [set(clones.twin_keys(past, comparison.settings)) if past else set() for past in pasts]
        if keys and not set.intersection(*keys):
            excused |= {member.place[:2] for member in settled}
    return [finding for finding in findings if not finding.group or (finding.path, finding.line) not in excused]


def blocking_groups(snapshot: Snapshot) -> list[Group]:
    return clones.outermost(clones.duplicate_groups(list(snapshot.bodies(snapshot.sources)), snapshot.settings))
