"""Qt's keywords, which are macros that look like no other. Only the parser sees them respelled."""

import re

from theseus_guard.source.syntax.table import Gap

_ARGUMENTS = rb"\((?:[^()]|\([^()]*+\))*+\)"

GAPS = (
    Gap(rb"(?m)^[ \t]*(signals|Q_SIGNALS)(?=\s*:(?!:))", b"public"),
    Gap(rb"\b(?:public|protected|private)\s+(slots|Q_SLOTS)(?=\s*:)"),
    Gap(rb"\b(?:SIGNAL|SLOT)\(\s*\w+\s*(" + _ARGUMENTS + rb")"),  # the types of its parameters
    Gap(rb"\bQ_(?:RETURN_)?ARG\(([^,()]+),", b"T"),
    Gap(rb"\bQ_[DQ]\((const) "),
    Gap(rb"\bQ_DECL_[A-Z]+\b(?![_(])"),
    Gap(rb"(?m)^[ \t]*(forever)(?=\s*\{)"),
    Gap(rb"(?m)^[ \t]*(Q_(?:PROPERTY|UNUSED|ENUM|FLAG|DECLARE|DISABLE|INTERFACES)\w* ?" + _ARGUMENTS + rb";?)"),
)


def without_emit(source: bytes) -> bytes:
    """The grammar takes `emit changed(rate);` for the declaration of a local, and gives no error."""
    return re.sub(
        rb"(?:emit|Q_EMIT)(?<![\w.>]emit)(?= +[A-Za-z_][\w:.>-]*[(<])", lambda word: b" " * len(word[0]), source
    )
