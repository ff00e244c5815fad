"""Text that knows which of its parts are our own words and which come from the repository.

An output escapes the repository's parts in its own way, so it never has to guess which they are.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self


class Part(NamedTuple):
    kind: Literal["words", "name", "quote"]  # only "words" are ours; a quote ends its message
    text: str


class Message(str):
    """A string that remembers the parts from which `say` made it."""

    parts: tuple[Part, ...]

    def __new__(cls, parts: Iterable[Part] = ()) -> Self:
        parts = tuple(part for part in parts if part.text)
        texts = [f': "{part.text}"' if part.kind == "quote" else part.text for part in parts]
        message = super().__new__(cls, "".join(texts))
        message.parts = parts
        return message

    def __reduce__(self) -> tuple[type[Self], tuple[tuple[Part, ...]]]:
        return type(self), (self.parts,)

    def quoting(self, quote: str) -> "Message":
        """Ends the message with a longer piece of repository text, such as a comment."""
        return Message([*self.parts, Part("quote", quote)])

    @property
    def quote(self) -> str:
        return "".join(part.text for part in self.parts if part.kind == "quote")

    @property
    def without_quote(self) -> "Message":
        return Message(part for part in self.parts if part.kind != "quote")


def say(template: str, *values: str | float) -> Message:
    """Fills each `{}` of our own words. A plain string is repository text; a number or a `Message` is not."""
    first, *rest = template.split("{}")
    parts = [Part("words", first)]
    for value, words in zip(values, rest, strict=True):
        parts += _parts_of(value)
        parts.append(Part("words", words))
    return Message(parts)


def joined(separator: str, values: Iterable[str]) -> Message:
    """Lists names or messages, with our own words between them."""
    listed = list(values)
    return say(separator.join("{}" for _ in listed), *listed)


def _parts_of(value: str | float) -> tuple[Part, ...]:
    if isinstance(value, Message):
        return value.parts
    if isinstance(value, str):
        return (Part("name", value),)
    return (Part("words", str(value)),)
