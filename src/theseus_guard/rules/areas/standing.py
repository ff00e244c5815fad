"""A path's area, and what it may import. Reads the imports of the whole repository."""

from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.graph import shortest_way
from theseus_guard.rules.areas.knots import ImportMap, import_map
from theseus_guard.rules.areas.layers import Layers


class Standing(NamedTuple):
    area: str
    inferred: bool  # then a knot or a cycle only warns
    imports: list[str]  # the areas that it imports today
    may_import: list[str]  # without a finding
    must_not_import: dict[str, str]  # area -> the rule that a new import of it would fire


def _rule_against(source: str, target: str, imports: ImportMap, layers: Layers) -> str:
    there, back = (len(imports.links.get(link, ())) for link in ((source, target), (target, source)))
    if layers.runs_upward(source, target):
        return "layer"
    if there:
        return "knot-deepened" if there < back else ""
    if back:
        return "knot"
    closes_a_cycle = shortest_way(target, source, imports.successors)
    return "cycle" if closes_a_cycle and not shortest_way(source, target, imports.successors) else ""


def standing(snapshot: Snapshot, path: str) -> Standing:
    """The file need not exist yet."""
    area_map, settings, imports = snapshot.area_map, snapshot.settings, import_map(snapshot)
    area, layers = area_map.area_of(path), Layers(settings.layers, area_map.names)
    others = sorted(set(map(area_map.area_of, snapshot.candidates)) - {area})
    rules = {other: _rule_against(area, other, imports, layers) for other in others}
    barred = {other: rule for other, rule in rules.items() if rule and settings.level(rule) != "off"}
    allowed = [other for other in others if other not in barred]
    return Standing(area, area_map.inferred, sorted(imports.successors(area)), allowed, barred)
