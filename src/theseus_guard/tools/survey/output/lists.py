"""The ranked lists of the survey: the next targets, the scattered decisions and the duplicate groups."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from theseus_guard.output.plain import counted
from theseus_guard.report.shape import length
from theseus_guard.rules.copies.clones import Group
from theseus_guard.tools.census.ranking import Census, Ranked
from theseus_guard.tools.census.text import METHOD, areas_of, drift, score_text, source_line, tally, title
from theseus_guard.tools.plan.output import targets
from theseus_guard.tools.plan.subjects import kind_of, moves_for
from theseus_guard.tools.plan.targets import Target
from theseus_guard.tools.survey.measures import Survey, repeated_lines
from theseus_guard.tools.survey.output.data import ROWS
from theseus_guard.tools.survey.output.elements import Content, bar, note, place, table, tag

_MOST_ROWS = 200
_SHOWN_SITES = 3


def _commands(*commands: str) -> Element:
    """A line may break before a flag, and never inside one."""
    rows = ((tag("span", part) for part in re.split(r"(?= --)", command)) for command in commands)
    return tag("div", *(tag("code", *parts) for parts in rows), class_="commands")


def _target(rank: int, target: Target) -> Element:
    subject, sites = target.subject, target.subject.sites
    shown = [tag("li", place(site.path, site.line)) for site in sites[:_SHOWN_SITES]]
    more = tag("li", f"and {len(sites) - len(shown):,} more", class_="note") if len(sites) > len(shown) else None
    return tag(
        "article",
        tag("h3", f"{rank}. {moves_for(subject)[0].capitalize()} the {kind_of(subject)}"),
        tag("code", subject.label),
        note(f"{targets.why(target)}."),
        tag("ul", *shown, more),
        _commands(*targets.commands(target)),
        class_="target",
    )


def targets_section(survey: Survey) -> list[Content]:
    if not survey.targets:
        return [tag("p", targets.NOTHING)]
    cards = (_target(rank, target) for rank, target in enumerate(survey.targets, 1))
    return [note(f"What to clear first. {targets.METHOD}"), tag("div", *cards, class_="targets")]


def _summary(rank: int, kind: str, label: str, spread: str, share: Element, figure: int) -> Element:
    return tag(
        "summary",
        tag("span", rank, class_="rank"),
        tag("span", kind, class_="detector"),
        tag("code", label, class_="label"),
        tag("span", spread, class_="files"),
        share,
        tag("span", figure, class_="score"),
    )


def _paged(rows: Sequence[Element]) -> list[Content]:
    further = tag("details", tag("summary", f"The next {len(rows) - ROWS:,}"), *rows[ROWS:])
    return [*rows[:ROWS], further if rows[ROWS:] else None]


def _decision(rank: int, group: Ranked, census: Census) -> Element:
    decision, differences = group.decision, drift(group.decision)
    share = bar(group.priority, census.groups[0].priority)
    summary = _summary(rank, decision.detector, title(group), counted(group.files, "file"), share, group.score)
    rows = (
        (
            tag("span", place(site.path, site.line), tag("code", source_line(census, site), class_="source")),
            site.name,
            group.areas[site.path],
            differences.get(site),
        )
        for site in decision.sites
    )
    about = f"{score_text(group)}; in {', '.join(areas_of(group))}. Evidence: {', '.join(group.evidence.reasons)}."
    header = ("Site", "Name", "Area", "Differs" if differences else "")
    brief = _commands(f"theseus ticket {group.id}")
    return tag("details", summary, note(about), table(header, rows), brief, class_="decision")


def decisions_section(survey: Survey) -> list[Content]:
    census = survey.census
    if not census.groups:
        return [tag("p", "No decision is written in several places.")]
    rows = [_decision(rank, group, census) for rank, group in enumerate(census.groups[:_MOST_ROWS], 1)]
    return [
        note(f"One rule, written in several places. {METHOD} The bar shows the result. Choose a row to see its sites."),
        *_paged(rows),
        note(f"In all: {tally(census.groups)}."),
    ]


def _duplicate(rank: int, group: Group, survey: Survey) -> Element:
    names = ", ".join(dict.fromkeys(member.function.name for member in group.members))
    lines, copies = repeated_lines(group), counted(len(group.members), "copy", "copies")
    summary = _summary(rank, group.kind, names, copies, bar(lines, repeated_lines(survey.copies[0])), lines)
    rows = ((place(one.path, one.function.line), one.function.qualified, length(one.function)) for one in group.members)
    return tag("details", summary, table(("Copy", "Name", "Lines"), rows), class_="decision")


def duplicates_section(survey: Survey) -> list[Content]:
    if not survey.copies:
        return [tag("p", "No function is a copy of another.")]
    rows = [_duplicate(rank, group, survey) for rank, group in enumerate(survey.copies[:_MOST_ROWS], 1)]
    total = counted(sum(map(repeated_lines, survey.copies)), "repeated line")
    return [
        note("Functions with one body, by the lines that would go if one copy stayed. The gate blocks a new copy."),
        *_paged(rows),
        note(f"In all: {counted(len(survey.copies), 'group')}, with {total}."),
    ]
