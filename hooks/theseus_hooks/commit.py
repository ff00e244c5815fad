"""Judges the staged change for a commit."""

from collections.abc import Sequence

from theseus_guard import gate
from theseus_guard.model import LEVEL_ORDER, Finding
from theseus_guard.repo.history import list_commits
from theseus_guard.repo.told import record_verdict
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas.relabels import with_relabels_joined
from theseus_hooks.runner import is_amending


def _still_new_after_amending(workspace: Workspace, findings: list[Finding], only: Sequence[str]) -> list[Finding]:
    """An amend replaces HEAD, so undoing what HEAD itself added, such as a comment or a first map, is no fault."""
    git = workspace.git
    (head,) = list_commits(git, "--max-count=1", "HEAD")
    files = git.files(None)
    parents: Sequence[str | None] = head.parents or [None]
    in_new_commit = gate.judge([workspace.change(parent, None, files) for parent in parents], only)
    kept = []
    for finding in findings:
        check = RULES[finding.rule].check
        levels = [one.level for one in in_new_commit if (RULES[one.rule].check, one.path) == (check, finding.path)]
        if levels:
            gravest = min(levels, key=LEVEL_ORDER.index)
            kept.append(finding._replace(level="warn") if (finding.level, gravest) == ("block", "warn") else finding)
    return kept


def judge_commit(workspace: Workspace, only: Sequence[str]) -> list[Finding]:
    changes = workspace.changes()
    findings = gate.judge(changes, only)
    if findings and is_amending():
        findings = _still_new_after_amending(workspace, findings, only)
    # While HEAD stays where it is, a finding that has gone from the staged change was mended.
    told = with_relabels_joined(findings)
    record_verdict(workspace.git, f"commit {changes[0].base.commit} {only}", told, told)
    return findings
