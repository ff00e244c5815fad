"""Runs the gate on one checkout, and puts what it finds into words."""

from theseus_guard.agents.blame import Blame, BrokenGateFile, blame
from theseus_guard.agents.checkout import Look, Note
from theseus_guard.agents.entries import entry
from theseus_guard.agents.feedback import quoted
from theseus_guard.agents.start import Start
from theseus_guard.model import Finding, digest
from theseus_guard.repo.disk import Edits
from theseus_guard.repo.git import Git
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas.relabels import with_relabels_joined
from theseus_guard.rules.copies.mirrors import with_families_joined


def look_at(git: Git, config: str | None, start: Start, edits: Edits, disk: str, final: bool) -> Look:
    with Workspace(config=config, git=git) as workspace:
        try:
            found = blame(workspace, start, edits, final)
        except BrokenGateFile as error:
            return Look(disk, [_broken_file_note(error)], is_partial=True)
        notes = _finding_notes(found)
    return Look(disk, [*notes, *_gate_file_notes(found)], is_partial=bool(found.half_written))


def _finding_notes(found: Blame) -> list[Note]:
    """The members of a family stay apart, as each may have another writer."""
    head, findings = found.change.head, with_relabels_joined(found.findings)
    families = {}
    for joined in with_families_joined(findings):
        families.update({part.id: joined.id for part in joined.parts})
    notes = []
    for finding in findings:
        paths = [finding.path, *(place.path for place in finding.related)]
        text = entry(finding, head, found.fixes.get(finding.id, ""))
        note = Note(
            finding.id, finding.level, finding.rule, text, {path: head.files.get(path, "") for path in paths[:2]}
        )
        is_early = not found.half_written.isdisjoint(paths)
        notes.append(note._replace(is_early=is_early, family=families.get(finding.id, ""), topic=_topic(finding)))
    return notes


def _topic(finding: Finding) -> str:
    """The id of a doubtful copy changes with each edit of its body, which is no cause to speak of that pair again."""
    if (
        finding.level == "block"
        or RULES[finding.rule].check != "duplicates"
        or not (finding.subject and finding.related)
    ):
        return ""
    return digest(finding.path, finding.subject, finding.related[0].path, finding.related[0].name)


def _broken_file_note(error: BrokenGateFile) -> Note:
    file = error.file
    lines = [
        f"broken file (blocks) in {quoted(file.path)}",
        f"  Found: {quoted(str(error), 400)}",
        "  Do: Undo your edit of it. Until then nothing can be checked, and no commit will pass.",
    ]
    return Note(digest("broken", file), "block", "", "\n".join(lines), {file.path: file.id})


def _gate_file_notes(found: Blame) -> list[Note]:
    notes = []
    for path, acceptance in found.gate_files.items():
        blob = found.change.head.files.get(path, "")
        if acceptance:
            text = f"{acceptance.rule} in {quoted(acceptance.path)} was accepted: {quoted(acceptance.reason)}"
        else:
            text = f"{quoted(path)} was {'written' if blob else 'deleted'}"
        notes.append(Note(digest(path, blob), "notice", "", text, {path: blob}))
    return notes
