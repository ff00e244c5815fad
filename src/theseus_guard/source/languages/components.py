"""Vue and Svelte: the scripts of a component are TypeScript, and of its markup and styles only the comments count."""

import re

from theseus_guard.source.languages.javascript import TSX, TYPESCRIPT
from theseus_guard.source.languages.preprocessor import blanked
from theseus_guard.source.syntax.table import Language, Tree

_PASSED_OVER = rb"<!--(?:(?!<!--).)*?-->|<script[^<>]*/>"  # a comment that is never closed hides no script
_SCRIPT = rb"""<script((?:\s(?:"[^"]*"|'[^']*'|[^<>"'])*+)?)>(.*?)(?:</script\s*>|\Z)"""
_NOT_OURS = rb"""\b(lang=["']?(?![jt]sx?\b|javascript|typescript)|type=["']?(?!module|\w+/(java|type)script))\w"""
_SCRIPT_FILE = rb"""<script\s[^<>]*?(?<![\w:-])src=["']([.@~][^"'\n]*)["']"""
_IN_TYPESCRIPT = rb"""<script\s(?:"[^"]*"|'[^']*'|[^<>"'])*?\blang=["']?(?:ts|typescript)\b"""


def scripts(source: bytes) -> bytes:
    """Each script on the lines and in the columns where it stands, and nothing else. `<script src>` is an import."""
    pieces, position = [], 0
    for match in re.finditer(_PASSED_OVER + b"|" + _SCRIPT, source, re.DOTALL):
        if file := re.match(_SCRIPT_FILE, match[0]):
            start, code = match.start(), b'import"%b";' % file[1]  # which is shorter than the tag
        elif match[2] and not re.search(_NOT_OURS, match[1]):
            start, code = match.start(2), match[2]
        else:
            continue
        *lines, before = source[position:start].split(b"\n")
        pieces += [b"\n" * len(lines), b" " * len(before), code]
        position = start if file else match.end(2)
    return b"".join([*pieces, b"\n" * source.count(b"\n", position)])


def markup(source: bytes) -> bytes:
    """Everything but the scripts, each line in its place."""
    return re.sub(_PASSED_OVER + b"|" + _SCRIPT, _unless_a_script, source, flags=re.DOTALL)


def _unless_a_script(match: re.Match[bytes]) -> bytes:
    return blanked(match[0]) if match[2] else match[0]


def _auto_imports(tree: Tree) -> str:
    if any(re.search(r"(^|/)(nuxt\.config\.\w+|components\.d\.ts|auto-imports\.d\.ts)$", path) for path in tree.files):
        return "Nuxt and its like supply Vue components and composables without an import, so those links are not seen."
    return ""


def _dialect_of_vue(content: bytes) -> Language:
    """A script in plain TypeScript may cast with `<T>x`. Any other may hold JSX."""
    return _VUE_IN_TYPESCRIPT if re.search(_IN_TYPESCRIPT, content) else VUE


_VUE_IN_TYPESCRIPT = TYPESCRIPT._replace(embedded=scripts, markup=markup)
VUE = TSX._replace(
    name="vue",
    suffixes=(".vue",),
    embedded=scripts,
    markup=markup,
    dialect=_dialect_of_vue,
    unseen_imports=_auto_imports,
)
SVELTE = TYPESCRIPT._replace(
    name="svelte",
    suffixes=(".svelte",),
    embedded=scripts,
    markup=markup,
    directives=TYPESCRIPT.directives + r"|svelte-ignore\b",
    generated_paths=TYPESCRIPT.generated_paths + r"|(^|/)\.svelte-kit/",
)
