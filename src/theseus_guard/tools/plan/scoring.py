"""Scores the prediction of a ticket line by line, and gives the checklist its counts. A score never gates."""

import re
from collections.abc import Callable, Mapping, Sequence

from theseus_guard import gate
from theseus_guard.messages import say
from theseus_guard.model import TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import Git
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.report import Report, build_report
from theseus_guard.report.checklists import Score, ScoreLine, listed, non_test_files, with_results, with_site_count
from theseus_guard.report.moved_code import moved_code
from theseus_guard.rules.reasons.listing import reasons_in
from theseus_guard.tools.plan.counting import Count, count_sites
from theseus_guard.tools.plan.held import held_tickets, prediction_edits
from theseus_guard.tools.plan.prediction import MEASURES, Prediction, parse_prediction
from theseus_guard.tools.plan.results import Measured
from theseus_guard.tools.plan.subjects import find_subject

_NOT_GIVEN = {
    "replay_differences": Measured(None, say("give report the JSON of theseus replay with --replay")),
    "pins": Measured(None, say("give report the JSON of theseus probe with --probe")),
}


def _count(git: Git, change: Change, prediction: Prediction) -> Count:
    """The target is looked for at the base of the change. It can have another id there than in the ticket's commit."""
    origin = change.base
    subject = find_subject(origin, prediction.target)
    is_commit_id = re.fullmatch(r"[0-9a-f]{7,64}", prediction.base)
    if subject is None and is_commit_id and (commit := git.find_commit(prediction.base)):
        origin = Snapshot(origin.store, commit, git.files(commit), origin.settings)
        subject = find_subject(origin, prediction.target)
    if subject is None:
        raise TheseusError(f"its target {prediction.target} is not there at the base of this change")
    return count_sites(subject, origin, change)


def _tally(names: Sequence[str]) -> Measured:
    return Measured(len(names), listed(names))


def _sites(change: Change, count: Count) -> Measured:
    # Code that was not read looks like code that is gone.
    hidden = [
        heir
        for path in change.old_sources
        if (heir := change.new_paths.get(path)) and (not change.head.is_source(heir) or change.head.problem(heir))
    ]
    if hidden:
        return Measured(None, say("cannot tell, since these are no longer fully read: {}", listed(hidden)))
    places = listed([f"{place.path}:{place.line}" for place in count.left])
    was = say(f"was {count.before:,}")
    return Measured(len(count.left), say("{}, now at {}", was, places) if places else was)


def _reasons_lost(change: Change, count: Count) -> Measured:
    """Copies that became one need their reason once, beside the site that is left. A question counts too."""
    homes = {place.path for place in count.left}
    kept = [" ".join(reason.text.split()) for path in homes for reason in reasons_in(change.head, path)]
    lost = [
        f"{found.path}:{found.line}"
        for found in gate.judge([change], ["reasons"], questions=True)
        if found.rule.startswith("reason-") and found.level != "accepted"
        if found.rule == "reason-dropped" or not any(found.message.quote.rstrip("…") in text for text in kept)
    ]
    return _tally(lost)


def _meters(change: Change, report: Report, count: Count) -> dict[str, Callable[[], Measured]]:
    complexities = [function.complexity for function in count.functions]
    same_map = change.base_settings.areas == change.head_settings.areas
    no_function = Measured(None, say("no function of the target is left to measure"))
    return {
        "sites": lambda: _sites(change, count),
        "knots_tied": lambda: _tally([" ↔ ".join(knot.areas) for knot, _ in report.knots.tied]),
        "map_edits": lambda: Measured(0 if same_map else max(1, len(report.map_edits))),
        "reasons_lost": lambda: _reasons_lost(change, count),
        "moved_code_edited": lambda: _tally(
            sorted(name for name, is_same in moved_code(change).items() if not is_same)
        ),
        "source_files_changed": lambda: _tally(non_test_files(change)),
        "worst_complexity": lambda: Measured(max(complexities)) if complexities else no_function,
        "decision_points": lambda: Measured(sum(complexities) - len(complexities)) if complexities else no_function,
    }


def _line(name: str, expected: int, measured: Measured) -> ScoreLine:
    got, at_most = measured.value, MEASURES[name].at_most
    holds = None if got is None else got == expected or (at_most and got < expected)
    return ScoreLine(name, expected, got, holds, measured.note, at_most)


def with_judges(report: Report, results: Mapping[str, Measured]) -> Report:
    """Ticks what `replay` and `probe` have shown. `results` are by the name of their line in a prediction."""
    return report._replace(
        checklist=with_results(report.checklist, [_line(name, 0, results[name]) for name in results])
    )


def scored(
    git: Git, change: Change, report: Report, path: str, prediction: Prediction, results: Mapping[str, Measured]
) -> Report:
    try:
        count = _count(git, change, prediction)
    except TheseusError as error:
        raise TheseusError(f"{path}: {error}") from error
    meters, given = _meters(change, report, count), _NOT_GIVEN | dict(results)
    # A result that is given is always scored.
    expect = {**prediction.expect, **{name: 0 for name in results if name not in prediction.expect}}
    lines = [_line(name, number, given[name] if name in given else meters[name]()) for name, number in expect.items()]
    checklist = with_results(report.checklist, [line for line in lines if line.name in results])
    for line in (line for line in lines if line.name == "sites"):
        checklist = with_site_count(checklist, count.before, line)
    return report._replace(checklist=checklist, score=Score(path, prediction.target, lines))


def with_edits(report: Report, edits: Sequence[str]) -> Report:
    return report._replace(score=report.score._replace(edits=edits)) if report.score else report


def report_with_held_ticket(git: Git, changes: Sequence[Change], move: str | None = None) -> Report:
    """The report, with the score of the ticket that the base holds or the change adds, if there is one."""
    change = changes[0]
    for path, content, is_touched in held_tickets(change):
        try:
            prediction = parse_prediction(content, path)
            if not is_touched and not _is_open(change, prediction):
                continue
            # Declaring a rebuild makes the gate stricter, and only a person may do that.
            implied = None if prediction.move == "rebuild" else prediction.move
            report = scored(git, change, build_report(git, changes, move or implied), path, prediction, {})
        except TheseusError as error:
            if not is_touched:
                continue
            return build_report(git, changes, move)._replace(score=Score(path, "", [], problem=str(error)))
        return with_edits(report, prediction_edits(git, change, path))
    return build_report(git, changes, move)


def _is_open(change: Change, prediction: Prediction) -> bool:
    """A ticket that was left in the base after its work was done judges no later change."""
    subject = find_subject(change.base, prediction.target)
    if subject is None or not any(site.path in change.paths for site in subject.sites):
        return False
    return prediction.move != "consolidate" or len(subject.sites) > prediction.expect.get("sites", 1)
