"""Sets the level of every finding. A check says how sure it is; the settings say how strict the team is."""

from theseus_guard.model import Finding
from theseus_guard.settings import Settings


def levelled(finding: Finding, settings: Settings, move: str | None = None, is_first: bool = False) -> Finding | None:
    """Gives None if the rule is off. `is_first` is set for the first commit of a repository, which only warns."""
    level = settings.level(finding.rule)
    rewrites_block = move == "rebuild" or settings.level("reason-rewritten") == "block"
    if finding.rule == "reason-rewritten" and rewrites_block:
        level = "block"
    if level == "off":
        return None
    # Where a rewrite blocks, a drop that is in doubt cannot be the milder fault.
    is_sure = finding.level == "block" or (finding.rule == "reason-dropped" and rewrites_block)
    return finding._replace(level="block" if level == "block" and is_sure and not is_first else "warn")
