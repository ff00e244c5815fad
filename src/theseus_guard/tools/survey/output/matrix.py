"""The areas as a matrix of imports. Each cell leads to the imports behind it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log
from xml.etree.ElementTree import Element

from theseus_guard.output.plain import counted
from theseus_guard.output.structure import QUESTION, edge_marks
from theseus_guard.rules.areas.knots import ImportMap, Pair
from theseus_guard.tools.survey.measures import Survey
from theseus_guard.tools.survey.output.elements import Content, note, place, table, tag

_MOST_AREAS = 60  # a wider matrix cannot be read


def _sorted(link: Pair) -> Pair:
    return min(link), max(link)


def _in_layers(imports: ImportMap) -> list[str]:
    """Lists the busiest linked areas, with those that import above those that are imported."""
    outward, inward = Counter[str](), Counter[str]()
    for (source, target), edges in imports.links.items():
        outward[source] += len(edges)
        inward[target] += len(edges)
    busy = outward + inward
    shown = sorted(busy, key=lambda area: (-busy[area], area))[:_MOST_AREAS]
    return sorted(shown, key=lambda area: (inward[area] / busy[area], -busy[area], area))


def _matrix(areas: Sequence[str], imports: ImportMap, anchors: Mapping[Pair, str]) -> Element:
    greatest = max(map(len, imports.links.values()), default=1)

    def cell(source: str, target: str) -> Element:
        edges = imports.links.get((source, target))
        if not edges:
            return tag("td", class_="self" * (source == target))
        is_knot = imports.knot((source, target)) is not None
        title = f"{source} → {target}: {counted(len(edges), 'import')}" + ", a knot" * is_knot
        link = tag("a", len(edges), href=f"#{anchors[_sorted((source, target))]}", title=title, aria_label=title)
        weight = f"--weight:{12 + 40 * log(len(edges)) / log(greatest + 1):.0f}%"
        return tag("td", link, class_="knot" if is_knot else "link", style=weight)

    header = tag("tr", tag("td"), *(tag("th", tag("span", area), scope="col") for area in areas))
    rows = (tag("tr", tag("th", source, scope="row"), *(cell(source, target) for target in areas)) for source in areas)
    size = f"--cell:{min(44, max(22, 960 // len(areas)))}px"  # fills the page where it can
    matrix = tag("table", tag("thead", header), tag("tbody", *rows), class_="matrix", style=size)
    return tag("div", matrix, class_="scrolls")


def _crossing(pair: Pair, imports: ImportMap, anchor: str) -> Element:
    """Hidden until a link points at it."""
    is_knot = imports.knot(pair) is not None
    parts: list[Content] = [tag("a", "Back to the matrix", href="#areas", class_="back")]
    for source, target in (pair, pair[::-1]):
        if edges := imports.links.get((source, target)):
            rows = ((place(edge.path, edge.line), tag("code", edge.target), edge_marks(edge)) for edge in edges)
            heading = tag("h3", f"{source} → {target}: {counted(len(edges), 'import')}")
            parts += [heading, table(("Importer", "Imported", ""), rows)]
    return tag("div", *parts, id=anchor, class_="crossing" + " knotted" * is_knot)


def areas_section(survey: Survey) -> list[Content]:
    imports = survey.imports
    anchors = {pair: f"imports-{number}" for number, pair in enumerate(sorted(set(map(_sorted, imports.links))), 1)}
    shown, knots = _in_layers(imports), imports.knots()
    apart = sorted(set(survey.areas).difference(*imports.links))
    linked = len(survey.areas) - len(apart)
    knot_links = (
        tag("a", " ↔ ".join(areas), tag("small", f"{len(there):,} / {len(back):,}"), href=f"#{anchors[areas]}")
        for areas, there, back in knots
    )
    return [
        note(
            "A row imports a column; the figure counts pairs of files. Outlined cells are knots: areas that import "
            "each other. Choose a cell to see its imports."
            + " The areas are inferred from folders." * survey.inferred
            + f" These are the busiest {len(shown)} of {linked:,} linked areas." * (len(shown) < linked)
        ),
        _matrix(shown, imports, anchors) if imports.links else tag("p", "No area imports another."),
        note(f"With no link: {', '.join(apart)}.") if apart else None,
        tag("p", *knot_links, class_="knots") if knots else None,
        note(QUESTION) if knots else None,
        *(note(f"A cycle of {len(group)} areas: {', '.join(group)}.") for group in imports.groups() if len(group) > 2),
        note(f"{counted(len(imports.unresolved), 'import')} did not resolve.") if imports.unresolved else None,
        *(_crossing(pair, imports, anchor) for pair, anchor in anchors.items()),
    ]
