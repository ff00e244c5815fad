"""Everything that the repository can say about one target, for its ticket."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from theseus_guard.model import Place, TheseusError
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.report.shape import COMPLEX
from theseus_guard.rules.decisions.decision import Site
from theseus_guard.rules.reasons.listing import Reason
from theseus_guard.tools.census.ranking import source_of
from theseus_guard.tools.plan import differences, owners, surroundings
from theseus_guard.tools.plan.judged import Judged, what_to_judge
from theseus_guard.tools.plan.prediction import Prediction
from theseus_guard.tools.plan.subjects import ComplexFunction, Scattered, Subject, Tangle, kind_of, moves_for

_MAIN_BRANCHES = ("origin/HEAD", "main", "master")


class Excerpt(NamedTuple):
    place: Place
    area: str
    lines: list[str]


class Brief(NamedTuple):
    repository: str
    subject: Subject
    prediction: Prediction
    is_ahead: bool  # the sites were read from an index that differs from the base commit
    judged: Judged | None  # None if `probe` and `replay` can run none of its files
    main_branch: str
    excerpts: list[Excerpt]
    reasons: list[tuple[str, Reason]]
    tests: list[surroundings.Use]
    callers: list[surroundings.Use]
    candidates: Sequence[owners.Candidate] = ()
    variants: Sequence[differences.Variant] = ()
    preparations: Mapping[tuple[str, ...], list[Site]] = {}
    pulls: Sequence[owners.Pull] = ()
    near_misses: Sequence[differences.Variant] = ()


def _expected(subject: Subject, move: str, is_judged: bool) -> dict[str, int]:
    judged = {"pins" if move == "free-seam" else "replay_differences": 0} if is_judged else {}
    if move == "free-seam":
        count = len(subject.sides[0] if isinstance(subject, Tangle) else subject.sites)
        return {"sites": count, "knots_tied": 0, "source_files_changed": 0, **judged}
    kept = {"knots_tied": 0, "map_edits": 0, "reasons_lost": 0, **judged}
    if isinstance(subject, ComplexFunction):
        return {"sites": 0, "worst_complexity": COMPLEX, "decision_points": subject.function.complexity - 2, **kept}
    return {"sites": 0, "moved_code_edited": 0, **kept} if isinstance(subject, Tangle) else {"sites": 1, **kept}


def _imported_names(snapshot: Snapshot, tangle: Tangle) -> dict[str, set[str]]:
    """What the thinner side takes from the other: its members, or else its modules."""
    names = defaultdict(set)
    for edge in tangle.sides[0]:
        members = [one.member for one in snapshot.imports(edge.path) if one.line == edge.line]
        for name in [name for name in members if name.isidentifier()] or [PurePosixPath(edge.target).stem]:
            names[name].add(edge.target)
    return names


def _excerpt(snapshot: Snapshot, place: Place) -> Excerpt:
    site = Site(place.path, place.line, max(place.line, place.end_line), place.name, ())
    return Excerpt(place, snapshot.area_map.area_of(place.path), source_of(snapshot, site))


def write_brief(snapshot: Snapshot, subject: Subject, move: str | None = None) -> Brief:
    git, sites, moves = snapshot.store.git, subject.sites, moves_for(subject)
    if move not in (None, *moves):
        raise TheseusError(f"{subject.id} is a {kind_of(subject)}, so its move is {' or '.join(moves)}")
    base = snapshot.commit or git.find_commit("HEAD")
    if base is None:
        raise TheseusError("a ticket starts from a commit, and this repository has none yet")
    committed, move = git.files(base), move or moves[0]
    is_knot = isinstance(subject, Tangle)
    names = (
        _imported_names(snapshot, subject) if isinstance(subject, Tangle) else surroundings.names_of(snapshot, sites)
    )
    homes = sorted(set().union(*names.values())) if is_knot else [site.path for site in sites]
    tests = surroundings.uses(snapshot, surroundings.files_of_tests(snapshot), names)
    judged = what_to_judge(snapshot, homes, [] if is_knot else sites, tests)
    brief = Brief(
        repository=os.path.basename(git.root),
        subject=subject,
        prediction=Prediction(move, subject.id, base, _expected(subject, move, judged is not None)),
        is_ahead=any(committed.get(site.path) != snapshot.files[site.path] for site in sites),
        judged=judged,
        main_branch=next(filter(git.find_commit, _MAIN_BRANCHES), base[:12]),
        excerpts=[_excerpt(snapshot, site) for site in sites],
        reasons=surroundings.reasons_beside(snapshot, sites),
        tests=tests,
        callers=surroundings.uses(
            snapshot, snapshot.sources, names, [*sites, *surroundings.definitions(snapshot, names)]
        ),
    )
    return _with_evidence(brief, snapshot)


def _with_evidence(brief: Brief, snapshot: Snapshot) -> Brief:
    """What only its kind of target has."""
    subject = brief.subject
    if isinstance(subject, Scattered):
        return brief._replace(
            candidates=owners.candidates(snapshot, subject),
            near_misses=differences.near_misses(snapshot, subject.decision),
            variants=differences.variants(snapshot, subject.decision),
            preparations=differences.preparations(snapshot, subject.decision),
        )
    return brief._replace(pulls=owners.pulls(snapshot, subject)) if isinstance(subject, Tangle) else brief
