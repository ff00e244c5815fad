"""The one table of rules."""

from typing import NamedTuple


class Rule(NamedTuple):
    check: str  # its name for `--only`; empty if it comes with every check
    default: str
    summary: str
    help: str  # what mends a finding, in every output; it holds no word of `accept`
    accept_if: str = ""  # when a person should accept a finding instead; empty if we do not offer that
    never_above: str = ""  # unless the settings name this rule, it is no stricter than that one


_CALL_IT = "Call the existing function, and pass in what differs. Export or move it if it is out of reach."
_PARALLEL = "they are parallel by design"
_MOVE_IT = "Ask which area would have to change if the shared rule changed, and move the code there, or pass it in."
_TOGETHER = "they belong together"

RULES = {
    "duplicate": Rule("duplicates", "block", "A group of copied functions is born or grows", _CALL_IT, _PARALLEL),
    "fragment": Rule(
        "duplicates",
        "block",
        "Added lines repeat part of a function, or an anonymous one",
        help="Keep the repeated lines in one function, and call it from both places.",
        accept_if=_PARALLEL,
        never_above="duplicate",
    ),
    "near-copy": Rule(
        "duplicates",
        "block",
        "A new function is another with a few edits, beyond doubt",
        help=_CALL_IT,
        accept_if=_PARALLEL,
        never_above="duplicate",
    ),
    "similar": Rule("duplicates", "warn", "A new function nearly repeats another", _CALL_IT, _PARALLEL),
    "same-job": Rule(
        "duplicates",
        "warn",
        "A new function may do in other words what an existing one does",
        help="Call the existing function instead, if it does this job.",
        accept_if="the jobs differ",
        never_above="duplicate",
    ),
    "copied-data": Rule(
        "duplicates",
        "warn",
        "A new type, list of fields or table repeats an existing one",
        help="Import or extend the existing one, so that a change to it reaches both places.",
        accept_if="they only happen to be alike",
        never_above="duplicate",
    ),
    "drift": Rule(
        "duplicates",
        "warn",
        "One copy of a function is edited and its twins are not",
        help="Make the same edit to its twins, or merge them into one function.",
        accept_if="they should differ",
    ),
    "relabel": Rule(
        "areas",
        "block",
        "An edit to the area map gives an existing file to another area",
        help="Undo the edit of the area map. If the code belongs in another area, move the file there.",
        accept_if="the map was wrong",
    ),
    "unmapped": Rule(
        "areas",
        "warn",
        "A new source file matches no area",
        help="Put the file in the folder of an area, or add a pattern for it to .theseus/config.yaml.",
        accept_if="no area should own it",
    ),
    "reason-dropped": Rule(
        "reasons",
        "block",
        "A comment that said why is gone, and its code is still there",
        help="Put the comment back at this code, with its tickets.",
        accept_if="it no longer holds",
    ),
    "reason-rewritten": Rule(
        "reasons",
        "warn",
        "A comment that said why is gone, and its code was rewritten",
        help="If the comment still holds, say it again beside the new code, with its tickets.",
        accept_if="it no longer holds",
    ),
    "knot": Rule("knots", "block", "Two areas come to import each other", _MOVE_IT, _TOGETHER),
    "cycle": Rule(
        "knots", "block", "An import closes a new cycle of three or more", _MOVE_IT, _TOGETHER, never_above="knot"
    ),
    "knot-deepened": Rule(
        "knots",
        "warn",
        "A new import runs along a side of an old knot that could be cut",
        help=_MOVE_IT,
        accept_if=_TOGETHER,
        never_above="knot",
    ),
    "forbidden": Rule(
        "knots",
        "block",
        "A new import breaks a row of `forbid`",
        help="Move what is needed to an area that both may import, or pass it in.",
        accept_if="this one must cross",
    ),
    "layer": Rule(
        "knots",
        "block",
        "A new import runs upward through the layers",
        help="Move what is needed down to a layer that both may import, or let the upper one pass it in.",
        accept_if="this one must run upward",
    ),
    "decision": Rule(
        "decisions",
        "block",
        "A named decision gains a site",
        help="Import the rule from its owner, and delete this copy of it.",
        accept_if="this site must stand apart",
    ),
    "lock": Rule(
        "locks",
        "block",
        "A locked file is edited, deleted or unlocked",
        help="Leave the locked tests as they were, and change the code instead.",
        accept_if="the tests themselves were wrong",
    ),
    "settings": Rule("", "warn", "The settings of the gate change", "Make sure that the team wants this."),
    "unreadable": Rule(
        "",
        "warn",
        "A changed file cannot be fully read",
        help="Remove the cause if you can. Until then, the gate does not cover this code.",
    ),
    "out-of-scope": Rule(
        "",
        "warn",
        "Source imports a new file that only its name or folder keeps unchecked",
        help="Move the imported file among the source, under a name that does not mark it as a test.",
        accept_if="it is not your own production code",
    ),
}

CHECKS = tuple(dict.fromkeys(rule.check for rule in RULES.values() if rule.check))
LEVELS = ("block", "warn", "ask", "off")  # strictest first
MOVES = ("rebuild", "untie", "free-seam", "consolidate")
