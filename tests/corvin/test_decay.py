"""Decay, from files to findings."""

from datetime import date, timedelta

import curator

START = date(2026, 1, 5)
MEMORY = """- Waiting for the Marlow quote.
- The kiln stands in the yard.
- Never fire wet clay.
- Uploads are blocked if the proxy is on; turn it off first.
"""
STATUS, FACT, RULE = range(3)


def scan_after(scratch, days, *, in_use=True):
    scratch.commit(str(START), {"MEMORY.md": MEMORY})
    if in_use:
        scratch.write({f"memory/{START + timedelta(n)}.md": "- Swept up.\n" for n in range(2, days, 2)})
    return curator.scan(scratch.root, as_of=START + timedelta(days))


def decays(report):
    return [each.decay.value for each in report.entries if each.claim.entry.file == "MEMORY.md"]


def decayed_lines(report):
    return [f.lines[0] for f in report.findings if f.check == "decayed" and f.confidence != "low"]


def test_a_status_fades_faster_than_a_fact_and_a_rule_not_at_all(scratch):
    report = scan_after(scratch, 56)
    assert decays(report)[STATUS] > 0.9 > 0.25 > decays(report)[FACT] > decays(report)[RULE] == 0
    assert decayed_lines(report) == [1]


def test_a_mention_renews_an_entry(scratch):
    scratch.write({"memory/2026-02-26-calls.md": "- Rang about the Marlow quote.\n"})
    report = scan_after(scratch, 56)
    assert decays(report)[STATUS] < 0.25 and decayed_lines(report) == []


def test_an_idle_month_fades_no_more_than_a_weekend(scratch):
    weekend, month = (decays(scan_after(scratch, days, in_use=False)) for days in (3, 31))
    assert weekend == month and 0 < month[STATUS] < 0.2
