"""A small workspace with faults, and ways to act on it."""

from dataclasses import replace
from datetime import date

from builders import TODAY

import curator
from curator.corvin.finding import Finding

PORT = "- The ledger-api service listens on port 5432.\n"
NEW_PORT = PORT.replace("5432", "6543")
COPY = "- Invoices are exported to Ledgerly as CSV.\n"
MEMORY = (
    f"# Memory\n\n## Services\n{PORT}- Backups go to the Hollin vault.\n\n"
    "## Billing\n- Invoices are exported to Ledgerly as CSV files, one for each customer.\n\n"
    f"## Notes\n- Mei signs all customs forms.\n{COPY}- Matcha travels in opaque tins.\n"
)
MOVED = "- Moved the ledger-api service from port 5432 to port 6543.\n"


def faulty(scratch):
    """One `outdated` finding, and one `duplicate`."""
    scratch.commit("2026-03-02", {"MEMORY.md": MEMORY, "SOUL.md": "Be brief.\n"})
    return scratch.commit("2026-03-09", {"memory/2026-03-09.md": MOVED})


def scan(scratch, today=TODAY):
    return curator.scan(scratch.root, as_of=date.fromisoformat(today))


def finding_id(report, check):
    return next(found.id for found in report.findings if found.check == check)


def entry_with(report, words):
    return next(each.claim.entry for each in report.entries if words in each.claim.entry.text)


def proposing(report, *proposals):
    """The report with these (check, words of the entry, fix) as its findings, and their ids."""
    findings = [
        Finding(check, entry_with(report, words), "high", "Invented.", fix=fix)
        for check, words, fix in proposals
    ]
    return replace(report, findings=findings), [found.id for found in findings]


def statuses(result):
    return [outcome.status for outcome in result.outcomes]


def text_of(scratch, name="MEMORY.md"):
    return (scratch.root / name).read_text()


def tree(scratch):
    """Every file's bytes and every folder, without git's and the journal's."""
    paths = {path.relative_to(scratch.root): path for path in scratch.root.rglob("*")}
    return {
        name.as_posix(): None if path.is_dir() else path.read_bytes()
        for name, path in paths.items()
        if not {".git", ".curator"} & set(name.parts)
    }
