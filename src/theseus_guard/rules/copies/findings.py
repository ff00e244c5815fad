"""What the rules of the check `duplicates` say."""

from collections.abc import Sequence

from theseus_guard.model import Finding, GroupMark, Placed, digest
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules import MAX_RELATED, finding_id
from theseus_guard.rules.copies.fragments import Fragment
from theseus_guard.rules.copies.resemblance import Resemblance
from theseus_guard.source.syntax.codes import END_BLOCK, shape

_CALL_IT = "Call the existing function instead, and pass in what differs. Export or move it if it is out of reach."
# rule -> the advice to a person, which ends where the command to accept begins; and the remedy alone
_WORDING = {
    "duplicate": ("Call {}. If they are parallel by design", _CALL_IT),
    "near-copy": ("Call {}, and pass in what differs. If they are parallel by design", _CALL_IT),
    "similar": ("One capability written twice, or a family that is parallel by design? If parallel", _CALL_IT),
    "same-job": (
        "Call {} if it serves. If the jobs differ",
        "Call the existing function instead, if it does this job.",
    ),
    "drift": (
        "Make the same edit there, or merge them. If they should differ",
        "Make the same edit to its twins, or merge them into one function.",
    ),
    "fragment": (
        "Keep these lines in one place. If they are parallel by design",
        "Keep the repeated lines in one function, and call it from both places.",
    ),
}
_RULES = {
    "padded": "near-copy",
    "in-steps": "near-copy",
    "converged": "similar",
    "tiny": "similar",
}  # the other kinds of resemblance are named as their rules


def function_finding(
    rule: str, placed: Placed, told: str, related: Sequence[Placed], mark: GroupMark | None = None
) -> Finding:
    advice, remedy = _WORDING[rule]
    return Finding(
        id=finding_id(rule, *placed.label, placed.body.prints.renamed),
        rule=rule,
        path=placed.path,
        line=placed.function.line,
        end_line=placed.function.end_line,
        message=f"{placed.function.name} {told}",
        related=tuple(other.place for other in related[:MAX_RELATED]),
        advice=advice.format("that one" if len(related) == 1 else "one of these"),
        remedy=remedy,
        subject="" if mark else placed.function.qualified,
        group=mark,
    )


def _told(found: Resemblance) -> str:
    pair, name = found.pair, found.pair.old.function.name
    if found.kind == "padded":
        return f"repeats {name}, but for statements that do nothing or only log"
    if found.kind == "in-steps":
        return f"has become a copy of {name} over several commits"
    if found.kind == "converged":
        return f"is now the same as {name}"
    if found.kind == "tiny":
        files = len({one.path for one in (pair.new, *found.others)})
        return f"is the same small rule as {name}, now in {files} files"
    if found.kind == "same-job":
        return f"seems to do the job of {name}"
    if pair.new.body.prints.loose == pair.old.body.prints.loose:
        return f"nearly repeats {name} (the same apart from names and literals)"
    return f"nearly repeats {name} ({min(pair.likeness, 0.99):.0%} alike)"


def resemblance_finding(found: Resemblance) -> Finding:
    return function_finding(_RULES.get(found.kind, found.kind), found.pair.new, _told(found), found.others)


def fragment_finding(twins: Sequence[Fragment]) -> Finding:
    repeat, place, twin, _, is_sure = twins[0]
    if len(repeat.other) >= len(repeat.there.body.codes.rstrip(END_BLOCK)) and twin.name.isidentifier():
        told = f"all of {twin.name}; call that instead"
    else:
        told = f"lines {twin.line}-{twin.end_line} of {twin.name}; cut those out as a function, and call it from both"
    advice, remedy = _WORDING["fragment"]
    codes = repeat.here.body.codes[repeat.own.start : repeat.own.stop]
    return Finding(
        id=finding_id("fragment", place.path, place.name, shape(codes)),
        rule="fragment",
        path=place.path,
        line=place.line,
        end_line=place.end_line,
        message=f"lines {place.line}-{place.end_line} of {place.name} repeat {told}",
        related=tuple(one.twin for one in twins[:MAX_RELATED]),
        advice=advice,
        remedy=remedy,
        level="block" if is_sure else "warn",
        subject=" ".join(digest(place.name, one.twin.name) for one in twins[:MAX_RELATED]),
    )


def with_evidence(finding: Finding, head: Snapshot) -> Finding:
    """The signature of the function to call, and how to import it."""
    from theseus_guard.source.languages.import_lines import import_line

    twin = finding.related[0]
    namesakes = (one for one in head.functions(twin.path) if one.name == twin.name)
    holder = next((one for one in namesakes if one.line <= twin.line <= one.end_line), None)
    if holder is None:
        return finding
    evidence = holder.signature, import_line(head, finding.path, twin.path, holder.qualified)
    return finding._replace(evidence=tuple(filter(None, evidence)))
