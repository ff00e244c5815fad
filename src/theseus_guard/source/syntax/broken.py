"""What can still be read of a file with a syntax error, in any language.

1. A string or a comment that is never closed costs the rest of the file (`unclosed`).
2. Lines that lead the parser astray beyond their own function are found (`culprits`) and left blank.
3. What is left is read as usual. Each error, and each blank, spoils the function around it, or else its own lines.

Cannot place a missing bracket in code that is not indented.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.model import Facts, Function, Lines
from theseus_guard.source.syntax import parsing
from theseus_guard.source.syntax.culprits import Search
from theseus_guard.source.syntax.faults import faults_in, rows_of
from theseus_guard.source.syntax.indentation import Layout
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.unclosed import unclosed_row
from theseus_guard.source.syntax.walker import Walker

if TYPE_CHECKING:
    from tree_sitter import Node


class Readable(NamedTuple):
    source: bytes  # with the same line numbers
    root: "Node"
    left_out: list[Lines]
    unclosed_line: int = 0  # where a string or a comment opens that has no end


def readable(language: Language, source: bytes, root: "Node") -> Readable:
    """The file without the lines that would spoil the reading of others. `root` is the tree of `source`."""
    reading = Readable(source, root, [])
    if root.has_error and language.relayout and (relaid := language.relayout(source)) != source:
        source, root = relaid, parsing.parse(language, relaid)
        reading = Readable(source, root, [])
    layout = Layout(source, root, language.line_comment)
    opened = unclosed_row(language, source, root)
    if opened is not None:
        rest = set(range(opened, len(layout.lines))).difference(_closers_after(layout, opened))
        last = source.rstrip(b"\n").count(b"\n") + 1
        reading = _without(language, layout, rest, [(min(opened + 1, last), last)])
        reading = reading._replace(unclosed_line=opened + 1)
        layout = Layout(reading.source, reading.root, language.line_comment)
    if culprits := Search(language, layout, reading.root).culprits():
        rows = {row for block in culprits for row in range(block.first, block.last + 1)}
        lines = [(block.first + 1, block.last + 1) for block in culprits]
        better = _without(language, layout, rows, [*reading.left_out, *lines])
        if _damage(better.root) < _damage(reading.root):
            return better._replace(unclosed_line=reading.unclosed_line)
    return reading


def _closers_after(layout: Layout, opened: int) -> Iterator[int]:
    """The lines that end the blocks around a row. With those kept, what comes before it still parses."""
    depth = layout.indent(opened)
    for row in range(opened + 1, len(layout.lines)):
        if layout.indent(row) < depth and layout.only_closes(row):
            depth = layout.indent(row)
            yield row


def _without(language: Language, layout: Layout, rows: set[int], left_out: list[Lines]) -> Readable:
    source = b"\n".join(b"" if row in rows else line for row, line in enumerate(layout.lines))
    return Readable(source, parsing.parse(language, source), left_out)


def _fault_lines(root: "Node") -> list[Lines]:
    return [(first + 1, last + 1) for first, last in map(rows_of, faults_in(root))]


def _damage(root: "Node") -> int:
    return sum(last - first + 1 for first, last in _fault_lines(root))


def salvaged(language: Language, source: bytes, walker: Walker, facts: Facts, read: Callable[[bytes], Facts]) -> Facts:
    """`facts` are those of the file as it is, and `read` gives those of another text."""
    reading = readable(language, source, walker.module.node)
    errors, suspect_line = _fault_lines(reading.root), walker.suspect_line
    if reading.left_out:
        layout = Layout(source, walker.module.node, language.line_comment)
        facts, suspect_line = _around_the_blanks(facts, read(reading.source), layout, reading), 0
    elif reading.source != source:
        facts = read(reading.source)
        suspect_line = facts.error_line
    if suspect_line:
        errors.append((suspect_line, suspect_line))
    broken = _merged(_widened([*errors, *reading.left_out], facts.functions))
    return facts._replace(broken=broken, is_unclosed=bool(reading.unclosed_line))


def _around_the_blanks(whole: Facts, rest: Facts, layout: Layout, reading: Readable) -> Facts:
    blank = {line for first, last in reading.left_out for line in range(first, last + 1)}
    first_error = min(first for first, _ in (*reading.left_out, *_fault_lines(reading.root)))
    return rest._replace(
        functions=tuple(_less_the_blanks(function, layout, blank) for function in rest.functions),
        callbacks=tuple(one for one in rest.callbacks if blank.isdisjoint(range(one.line, one.end_line + 1))),
        # An import stays known, or mending the file would seem to add it.
        imports=tuple(dict.fromkeys([*rest.imports, *(one for one in whole.imports if one.line in blank)])),
        lines=whole.lines,
        error_line=reading.unclosed_line or (whole.error_line if whole.error_line in blank else first_error),
    )


def _less_the_blanks(function: Function, layout: Layout, blank: set[int]) -> Function:
    """A body that lost lines has no fingerprint. Where indentation ends a function, those may have been its last."""
    end, depth = function.end_line, layout.indent(function.line - 1)
    for position in range(bisect_left(layout.code_rows, end), len(layout.code_rows)):
        row = layout.code_rows[position]
        if row + 1 not in blank or layout.indent(row) <= depth:
            break
        end = layout.end_of(row) + 1
    return function if blank.isdisjoint(range(function.line, end + 1)) else function._replace(end_line=end, body=None)


def _widened(errors: Iterable[Lines], functions: Sequence[Function]) -> Iterator[Lines]:
    """To the innermost function with a name, or else the outermost without one."""
    holders: dict[int, Lines] = {}
    for function in sorted(functions, key=lambda one: (one.line, -one.end_line)):
        if function.name != "<anonymous>" or function.line not in holders:
            extent = (function.line, function.end_line)
            holders.update(dict.fromkeys(range(function.line, function.end_line + 1), extent))
    for first, last in errors:
        yield holders.get(first, (first, last))[0], holders.get(last, (first, last))[1]


def _merged(ranges: Iterable[Lines]) -> tuple[Lines, ...]:
    merged: list[Lines] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return tuple(merged)
