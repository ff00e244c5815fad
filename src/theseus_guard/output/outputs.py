"""The one table of the formats that `check` and `report` print. Each is imported only when it is asked for."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.model import Finding
from theseus_guard.output.findings import CommandFor, findings_json, findings_text
from theseus_guard.output.plain import json_text

if TYPE_CHECKING:
    from theseus_guard.report import Report


class Reader(NamedTuple):
    """What a format needs to know about whoever reads it."""

    command: CommandFor
    colour: bool
    is_range: bool  # the change is a range of commits, so `accept` needs its base
    wants_questions: bool = False


class Format(NamedTuple):
    findings: Callable[[Sequence[Finding], Reader], str]
    report: Callable[["Report", Reader], str] | None = None  # None if it has room for the findings alone

    def of_report(self, report: "Report", reader: Reader) -> str:
        return self.report(report, reader) if self.report else self.findings(report.findings, reader)


def _findings_text(findings: Sequence[Finding], reader: Reader) -> str:
    return findings_text(findings, reader.command, reader.colour)


def _report_text(report: "Report", reader: Reader) -> str:
    from theseus_guard.output.report import report_text

    return report_text(report, reader.command, reader.colour)


def _findings_json(findings: Sequence[Finding], reader: Reader) -> str:
    data: dict[str, object] = {"findings": findings_json([one for one in findings if one.level != "ask"])}
    if reader.wants_questions:
        data["questions"] = findings_json([one for one in findings if one.level == "ask"])
    return json_text(data)


def _report_json(report: "Report", reader: Reader) -> str:
    from theseus_guard.output.report import report_json

    return json_text(report_json(report))


def _findings_markdown(findings: Sequence[Finding], reader: Reader) -> str:
    from theseus_guard.output.comment import findings_markdown

    return findings_markdown(findings)


def _report_markdown(report: "Report", reader: Reader) -> str:
    from theseus_guard.output.comment import Context, report_markdown

    flags = f"--base {report.base[:12]}" if report.base and reader.is_range else ""
    return report_markdown(report, Context(accept_flags=flags))


def _sarif(findings: Sequence[Finding], reader: Reader) -> str:
    from theseus_guard.output.sarif import sarif

    return sarif(findings)


def _gitlab(findings: Sequence[Finding], reader: Reader) -> str:
    from theseus_guard.output.gitlab import code_quality

    return code_quality(findings)


FORMATS = {
    "text": Format(_findings_text, _report_text),
    "json": Format(_findings_json, _report_json),
    "markdown": Format(_findings_markdown, _report_markdown),
    "sarif": Format(_sarif),
    "gitlab": Format(_gitlab),
}
