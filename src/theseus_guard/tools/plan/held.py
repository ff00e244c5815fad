"""The ticket that a change works from, and whether the change edited its prediction."""

from contextlib import suppress
from typing import NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import Git
from theseus_guard.repo.history import commits_that_changed
from theseus_guard.tools.plan.prediction import TICKETS_FOLDER, Prediction, decoded, edits_between, parse_prediction


class Held(NamedTuple):
    path: str
    content: bytes  # at base if it is there, since a change cannot move its own measure
    is_touched: bool


def held_tickets(change: Change) -> list[Held]:
    """Those that the change adds, edits or removes; then those of the base that name most of its files."""
    if all(path.startswith(".theseus/") for path in change.paths):
        return []  # filing a ticket is not yet working from it
    sides = dict.fromkeys((file.path for file in change.files if not file.old_path), change.head)
    sides |= dict.fromkeys(change.base.files, change.base)
    ranked = []
    for path in (path for path in sides if path.startswith(TICKETS_FOLDER) and path.endswith(".md")):
        content = sides[path].content(path)
        text = decoded(content)
        named = sum(f"`{source}:" in text for source in change.old_sources)
        if text.lstrip().startswith("---") and (named or path in change.paths):
            ranked.append((path not in change.paths, -named, Held(path, content, path in change.paths)))
    return [held for *_, held in sorted(ranked)]


def _first_version(git: Git, change: Change, path: str) -> bytes | None:
    """At base, or in the first commit of the change that has it."""
    if path in change.base.files:
        return change.base.content(path)
    if change.base.commit is None:
        return None
    commits = commits_that_changed(git, path, change.head.commit or "HEAD", since=change.base.commit)
    blob = git.ask("rev-parse", "--verify", "--quiet", f"{commits[-1]}:{path}") if commits else None
    return git.blob(blob) if blob else None


def prediction_edits(git: Git, change: Change, path: str, last: Prediction | None = None) -> list[str]:
    """From its first version to `last`, or to the one at head."""
    first, heir = _first_version(git, change, path), change.new_paths.get(path, path)
    if first is None or (last is None and heir not in change.head.files):
        return []
    with suppress(TheseusError):
        old = parse_prediction(first, path)
        try:
            return edits_between(old, last or parse_prediction(change.head.content(heir), heir))
        except TheseusError:
            return ["it can no longer be read"]
    return []
