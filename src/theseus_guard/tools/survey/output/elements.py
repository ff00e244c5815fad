"""HTML as a tree, so that repository text can only ever be text."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from theseus_guard.output.plain import inert

Content = Element | str | int | None


def tag(name: str, /, *content: Content, **attributes: object) -> Element:
    """`class_` stands for `class`, and `aria_label` for `aria-label`. An empty attribute is left out."""
    spelled = {key.rstrip("_").replace("_", "-"): inert(str(value)) for key, value in attributes.items() if value != ""}
    element = Element(name, spelled)
    for part in content:
        if isinstance(part, Element):
            element.append(part)
        elif part is not None:
            text = f"{part:,}" if isinstance(part, int) else inert(part)
            if len(element):
                element[-1].tail = (element[-1].tail or "") + text
            else:
                element.text = (element.text or "") + text
    return element


def place(path: str, line: int) -> Element:
    return tag("code", f"{path}:{line}")


def note(text: str) -> Element:
    return tag("p", text, class_="note")


def table(header: Sequence[str], rows: Iterable[Sequence[Content]]) -> Element:
    """Columns of numbers align right."""
    listed = list(rows)
    kinds = ["number" if any(isinstance(row[column], int) for row in listed) else "" for column in range(len(header))]

    def row(cell_tag: str, cells: Sequence[Content]) -> Element:
        return tag("tr", *(tag(cell_tag, cell, class_=kind) for cell, kind in zip(cells, kinds, strict=True)))

    body = tag("tbody", *(row("td", cells) for cells in listed))
    return tag("div", tag("table", tag("thead", row("th", header)), body), class_="scrolls")


def bar(value: float, greatest: float) -> Element:
    return tag("span", tag("span", style=f"width:{100 * value / (greatest or 1):.0f}%"), class_="bar")
