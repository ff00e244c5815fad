"""Tells which rule an import would fire before anyone writes it, so that advice never leads into a finding."""

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas import tangles
from theseus_guard.rules.areas.boundaries import Boundary, boundaries_of
from theseus_guard.rules.areas.detours import Detours
from theseus_guard.rules.areas.knots import Edge, Links, Pair, edges_of
from theseus_guard.rules.areas.lazy_links import LazyLinks


class ImportRules:
    """Reads an area only when a question needs it, and keeps what it has read. No file need exist yet."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._map = snapshot, snapshot.area_map
        self._boundaries = boundaries_of(snapshot.settings, {})
        self._detours = Detours(snapshot, self._map.area_of, self._map.makes_no_link)
        self.links = LazyLinks(snapshot, self._map.area_of, self._map.makes_no_link)

    def rule_against(self, importer: str, target: str) -> str:
        """Gives the rule that would block or warn if the one file imported the other, or an empty string."""
        if self._imports_already(importer, target):
            return ""
        if rule := self.rule_between_areas(importer, target)[0]:
            return rule
        for boundary in self._boundaries_in_force(importer):
            if self._detours.through(Edge(importer, 0, target), boundary, before=self._detours):
                return boundary.rule
        return ""

    def rule_between_areas(self, importer: str, target: str) -> tuple[str, str]:
        """Gives the rule against a new import between the areas of these files, and the team's reason for it."""
        link = (self._map.area_of(importer), self._map.area_of(target))
        if link[0] == link[1]:
            return "", ""
        makes_a_link = not self._map.makes_no_link(importer, target)
        for boundary in self._boundaries_in_force(importer):
            if boundary.is_broken_by(*link) and (makes_a_link or boundary.rule == "forbidden"):
                return boundary.rule, boundary.reason
        rules = self._tangles(link, Edge(importer, 0, target)) if makes_a_link else []
        return next((rule for rule in rules if self._is_on(rule, importer)), ""), ""

    def _tangles(self, link: Pair, edge: Edge) -> list[str]:
        before = self.links
        if before.is_real(link):
            is_thick = before.is_plainly_over(link, tangles.MOST_IMPORTS_TO_CUT)
            return ["knot-deepened"] if not is_thick and tangles.is_thin_side(before, link) else []
        after = before.plus(Links(lambda area: {link[1]: [edge]} if area == link[0] else {}))
        found = {
            "knot": any(tangles.tied_knots(before, after, [link])),
            "cycle": any(tangles.closed_cycles(before, after, [link])),
            "knot-deepened": tangles.is_thin_side(before, link),
        }
        return [rule for rule, fires in found.items() if fires]

    def _imports_already(self, importer: str, target: str) -> bool:
        if not self._snapshot.is_parsed(importer):
            return False
        return any(edge.target == target and not edge.type_only for edge in edges_of(self._snapshot, importer)[0])

    def _boundaries_in_force(self, importer: str) -> list[Boundary]:
        return [boundary for boundary in self._boundaries if self._is_on(boundary.rule, importer)]

    def _is_on(self, rule: str, path: str) -> bool:
        return self._snapshot.settings.level(rule, path) != "off"
