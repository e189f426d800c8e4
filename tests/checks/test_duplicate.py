import random
from datetime import date

import pytest

import curator


def duplicates(scratch, memory, **others):
    scratch.write({"MEMORY.md": memory} | {f"{name}.md": text for name, text in others.items()})
    report = curator.scan(scratch.root, as_of=date(2026, 3, 20))
    return [f for f in report.findings if f.check == "duplicate" and f.confidence != "low"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The staging database runs on port 5433.", "**Staging database** runs on port `5433`"),
        ("Timezone: Europe/Lisbon", "Timezone: Europe/Lisbon"),
        ("用户喜欢简洁的中文回答。", "用户喜欢简洁的中文回复。"),
        ("Отчёты хранятся в общей папке команды.", "Отчёт хранится в общей папке команды"),
    ],
)
def test_the_later_of_two_equal_copies_is_merged_into_the_earlier(scratch, first, second):
    (finding,) = duplicates(scratch, f"- {first}\n- {second}\n")
    assert finding.lines == (2, 2)
    assert finding.evidence[0].lines == (1, 1)
    assert finding.fix.action == "merge"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            "The nightly export keeps its files for 30 days.",
            "The nightly export keeps its files for 60 days.",
        ),
        (
            "The agent may send invoices to customers directly.",
            "The agent may not send invoices to customers directly.",
        ),
        (
            "Always restart the gateway after editing the config.",
            "Never restart the gateway after editing the config.",
        ),
        (
            "Restart the gateway before editing the config file.",
            "Restart the gateway after editing the config file.",
        ),
        ("Verbose logging for the payment worker is on.", "Verbose logging for the payment worker is off."),
        (
            "The user drinks green tea every morning at work.",
            "The user drinks green juice every morning at work.",
        ),
        ("The user prefers tabs over spaces in Python.", "The user prefers spaces over tabs in Python."),
        ("Mira reviews every pull request for the shop.", "Tomas reviews every pull request for the shop."),
        (
            "Database backups are copied to the NAS nightly.",
            "Staging database backups are copied to the NAS nightly.",
        ),
        ("[ ] Renew the certificate for the shop domain", "[x] Renew the certificate for the shop domain"),
        ("2026-02-01: rotated the shop's signing keys", "2026-03-01: rotated the shop's signing keys"),
        ("用户喜欢简洁的中文回答。", "用户喜欢简洁的英文回答。"),
        ("用户喜欢简洁的中文回答。", "用户不喜欢简洁的中文回答。"),
    ],
)
def test_look_alikes_are_quiet(scratch, first, second):
    assert duplicates(scratch, f"- {first}\n- {second}\n") == []


@pytest.mark.parametrize(
    "memory",
    [
        "## Shop\n- Status: paused until further notice\n\n## Blog\n- Status: paused until further notice\n",
        "## Shop\n- Type: side project\n\n## Blog\n- Type: side project\n",
        "| Job | Runs | Owner |\n|--|--|--|\n| export | every night at 02:00 | data team |\n"
        "| import | every night at 02:00 | data team |\n",
        "## 2026-02-01\n- Paid the office rent late\n\n## 2026-03-01\n- Paid the office rent late\n",
        "- Shop release steps in order\n  - bump\n- Shop release steps in order\n  - tag\n",
    ],
)
def test_a_line_belongs_to_its_surroundings(scratch, memory):
    assert duplicates(scratch, memory) == []


def test_the_poorer_copy_is_reported_even_when_it_comes_first(scratch):
    memory = "- Invoices are exported to Ledgerly as CSV.\n"
    memory += "- Invoices are exported to Ledgerly as CSV, one file a month.\n"
    assert [finding.lines for finding in duplicates(scratch, memory)] == [(1, 1)]


def test_no_merge_loses_a_number(scratch):
    memory = (
        "## Notes\n- The thumbnail worker resizes uploaded product photos in batches of 40.\n\n"
        "## Other\n- The thumbnail worker resizes uploaded product photos in batches, then purges "
        "the edge cache and notifies the editors.\n"
    )
    assert duplicates(scratch, memory) == []


def test_procedures_may_repeat_a_step(scratch):
    step = "- Write the outcome to the daily journal file.\n"
    assert duplicates(scratch, "- A fact.\n", AGENTS=f"## Morning\n{step}\n## Evening\n{step}") == []


@pytest.mark.parametrize("seed", range(3))
def test_what_a_finding_cites_is_never_reported_itself(scratch, seed):
    words = ["invoices", "exported", "ledger", "monthly", "signed", "archive", "auditor", "folder", "zipped"]
    rng = random.Random(seed)
    lines = [f"- {' '.join(words[: rng.randint(4, 9)])}\n" for _ in range(12)]
    found = duplicates(scratch, "".join(lines))
    assert found
    assert {f.lines for f in found}.isdisjoint(f.evidence[0].lines for f in found)
