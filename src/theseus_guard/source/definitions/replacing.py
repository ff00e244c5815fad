"""Replaces a copy by its original, and keeps every comment.

A comment inside the copy that the original lacks goes to the same statement there. One above the copy, or its
docstring, stays with the copy's name. What only the copy used goes with it.
"""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, TypeVar

from theseus_guard.source.definitions.definition import Definition
from theseus_guard.source.definitions.editable import DeclinedError, Edit, EditableModule, Replacement
from theseus_guard.source.definitions.module import is_within
from theseus_guard.source.definitions.spelling import Spelling
from theseus_guard.source.syntax.walker import line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

M = TypeVar("M", bound=EditableModule)


def replace_copy(file: M, name: str, home: M, original: str, source: str, used_elsewhere: Collection[str]) -> list[M]:
    """Gives the files after the edits. `source` is how `file` names `home` in an import.

    Other files may take the names `used_elsewhere` from `file`, so these stay.
    """
    before = [file, home]
    copy = _function(file, name)
    code = _function(home, original).code
    home = _with_comments_of(file, copy, home, _function(home, original))
    if _function(home, original).code != code:
        raise DeclinedError(f"a comment in {name} has no place in {original}")
    if file.path == home.path:
        after = [_with_alias(home, name, original)]
    else:
        home = home.exporting(_function(home, original))
        replacement = file.importing(copy, home, original, source, name in used_elsewhere)
        file = _without_copy(file, copy, replacement, _comments_for_name(file, copy, home, original))
        after = [_without_unused(file, copy.spelling.free_names, used_elsewhere, home), home]
    _check_result(before, after)
    return after


def _function(module: EditableModule, name: str) -> Definition:
    function = module.top_level_function(name)
    if function is None:
        raise DeclinedError(f"{name} in {module.path} is not one plain function at the top of its file")
    return function


def _words(module: EditableModule, *comments: "Node") -> str:
    """Gives the text of comments without their markers and layout."""
    return " ".join(re.findall(r"\w+|[-+<>=!%]", " ".join(map(module.as_comment, comments))))


def _lacks(home: EditableModule, original: Definition, words: str) -> bool:
    """Compares whole comments, since a part of one can say the opposite of the whole."""
    own = [*home.comments_above(home.statement_of(original.node)), *(node for _, node in original.spelling.comments)]
    return all(words != _words(home, comment) for comment in own)


def _movable(file: EditableModule, comment: "Node") -> str:
    if file.is_directive(comment):
        raise DeclinedError(f"only the copy has the directive at line {line_of(comment)}")
    return file.as_comment(comment)


def _is_among_statements(copy: Definition, position: int, comment: "Node") -> bool:
    is_last = all(entry.startswith("<") for entry in copy.spelling.code[position:])
    return comment.type == "comment" and (not is_last or line_of(comment) == copy.spelling.lines[-1])


def _with_comments_of(file: M, copy: Definition, home: M, original: Definition) -> M:
    starts = [0, *(match.end() for match in re.finditer(b"\n", home.source))]
    # The two can differ in their first words, such as `function`, so positions are counted from the end.
    shift = len(original.spelling.code) - len(copy.spelling.code)
    new_lines: dict[int, str] = {}
    for position, comment in copy.spelling.comments:
        if _is_among_statements(copy, position, comment) and _lacks(home, original, _words(file, comment)):
            if file.has_own_lines(comment):
                while copy.spelling.code[position].startswith("<") and position + 1 < len(copy.spelling.code):
                    position += 1
            else:
                position -= 1
            start = starts[original.spelling.lines[max(0, position + shift)] - 1]
            line = home.source[start : home.line_end(start)].decode()
            indent = line[: len(line) - len(line.lstrip())]
            for text in _movable(file, comment).splitlines(keepends=True):
                new_lines[start] = new_lines.get(start, "") + indent + text
    return home.edited(Edit(start, start, text) for start, text in new_lines.items()) if new_lines else home


def _comments_for_name(file: EditableModule, copy: Definition, home: EditableModule, original: str) -> str:
    comments = file.comments_above(file.statement_of(copy.node))
    comments += [node for position, node in copy.spelling.comments if not _is_among_statements(copy, position, node)]
    function = _function(home, original)
    return "".join(_movable(file, comment) for comment in comments if _lacks(home, function, _words(file, comment)))


def _deletion(file: EditableModule, start: int, statement: "Node") -> Edit:
    """Deletes whole lines from `start`, and leaves the wider of the two gaps around them."""
    if not file.has_own_lines(statement):
        raise DeclinedError(f"the code at line {line_of(statement)} of {file.path} shares its line")
    end = file.line_end(statement.end_byte)
    rest, earlier = file.source[end:], file.source[:start]
    below = len(rest) - len(rest.lstrip(b"\n"))
    above = max(0, len(earlier) - len(earlier.rstrip(b"\n")) - 1)
    if not rest.strip():
        return Edit(start - above, end)
    return Edit(start, end + (min(above, below) if earlier else below))


