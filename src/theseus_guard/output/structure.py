"""Knots and shape as text and as JSON."""

from collections.abc import Sequence

from theseus_guard.model import Place
from theseus_guard.output.findings import place_json, place_text
from theseus_guard.output.plain import counted, inert, table
from theseus_guard.report.shape import MODULE, Extreme, FileShape, Shape, length, summarise
from theseus_guard.rules.areas.knots import Edge, ImportMap, Knot

_SHOWN_IMPORTS = 5
_SHOWN_FUNCTIONS = 20
_SCREEN_LINES = 22
_BRIEF_KNOTS = 8
_BRIEF_NAMES = 5
QUESTION = "For each knot: which area would have to change if the shared rule changed? That area owns it."


def edge_marks(edge: Edge) -> str:
    return " (type-only)" if edge.type_only else " (deferred)" if edge.deferred else ""


def loosest_first(knots: Sequence[Knot]) -> list[Knot]:
    """Sorts knots by the fewest imports that would untie them. One made only by types comes after its equals."""
    return sorted(knots, key=lambda knot: (len(knot.thinner_side), knot.only_through_types))


def knot_json(knot: Knot) -> dict[str, object]:
    first, second = knot.areas
    sides = ((first, second, knot.forward), (second, first, knot.backward))
    imports = [{"from": source, "to": target, **edge._asdict()} for source, target, edges in sides for edge in edges]
    return {"areas": list(knot.areas), "imports": imports}


def unresolved_json(places: Sequence[Place]) -> list[dict[str, object]]:
    return [{"path": place.path, "line": place.line, "target": place.name or None} for place in places]


def import_map_json(imports: ImportMap) -> dict[str, object]:
    return {
        "links": [
            {"from": source, "to": target, "imports": len(edges)}
            for (source, target), edges in sorted(imports.links.items())
        ],
        "knots": list(map(knot_json, loosest_first(imports.knots()))),
        "groups": imports.groups(),
        "unresolved": unresolved_json(imports.unresolved),
    }


def sides_of(knot: Knot) -> list[tuple[str, str, list[Edge]]]:
    """Gives each side of a knot as its source, its target and its imports. The thinner side comes first."""
    first, second = knot.areas
    return sorted([(first, second, knot.forward), (second, first, knot.backward)], key=lambda side: len(side[2]))


def _edge_text(edge: Edge) -> str:
    return f"{edge.path}:{edge.line} imports {edge.target}{edge_marks(edge)}"


def knot_lines(knot: Knot) -> list[str]:
    lines = []
    for source, target, edges in sides_of(knot):
        lines.append(f"  {source} → {target}: {counted(len(edges), 'import')}")
        lines += [f"    {_edge_text(edge)}" for edge in edges[:_SHOWN_IMPORTS]]
        if len(edges) > _SHOWN_IMPORTS:
            lines.append(f"    and {len(edges) - _SHOWN_IMPORTS:,} more")
    return list(map(inert, lines))


def unresolved_lines(places: Sequence[Place]) -> list[str]:
    shown = [
        f"  {place_text(place._replace(name=place.name or '(computed)'))}" for place in places[: 2 * _SHOWN_IMPORTS]
    ]
    return [f"Not resolved: {counted(len(places), 'import')}", *shown] if places else []


def _totals(imports: ImportMap, inferred: bool, unseen: Sequence[str]) -> list[str]:
    """Where some dependencies cannot be read, there may be knots that were not found."""
    knots = imports.knots()
    found = counted(len(knots), "knot") if knots or not unseen else "no knot among the imports that can be read"
    ending = ", between areas inferred from folders." if inferred else "."
    return [f"{counted(len(imports.links), 'link')}, {found}{ending}", *unseen, *([QUESTION] if knots else [])]


