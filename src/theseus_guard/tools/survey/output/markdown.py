"""The head of the survey as Markdown, for a job summary."""

from collections.abc import Sequence

from theseus_guard.model import Place
from theseus_guard.output.markdown import code, table
from theseus_guard.output.plain import counted
from theseus_guard.tools.plan.output import targets
from theseus_guard.tools.plan.subjects import kind_of, moves_for
from theseus_guard.tools.plan.targets import Target
from theseus_guard.tools.survey.measures import Survey, repeated_lines
from theseus_guard.tools.survey.output.data import SAMPLE_COLUMNS, SHALLOW, figures, sample_row

_GROUPS, _PLACES = 5, 3


def _places(places: Sequence[Place]) -> str:
    shown = [code(f"{place.path}:{place.line} {place.name}".rstrip()) for place in places[:_PLACES]]
    if len(places) > _PLACES:
        shown.append(f"and {len(places) - _PLACES:,} more")
    return ", ".join(shown)


def _target(rank: int, target: Target) -> str:
    subject = target.subject
    task = f"{moves_for(subject)[0].capitalize()} the {kind_of(subject)} {code(subject.label)}"
    size = f"{counted(target.places, 'place')}, touched by {counted(target.change, 'commit')}"
    return f"{rank}. {task}: {size}. See {_places(subject.sites)}. For a brief: {code(targets.commands(target)[0])}"


def survey_markdown(survey: Survey) -> str:
    totals = figures(survey)
    blocks = [
        "### Theseus Guard: standing measures",
        "\n".join(table([title for _, _, title in totals], [[f"{value:,}" for _, value, _ in totals]])),
        "#### Trend",
        "\n".join(table(SAMPLE_COLUMNS, map(sample_row, survey.trend))),
    ]
    if survey.cochange.shallow:
        blocks.append(SHALLOW)
    next_targets = [_target(rank, target) for rank, target in enumerate(survey.targets, 1)]
    blocks += ["#### Next targets", "\n".join(next_targets) or targets.NOTHING]
    groups = [
        f"- {counted(repeated_lines(group), 'repeated line')}: {_places([one.place for one in group.members])}"
        for group in survey.copies[:_GROUPS]
    ]
    if groups:
        blocks += ["#### Largest duplicate groups", "\n".join(groups)]
    if survey.unreadable:
        blocks.append(f"{counted(len(survey.unreadable), 'file')} could not be fully read. The survey page names them.")
    return "\n\n".join(blocks)
