"""The one table of rules."""

from typing import NamedTuple


class Rule(NamedTuple):
    check: str  # its name for `--only`; empty if it comes with every check
    default: str
    summary: str
    never_above: str = ""  # unless the settings name this rule, it is no stricter than that one


RULES = {
    "duplicate": Rule("duplicates", "block", "A group of copied functions is born or grows"),
    "fragment": Rule("duplicates", "block", "Added lines repeat part of a function, or an anonymous one", "duplicate"),
    "near-copy": Rule("duplicates", "block", "A new function is another with a few edits, beyond doubt", "duplicate"),
    "similar": Rule("duplicates", "warn", "A new function nearly repeats another"),
    "same-job": Rule("duplicates", "warn", "A new function does in other words what an existing one does", "duplicate"),
    "drift": Rule("duplicates", "warn", "One copy of a function is edited and its twins are not"),
    "relabel": Rule("areas", "block", "An edit to the area map gives an existing file to another area"),
    "unmapped": Rule("areas", "warn", "A new source file matches no area"),
    "reason-dropped": Rule("reasons", "block", "A comment that said why is gone, and its code is still there"),
    "reason-rewritten": Rule("reasons", "warn", "A comment that said why is gone, and its code was rewritten"),
    "knot": Rule("knots", "block", "Two areas come to import each other"),
    "cycle": Rule("knots", "block", "An area joins a cycle of three or more", "knot"),
    "knot-deepened": Rule("knots", "warn", "A new import runs along the thinner side of an old knot", "knot"),
    "layer": Rule("knots", "block", "A new import runs upward through the layers"),
    "decision": Rule("decisions", "block", "A named decision gains a site"),
    "lock": Rule("locks", "block", "A locked file is edited, deleted or unlocked"),
    "settings": Rule("", "warn", "The settings of the gate change"),
    "unreadable": Rule("", "warn", "A changed file cannot be fully read"),
    "out-of-scope": Rule("", "warn", "Source imports a new file that only its name or folder keeps unchecked"),
}

CHECKS = tuple(dict.fromkeys(rule.check for rule in RULES.values() if rule.check))
LEVELS = ("block", "warn", "off")  # strictest first
MOVES = ("rebuild", "untie", "free-seam", "consolidate")
