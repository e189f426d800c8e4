"""Findings as a SARIF 2.1.0 log, for code scanning services and editors."""

import os
from urllib.parse import quote

from curator import __version__
from curator.service.publishing import PublicFinding
from curator.service.results import CHECKS, Check
from curator.text.terminal import printable_line

Data = dict[str, object]

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"high": "error", "medium": "warning", "low": "note"}
# In a message, brackets make a link and braces a placeholder.
_AS_TEXT = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def sarif_log(findings: list[PublicFinding], warnings: list[str]) -> Data:
    rules = [_rule(check) for check in CHECKS.values()]
    notifications = [{"level": "warning", "message": _message(warning)} for warning in warnings]
    run = {
        "tool": {"driver": {"name": "curator", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding) for finding in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(check: Check) -> Data:
    return {
        "id": check.name,
        "shortDescription": {"text": f"The entry {check.summary}."},
        "fullDescription": {"text": check.explanation.partition("\n\n")[0]},
        "help": {"text": check.explanation, "markdown": check.explanation},
    }


def _result(finding: PublicFinding) -> Data:
    related = [
        {"id": number, "message": _message(cited.quote)} | _location(cited.file, cited.lines)
        for number, cited in enumerate(finding.evidence, 1)
    ]
    return {
        "ruleId": finding.check,
        "ruleIndex": list(CHECKS).index(finding.check),
        "level": _LEVELS[finding.confidence],
        "message": _message(finding.message),
        "locations": [_location(finding.file, finding.lines)],
        "relatedLocations": related,
        "partialFingerprints": {"curator/v1": finding.fingerprint},
    }


def _location(file: str, lines: tuple[int, int]) -> Data:
    place: Data = {"artifactLocation": {"uri": quote(os.fsencode(file)), "uriBaseId": "%SRCROOT%"}}
    if lines[0]:
        place["region"] = {"startLine": lines[0], "endLine": lines[1]}
    return {"physicalLocation": place}


def _message(text: str) -> Data:
    return {"text": printable_line(text).translate(_AS_TEXT)}
