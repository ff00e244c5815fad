"""Finds the reasons that a change lost, and reads as few files closely as it can."""

from collections import Counter
from collections.abc import Iterable, Set

from theseus_guard.model import DOCSTRING
from theseus_guard.repo.change import Change
from theseus_guard.rules.reasons.elsewhere import with_signs_from_elsewhere
from theseus_guard.rules.reasons.fates import Loss, lost_reasons
from theseus_guard.rules.reasons.recognition import may_be_reason, may_have_cut_a_reason
from theseus_guard.rules.reasons.related_files import changed_files_with_a_lead, unchanged_files_with_a_lead
from theseus_guard.rules.reasons.sides import Sides, team_words


def losses_of(change: Change, only: Set[str] | None = None) -> list[Loss]:
    """With `only`, the other files of the base are read just for what they tell about these."""
    old_paths = paths_still_read(change)
    suspects = [path for path in old_paths if (only is None or path in only) and _may_lose_a_reason(change, path)]
    if not suspects or _only_moves_comments(change, old_paths):
        return []
    losses = _read_closely(change, suspects, old_paths)
    if all(loss.fate == "with-code" for loss in losses):
        return losses
    return with_signs_from_elsewhere(change, losses)


def _read_closely(change: Change, suspects: list[str], old_paths: list[str]) -> list[Loss]:
    # Most edited comments are settled within their own files, which spares reading the others closely.
    suspects_now = [change.new_paths[path] for path in suspects if path in change.new_paths]
    losses = lost_reasons(Sides(change, suspects, suspects_now))
    if not losses:
        return []
    changed = changed_files_with_a_lead(change, losses, set(suspects))
    unchanged = unchanged_files_with_a_lead(change, losses)
    if changed or unchanged:
        old = {*suspects, *{file.old_path for file in changed}.intersection(old_paths)}
        new = {*suspects_now, *{file.path for file in changed}.intersection(change.new_sources)}
        losses = lost_reasons(Sides(change, sorted(old) + unchanged, sorted(new) + unchanged))
    return losses


def paths_still_read(change: Change) -> list[str]:
    """Leaves out the files that left the scope, by a move or a generated-code header. No loss can be seen in them."""
    new_paths = change.new_paths
    return [path for path in change.old_sources if path not in new_paths or change.head.is_source(new_paths[path])]


def _may_lose_a_reason(change: Change, path: str) -> bool:
    """Takes a quick look at the cached text alone. It may say yes too often, and never says no wrongly."""
    lost, gained = change.comment_edits(path)
    team = team_words(change.settings)
    if any(may_be_reason(text, team) for text in lost if not text.startswith(DOCSTRING)):
        return True
    docstrings = [text for text in lost if text.startswith(DOCSTRING)]
    return bool(docstrings) and may_have_cut_a_reason("\n".join(docstrings), "\n".join(gained), team)


def _only_moves_comments(change: Change, old_paths: Iterable[str]) -> bool:
    before = Counter(text for path in old_paths for text in change.base.facts(path).remarks)
    after = Counter(text for path in change.new_sources for text in change.head.facts(path).remarks)
    return before <= after
