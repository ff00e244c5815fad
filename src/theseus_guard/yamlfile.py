"""Reads and writes the YAML that users see. Every complaint names the file and the line."""

import io
from collections.abc import Collection
from typing import Any, NamedTuple, NoReturn

from theseus_guard.model import TheseusError

MAX_BYTES = 1024 * 1024
FORMAT_VERSION = 1


class Value(NamedTuple):
    """A piece of a YAML document that knows where it came from."""

    data: Any
    file: str
    line: int
    label: str

    def fail(self, problem: str) -> NoReturn:
        raise TheseusError(f"{self.file}:{self.line}: {problem}")

    def mapping(self, keys: Collection[str], required: Collection[str] = ()) -> dict[str, "Value"]:
        """Keys with an empty value count as absent."""
        if self.data is not None and not isinstance(self.data, dict):
            self.fail(f"{self.label} must be a mapping with keys among: {', '.join(keys)}")
        found = {}
        rows: Any = self.data or {}
        for key, data in rows.items():
            # A key merged in with `<<` has no position of its own.
            position = (rows.lc.data or {}).get(key)
            value = Value(data, self.file, position[0] + 1 if position else self.line, f"'{key}'")
            if key not in keys:
                value.fail(f"unknown key '{key}'; {nearest(str(key), keys)}")
            if data is not None:
                found[key] = value
        for key in required:
            if key not in found:
                self.fail(f"{self.label} needs '{key}'")
        return found

    def items(self) -> list["Value"]:
        if not isinstance(self.data, list):
            self.fail(f"{self.label} must be a list, such as [a, b]")
        lines: Any = self.data.lc  # type: ignore[attr-defined]
        label = f"each item of {self.label}"
        return [Value(item, self.file, lines.item(index)[0] + 1, label) for index, item in enumerate(self.data)]

    def text(self) -> str:
        if not isinstance(self.data, str) or not self.data.strip():
            self.fail(f"{self.label} must be text; put it in quotes if it is a number or starts with ! or #")
        return str(self.data)

    def choice(self, choices: Collection[str]) -> str:
        if not isinstance(self.data, str) or self.data not in choices:
            self.fail(f"{self.label} must be one of: {', '.join(choices)}")
        return str(self.data)

    def flag(self) -> bool:
        if not isinstance(self.data, bool):
            self.fail(f"{self.label} must be true or false")
        return self.data

    def number(self) -> int:
        if isinstance(self.data, bool) or not isinstance(self.data, int) or self.data < 1:
            self.fail(f"{self.label} must be a whole number, 1 or more, without quotes")
        return int(self.data)


def nearest(key: str, keys: Collection[str]) -> str:
    from difflib import get_close_matches

    return f"did you mean '{get_close_matches(key, list(keys), n=1, cutoff=0)[0]}'?"


def load(content: bytes, file: str) -> Value:
    """Also refuses a stored format that is newer than this release."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    if len(content) > MAX_BYTES:
        raise TheseusError(f"{file}: larger than the limit of {MAX_BYTES // 1024} KiB")
    for number, line in enumerate(content.splitlines(), 1):
        if line.startswith((b"<<<<<<< ", b">>>>>>> ")):
            raise TheseusError(f"{file}:{number}: conflict markers; finish the merge in this file")
    try:
        document = Value(YAML().load(content), file, 1, "the file")
    except YAMLError as error:
        raise TheseusError(_explain(error, content, file)) from error
    except RecursionError as error:
        raise TheseusError(f"{file}: nested too deeply") from error
    except (ValueError, TypeError) as error:
        raise TheseusError(f"{file}: not valid YAML: {error}") from error
    version = document.data.get("version") if isinstance(document.data, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        document.fail(f"format version {version} is newer than this release reads; upgrade theseus-guard")
    return document


def _explain(error: Any, content: bytes, file: str) -> str:
    mark = getattr(error, "problem_mark", None)
    if mark is None:
        line = content[: getattr(error, "position", 0)].count(b"\n") + 1
        return f"{file}:{line}: not UTF-8 text: {getattr(error, 'reason', error)}"
    problem = str(error.problem).partition(" with value ")[0]
    if "alias" in problem or "alias" in str(error.context):
        problem += "; put a pattern that starts with * in quotes"
    elif b"\xc2\xa0" in b"".join(content.splitlines()[max(0, mark.line - 1) : mark.line + 1]):
        problem = "a no-break space on this line or the one before; YAML needs a plain one"
    elif "'\\t'" in problem:
        problem = "a tab; YAML is indented with spaces"
    return f"{file}:{mark.line + 1}: not valid YAML: {problem}"


def _representer() -> Any:
    """Puts in double quotes the text that ruamel.yaml would otherwise write in a form that it cannot read back."""
    from ruamel.yaml.representer import RoundTripRepresenter

    class Representer(RoundTripRepresenter):
        def represent_text(self, text: str) -> Any:
            is_plain = text.isprintable() and not text.startswith((":", "?"))
            return self.represent_scalar("tag:yaml.org,2002:str", text, style=None if is_plain else '"')

    Representer.add_representer(str, Representer.represent_text)
    return Representer


def dump(data: dict[str, object]) -> bytes:
    """The same bytes on every machine."""
    from ruamel.yaml import YAML

    writer = YAML()
    writer.width = 4096
    writer.Representer = _representer()
    writer.indent(mapping=2, sequence=4, offset=2)
    output = io.BytesIO()
    writer.dump(data, output)
    return output.getvalue()
