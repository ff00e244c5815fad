"""Tests of one subject against literals: each alone as a comparison, and together as a chain.

A chain is one `switch` or `match`, or the tests of one subject in one function, so early returns count.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from theseus_guard.rules.decisions.detectors.sets import is_telling, listed_members, member_at, set_mention
from theseus_guard.rules.decisions.detectors.stream import (
    BRACE,
    COLON,
    DISPATCH,
    EQUALS,
    Mention,
    Stream,
    Subject,
    fixed,
    words,
)
from theseus_guard.source import tokens as t

_EQUALITIES = fixed("== != === !==")
_ORDERINGS = fixed("< <= > >=")
_JOINS = fixed("or and || && | case") | {t.COMMA, COLON}
_CONTINUES_A_VALUE = fixed("+ - * / % ** << . { ${")
_ENDS_A_TEST = fixed("or || &&") | {t.END_OPERATION}  # some grammars close a run of operations only at its end
_COMPARERS = frozenset((b"strcmp", b"strcasecmp", b".EqualFold"))
_MIRRORED = str.maketrans("<>", "><")
_SMALL_NUMBERS = words("0 1 2")
_NAMELESS = "(…)"  # stands for a subject such as a call
_CHAIN_GAP = 40  # lines; further apart, two tests of one name are about different things


class _Test(NamedTuple):
    subject: Subject
    value: str
    first: int
    last: int
    switch: int = 0  # where the `switch` or `match` that it belongs to starts
    sign: str = "=="


def _literal(stream: Stream, start: int, end: int) -> str:
    is_number = end - start == 1 and stream.tokens[start].startswith(t.NUMBER)
    return t.spelling(stream.tokens[start]) if is_number else member_at(stream, start, end)


def _operations(stream: Stream) -> Iterator[tuple[int, int, int]]:
    """Gives the start, the operator and the end of each test between two plain operands."""
    tokens = stream.tokens
    for operator in stream.where(_EQUALITIES | _ORDERINGS | fixed("is =")):
        if tokens[operator] == EQUALS and tokens[operator + 2] != t.END_OPERATION:
            continue
        start = min(stream.operand_start(operator), operator - tokens[operator - 1].startswith(t.LITERALS))
        end = max(stream.operand_end(operator + 1), operator + 1 + tokens[operator + 1].startswith(t.LITERALS))
        # In a shell's brackets a single `=` is a test.
        is_assignment = tokens[operator] == EQUALS and tokens[start - 1] not in fixed("[ [[")
        if is_assignment or tokens[end] not in _ENDS_A_TEST or tokens[start - 1] in _CONTINUES_A_VALUE:
            continue
        yield start, operator, end


def _operator_tests(stream: Stream) -> Iterator[_Test]:
    tokens = stream.tokens
    for start, operator, end in _operations(stream):
        subject, value = (start, operator), (operator + 1, end)
        sign = t.spelling(tokens[operator])
        if not _literal(stream, *value):
            subject, value, sign = value, subject, sign.translate(_MIRRORED)
        literal = _literal(stream, *value)
        if not literal or subject[0] >= subject[1]:
            continue
        if tokens[operator] in _ORDERINGS and not literal[0].isdigit():
            continue
        tested = stream.subject(*subject)
        yield _Test(tested, literal, start, end - 1, sign=sign)
        # C# writes `state is "paid" or "voided"`.
        while sign == "is" and tokens[end] in fixed("or") and (literal := member_at(stream, end + 1, end + 2)):
            yield _Test(tested, literal, end + 1, end + 1, sign=sign)
            end += 2


def _function_tests(stream: Stream) -> Iterator[_Test]:
    """Finds `strcmp(state, "paid")`, either way round."""
    for name in stream.where(_COMPARERS):
        arguments = stream.arguments(name)
        if len(arguments) != 2:
            continue
        for subject, value in (arguments, arguments[::-1]):
            literal = member_at(stream, value.start, value.stop)
            if literal and stream.tokens[value.start].startswith(t.STRING):
                yield _Test(stream.subject(subject.start, subject.stop), literal, name, stream.partner[name + 1])


def _method_tests(stream: Stream) -> Iterator[_Test]:
    for method in stream.where(frozenset((b".equals", b".equalsIgnoreCase", b".Equals"))):
        closer = stream.partner.get(method + 1, method)
        if literal := member_at(stream, method + 2, closer):
            start = stream.operand_start(method - 1)
            yield _Test(stream.subject(start, method - 1), literal, start, closer)
        elif closer > method and (literal := member_at(stream, method - 2, method - 1)):
            yield _Test(stream.subject(method + 2, closer), literal, method - 2, closer)


def _membership_tests(stream: Stream) -> Iterator[_Test]:
    """`elif kind in ("b", "c")` continues a chain."""
    for operator in stream.where(fixed("in")):
        start = stream.operand_start(operator)
        closer = stream.partner.get(operator + 1, 0)
        if start < operator < closer and stream.tokens[closer + 1] == t.END_OPERATION:
            subject = stream.subject(start, operator)
            yield from (_Test(subject, member, start, closer) for member in listed_members(stream, operator + 1))


def _suffixed_switches(stream: Stream, others: Collection[int]) -> dict[int, int]:
    """Gives the keyword and the end of each `state switch { … }`, which has its subject in front."""
    found = (index for index in stream.where(fixed("switch")) if index not in others)
    return {index: stream.partner.get(index + 1, index) + 1 for index in found if stream.tokens[index + 1] == BRACE}


def _case_tests(stream: Stream) -> Iterator[_Test]:
    tokens, keywords = stream.tokens, fixed("switch match")
    ends = {span.start: span.end for span in stream.outline.spans if tokens[span.start] in keywords and span.end}
    ahead = _suffixed_switches(stream, ends)
    for start, end in (ends | ahead).items():
        if start in ahead:
            subject = stream.subject(stream.operand_start(start), start)
        else:
            first = start + 2 if tokens[start + 1] == t.OPEN else start + 1
            subject = stream.subject(first, stream.operand_end(first))
        body = next((index for index in stream.top_level(start, end) if tokens[index] in (BRACE, COLON)), end)
        nested_until = 0
        for index in stream.top_level(body + 1, end):
            nested_until = max(nested_until, ends.get(index, 0))
            if index >= nested_until:
                yield from (_Test(subject, *label, start) for label in _labels(stream, index))


def _labels(stream: Stream, index: int) -> Iterator[tuple[str, int, int]]:
    """Gives the literals after a `case`, or before the arrow of an arm."""
    tokens = stream.tokens
    if tokens[index] in fixed("case"):
        while tokens[index] in fixed("case | ,"):
            end = max(stream.operand_end(index + 1), index + 2)
            if member := member_at(stream, index + 1, end):
                yield member, index + 1, end - 1
            index = end
    elif tokens[index] in fixed("=>") and tokens[index - 1].startswith(t.STRING):
        while tokens[index] in fixed("=> | or ,") and (member := member_at(stream, index - 1, index)):
            if tokens[index] == t.COMMA and tokens[index - 2] not in fixed("{ ,"):
                break  # the result of the arm before
            yield member, index - 1, index - 1
            index -= 2


def _runs(stream: Stream, tests: list[_Test]) -> Iterator[list[_Test]]:
    """Groups the tests that lead to the same branch: `a or b`, and cases that fall through."""
    run = tests[:1]
    for test in tests[1:]:
        between = set(stream.tokens[run[-1].last + 1 : test.first]) - {t.END_OPERATION}
        if not between or not between <= _JOINS:
            yield run
            run = []
        run.append(test)
    yield run


def _chains(stream: Stream, tests: Iterable[_Test]) -> Iterator[list[_Test]]:
    chains: dict[object, list[list[_Test]]] = defaultdict(list)
    for test in sorted(tests, key=lambda test: test.first):
        earlier = chains[test.switch or (stream.scope(test.first), test.subject.written)]
        if earlier and (test.switch or stream.line(test.first) - stream.line(earlier[-1][-1].last) <= _CHAIN_GAP):
            earlier[-1].append(test)
        else:
            earlier.append([test])
    return (chain for found in chains.values() for chain in found if len(chain) > 1)


def _chain_mentions(stream: Stream, chain: list[_Test]) -> Iterator[Mention]:
    """Mentions the whole chain, and each part of it that shares a branch. A list alone is a set already."""
    parts = [(run, run[0].first) for run in _runs(stream, chain) if len(run) < len(chain)]
    for part, first in ((chain, chain[0].switch or chain[0].first), *parts):
        if part[0].first != part[-1].first:
            values = (test.value for test in part)
            found = set_mention(stream, values, first, part[-1].last, part[0].subject.name or _NAMELESS)
            yield from (one._replace(sign=DISPATCH if parts and part is chain else "") for one in found)


def _is_comparison(test: _Test) -> bool:
    """A test against a named constant has its one owner already."""
    is_literal = test.value[0] == '"' or test.value[0].isdigit()
    return bool(test.subject.name) and is_literal and is_telling(test.value) and test.value not in _SMALL_NUMBERS


def chains_and_comparisons(stream: Stream) -> Iterator[Mention]:
    found = (*_operator_tests(stream), *_method_tests(stream), *_function_tests(stream), *_case_tests(stream))
    tests = [test for test in found if test.subject.written]
    of_words = [test for test in (*tests, *_membership_tests(stream)) if not test.value[0].isdigit()]
    for chain in _chains(stream, of_words):
        yield from _chain_mentions(stream, chain)
    for test in filter(_is_comparison, tests):
        name = test.subject.name
        yield stream.mention("comparison", (name, test.value), test.first, test.last, name)._replace(sign=test.sign)
