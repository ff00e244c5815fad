"""Turns judged pairs into findings. One copy is one finding, under the strongest rule that fits."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from theseus_guard.messages import Message, say
from theseus_guard.model import Finding, FunctionInFile, GroupMark, Place, digest
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules import MAX_RELATED, finding_id
from theseus_guard.rules.copies.clones import TINY_FILES
from theseus_guard.rules.copies.evidence import Pair
from theseus_guard.rules.copies.idioms import SMALLEST_FUNCTION
from theseus_guard.rules.copies.spans import Locator, Span, whole_span
from theseus_guard.rules.copies.verdict import LEVELS, Judged
from theseus_guard.source.syntax.codes import shape, size

_Item = TypeVar("_Item")

_TWINS_TOLD = 3
_WHOLE_TWIN_BONUS = 1.25  # calling a whole function is simpler than cutting a part out
_SHORT_TWIN = 30  # lines; a question shows a longer twin only where it agrees


def function_finding(
    rule: str, one: FunctionInFile, told: Message, twins: Sequence[FunctionInFile], mark: GroupMark | None = None
) -> Finding:
    return Finding(
        id=finding_id(rule, *one.label, one.body.prints.renamed),
        rule=rule,
        path=one.path,
        line=one.function.line,
        end_line=one.function.end_line,
        message=say("{} {}", one.function.qualified, told),
        related=tuple(twin.place for twin in twins[:MAX_RELATED]),
        subject="" if mark else one.function.qualified,
        group=mark,
    )


class _Copy(NamedTuple):
    judged: Judged  # with its closest twin
    span: Span
    twins: list[Span]


class _ByLine(Generic[_Item]):
    """Finds items by the lines that they stand on. A file of many copies would else take quadratic time."""

    def __init__(self) -> None:
        self.all: list[_Item] = []
        self._numbers: dict[tuple[str, int], list[int]] = defaultdict(list)

    def add(self, place: Place, item: _Item) -> None:
        for line in place.lines:
            self._numbers[place.path, line].append(len(self.all))
        self.all.append(item)

    def overlapping(self, place: Place) -> list[_Item]:
        """Lists them in the order in which they were added."""
        numbers = {number for line in place.lines for number in self._numbers.get((place.path, line), ())}
        return [self.all[number] for number in sorted(numbers)]


def findings_on(judged: Iterable[Judged], head: Snapshot, told: Iterable[Place]) -> list[Finding]:
    """`told` holds the places that another rule has judged already."""
    locator = Locator(head)
    taken, copies = _ByLine[Place](), _ByLine[_Copy]()
    for place in told:
        taken.add(place, place)
    for one in sorted(judged, key=strongest_first):
        pair, verdict = one.pair, one.verdict
        if head.settings.level(verdict.rule, pair.new.path) == "off":
            continue
        span = locator.span(pair.new, pair.here) if _is_a_part(one) else whole_span(pair.new)
        if any(2 * span.place.shared_lines(place) > len(span.place.lines) for place in taken.overlapping(span.place)):
            continue
        same = next((copy for copy in copies.overlapping(span.place) if _are_one_copy(copy, one, span)), None)
        if same is None:
            copies.add(span.place, _Copy(one, span, [_twin_span(locator, one, span)]))
        elif _is_another_twin(same, one, span):
            same.twins.append(_twin_span(locator, one, span))
    return list(map(_finding, copies.all))


def strongest_first(judged: Judged) -> tuple[int, float, Place, Place, int]:
    """Of two findings the larger comes first, and of two questions the likelier."""
    pair, verdict = judged.pair, judged.verdict
    strength = verdict.likelihood if verdict.level == "ask" else _worth(pair)
    return LEVELS.index(verdict.level), -strength, pair.new.place, pair.twin.place, pair.here.start


def _worth(pair: Pair) -> float:
    return pair.evidence.savings * (_WHOLE_TWIN_BONUS if pair.evidence.repeats_all_of_twin else 1.0)


def _is_a_part(judged: Judged) -> bool:
    return judged.is_on_lines or judged.verdict.rule == "fragment" or judged.pair.evidence.spells_out_the_twin


def _twin_span(locator: Locator, judged: Judged, own: Span) -> Span:
    pair = judged.pair
    is_long = len(pair.twin.place.lines) > _SHORT_TWIN and pair.evidence.shared >= SMALLEST_FUNCTION
    if not _is_a_part(judged) and (not is_long or pair.evidence.is_whole):
        return whole_span(pair.twin)
    if judged.verdict.level == "ask" and pair.evidence.spells_out_the_twin:
        return whole_span(pair.twin)
    # What was trimmed from the new side is trimmed from the twin too.
    start = pair.there.start + max(0, own.positions.start - pair.here.start)
    stop = pair.there.stop - max(0, pair.here.stop - own.positions.stop)
    span = locator.span(pair.twin, range(start, stop) or pair.there)
    is_all = size(span.codes) == size(pair.twin.body.codes) and not pair.twin.function.anonymous
    return whole_span(pair.twin) if is_all else span


def _are_one_copy(copy: _Copy, later: Judged, span: Span) -> bool:
    """A function that holds a paste is like the source of the paste, and that is no second finding."""
    if copy.judged.verdict.level == "ask" and copy.judged.pair.new != later.pair.new:
        return copy.judged.pair.twin.place.overlaps(later.pair.twin.place) and copy.span.place.overlaps(span.place)
    shorter = min(len(span.place.lines), len(copy.span.place.lines))
    return 2 * span.place.shared_lines(copy.span.place) > shorter


def _is_another_twin(copy: _Copy, later: Judged, span: Span) -> bool:
    longer = max(len(span.place.lines), len(copy.span.place.lines))
    is_same_code = 2 * span.place.shared_lines(copy.span.place) > longer
    is_known = any(later.pair.twin.place.overlaps(twin.place) for twin in copy.twins)
    is_as_sure = later.verdict.level != "ask" or copy.judged.verdict.level == "ask"
    return is_same_code and is_as_sure and not is_known and len(copy.twins) < _TWINS_TOLD


def _finding(copy: _Copy) -> Finding:
    pair, verdict = copy.judged.pair, copy.judged.verdict
    if _is_a_part(copy.judged):
        finding = _on_a_part(copy)
    else:
        finding = function_finding(verdict.rule, pair.new, _about_a_function(copy), [])
    finding = finding._replace(related=tuple(twin.place for twin in copy.twins), likelihood=verdict.likelihood)
    if verdict.level == "ask":
        return finding._replace(level="ask")
    # `similar` and `same-job` warn by default, and a team may raise them. A small fragment never blocks.
    return finding._replace(level="warn") if verdict.rule == "fragment" and verdict.level == "warn" else finding


def _about_a_function(copy: _Copy) -> Message:
    pair, verdict, twin = copy.judged.pair, copy.judged.verdict, copy.twins[0].holder.qualified
    evidence = pair.evidence
    if verdict.level == "ask":
        return say("may do the job of {}", twin)
    if verdict.rule == "same-job":
        return say("seems to do the job of {}", twin)
    if evidence.rule_files >= TINY_FILES:
        return say("is the same small rule as {}, now in {} files", twin, evidence.rule_files)
    if pair.new.body.prints.loose == pair.twin.body.prints.loose:
        return say("nearly repeats {} (the same apart from names and literals)", twin)
    alike = min(evidence.cover, evidence.twin_cover)
    if alike == 1 and len(pair.new.body.codes) != len(pair.twin.body.codes):
        return say("repeats {}, but for statements that do nothing or only log", twin)
    return say("nearly repeats {} ({}% alike)", twin, min(99, round(100 * alike)))


def _on_a_part(copy: _Copy) -> Finding:
    rule, twin = copy.judged.verdict.rule, copy.twins[0]
    place, holder, _, codes = copy.span
    repeated = say("lines {}-{} of {}", twin.place.line, twin.place.end_line, twin.holder.qualified)
    if twin.place == copy.judged.pair.twin.place:
        repeated = say("all of {}", twin.holder.qualified)
    template = "lines {}-{} of {} repeat {}" if rule == "fragment" else "lines {}-{} of {} may do what is done by {}"
    return Finding(
        id=finding_id(rule, place.path, place.name, shape(codes)),
        rule=rule,
        path=place.path,
        line=place.line,
        end_line=place.end_line,
        message=say(template, place.line, place.end_line, holder.qualified, repeated),
        subject=" ".join(digest(place.name, one.place.name) for one in copy.twins),
    )
