"""The done-when checklist of a declared move. What the report cannot check stays unchecked; nothing here gates."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from theseus_guard.ledger.entries import DECISIONS_FOLDER
from theseus_guard.messages import Message, joined, say
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import FileChange
from theseus_guard.repo.scope import Scope
from theseus_guard.report.moved_code import moved_code
from theseus_guard.report.shape import Shape
from theseus_guard.report.verbatim import REBUILD_LIMIT, Verbatim
from theseus_guard.rules.areas.knot_changes import KnotChanges
from theseus_guard.rules.areas.knots import Knot
from theseus_guard.rules.decisions.changes import DecisionChange
from theseus_guard.rules.decisions.decision import Site
from theseus_guard.settings import Settings

_NAMED = 3


class Item(NamedTuple):
    text: Message
    done: bool | None  # None: the report cannot check it


class ScoreLine(NamedTuple):
    """One line of the prediction in a ticket, and what came of it."""

    name: str
    expected: int
    got: int | None  # None: it was not measured, and `note` says why
    holds: bool | None
    note: Message = Message()
    at_most: bool = False  # `expected` is a ceiling


class Score(NamedTuple):
    ticket: str  # its path
    target: str
    lines: list[ScoreLine]
    edits: Sequence[str] = ()  # how the change altered its own prediction
    problem: str = ""  # why nothing could be scored


class Evidence(NamedTuple):
    """What the report has measured already."""

    change: Change
    verbatim: Verbatim
    knots: KnotChanges
    shape: tuple[Shape, Shape]
    decisions: Sequence[DecisionChange]
    reasons_lost: int
    unseen: Sequence[str]  # each file that those measures could not see, and why


_SAME_BEHAVIOUR = Item(say("Behaviour is the same: theseus replay can show that"), None)
_NO_PINS = Item(say("The tests no longer pin the text or place of the code: theseus probe can show that"), None)
_SITES, _COPIES_DELETED = "The sites", "The losing copies are deleted"
_RIGHT_OWNER = Item(say("The code now lives in the area that would have to change if its rule changed"), None)


def listed(names: Sequence[str]) -> Message:
    shown = joined(", ", names[:_NAMED])
    return say(f"{{}} and {len(names) - _NAMED:,} more", shown) if len(names) > _NAMED else shown


def _unless(faults: Sequence[str], text: str, complaint: str) -> Item:
    if faults:
        return Item(say(f"{text}: no, {complaint} {{}}", listed(faults)), False)
    return Item(say(text), True)


def _fell(what: str, old: int, new: int) -> Item:
    return Item(say(f"{what} {'fell' if new < old else 'did not fall'} ({old} → {new})"), new < old)


def _if_all_seen(evidence: Evidence, *items: Item) -> list[Item]:
    """Code that was not read looks like code that is gone, so it can earn no tick."""
    doubt = say(". Cannot tell, because {}", listed(evidence.unseen))
    return [Item(say("{}{}", item.text, doubt), None) if item.done and evidence.unseen else item for item in items]


def _pairs(knots: Iterable[Knot]) -> list[str]:
    return [" ↔ ".join(knot.areas) for knot in knots]


def _no_new_knot(knots: KnotChanges) -> Item:
    return _unless(_pairs(knot for knot, _ in knots.tied), "No new knot", "it ties")


def _rebuild(evidence: Evidence) -> list[Item]:
    share, (before, after), lost = evidence.verbatim.total.share, evidence.shape, evidence.reasons_lost
    if share is not None and share > REBUILD_LIMIT:
        question = f"{share}% is verbatim, above {REBUILD_LIMIT}%. Was a better structure available, and skipped?"
        verbatim = Item(say(question), None)
    else:
        figure = "no lines to count" if share is None else f"{share}%"
        verbatim = Item(say(f"At most {REBUILD_LIMIT}% is verbatim ({figure})"), True)
    measured = _if_all_seen(
        evidence,
        verbatim,
        _fell("The complexity of the worst function", before.worst.value, after.worst.value),
        _fell("The decision points", before.decision_points, after.decision_points),
        Item(say(f"Reasons lost in the rewrite: {lost}" if lost else "No reason was lost in the rewrite"), not lost),
    )
    return [*measured, _SAME_BEHAVIOUR]


def _untie(evidence: Evidence) -> list[Item]:
    change, gone = evidence.change, _pairs(evidence.knots.untied)
    same_map = change.base_settings.areas == change.head_settings.areas
    moved = moved_code(change)
    edited = sorted(name for name, is_identical in moved.items() if not is_identical)
    return [
        *_if_all_seen(evidence, Item(say("A knot is gone: {}", listed(gone) or say("no, none is untied")), bool(gone))),
        *_if_all_seen(evidence, _no_new_knot(evidence.knots)),
        Item(say("The area map is unchanged" if same_map else "The area map is unchanged: no, it is edited"), same_map),
        *_if_all_seen(evidence, _unless(edited, f"Moved code is identical ({len(moved):,} moved)", "it edits")),
        _RIGHT_OWNER,
        Item(say("The tests pass unchanged, apart from their imports"), None),
    ]


def non_test_files(change: Change) -> list[str]:
    """A ticket or a ruling that comes with the change is no part of the work."""
    scope = Scope(Settings())
    paths = (file.path or file.old_path for file in change.files if not _is_test_change(change, scope, file))
    return sorted(path for path in paths if not path.startswith((".theseus/tickets/", DECISIONS_FOLDER)))


def _free_seam(evidence: Evidence) -> list[Item]:
    change = evidence.change
    others = non_test_files(change)
    return [
        _unless(others, "Only tests changed", "it also changes")
        if change.files
        else Item(say("No test changed"), False),
        _NO_PINS,
        Item(say("The tests pass, and still fail when the behaviour is broken"), None),
    ]


def _is_test_change(change: Change, scope: Scope, file: FileChange) -> bool:
    if all(scope.is_test(path) for path in (file.old_path, file.path) if path):
        return True
    if file.path != file.old_path or not change.head.is_parsed(file.path):
        return False
    # An outline leaves out the tests that some languages keep inside a source file.
    sides = (change.base, change.head)
    has_tests = any(function.test for side in sides for function in side.facts(file.path).functions)
    return has_tests and change.base.outline(file.path).tokens == change.head.outline(file.path).tokens


def _copies_deleted(decisions: Sequence[DecisionChange]) -> Item:
    """Gathering one decision thins others that were written inside it, and those are not this move's to finish."""
    text, shrunk = _COPIES_DELETED, [one for one in decisions if one.growth < 0]
    if not shrunk:
        return Item(say(f"{text}: no, no decision lost a site"), False)
    aims = [one for one in shrunk if len(one.after) <= 1] or shrunk
    left: set[Site] = set()
    for aim in aims:
        left.update(aim.strayed)
        if len(aim.after) > 1:
            left.update(aim.after)
    return _unless([f"{site.path}:{site.line}" for site in sorted(left)], text, "it is still written at")


