"""The survey as JSON and as terminal text, and the rows that the page shares with them."""

from datetime import UTC, datetime

from theseus_guard.model import Function
from theseus_guard.output.findings import place_json, place_text
from theseus_guard.output.plain import counted, table
from theseus_guard.output.structure import file_shapes_text, import_map_json, import_map_text, shape_json
from theseus_guard.report.shape import COMPLEX, length, summarise
from theseus_guard.tools.census.text import census_json, census_text
from theseus_guard.tools.plan.output.targets import targets_json, targets_text
from theseus_guard.tools.survey.measures import Sample, Survey, repeated_lines

ROWS = 25
SAMPLE_COLUMNS = ("Date", "Commit", "Files", "Duplicate groups", "Copies", "Knots")
SHALLOW = "This clone is shallow, so churn, co-change and the trend see only part of the history."


def day(sample: Sample) -> str:
    return datetime.fromtimestamp(sample.time, UTC).date().isoformat()


def sample_row(sample: Sample) -> tuple[str | int, ...]:
    return day(sample), sample.commit[:8], sample.files, sample.duplicates, sample.copies, sample.knots


def figures(survey: Survey) -> list[tuple[str, int, str]]:
    """Lists the headline figures, each with the section of the page that explains it, and its title."""
    return [
        ("areas", len(survey.areas), "Areas"),
        ("areas", len(survey.imports.knots()), "Knots"),
        ("decisions", len(survey.census.groups), "Scattered decisions"),
        ("duplicates", survey.duplicates, "Duplicate groups"),
        ("complexity", summarise(survey.shapes).over_ten, f"Over complexity {COMPLEX}"),
    ]


def most_complex(survey: Survey) -> list[tuple[str, Function]]:
    units = ((file.path, unit) for file in survey.shapes for unit in file.units if unit.complexity > 1)
    return sorted(units, key=lambda pair: -pair[1].complexity)[:ROWS]


def survey_json(survey: Survey) -> dict[str, object]:
    functions = [
        {"path": path, "line": unit.line, "name": unit.qualified, "complexity": unit.complexity, "lines": length(unit)}
        for path, unit in most_complex(survey)
    ]
    return {
        "commit": survey.commit,
        "areas": survey.areas,
        "inferred": survey.inferred,
        "shallow": survey.cochange.shallow,
        "targets": targets_json(survey.targets),
        "duplicates": survey.duplicates,
        "duplicate_groups": [
            {
                "kind": group.kind,
                "lines": repeated_lines(group),
                "members": [place_json(one.place) for one in group.members],
            }
            for group in survey.copies
        ],
        "knots": import_map_json(survey.imports),
        "census": census_json(survey.census, None),
        "shape": shape_json(summarise(survey.shapes)) | {"most_complex": functions},
        "cochange": {"pairs": [pair._asdict() for pair in survey.cochange.pairs], "days": survey.cochange.days},
        "trend": [sample._asdict() | {"date": day(sample)} for sample in survey.trend],
    }


def survey_text(survey: Survey) -> str:
    pairs = [
        (" + ".join(pair.areas), pair.changes, "" if pair.linked else "no import link")
        for pair in survey.cochange.pairs[:ROWS]
    ]
    window = counted(survey.cochange.days, "day")
    copies = [
        f"{counted(repeated_lines(group), 'repeated line')}: "
        + ", ".join(place_text(one.place) for one in group.members)
        for group in survey.copies[:ROWS]
    ]
    sections = {
        "Next targets": targets_text(survey.targets),
        "Areas": import_map_text(survey.imports, survey.inferred),
        "Decisions": census_text(survey.census, ROWS),
        "Duplicates": "\n".join(copies) or "No function is a copy of another.",
        "Complexity": file_shapes_text(survey.shapes),
        "Co-change": "\n".join(table(pairs, indent="")) or f"No two areas changed together in {window}.",
        "Trend": "\n".join(table([SAMPLE_COLUMNS, *map(sample_row, survey.trend)], indent="")),
    }
    parts = [f"{title}\n{'=' * len(title)}\n{body}" for title, body in sections.items()]
    return "\n\n".join([*parts, SHALLOW] if survey.cochange.shallow else parts)
