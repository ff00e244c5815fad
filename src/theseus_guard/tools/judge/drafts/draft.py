"""What the drafts for Python and for JavaScript have in common."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.model import TheseusError

_LONGEST_WORD, _MOST_LITERALS = 40, 40


class Source(NamedTuple):
    path: str
    content: bytes
    names: Sequence[str]  # of the functions wanted; all public ones if empty


class Draft(NamedTuple):
    text: str
    left_out: dict[str, str]  # for each function that deletes or runs commands: what it uses to do so


def named_in(source: Source, mentions: Mapping[str, Collection[str]], defines: Callable[[str], bool]) -> list[str]:
    """`mentions` has the names in each function. The name of a constant stands for the functions that use it."""
    chosen = []
    for name in source.names:
        if name in mentions:
            chosen.append(name)
        elif defines(name):
            chosen += [function for function, used in mentions.items() if name in used]
        else:
            raise TheseusError(f"{source.path} defines no function {name}")
    return list(dict.fromkeys(chosen))


def usable(words: Sequence[str], numbers: Sequence[float]) -> tuple[list[str], list[float]]:
    """Of the literals in a function, keeps those that may be its inputs. A sentence is a message."""
    short = [word for word in words if 0 < len(word) <= _LONGEST_WORD and word.isprintable() and word.count(" ") < 2]
    finite = [number for number in numbers if abs(number) < float("inf")]
    return list(dict.fromkeys(short))[:_MOST_LITERALS], list(dict.fromkeys(finite))[:_MOST_LITERALS]


def left_out_notes(left_out: Mapping[str, str], comment: str) -> str:
    note = f"{comment} Left out, because it deletes or runs commands:"
    return "".join(f"{note} {name!a} uses {why!a}\n" for name, why in left_out.items())


def require_calls(calls: Sequence[str], left_out: Mapping[str, str], path: str) -> None:
    if left_out and not calls:
        uses = ", ".join(f"{name} uses {why}" for name, why in left_out.items())
        raise TheseusError(f"a draft calls no function that deletes or runs commands, and no other is left: {uses}")
    if not calls:
        raise TheseusError(f"{path} has no function to call; give a module that uses it")


def to_cover(source: Source, called: Sequence[str]) -> list[str]:
    """Inputs for a few functions cannot be expected to run the rest of their file."""
    if not called:
        return []
    return [f"{source.path}:{','.join(called)}" if source.names else source.path]