def _joined(sections: Sequence[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(section) for section in sections if section)


def import_map_text(imports: ImportMap, inferred: bool, unseen: Sequence[str] = ()) -> str:
    """`unseen` has a sentence for each kind of dependency that the text does not show."""
    links = table([(f"{source} → {target}", len(edges)) for (source, target), edges in sorted(imports.links.items())])
    sections = [
        *([inert(f"Knot: {' ↔ '.join(knot.areas)}"), *knot_lines(knot)] for knot in loosest_first(imports.knots())),
        [inert(f"Cycle of {len(group)} areas: {', '.join(group)}") for group in imports.groups() if len(group) > 2],
        ["Links, in importing and imported file pairs:", *links] if links else [],
        unresolved_lines(imports.unresolved),
        _totals(imports, inferred, unseen),
    ]
    return _joined(sections)


def _brief_knot(knot: Knot) -> list[str]:
    (source, target, thin), (_, _, thick) = sides_of(knot)
    title = f"Knot: {source} → {target} by {counted(len(thin), 'import')}, and back by {len(thick):,}"
    return [inert(title), inert(f"  {_edge_text(thin[0])}")]


def import_map_screen(imports: ImportMap, inferred: bool, unseen: Sequence[str] = ()) -> str:
    """Shows everything if that fits a screen, and else the knots that the fewest imports would untie."""
    whole = import_map_text(imports, inferred, unseen)
    if whole.count("\n") < _SCREEN_LINES:
        return whole
    knots = loosest_first(imports.knots())
    cycles = sorted((group for group in imports.groups() if len(group) > 2), key=len, reverse=True)
    lines = [line for knot in knots[:_BRIEF_KNOTS] for line in _brief_knot(knot)]
    lines += [inert(f"Cycle of {len(group)} areas: {first_few(group, _BRIEF_NAMES)}") for group in cycles[:2]]
    left_out = {
        "more knot": len(knots[_BRIEF_KNOTS:]),
        "more cycle": len(cycles[2:]),
        "link": len(imports.links),
        "unresolved import": len(imports.unresolved),
    }
    more = ", ".join(counted(count, noun) for noun, count in left_out.items() if count)
    return _joined([lines, [*_totals(imports, inferred, unseen), f"Add --all to list {more}."]])


def first_few(texts: Sequence[str], limit: int) -> str:
    shown = ", ".join(texts[:limit])
    return f"{shown} and {len(texts) - limit:,} more" if len(texts) > limit else shown


def _extreme_json(extreme: Extreme, measure: str) -> dict[str, object] | None:
    return {**place_json(extreme.place), measure: extreme.value} if extreme.place else None


def shape_json(shape: Shape) -> dict[str, object]:
    return {
        "functions": shape.functions,
        "decision_points": shape.decision_points,
        "over_ten": shape.over_ten,
        "worst": _extreme_json(shape.worst, "complexity"),
        "longest": _extreme_json(shape.longest, "lines"),
    }


def file_shapes_json(files: Sequence[FileShape]) -> dict[str, object]:
    rows = [
        {
            "path": file.path,
            "decision_points": file.decision_points,
            "module_complexity": file.units[-1].complexity,
            "functions": [
                {"name": unit.name, "line": unit.line, "complexity": unit.complexity, "lines": length(unit)}
                for unit in file.units[:-1]
            ],
        }
        for file in files
    ]
    return {"files": rows, "total": shape_json(summarise(files))}


def file_shapes_text(files: Sequence[FileShape]) -> str:
    shape = summarise(files)
    units = sorted(((unit, file.path) for file in files for unit in file.units), key=lambda pair: -pair[0].complexity)
    rows = [
        (f"{path}:{unit.line} {unit.qualified}", unit.complexity, "" if unit.name == MODULE else length(unit))
        for unit, path in units[:_SHOWN_FUNCTIONS]
    ]
    size = f"{counted(shape.functions, 'function')} in {counted(len(files), 'file')}"
    total = f"{size}: {counted(shape.decision_points, 'decision point')}, {shape.over_ten:,} over complexity ten."
    longest = (
        [f"Longest: {place_text(shape.longest.place)}, {shape.longest.value:,} lines."] if shape.longest.place else []
    )
    return "\n".join([*table([("Most complex", "complexity", "lines"), *rows], indent=""), "", total, *longest])
