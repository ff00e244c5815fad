"""What is the agent's own in one checkout: new since it started, committed or not, and not brought in by git."""

from typing import NamedTuple

from theseus_guard import gate
from theseus_guard.agents.entries import fix_command
from theseus_guard.agents.start import Start, others_commits
from theseus_guard.gate.acceptances import confirmed
from theseus_guard.ledger.entries import LEDGER_FOLDER, Acceptance
from theseus_guard.ledger.locks import LOCKS_PATH
from theseus_guard.model import Finding, TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.repo.disk import Edits, KeptTree, regular_files, staged_aside, stamp_of
from theseus_guard.repo.git import FileChange, Git
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.settings import SETTINGS_PATH

_GATE_FILES = (SETTINGS_PATH, LOCKS_PATH, LEDGER_FOLDER)


class BrokenGateFile(TheseusError):
    """A file in `.theseus/` was edited since the start, and cannot be read now."""

    def __init__(self, file: FileChange, cause: TheseusError) -> None:
        super().__init__(str(cause))
        self.file = file


class Blame(NamedTuple):
    change: Change  # since the start
    findings: list[Finding]
    fixes: dict[str, str]  # by the id of a finding, the command that mends it
    half_written: set[str]  # files that have a syntax error, and had none
    gate_files: dict[str, Acceptance | None]  # the edited settings, locks and ledger, with any new acceptance


def blame(workspace: Workspace, start: Start, edits: Edits, final: bool) -> Blame:
    """Unless it is `final`, a half-written file is taken for broken: a second parser's opinion costs several checks."""
    git, kept = workspace.git, start.kept
    others = others_commits(git, start.tips, start.time)
    with staged_aside(git, edits, kept) as aside:
        files = aside.files(None)
        diff = _without_older_edits(git, aside.diff(kept.tree, None), kept)
        other_diffs = {commit: aside.diff(commit, None) for commit in others if commit != kept.commit}
    try:
        since_start = workspace.change(kept.commit, None, files, diff, is_kept=True)
        since_others = [workspace.change(commit, None, files, diff) for commit, diff in other_diffs.items()]
        half_written = _half_written(since_start)
        if not final:
            workspace.store.unvalidated.update((files[path], "it is unfinished") for path in half_written)
        if not others or kept.commit in others:
            findings = gate.judge([since_start, *since_others], questions=True, mend_questions=False)
            at_commit = _at_commit(workspace, kept, edits, findings)
            findings = [_as_at_commit(finding, at_commit, since_start.head) for finding in findings]
        else:
            findings = at_commit = _after_head_moved(since_start, since_others)
        fixes = _fix_commands(at_commit, others)
        return Blame(since_start, findings, fixes, half_written, _gate_files(since_start, since_others))
    except TheseusError as error:
        for file in diff:
            if file.path.startswith(".theseus/") and str(error).startswith(f"{file.path}:"):
                raise BrokenGateFile(file, error) from error
        raise


def _without_older_edits(git: Git, diff: list[FileChange], kept: KeptTree) -> list[FileChange]:
    """Leaves out the files whose content was not kept, and which nobody has written since."""
    now = regular_files(git, kept.stamps)
    untouched = {path for path, status in now.items() if stamp_of(status) == kept.stamps[path]}
    return [file for file in diff if file.path not in untouched]


def _after_head_moved(since_start: Change, since_others: list[Change]) -> list[Finding]:
    """After a pull or a switch, the user's edits are new against HEAD, and what git brought is new since the start."""
    findings = gate.judge(since_others, questions=True, mend_questions=False)
    also_new = gate.judge([since_start], questions=True, mend_questions=False) if findings else []
    return [finding for finding in findings if confirmed(finding, also_new, since_start.head)]


def _at_commit(workspace: Workspace, kept: KeptTree, edits: Edits, findings: list[Finding]) -> list[Finding]:
    """The findings against the commit under the start, which is the base that the user's commands know."""
    matters = gate.blocks(findings) or any(fix_command(finding, None) for finding in findings)
    if not matters or kept.tree == workspace.git.ask("rev-parse", f"{kept.commit}^{{tree}}"):
        return findings
    return gate.judge(workspace.disk_changes([kept.commit], edits))


def _as_at_commit(finding: Finding, at_commit: list[Finding], head: Snapshot) -> Finding:
    """Undoing uncommitted work only warns: the commit would pass, and the user would find nothing to accept."""
    only_undoes = finding.level == "block" and not confirmed(finding, at_commit, head)
    return finding._replace(level="warn") if only_undoes else finding


def _fix_commands(at_commit: list[Finding], others: list[str]) -> dict[str, str]:
    """Each names its base, so that it still works after the agent has committed. A merge has no one base."""
    if len(others) != 1:
        return {}
    return {finding.id: fix_command(finding, others[0]) for finding in at_commit}


def _gate_files(since_start: Change, since_others: list[Change]) -> dict[str, Acceptance | None]:
    edited = since_start.paths.intersection(*(change.paths for change in since_others))
    acceptances = gate.added_acceptances(since_start)
    return {path: acceptances.get(path) for path in sorted(edited) if path.startswith(_GATE_FILES)}


def _half_written(change: Change) -> set[str]:
    old_paths = {file.path: file.old_path for file in change.files}

    def was_broken(path: str) -> bool:
        return change.base.is_parsed(path) and bool(change.base.facts(path).error_line)

    return {
        path for path in change.new_sources if change.head.facts(path).error_line and not was_broken(old_paths[path])
    }
