"""The links of a whole snapshot, read one area at a time, so that a hook parses only what its question needs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.importers import likely_importers
from theseus_guard.rules.areas.knots import Edge, ImportMap, Links, Pair, count_imports, edges_of, has_real_import


class LazyLinks(Links):
    """The imports that the files `left_out` make do not count."""

    def __init__(
        self,
        snapshot: Snapshot,
        area_of: Callable[[str], str],
        makes_no_link: Callable[[str, str], bool],
        left_out: Collection[str] = (),
    ) -> None:
        super().__init__(lambda area: ImportMap(snapshot, self._importers(area), area_of, makes_no_link).leaving(area))
        self._snapshot, self._left_out = snapshot, left_out
        self._area_of, self._makes_no_link = area_of, makes_no_link

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """The source files of each area."""
        files = defaultdict(list)
        for path in self._snapshot.candidates:
            files[self._area_of(path)].append(path)
        return dict(files)

    def _importers(self, area: str) -> list[str]:
        return [path for path in self.files.get(area, ()) if path not in self._left_out]

    def _edges_found_quickly(self, link: Pair) -> Iterator[Edge]:
        """Parses, one by one, only the files whose text names a folder of the target. An alias can hide an edge."""
        source, target = link
        for path in likely_importers(self._snapshot, self._importers(source), self.files.get(target, [])):
            for edge in edges_of(self._snapshot, path)[0]:
                if self._area_of(edge.target) == target and not self._makes_no_link(path, edge.target):
                    yield edge

    def is_real(self, link: Pair) -> bool:
        """Tells whether the link exists by more than types. Where it does, that is soon found."""
        return has_real_import(self._edges_found_quickly(link)) or has_real_import(self.edges(link))

    def is_plainly_over(self, link: Pair, count: int) -> bool:
        """Tells whether a quick look finds more than `count` imports along the link."""
        found = []
        for edge in self._edges_found_quickly(link):
            found.append(edge)
            if count_imports(found) > count:
                return True
        return False