def _consolidate(evidence: Evidence) -> list[Item]:
    decisions = evidence.decisions
    before, after = sum(len(one.before) for one in decisions), sum(len(one.after) for one in decisions)
    fell = (
        _fell(_SITES, before, after) if decisions else Item(say(f"{_SITES} did not fall: no decision changed"), False)
    )
    return [
        *_if_all_seen(evidence, fell, _copies_deleted(decisions), _no_new_knot(evidence.knots)),
        _RIGHT_OWNER,
        Item(say("Where the copies differed, the surviving behaviour was chosen on purpose"), None),
    ]


CHECKLISTS = {"rebuild": _rebuild, "untie": _untie, "free-seam": _free_seam, "consolidate": _consolidate}


def with_site_count(checklist: Sequence[Item], before: int, sites: ScoreLine) -> list[Item]:
    """A ticket knows which decision is meant, and how many of its sites should stay."""
    if sites.got is None:
        return list(checklist)
    verdict = "" if sites.holds else "no, "
    counted = {
        _SITES: _fell(_SITES, before, sites.got),
        _COPIES_DELETED: Item(
            say(f"{_COPIES_DELETED}: {verdict}{sites.got:,} left, {sites.expected:,} predicted"), sites.holds
        ),
    }
    # What could not be told without the ticket, because code was not read, cannot be told with it.
    return [
        next((new for start, new in counted.items() if item.text.startswith(start) and item.done is not None), item)
        for item in checklist
    ]


def with_results(checklist: Sequence[Item], lines: Sequence[ScoreLine]) -> list[Item]:
    """Settles the items that wait for `replay` or `probe`. A move that has no such item gains it."""
    items = list(checklist)
    if not items:
        return items
    for line in lines:
        waiting, found = (_NO_PINS, "pins") if line.name == "pins" else (_SAME_BEHAVIOUR, "kinds of difference")
        figure = "no verdict" if line.got is None else f"{found}: {line.got:,}"
        detail = say("{}; {}", say(figure), line.note) if line.note else say(figure)
        settled = Item(
            say(f"{waiting.text.partition(':')[0]}{': no' if line.holds is False else ''} ({{}})", detail), line.holds
        )
        items = [settled if item == waiting else item for item in items] if waiting in items else [*items, settled]
    return items
