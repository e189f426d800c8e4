from datetime import date

import pytest

import curator
from curator.checks.registry import CHECKS

EXAMPLES = [
    pytest.param(name, example, id=f"{name}: {example.title}")
    for name, check in CHECKS.items()
    for example in check.examples
]


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_example(scratch, name, example):
    # As a real journal does, the examples' keeps itself out of git.
    scratch.write({".curator/.gitignore": "*\n"})
    for day, files in sorted(example.days.items()):
        scratch.commit(day, files)
    report = curator.scan(scratch.root, as_of=date.fromisoformat(example.today))
    found = [finding for finding in report.findings if finding.check == name and finding.confidence != "low"]
    assert report.entries
    if not example.flagged:
        assert [finding.message for finding in found] == []
        return
    (finding,) = (finding for finding in found if example.flagged in finding.entry.text)
    if example.fixed:
        assert example.fixed in finding.fix.text


# Only a judge finds what is untidy.
@pytest.mark.parametrize("name", [name for name in CHECKS if name != "untidy"])
def test_every_check_shows_a_fault_and_a_look_alike(name):
    assert {bool(example.flagged) for example in CHECKS[name].examples} == {True, False}
