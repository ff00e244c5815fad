"""Findings as SARIF 2.1.0."""

import json
from collections.abc import Sequence
from urllib.parse import quote

from theseus_guard import __version__
from theseus_guard.model import Finding, Place
from theseus_guard.output.findings import span_text
from theseus_guard.rule_table import RULES

_LEVELS = {"block": "error", "warn": "warning"}


def _escaped(text: str) -> str:
    """SARIF reads brackets as links and braces as placeholders."""
    escaped = text.translate({ord("\\"): "\\\\", ord("["): r"\[", ord("]"): r"\]", ord("{"): "{{", ord("}"): "}}"})
    return escaped.encode(errors="backslashreplace").decode()


def _message(finding: Finding) -> str:
    """Code scanning shows a related place only where the message links to it."""
    links = [f"[{_escaped(span_text(place))}]({number})" for number, place in enumerate(finding.related)]
    message = _escaped(str(finding.message))
    return f"{message}. See {', '.join(links)}." if links else message


def _location(place: Place) -> dict[str, object]:
    artifact = {"uri": quote(place.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    region = {"startLine": place.line} | ({"endLine": place.end_line} if place.end_line > place.line else {})
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _result(finding: Finding) -> dict[str, object]:
    related = [
        {"id": number, **_location(place), "message": {"text": _escaped(place.name or place.path)}}
        for number, place in enumerate(finding.related)
    ]
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.level],
        "message": {"text": _message(finding)},
        "locations": [_location(Place(finding.path, finding.line, end_line=finding.end_line))],
        "relatedLocations": related,
        # Code scanning follows an alert by the first of these alone.
        "partialFingerprints": {"primaryLocationLineHash": finding.id, "theseusId/v1": finding.id},
    }


def sarif(findings: Sequence[Finding]) -> str:
    """Accepted findings are left out: code scanning ignores `suppressions`, and would open an alert for each."""
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": f"{rule.summary}. {rule.help}"},
            "help": {"text": rule.help},
            "defaultConfiguration": {"level": _LEVELS[rule.default]},
        }
        for name, rule in RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "Theseus Guard", "version": __version__, "rules": rules}},
        "results": [_result(finding) for finding in findings if finding.level != "accepted"],
    }
    return json.dumps(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}, indent=2
    )
