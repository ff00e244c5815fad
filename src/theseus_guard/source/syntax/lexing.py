"""Strings and comments as most languages write them, for text that has no tree to be trusted."""

_LONG_STRING = rb'"""(?s:.*?)"""|' + rb"'''(?s:.*?)'''|`[^`]*`"
STRING = rb'"(?:\\.|[^"\\\n])*"|' + rb"'(?:\\.|[^'\\\n])*'"
_COMMENTS = {"//": rb"//.*|/\*(?s:.*?)\*/", "#": rb"(?<!\S)#.*"}


def strings_and_comments(line_comment: str) -> bytes:
    """A pattern for both as most languages write them. Only a comment fills its group `comment`."""
    return b"%b|%b|(?P<comment>%b)" % (_LONG_STRING, STRING, _COMMENTS[line_comment])
