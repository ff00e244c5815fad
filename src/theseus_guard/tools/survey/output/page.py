"""The survey as one page. It has no script and loads nothing, and its policy forbids both."""

from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from theseus_guard import __version__
from theseus_guard.output.plain import counted
from theseus_guard.report.shape import length, summarise
from theseus_guard.tools.survey.measures import Survey
from theseus_guard.tools.survey.output.data import ROWS, SHALLOW, day, figures, most_complex
from theseus_guard.tools.survey.output.elements import Content, bar, note, place, table, tag
from theseus_guard.tools.survey.output.lists import decisions_section, duplicates_section, targets_section
from theseus_guard.tools.survey.output.matrix import areas_section
from theseus_guard.tools.survey.output.trend import trend_section

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def _complexity_section(survey: Survey) -> list[Content]:
    units = most_complex(survey)
    rows = (
        (
            tag("span", tag("b", unit.qualified), " ", place(path, unit.line), class_="function"),
            bar(unit.complexity, units[0][1].complexity),
            unit.complexity,
            length(unit),
        )
        for path, unit in units
    )
    return [
        note("Complexity is one more than the number of decision points."),
        table(("Function", "", "Complexity", "Lines"), rows) if units else tag("p", "Nothing branches."),
    ]


def _cochange_section(survey: Survey) -> list[Content]:
    pairs, window = survey.cochange.pairs, counted(survey.cochange.days, "day")
    # The pairs that imports do not explain are the news, wherever they rank.
    shown = [*pairs[:ROWS], *[pair for pair in pairs[ROWS:] if not pair.linked and pair.changes > 1][:ROWS]]
    rows = (
        (
            tag("span", " + ".join(pair.areas), None if pair.linked else tag("span", "no import link", class_="flag")),
            bar(pair.changes, pairs[0].changes),
            pair.changes,
        )
        for pair in shown
    )
    return [
        note(f"Areas that landed in the same change, over {window}. A pair with no import link shares something else."),
        table(("Areas", "", "Changes"), rows) if pairs else tag("p", "No two areas changed together."),
    ]


def _unreadable_section(survey: Survey) -> list[Content]:
    return [table(("File", "Cause"), ((tag("code", path), cause) for path, cause in survey.unreadable.items()))]


def _header(survey: Survey) -> Element:
    shape = summarise(survey.shapes)
    tiles = (tag("a", tag("b", value), title, href=f"#{anchor}") for anchor, value, title in figures(survey))
    newest = f"{survey.trend[-1].commit[:12]} of {day(survey.trend[-1])}" if survey.trend else "no commit"
    size = f"{counted(shape.functions, 'function')} in {counted(survey.census.files, 'file')}"
    return tag(
        "header",
        tag("h1", f"Survey of {survey.name}"),
        note(f"{'Commit' if survey.commit else 'The index, on'} {newest}: {size}."),
        tag("p", SHALLOW, class_="warning") if survey.cochange.shallow else None,
        tag("nav", *tiles),
    )


def survey_page(survey: Survey) -> str:
    """Writes the page in ASCII, so that no locale or server can misread it."""
    sections = [
        ("targets", "Next targets", targets_section),
        ("areas", "Areas and knots", areas_section),
        ("decisions", "Scattered decisions", decisions_section),
        ("duplicates", "Duplicate groups", duplicates_section),
        ("complexity", "Most complex functions", _complexity_section),
        ("cochange", "Co-change", _cochange_section),
        ("trend", "Trend", trend_section),
    ]
    if survey.unreadable:
        sections.append(("unreadable", "Not fully read", _unreadable_section))
    style = Element("style")
    style.text = files(__package__).joinpath("page.css").read_text(encoding="ascii")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Survey of {survey.name}"),
        style,
    )
    main = tag(
        "main", *(tag("section", tag("h2", title), *fill(survey), id=anchor) for anchor, title, fill in sections)
    )
    body = tag("body", _header(survey), main, tag("footer", note(f"Theseus Guard {__version__}")))
    page = tostring(tag("html", head, body, lang="en"), "unicode", method="html")
    return "<!doctype html>\n" + page.encode("ascii", "xmlcharrefreplace").decode()
