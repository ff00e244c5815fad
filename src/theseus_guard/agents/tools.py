"""What the MCP tools answer, from the files on disk. Repository text is quoted, as in all that an agent is told."""

import os
from collections.abc import Iterable
from pathlib import Path

from theseus_guard import gate
from theseus_guard.agents.conversation import checkout_of, whereabouts
from theseus_guard.agents.entries import entry, fix_command, place_text
from theseus_guard.agents.feedback import count_that_fits, findings_text, listing, quoted
from theseus_guard.api import Match, Repository
from theseus_guard.area_map import UNMAPPED
from theseus_guard.model import Place, TheseusError
from theseus_guard.output.findings import as_shown, tally
from theseus_guard.repo.git import Git, decode
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.areas.standing import Standing, standing
from theseus_guard.rules.mends.homes import Homes
from theseus_guard.rules.reasons import listing as reasons
from theseus_guard.rules.unread import unread_files, unread_line

_SHOWN_MATCHES = 10


def locate(directory: str, given: str) -> tuple[str, str]:
    """The checkout that a path lies in, and the path as git spells it there.

    A relative path starts at the root of the checkout that the agent is in now, which the server may not be in.
    """
    began_in = checkout_of(directory)
    current = checkout_of(whereabouts(began_in)) if began_in else None
    file = os.path.realpath(os.path.join(current or directory, given))
    root = checkout_of(file)
    if root is None:
        raise TheseusError(f"{given or file} is outside the repository, and in no other")
    return root, Path(file).relative_to(root).as_posix()


def checkout_line(git: Git, is_chosen: bool) -> str:
    """Says which checkout an answer is about, and that there are others unless the caller chose it."""
    worktrees = decode(git.run("worktree", "list", "--porcelain")).count("\n\n")
    if is_chosen or worktrees < 2:
        return f"Checkout: {quoted(git.root, 400)}."
    return f"Checkout: {quoted(git.root, 400)}. If you work in another worktree, give an absolute `path` in it."


def _require_a_file(workspace: Workspace, path: str) -> None:
    if os.path.isdir(os.path.join(workspace.git.root, path)):
        raise TheseusError(f"{path} is a folder; name a file in it")


def _match_text(match: Match) -> str:
    details = [quoted(text, 300) for text in (match.signature, match.doc) if text]
    return "\n  ".join([place_text(Place(match.path, match.line, match.name, match.end_line)), *details])


def find_existing(workspace: Workspace, words: str, code: str) -> str:
    if not words.strip() and not code.strip():
        raise TheseusError("give `words`, or a draft as `code`")
    repository = Repository(workspace)
    matches = repository.find_like(code, worktree=True) if code.strip() else []
    matches += repository.find(words, worktree=True) if words.strip() else []
    entries = list(dict.fromkeys(map(_match_text, matches)))[:_SHOWN_MATCHES]
    return (
        listing("Existing functions, best first. Read one before you call it.", entries) if entries else "None found."
    )


def check_change(workspace: Workspace, base: str) -> str:
    changes = workspace.changes(base or None, worktree=True)
    head, found = changes[0].head, gate.judge(changes, questions=True, mend_questions=False)
    verdict = f"Theseus Guard: {tally(found)}. {unread_line(unread_files(head, changes[0].paths))}".rstrip()
    found = as_shown(found)
    commit = changes[0].base.commit if base else None
    findings = [entry(one, head, fix_command(one, commit)) for one in found if one.level in ("block", "warn")]
    questions = [entry(finding, head) for finding in found if finding.level == "ask"]
    if not findings and not questions:
        return verdict
    count = count_that_fits([*findings, *questions])
    shown, asked = findings[:count], questions[: max(0, count - len(findings))]
    return findings_text(verdict, shown, asked, len(findings) - len(shown), len(questions) - len(asked))


def _names(areas: Iterable[str]) -> str:
    return ", ".join(map(quoted, areas)) or "none"


def _ban_text(path: str, area: str, found: Standing, homes: Homes) -> str:
    sentences = [f"It must not import {quoted(area)}: {found.must_not_import[area]}."]
    if area in found.reasons:
        sentences.append(f"The team's reason: {quoted(found.reasons[area], 300)}")
    if home := homes.home([Place(found.samples[area], 1), Place(path, 1)]):
        sentences.append(f"Code that both need can live in {quoted(home)}.")
    return " ".join(sentences)


def area_of(workspace: Workspace, path: str) -> str:
    _require_a_file(workspace, path)
    snapshot = workspace.disk_snapshot()
    found, homes = standing(snapshot, path), Homes(snapshot)
    where = "matches no area of the map" if found.area == UNMAPPED else f"is in the area {quoted(found.area)}"
    inferred = " There is no map, so areas are inferred from the folders." if found.inferred else ""
    return listing(
        f"{quoted(path)} {where}.{inferred}",
        [
            *(_ban_text(path, area, found, homes) for area in found.must_not_import),
            f"It imports today: {_names(found.imports)}.",
            f"It may import: {_names(found.may_import)}.",
        ],
    )


def _reason_text(reason: reasons.Reason) -> str:
    scope = f" in {quoted(reason.scope)}" if reason.scope else ""
    code = f", for lines {reason.governs[0]}-{reason.governs[1]}" if reason.governs else ""
    return f"line {reason.line}{scope}{code}: {quoted(reason.text, 1000)}"


def _reasons_of(snapshot: Snapshot, path: str) -> list[reasons.Reason]:
    return reasons.reasons_in(snapshot, path) if snapshot.is_readable(path) else []


def reasons_in(workspace: Workspace, path: str) -> str:
    """Those of the last commit too, since it is against that one that the rewrite will be judged."""
    _require_a_file(workspace, path)
    change = workspace.changes(worktree=True)[0]
    if not change.head.is_readable(path) and not change.base.is_readable(path):
        cause = "its language is not read" if path in change.head.files else "there is no such file, or git ignores it"
        raise TheseusError(f"{path}: {cause}")
    now = _reasons_of(change.head, path)
    texts = {reason.text for reason in now}
    gone = [reason for reason in _reasons_of(change.base, path) if reason.text not in texts]
    entries = [*map(_reason_text, now), *(f"At the last commit, and not now, {_reason_text(one)}" for one in gone)]
    if change.head.is_readable(path) and (problem := change.head.problem(path)):
        entries.insert(0, f"The file was not fully read: {quoted(problem)}")
    if not entries:
        return f"No comment in {quoted(path)} reads as a reason."
    return listing(f"Reasons in {quoted(path)}. Keep each beside its code, wherever that goes.", entries)
