"""The job's log. The runner obeys commands in it, so every line leaves through here."""

from collections.abc import Mapping, Sequence

from theseus_guard.console.command import show
from theseus_guard.model import Finding
from theseus_guard.output.findings import findings_text
from theseus_guard.output.plain import inert
from theseus_guard.rules.areas.relabels import with_relabels_joined

_PER_SEVERITY = 10  # GitHub drops the rest
_LONGEST_MESSAGE = 3_000
_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"}


def say(text: str) -> None:
    show("\n".join(map(inert, text.split("\n"))))


def _escaped(text: str, escapes: Mapping[str, str]) -> str:
    return inert("".join(escapes.get(letter, letter) for letter in text))


def _annotate(severity: str, message: str, **properties: object) -> None:
    fields = ",".join(f"{name}={_escaped(str(value), _PROPERTY_ESCAPES)}" for name, value in properties.items())
    show(f"::{severity} {fields}::{_escaped(message[:_LONGEST_MESSAGE], _MESSAGE_ESCAPES)}")


def notice(message: str) -> None:
    _annotate("notice", message, title="Theseus Guard")


def failure(message: str) -> None:
    _annotate("error", message, title="Theseus Guard could not check")


def log_findings(findings: Sequence[Finding], range_flags: str, report_only: bool) -> None:
    say(findings_text(findings, lambda verb, finding: f"theseus {verb} {finding} {range_flags}".rstrip()))
    severities = {"block": "warning" if report_only else "error", "warn": "warning"}
    joined = with_relabels_joined(findings)
    for severity in ("error", "warning"):
        of_severity = [one for one in joined if severities.get(one.level) == severity]
        for finding in of_severity[:_PER_SEVERITY]:
            title = f"Theseus Guard: {finding.rule}"
            span = {"endLine": finding.end_line} if finding.end_line > finding.line else {}
            _annotate(severity, finding.message, file=finding.path, line=finding.line, **span, title=title)
