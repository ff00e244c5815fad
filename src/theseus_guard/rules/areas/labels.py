"""Compares the area maps of two sides file by file, and labels both by the map of the base."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from theseus_guard.area_map import UNMAPPED, AreaMap, InferredMap
from theseus_guard.repo.change import Change
from theseus_guard.rules.areas.boundaries import Boundary, boundaries_of


class Relabel(NamedTuple):
    path: str
    old: str
    new: str


class MapEdit(NamedTuple):
    kind: str
    subject: str  # a path or an area
    old: str = ""
    new: str = ""


def renamed_areas(
    flows: Counter[tuple[str, str]], old_names: Collection[str], new_names: Collection[str]
) -> dict[str, str]:
    """Gives the new name of each renamed area. `flows` counts the files that go from each old area to each new one.

    An area is renamed when its name is gone and a new name holds most of its files, or when areas trade names whole.
    """
    ways_out, ways_in = Counter(old for old, _ in flows), Counter(new for _, new in flows)
    moved_whole = {old: new for old, new in flows if ways_out[old] == ways_in[new] == 1}
    renamed: dict[str, str] = {}
    for old, new in sorted(flows, key=lambda flow: (-flows[flow], flow)):
        if old == new or UNMAPPED in (old, new) or old in renamed or new in renamed.values():
            continue
        gives_up_its_name = old not in new_names or moved_whole.get(old) == new
        new_name_is_free = new not in old_names or moved_whole.get(new, new) not in (new, UNMAPPED)
        if gives_up_its_name and new_name_is_free:
            renamed[old] = new
    return renamed


class Labels:
    """The area of each file on both sides. Names are those of the head, so a renamed area is never a new one."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._old_areas, self._new_areas = change.base_settings.areas, change.head_settings.areas
        self.inferred = not (self._old_areas or self._new_areas)
        self.map_changed = bool(self._old_areas) and self._old_areas != self._new_areas

    @cached_property
    def _maps(self) -> tuple[AreaMap, AreaMap]:
        """The maps of the base and of the head. A first map serves for both."""
        change = self._change
        if self.inferred:
            # One map for both sides, so that a folder which grows past a threshold changes nothing.
            added = [file.path for file in change.files if file.path not in change.base.files]
            both = InferredMap([*change.base.candidates, *filter(change.head.is_parsed, added)])
            return both, both
        head = change.head.map_of(change.head_settings)
        base = change.head.map_of(change.base_settings) if self._old_areas else head
        return base, head

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        """Each source file on both sides, by its old and new path."""
        base, head, renames = self._change.base, self._change.head, self._change.new_paths
        paired = ((path, renames.get(path, path)) for path in base.files if base.in_scope(path))
        return [(old, new) for old, new in paired if new in head.files]

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The new name of each renamed area, by its old one."""
        if not self.map_changed and all(old == new for old, new in self._change.new_paths.items()):
            return {}
        old_map, new_map = self._maps
        flows = Counter((old_map.area_of(old), new_map.area_of(new)) for old, new in self._pairs)
        old_names, new_names = {old for old, _ in flows}, {new for _, new in flows}
        if self.inferred:
            return renamed_areas(flows, old_names, new_names)
        return renamed_areas(flows, {*old_names, *old_map.names}, {*new_names, *new_map.names})

    @cached_property
    def boundaries(self) -> list[Boundary]:
        """Those of the base, so that a change cannot lift the rule that it breaks."""
        return boundaries_of(self._change.settings, self.renamed)

    def makes_no_link(self, importer: str, target: str) -> bool:
        old_map, new_map = self._maps
        area_map = old_map if self.old_area(target) == self.new_area(target) else new_map
        return area_map.makes_no_link(importer, target)

    def old_area(self, path: str) -> str:
        area = self._maps[0].area_of(path)
        return self.renamed.get(area, area)

    def new_area(self, path: str) -> str:
        """A path that the base lacks takes the label of the head, unless that map was merged or deleted around it."""
        if path in self._change.base.files:
            return self.old_area(path)
        area, inherited = self._maps[1].area_of(path), self.old_area(path)
        return inherited if self.map_changed and (inherited, area) in self._relabelled_flows else area

    @cached_property
    def _relabelled_flows(self) -> set[tuple[str, str]]:
        """The pairs of areas between which the edit of the map moves files."""
        return {(self.renamed.get(relabel.old, relabel.old), relabel.new) for relabel in self.relabels}

    @cached_property
    def relabels(self) -> list[Relabel]:
        """The files that stay where they were and that the new map gives to another area."""
        if not self.map_changed:
            return []
        old_map, new_map = self._maps
        staying = sorted(path for path in self._change.base.files if self._change.head.in_scope(path))
        moved = [path for path in staying if self.old_area(path) != new_map.area_of(path)]
        return [Relabel(path, old_map.area_of(path), new_map.area_of(path)) for path in moved]

    def edits(self) -> list[MapEdit]:
        """Lists everything that the change did to the map, or to a file's place on it."""
        if self.inferred:
            return []
        if not self._old_areas:
            return [MapEdit("first-map", ", ".join(self._maps[1].names))]
        edits = [
            *(MapEdit("area-renamed", old, old, new) for old, new in self.renamed.items()),
            *(MapEdit("relabel", *relabel) for relabel in self.relabels),
            *sorted(self._new_and_moved_files(), key=lambda edit: edit.kind != "new-file-claimed"),
        ]
        return edits or ([MapEdit("patterns-edited", "")] if self.map_changed else [])

    def _new_and_moved_files(self) -> Iterator[MapEdit]:
        for old_path, _, path, _ in self._change.files:
            if path == old_path or not self._change.head.in_scope(path):
                continue
            old, new = self.old_area(old_path or path), self._maps[1].area_of(path)
            if old != new:
                yield MapEdit("file-moved", path, old, new) if old_path else MapEdit("new-file-claimed", path, "", new)
