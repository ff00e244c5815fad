"""`settings` and `unreadable`: what weakens the gate is said aloud, whichever check runs."""

from collections.abc import Iterable, Iterator

from theseus_guard.checks import finding_id
from theseus_guard.languages import PARSED_SUFFIXES
from theseus_guard.model import Finding
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules import RULES
from theseus_guard.settings import SETTINGS_PATH, Settings


def _unreadable(path: str, line: int, message: str) -> Finding:
    return Finding(finding_id("unreadable", path), "unreadable", path, line or 1, message)


def unreadable_files(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[Finding]:
    for path in paths:
        if problem := snapshot.problem(path):
            facts = snapshot.facts(path)
            outcome = "not checked" if facts.refusal else "searched for duplicates, but not for lost reasons"
            yield _unreadable(path, facts.error_line, f"{outcome}: {problem}")


def _newly_generated(change: Change) -> Iterator[Finding]:
    base, head = change.base, change.head
    old_paths = {new: old for old, new in change.renames.items()}
    attributes_changed = any(path.endswith(".gitattributes") for path in change.paths)
    for path in sorted(head.files if attributes_changed else change.paths & head.files.keys()):
        if not path.endswith(PARSED_SUFFIXES) or head.scope.kind(path) != "source":
            continue
        by_attribute = head.is_marked_generated(path)
        if not (by_attribute or (path in change.paths and head.facts(path).generated)):
            continue
        old = old_paths.get(path, path)
        if base.is_source(old) or (old not in base.files and not base.is_marked_generated(path)):
            how = "by .gitattributes" if by_attribute else "by its content"
            yield _unreadable(path, 1, f"not checked: it is newly marked as generated, {how}")


def _differences(old: Settings, new: Settings) -> list[str]:
    """The area map is left out: it has rules of its own."""
    levels = [f"{rule} {old.level(rule)} → {new.level(rule)}" for rule in RULES if old.level(rule) != new.level(rule)]
    fields = [
        field
        for field in Settings._fields
        if field not in ("areas", "rules") and getattr(old, field) != getattr(new, field)
    ]
    return [*levels, *(field.replace("rank_", "rank.") for field in fields)]


def check(change: Change) -> Iterator[Finding]:
    if differences := _differences(change.base_settings, change.head_settings):
        message = f"the settings change ({', '.join(differences)}); they apply from the next change on"
        yield Finding(finding_id("settings", *differences), "settings", SETTINGS_PATH, 1, message)
    yield from unreadable_files(change.head, change.new_sources)
    yield from _newly_generated(change)
