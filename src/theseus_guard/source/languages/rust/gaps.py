"""Valid Rust that the grammar rejects."""

from theseus_guard.source.syntax.table import Gap

_ATTRIBUTE = rb"#\[(?:cfg|allow|expect)\([^\[\]]*\)\]"
_ITEM = rb"(?m)^[ \t]*(?:pub(?:\(\w+\))? +)?(?:unsafe +)?"

GAPS = (
    Gap(rb"\b(?:safe(?= +(?:fn|static) )|unsafe(?= +static ))"),  # in an `extern` block
    Gap(rb"[,({]\s*((?:" + _ATTRIBUTE + rb"\s*)++)"),  # on a field of a pattern, or in a tuple
    Gap(rb"\basync(?= +(?:Fn|gen\b))"),
    Gap(rb"\bgen(?= +fn )"),
    Gap(rb"(?:\bimpl(?:<[^{;\n]*>)?|[:+]) +(const|~const|\[const\])(?= +[\w:]+ *(?:[<+>,({]|for\b))"),  # of a trait
    Gap(_ITEM + rb"(const|auto)(?= +(?:unsafe +)?(?:trait|impl)\b)"),
    Gap(_ITEM + rb"trait \w+(?:<[^=;{]*>)? *(=[^;{]*;)", b"{}"),  # an alias
    Gap(rb"\bbecome(?= +\w)", b"return"),
    Gap(rb"\bfor<[^<>]*>(?= *(?:move +)?\|)"),  # on a closure
    Gap(rb"(?m)(?:^|[;{])\s*[A-Z]\w* \{[\w\s:,]*(\.\.)\s*\} *=(?![=>])"),  # in a destructuring assignment
    Gap(rb"\d_?(f16|f128)\b", b"f32"),
    Gap(rb"<\w+(\(\.\.\))(?=:)"),  # a bound on what a method returns
    Gap(rb"(?:\bwhere|,)\s+(\(\))(?=:)", b"A"),
    Gap(rb"\bstruct \w+(?:<[^;{(]*>)?\s+(where\b[^;{]*)(?=;)"),
    Gap(rb"\bdyn ('\w+ *\+)"),
    Gap(rb"\b(?=(?:try|str|bool|char|[iuf]\d+)!\s*[(\[{])(\w)", b"_"),  # as the name of a macro
    Gap(rb"~(?!const)|\$(?=[\s{])", b"-"),  # among the tokens of a macro
)
