"""Valid JavaScript and TypeScript that the grammars reject. A pattern that starts with a literal is found fastest."""

from theseus_guard.source.syntax.table import Gap

_RESERVED = (
    rb"(?:case|catch|class|const|default|delete|do|else|for|function|if|in|new|null|switch|true|try|var|void|while)"
)
_COMMENT = rb"(?>//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))"
_MODULE = rb"import\((?:\"[^\"\n]*\"|'[^'\n]*')\)"


def _type_arguments(depth: int) -> bytes:
    nested = b"|<" + _type_arguments(depth - 1) + b">" if depth else b""
    return rb"(?:=>|(?!\$\{)[^<>`]" + nested + rb")*+"


_AMPERSAND_IN_JSX = Gap(rb"&", b"|", within="jsx_text string")
_SHARED = (
    Gap(rb"[\"'] +((?:with|assert) *\{[^{}]*\})"),  # import attributes
    Gap(rb"import (defer)(?= +\*)"),
    Gap(rb"accessor(?<=\saccessor)(?= +[#\w$]+ *[=;:?!\n])"),
)

JAVASCRIPT_GAPS = (
    *_SHARED,
    Gap(rb"\s(?=" + _RESERVED + rb"(?::[\w-]+)?=[\"'{])(\w)", b"_"),  # as the name of an attribute
    Gap(rb"</?(?=(?:var|switch)[\s>])(\w)", b"_"),
    Gap(rb" as (?=" + _RESERVED + rb"\s*[,}])(?!default)(\w)", b"_"),
    _AMPERSAND_IN_JSX,
)

TYPESCRIPT_GAPS = (
    *_SHARED,
    Gap(rb"(?:[<,] ?|  |\t)(in out|out|in)(?= [A-Z]\w*(?: extends\b| =|,|>|\n))"),  # variance
    Gap(rb"export type( +\*(?: +as +[\w$]+)?)", b"{}"),
    # A generic overload after one that has no semicolon. Comments are matched so that their last word is passed over.
    Gap(
        _COMMENT + rb"|(?:[\w\])}'\"]|(?<!=)>)(?:\s*+" + _COMMENT + rb")*+\s*\n[ \t]*([ \t])(?=<(?:\n|const |[A-Z]))",
        b";",
        cue=rb"\n[ \t]++<",
    ),
    Gap(rb"<(?<=[\w)]<)" + _type_arguments(3) + rb">(?=`)"),  # of a tagged template
    Gap(_MODULE + rb"(\.)(?=(?!then|catch)[\w.]+[<\[])", b"|"),
    Gap(rb"<((?:typeof )?" + _MODULE + rb")(?=[\w.]*>\()", b"_"),
    # Keywords as plain names.
    Gap(rb"\n[ \t]++(?=(?:abstract|instanceof|in(?![A-Za-z])\w*)\??:)(\w)", b"_"),
    Gap(rb"[\[,]\s*(?=(?:any|boolean|number|object|string|symbol|unknown)\??:)(\w)", b"_"),
    Gap(rb"(u)sing(?<!\wusing) *[,):.(;=?]", b"_"),
    Gap(rb"for \((?:await )?(using)(?= [\w$]+ of )", b"const"),
    Gap(rb"\n[ \t]++(global)(?= \{)"),  # inside `declare module`
    Gap(rb"\\[\\`]", b"__"),  # an escape in a template type
)

TSX_GAPS = (*TYPESCRIPT_GAPS, _AMPERSAND_IN_JSX)
