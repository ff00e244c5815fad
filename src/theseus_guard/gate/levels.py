"""Sets the level of every finding. A check says how sure it is, and the settings say how strict the team is."""

from typing import cast

from theseus_guard.model import Finding, Level
from theseus_guard.rule_table import LEVELS
from theseus_guard.settings import Settings


def levelled(finding: Finding, settings: Settings, move: str | None = None, is_first: bool = False) -> Finding | None:
    """Gives None if the rule is off. `is_first` is set for the first commit of a repository, which never blocks."""
    sureness, strictness = str(finding.level), settings.level(finding.rule, finding.path)
    for_rewrites = "block" if move == "rebuild" else settings.named_levels(finding.path).get("reason-rewritten")
    if finding.rule == "reason-rewritten" and for_rewrites:
        sureness = strictness = for_rewrites
    # Where a rewrite blocks, a drop that is in doubt cannot be the milder fault.
    if finding.rule == "reason-dropped" and for_rewrites == "block":
        sureness = "block"
    mildest = max(sureness, strictness, "warn" if is_first else "block", key=LEVELS.index)
    return None if mildest == "off" else finding._replace(level=cast(Level, mildest))
