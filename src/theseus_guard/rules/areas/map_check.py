"""The check `areas`: a new file that no area claims, and what an edit of the map does."""

from collections.abc import Iterator

from theseus_guard.area_map import UNMAPPED, is_hidden
from theseus_guard.messages import say
from theseus_guard.model import Finding
from theseus_guard.repo.change import Change
from theseus_guard.rules import finding_id


def _unmapped(change: Change) -> Iterator[Finding]:
    head = change.head
    old_map, new_map = head.map_of(change.base_settings), head.map_of(change.head_settings)
    for old_path, _, path, _ in change.files:
        is_new_source = path not in change.base.files and head.in_scope(path) and not is_hidden(path)
        if not is_new_source or new_map.area_of(path) != UNMAPPED:
            continue
        was_unmapped = bool(old_path) and old_map.area_of(old_path) == UNMAPPED
        is_generated = head.is_parsed(path) and head.facts(path).generated
        if not was_unmapped and not is_generated:
            yield Finding(finding_id("unmapped", path), "unmapped", path, 1, say("no area claims this new file"))


def check(change: Change) -> Iterator[Finding]:
    if change.head_settings.areas != change.base_settings.areas:
        from theseus_guard.rules.areas.map_findings import findings

        yield from findings(change)
    if change.head_settings.areas:
        yield from _unmapped(change)
