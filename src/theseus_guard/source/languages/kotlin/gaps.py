"""Valid Kotlin that the grammar rejects."""

from theseus_guard.source.syntax.table import Gap

_VISIBILITY = rb"private|protected|internal|public"
_MODIFIER = (
    rb"(?:%b|final|open|abstract|actual|expect|inner|operator|annotation|external|sealed|override|suspend|inline|infix"
    rb"|const|lateinit|vararg|companion|enum|dynamic)" % _VISIBILITY
)
_ANNOTATION = rb"@[\w.:]+(?:\((?:[^()]|\([^()]*+\))*+\))?"
_COMMENTS = rb"(?:\s*+//.*+)*+"
_BEFORE_A_CONSTRUCTOR = rb"(?:%b|%b)" % (_ANNOTATION, _VISIBILITY)
_REST_OF_A_CONDITION = rb"(?:[^{}\n]|\{[^{}\n]*\}|(?<=[&|(])\n|\n(?=\s*[&|)]))*?\s->"

GAPS = (
    Gap(rb"(?m)^[ \t]*(context\([^()\n]*\))"),
    Gap(rb"(?m)^[ \t]*@[\w.:]+(?:\(.*\))?(?=\s+[gs]et\()"),
    Gap(rb'(?<=[\s(])\$\$+(?=")'),  # a string in which one `$` is only text
    Gap(rb'(?m)^[ \t]*([gs])et\((?:"|\w+[,.])', b"_"),  # a call after a `val` is not its accessor
    Gap(rb"\bactual (?=constructor\()"),
    # A constructor below the name of its class. The grammar finds it there only after one bare annotation.
    Gap(
        rb"\bclass \w+(?:<.*>)?" + _COMMENTS + rb"\s*\n\s*((?:" + _BEFORE_A_CONSTRUCTOR + rb"\s+)+)constructor\b", b"@A"
    ),
    # A modifier as the name of a variable.
    Gap(rb"(?m)(?:^[ \t]*|\b(?:va[lr]|return) |\{ )(?=" + _MODIFIER + rb"(?: [-+]?= |[.,:(\[?]|$))(\w)", b"_"),
    Gap(rb"(?<=: )@Composable(?= \(\w+\.\(| \(\()"),  # on a function type in parentheses
    # A guard in `when` is read as one more condition.
    Gap(rb"(?m)^[ \t]*(else if)(?= " + _REST_OF_A_CONDITION + rb")", b"_,"),
    Gap(
        rb"(?m)^[ \t]*(?!return|throw|else)(?:!?is [\w.<>*?, ]+?|[\w.]+) (if)(?= " + _REST_OF_A_CONDITION + rb")", b","
    ),
    Gap(rb"(?m)\bva[lr] \w+: .*\n[ \t]+(field(?:: [^=\n]+)? =)", b"="),  # an explicit backing field
    # A class body on one line.
    Gap(rb"(?m)^(?=.{0,200}$)(?=.*\b(?:class|object|interface)\b[^{\n]*\{ (?:\w+ )*(?:va[lr]|fun) ).*( )\}\)?$", b";"),
)
