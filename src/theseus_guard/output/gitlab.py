"""Findings as a GitLab Code Quality report."""

import json
from collections.abc import Sequence

from theseus_guard.model import Finding, digest
from theseus_guard.output.plain import inert

_SEVERITIES = {"block": "blocker", "warn": "minor"}


def _issue(finding: Finding) -> dict[str, object]:
    lines = {"begin": finding.line} | ({"end": finding.end_line} if finding.end_line > finding.line else {})
    return {
        "description": inert(f"{finding.rule}: {finding.message}"),
        "check_name": finding.rule,
        "fingerprint": digest("theseus", finding.id, size=16),  # it must differ from those of other tools too
        "severity": _SEVERITIES[finding.level],
        "location": {"path": finding.path.encode(errors="backslashreplace").decode(), "lines": lines},
    }


def code_quality(findings: Sequence[Finding]) -> str:
    """The format has no way to say "accepted", so those findings are left out."""
    return json.dumps([_issue(finding) for finding in findings if finding.level != "accepted"], indent=2)
