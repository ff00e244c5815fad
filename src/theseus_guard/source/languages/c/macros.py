"""Respells the commonest uses of macros, which the grammars take for errors. Only the parser sees the result."""

import re

from theseus_guard.source.languages.preprocessor import blanked, without_conditionals
from theseus_guard.source.syntax.table import Gap

_MACRO = rb"(?:_*[A-Z][A-Z\d]*_[A-Z\d_]*|[A-Z]{3,}|__[a-z]\w*)\b"
_ARGUMENTS = rb"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_LOOP = rb"(?m)^[ \t]+\w*(?i:for_?each)\w* ?" + _ARGUMENTS + rb"(?: +(?=\{)|\n[ \t])"
_STRING_OR_COMMENT = rb'"(?:\\(?s:.)|[^"\\\n])*"|/\*(?s:.*?)\*/|//(?:\\\n|.)*'
_DIRECTIVE = rb"(?m)^[ \t]*#[ \t]*(define|pragma|error|warning|undef|line)\b(?:\\\n|%b|.)*+" % _STRING_OR_COMMENT
_TYPE_AS_ARGUMENT = rb",\s*((?:(?:const|unsigned|struct|union|enum) )+)\w+\s*[,)]"


def prepared(source: bytes) -> bytes:
    """What changes the tokens of a body is respelled always, so that a copy reads the same in every file."""
    shown = re.sub(_DIRECTIVE, _directive, without_conditionals(source, b";},"))
    shown = re.sub(_LOOP, lambda loop: loop[0][:-1] + b";", shown)
    return re.sub(rb"(?<=va_arg\()(\w+, *)([\w *]+)", lambda use: use[1] + b"_" * len(use[2]), shown)


def _directive(match: re.Match[bytes]) -> bytes:
    """The grammar ends a directive at `/*`, even in its middle, and does not end it at `//`."""
    written = match[0]
    if match[1] != b"define":
        return blanked(written) if b"/*" not in written else written

    def respelled(piece: re.Match[bytes]) -> bytes:
        if written[piece.end() :].strip() or piece[0].startswith(b'"'):
            return re.sub(rb".(?=\n)", rb"\\", piece[0].replace(b"/", b"_"))  # each of its lines goes on
        return b"/*" + blanked(piece[0][2:-2]) + b"*/" if re.match(rb"//..", piece[0]) else piece[0]

    return re.sub(_STRING_OR_COMMENT, respelled, written)


_MODIFIERS = rb"(?:(?:static|extern|inline|const|constexpr|virtual|explicit|friend) )*"
_SPECIFIER = rb"_(?:API|EXPORT|EXTERN|INLINE|CONSTEXPR\d*|CONSTEVAL|NORETURN|NODISCARD|DEPRECATED)"
_BEFORE_A_DECLARATION = rb"\s+(?=[\w:]+(?:<[^;(){}]*>)?(?:\s+[*&]*|[*&]+\s*)[A-Za-z_])"

GAPS = (
    Gap(rb"(?m)^#define \w+\(.*(?=\n[ \t]+[A-Z_]+\(\w+\)$)"),  # for a list macro that fills an enumeration
    Gap(rb"(?m)(?:,|^[ \t]+[A-Z_]+(?: = .*)?)\n(#[ \t]*define \w+ .*[^\\\n])$"),  # beside a member of an enumeration
    Gap(rb"__declspec\(\w+\(\w*\)\)"),
    Gap(rb"\((\w+::)\*\w*\)"),  # a pointer to a member
    Gap(rb"(?<=[\w)])->\*", b"*"),
    Gap(rb"(?<!define )\b[A-Z\d_]*" + _SPECIFIER + rb"\b(?=\s+[A-Za-z_~(])", cue=_SPECIFIER),  # LIB_INLINE Table()
    Gap(rb"[(,]\s*(" + _MACRO + rb"|_(?:In|Out)\w*_)" + _BEFORE_A_DECLARATION),  # (__unused int fd)
    Gap(rb",\s*[A-Z]+_[A-Z_]+" + _ARGUMENTS + rb"(?=>\s)"),  # template <class T, ENABLE_IF(a == b)>
    Gap(rb", (?:[<>]=?|[!=]=)(?=\))"),  # timercmp(a, b, <)
    Gap(rb"\b[A-Z]+_[A-Z_]+(\([\w, ]*\))[ \t]+(?=\w+ ?[;=])"),  # TAILQ_HEAD(, job) jobs;
    # API_EXPORT int open(...)
    Gap(rb"(?m)^[ \t]*" + _MODIFIERS + rb"(" + _MACRO + rb")" + _BEFORE_A_DECLARATION),
    # int WINAPI main(...)
    Gap(rb"(?m)^" + _MODIFIERS + rb" *(?!static|extern|inline|const|typedef)\w+[ *]+(" + _MACRO + rb")\s+(?=\w+\()"),
    Gap(rb"(?:class|struct) (" + _MACRO + rb"(?:\([^()]*\))?) (?=\w+\s*(?:final|[:{]))"),  # class API_EXPORT Table {
    # void wait() LOCKS_EXCLUDED(mutex);
    Gap(
        rb"[\w)\]](?<!return)(?<!else)(?<!define)\s+([A-Z]+_[A-Z_]+\([\w .>*&,-]*\))(?= *[;{])",
        within="field_declaration_list",
    ),
    Gap(rb"\)(?: const)?\s+([A-Z]+_[A-Z_]+(?:\([\w .>*&,-]*\))?)(?=\s*[{:])"),  # the same, before a body
    Gap(rb"(?m)(?<!\\\n)(?<!,\n)^[ \t]*(_*[A-Z]+_[A-Z_\d]+)[ \t]*$(?!\s*[),;?:|&+\"])"),  # Q_OBJECT, alone on its line
    # DEFINE_LIST(a, b), with no `;`
    Gap(rb"(?m)(?<![\\,(=]\n)^[ \t]*([A-Z][A-Z_\d]+" + _ARGUMENTS + rb")[ \t]*$(?!\s*[{),;?:|&+.<])"),
    Gap(rb"(?m)[;{}]\n+[ \t]+[A-Z]+_[A-Z_]+" + _ARGUMENTS + rb"( )\{", b";"),  # WITH_LOCK(mutex) {
    Gap(rb"new [\w:]+ ?(\*+)(?=\[)"),  # new Node*[size]
    Gap(_TYPE_AS_ARGUMENT),  # container_of(link, struct node, next)
    # "version " VERSION, and then "version " VERSION " beta"
    Gap(rb'(?<!extern "C)"\s*( )(?=' + _MACRO + rb'\s*[("),;+}])', b"+"),
    Gap(rb'"\s*\+' + _MACRO + rb"(?:" + _ARGUMENTS + rb')?\s*( )(?=")', b"+", cue=rb'"\s*\+'),
    Gap(rb"\" *((?:PRI|SCN)[a-zX]\w+)"),  # "%" PRIu64
    Gap(rb"\((" + _MACRO + rb") *\*\s*\w+\)\s*\("),  # int (WINAPI *open)(...)
    Gap(rb"=\s*(\{[^{};]*\})(?=\s*[,)])", b"0", within="parameter_list"),  # braces as a default value
)
