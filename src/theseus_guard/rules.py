"""The one table of rules."""

from typing import NamedTuple


class Rule(NamedTuple):
    check: str  # its name for `--only`; empty if it comes with every check
    default: str
    summary: str


RULES = {
    "duplicate": Rule("duplicates", "block", "A group of copied functions is born or grows"),
    "similar": Rule("duplicates", "warn", "A new function nearly repeats an existing one"),
    "drift": Rule("duplicates", "warn", "One copy of a function is edited and its twins are not"),
    "relabel": Rule("areas", "block", "An edit to the area map gives an existing file to another area"),
    "unmapped": Rule("areas", "warn", "A new source file matches no area"),
    "reason-dropped": Rule("reasons", "block", "A comment that said why is gone, and its code is still there"),
    "reason-rewritten": Rule("reasons", "warn", "A comment that said why is gone, and its code was rewritten"),
    "knot": Rule("knots", "block", "Two areas come to import each other"),
    "lock": Rule("locks", "block", "A locked file is edited, deleted or unlocked"),
    "settings": Rule("", "warn", "The settings of the gate change"),
    "unreadable": Rule("", "warn", "A changed file cannot be fully read"),
}

CHECKS = tuple(dict.fromkeys(rule.check for rule in RULES.values() if rule.check))
LEVELS = ("block", "warn", "off")
MOVES = ("rebuild", "untie", "free-seam", "consolidate")