def _without_copy(file: M, copy: Definition, replacement: Replacement, comments: str) -> M:
    """The comments go above the statement that stays in place, or else above the import."""
    new_import, in_place = replacement
    edits = [new_import]
    if not in_place and new_import.text.endswith("\n"):
        line = new_import.text.lstrip("\n")
        edits = [new_import._replace(text=new_import.text.removesuffix(line) + comments + line)]
    elif not in_place:
        start = file.statement_at(new_import.start).start_byte
        edits.append(Edit(start, start, comments))
    distance_from_end = len(file.source) - file.statement_of(copy.node).start_byte
    file = file.edited(edits)
    statement = file.statement_at(len(file.source) - distance_from_end)
    start = file.start_with_comments(statement)
    removal = _deletion(file, start, statement)
    return file.edited([Edit(start, file.line_end(statement.end_byte), comments + in_place) if in_place else removal])


def _with_alias(file: M, name: str, original: str) -> M:
    """The alias must follow the original, and a function declaration can no longer be called above itself."""
    copy, function = _function(file, name), _function(file, original)
    statement, other = file.statement_of(copy.node), file.statement_of(function.node)
    text = _comments_for_name(file, copy, file, original) + file.aliasing(copy, original)
    alias_at = max(statement.start_byte, other.end_byte)
    uses = [node for node in file.mentions(name) if file.statement_of(node) != statement]
    if uses and (any(_is_reached_before(file, use, alias_at) for use in uses) or _runs_code_before(file, alias_at)):
        raise DeclinedError(f"{name} may be used while {file.path} is loaded, before it could stand for {original}")
    start = file.start_with_comments(statement)
    removal = _deletion(file, start, statement)
    if other.start_byte < start:
        return file.edited([Edit(start, file.line_end(statement.end_byte), text)])
    gap = "\n" * (removal.end - file.line_end(statement.end_byte))
    return file.edited([removal, file.after_line_of(other, gap + text)])


def _is_reached_before(file: EditableModule, node: "Node", offset: int) -> bool:
    """Says whether loading the file may reach a node above this offset. A callback may be called at once."""
    return node.start_byte < offset and not any(is_within(node, unit.body) for unit in file.walker.units if unit.name)


def _runs_code_before(file: EditableModule, offset: int) -> bool:
    """A harmless call such as `map` counts too, if it is given one of the file's functions."""
    work = file.first_work()
    if work and work.start_byte < offset:
        return True
    uses = (node for unit in file.walker.units if unit.name for node in file.mentions(unit.name))
    in_calls = (node for node in uses if node.parent and re.search("call|argument", node.parent.type))
    return any(_is_reached_before(file, node, offset) for node in in_calls)


def _without_unused(file: M, names: Collection[str], used_elsewhere: Collection[str], home: M) -> M:
    """Deletes each of these names that nothing uses any more, and then what only those used."""
    waiting = [name for name in names if name not in used_elsewhere]
    while waiting:
        name = waiting.pop()
        bindings = file.bindings.get(name, [])
        part = file.removable_part(bindings[0]) if len(bindings) == 1 else None
        if part is None or file.is_used_outside(name, part):
            continue
        if bindings[0].imported is None:
            waiting += Spelling(file.walker, [part]).free_names
        file = file.edited([_removal(file, part, home)])
    return file


def _removal(file: EditableModule, part: "Node", home: EditableModule) -> Edit:
    if part == file.statement_of(part):
        comments = file.comments_above(part)
        is_said_at_home = all(word_of(comment).encode() in home.source for comment in comments)
        return _deletion(
            file, file.start_with_comments(part) if is_said_at_home else file.line_start(part.start_byte), part
        )
    following, preceding = part.next_sibling, part.prev_sibling
    end = following.end_byte if following and following.type == "," else part.end_byte
    line_start, line_end = file.line_start(part.start_byte), file.line_end(end)
    if not file.source[line_start : part.start_byte].strip() and not file.source[end:line_end].strip():
        return Edit(line_start, line_end)
    if end == part.end_byte and preceding:
        return Edit(preceding.start_byte, end)
    return Edit(part.start_byte, end + file.source.startswith(b" ", end))


def _check_result(before: Collection[EditableModule], after: Collection[EditableModule]) -> None:
    kept = " ".join(_words(module, *module.walker.comments, *module.walker.docstrings) for module in after)
    for module in before:
        for comment in (*module.walker.comments, *module.walker.docstrings):
            if _words(module, comment) not in kept:
                raise DeclinedError(f"the comment at line {line_of(comment)} of {module.path} would be lost")
    for module in after:
        if module.root.has_error:
            raise DeclinedError(f"{module.path} would not parse after the edit")
