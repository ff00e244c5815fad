"""What the rules of the check `duplicates` say."""

from collections.abc import Sequence

from theseus_guard.messages import Message, say
from theseus_guard.model import Finding, FunctionInFile, GroupMark, digest
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules import MAX_RELATED, finding_id
from theseus_guard.rules.copies.fragments import Fragment
from theseus_guard.rules.copies.resemblance import Resemblance
from theseus_guard.source.syntax.codes import END_BLOCK, shape

_RULES = {
    "padded": "near-copy",
    "in-steps": "near-copy",
    "converged": "similar",
    "tiny": "similar",
}  # the other kinds of resemblance are named as their rules


def function_finding(
    rule: str, placed: FunctionInFile, told: Message, related: Sequence[FunctionInFile], mark: GroupMark | None = None
) -> Finding:
    return Finding(
        id=finding_id(rule, *placed.label, placed.body.prints.renamed),
        rule=rule,
        path=placed.path,
        line=placed.function.line,
        end_line=placed.function.end_line,
        message=say("{} {}", placed.function.name, told),
        related=tuple(other.place for other in related[:MAX_RELATED]),
        subject="" if mark else placed.function.qualified,
        group=mark,
    )


def _told(found: Resemblance) -> Message:
    pair, name = found.pair, found.pair.old.function.name
    if found.kind == "padded":
        return say("repeats {}, but for statements that do nothing or only log", name)
    if found.kind == "in-steps":
        return say("has become a copy of {} over several commits", name)
    if found.kind == "converged":
        return say("is now the same as {}", name)
    if found.kind == "tiny":
        files = len({one.path for one in (pair.new, *found.others)})
        return say("is the same small rule as {}, now in {} files", name, files)
    if found.kind == "same-job":
        return say("seems to do the job of {}", name)
    if pair.new.body.prints.loose == pair.old.body.prints.loose:
        return say("nearly repeats {} (the same apart from names and literals)", name)
    return say("nearly repeats {} ({}% alike)", name, round(100 * min(pair.likeness, 0.99)))


def resemblance_finding(found: Resemblance) -> Finding:
    return function_finding(_RULES.get(found.kind, found.kind), found.pair.new, _told(found), found.others)


def fragment_finding(twins: Sequence[Fragment]) -> Finding:
    repeat, place, twin, _, is_sure = twins[0]
    if len(repeat.other) >= len(repeat.there.body.codes.rstrip(END_BLOCK)) and twin.name.isidentifier():
        told = say("all of {}; call that instead", twin.name)
    else:
        told = say(
            "lines {}-{} of {}; cut those out as a function, and call it from both", twin.line, twin.end_line, twin.name
        )
    codes = repeat.here.body.codes[repeat.own.start : repeat.own.stop]
    return Finding(
        id=finding_id("fragment", place.path, place.name, shape(codes)),
        rule="fragment",
        path=place.path,
        line=place.line,
        end_line=place.end_line,
        message=say("lines {}-{} of {} repeat {}", place.line, place.end_line, place.name, told),
        related=tuple(one.twin for one in twins[:MAX_RELATED]),
        level="block" if is_sure else "warn",
        subject=" ".join(digest(place.name, one.twin.name) for one in twins[:MAX_RELATED]),
    )


def with_evidence(finding: Finding, head: Snapshot) -> Finding:
    """The signature of the function to call, and how to import it."""
    from theseus_guard.source.languages.import_lines import import_line

    twin = finding.related[0]
    namesakes = (one for one in head.functions(twin.path) if one.name == twin.name)
    holder = next((one for one in namesakes if twin.line in one.place_in(twin.path).lines), None)
    if holder is None:
        return finding
    evidence = holder.signature, import_line(head, finding.path, twin.path, holder.qualified)
    return finding._replace(evidence=tuple(filter(None, evidence)))
