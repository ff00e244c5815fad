"""Records: the keys of an object, a dictionary or a constructor call, each with the way in which it is filled."""

from collections.abc import Iterator

from theseus_guard.rules.decisions.detectors.stream import BRACE, DOTS, Mention, Stream, fixed, quoted
from theseus_guard.source import tokens as t

_FEWEST_KEYS, _FEWEST_TELLING = 3, 2
_LONGEST_VALUE = 24  # tokens
_VARIABLE, _PROSE, _LONG = "_", '"…"', "…"


def _may_build(stream: Stream, opener: int) -> bool:
    callee = stream.callee(opener)
    is_constructor = stream.tokens[opener] == t.OPEN and (callee[:1].isupper() or callee == "dict")
    return (is_constructor or stream.tokens[opener] == BRACE) and opener not in stream.in_types


def records(stream: Stream) -> Iterator[Mention]:
    for opener in stream.opened:
        if not _may_build(stream, opener):
            continue
        keyed = ((stream.key_of(element), element) for element in stream.elements(opener))
        fillings = {key: _filling(stream, element[2:]) for key, element in keyed if key}
        telling = [filling for filling in fillings.values() if filling not in (_VARIABLE, _PROSE, _LONG)]
        if len(fillings) >= _FEWEST_KEYS and len(telling) >= _FEWEST_TELLING:
            terms = tuple(sorted(f"{key}: {filling}" for key, filling in fillings.items()))
            yield stream.mention("record", terms, opener, stream.partner[opener])


def _filling(stream: Stream, value: range) -> str:
    """Spells a value with its variables and sentences blanked, so that `order.id` and `row.id` are alike."""
    if len(value) > _LONGEST_VALUE:
        return _LONG
    casts = (index for index in stream.top_level(value.start, value.stop) if stream.tokens[index] in fixed("as"))
    kept = range(value.start, next(casts, value.stop))
    spelled = "".join(_spelled(stream, index) for index in kept if stream.tokens[index] not in t.MARKS)
    return spelled.replace("  ", " ").strip()


def _spelled(stream: Stream, index: int) -> str:
    token = stream.tokens[index]
    if token.startswith(t.STRING):
        return _PROSE if b" " in token.strip() else quoted(token[:80])
    word = t.spelling(token)
    is_root = stream.is_word(index) and stream.tokens[index - 1] not in DOTS and not token.startswith(t.KEY)
    if is_root and stream.tokens[index + 1] != t.OPEN and not word[:1].isupper():
        return _VARIABLE
    if token.startswith(t.FIXED):
        return f" {word} " if word.isalpha() and word not in ("None", "null") else word.replace("None", "null")
    return word.lower() if token.startswith(t.BOOLEAN) else word
