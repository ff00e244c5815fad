"""Source bytes -> the facts that every check needs."""

import re
from zlib import crc32

from theseus_guard.model import DOCSTRING, Facts, Function
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax import fingerprint, parsing
from theseus_guard.source.syntax.data import data_in
from theseus_guard.source.syntax.generated import says_generated
from theseus_guard.source.syntax.headings import Headings, holder_name
from theseus_guard.source.syntax.parsing import walked
from theseus_guard.source.syntax.privacy import is_private
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.unclosed import unclosed_row
from theseus_guard.source.syntax.walker import Unit, Walker, end_line_of, line_of, not_code_in, text_of

_DEEPEST_BODY = 16  # each body holds all that lie deeper, so without a limit the work is quadratic


def read_facts(language: Language, content: bytes, despite_header: bool = False) -> Facts:
    """With `despite_header`, a file that says or seems to be generated is read like any other."""
    try:
        language = parsing.dialect_of(language, content)
        source = parsing.decoded(language, content)
        if not despite_header and language.looks_generated and language.looks_generated(source):
            return Facts(generated=True)
        walker = walked(language, source)
        if not despite_header and says_generated(walker):
            return Facts(generated=True)
        return _with_every_comment(language, content, _trusted_facts(language, walker))
    except parsing.RefusedError as refusal:
        return Facts(refusal=str(refusal))


def _trusted_facts(language: Language, walker: Walker) -> Facts:
    """Of a file with a syntax error, gives what the error does not spoil."""
    facts, source = _facts(language, walker), walker.source
    if facts.error_line or unclosed_row(language, source, walker.module.node) is not None:
        from theseus_guard.source.syntax.broken import salvaged

        return salvaged(language, source, walker, facts, lambda piece: _facts(language, walked(language, piece)))
    if any(one.test for one in facts.functions) or any(one.test for one in facts.imports):
        return facts
    return facts._replace(not_code=" ".join(f"{start} {end}" for start, end in not_code_in(walker)))


def _with_every_comment(language: Language, content: bytes, facts: Facts) -> Facts:
    """Adds the comments of the lines that have no tree. One that the tree of a broken part gave too counts twice."""
    if not (facts.broken or language.markup or language.prepare):
        return facts
    from theseus_guard.source.syntax.plain_lines import plain_parts

    remarks = list(facts.remarks)
    for plain, text in plain_parts(language, content, facts.broken):
        remarks += (comment for _, comment in _comment_runs(walked(plain, text)))
    return facts._replace(remarks=tuple(remarks))


def _facts(language: Language, walker: Walker) -> Facts:
    comments = _comment_runs(walker)
    docstrings = (b" ".join([DOCSTRING.encode(), *text_of(node).split()]).decode() for node in walker.docstrings)
    functions, callbacks = _functions(language, walker, Headings(walker, dict(comments)))
    return Facts(
        functions=tuple(functions),
        imports=tuple(dict.fromkeys(walker.imports)),
        remarks=(*(text for _, text in comments), *docstrings),
        module_complexity=1 + walker.module.decisions,
        lines=len(walker.source.splitlines()),
        error_line=parsing.first_error_line(walker.module.node) or walker.suspect_line,
        callbacks=tuple(callbacks),
        data=tuple(data_in(walker)),
        comment_lines=len({line for node in walker.comments for line in range(line_of(node), end_line_of(node) + 1)}),
    )


def _functions(language: Language, walker: Walker, headings: Headings) -> tuple[list[Function], list[Function]]:
    """Every function, and again those anonymous ones that stand outside any other."""
    selves = [prefix + word.encode() for word in language.syntax.selves.split() for prefix in (b"", t.FIXED)]
    fingerprinter = fingerprint.Fingerprinter(walker.tokens, language.family, selves)
    functions, callbacks = [], []
    enclosing_ends: list[int] = []
    for unit in walker.units:
        while enclosing_ends and enclosing_ends[-1] <= unit.node.start_byte:
            enclosing_ends.pop()
        function = _function(unit)._replace(private=is_private(language.family, unit))
        if (unit.name or not enclosing_ends) and len(enclosing_ends) <= _DEEPEST_BODY:
            read = function._replace(
                body=fingerprinter.body(unit), signature=headings.signature(unit), doc=headings.doc(unit)
            )
            if unit.name:
                function = read
            else:
                name = holder_name(walker.tokens, unit)
                qualified = f"{unit.qualified}.{name}".lstrip(".")
                callbacks.append(read._replace(name=name, qualified=qualified, anonymous=True))
        functions.append(function)
        enclosing_ends.append(unit.node.end_byte)
    return functions, callbacks


def _function(unit: Unit) -> Function:
    return Function(
        name=unit.name or "<anonymous>",
        qualified=unit.qualified if unit.name else f"{unit.qualified}.<anonymous>".lstrip("."),
        line=line_of(unit.name_node or unit.node),  # annotations above a method are not its line
        end_line=end_line_of(unit.node),
        complexity=1 + unit.decisions,
        test=unit.test,
        body=None,
        method=unit.method,
    )


def _comment_runs(walker: Walker) -> list[tuple[int, str]]:
    """Each run of comments with its spacing collapsed, and the line after it."""
    runs: list[list[bytes]] = []
    next_lines: list[int] = []
    for node in walker.comments:
        if [line_of(node)] != next_lines[-1:]:
            runs.append([])
            next_lines.append(0)
        runs[-1] += text_of(node).split()
        next_lines[-1] = end_line_of(node) + 1
    return [(line, b" ".join(words).decode()) for line, words in zip(next_lines, runs, strict=True)]


def word_key(word: str) -> int:
    return -1 - crc32(word.encode(errors="replace"))


def search_keys(facts: Facts) -> set[int]:
    """The keys under which a blob is indexed: its bodies, and the words in its imports."""
    written = " ".join(f"{imported.target} {imported.member} {imported.context}" for imported in facts.imports)
    keys = set(map(word_key, re.findall(r"\w+", written)))
    for function in facts.functions:
        if function.body:
            keys.update(fingerprint.copy_keys(function.body))
    return keys
