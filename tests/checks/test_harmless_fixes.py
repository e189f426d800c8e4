"""What a fix writes, and when it is safe. ` // ` starts the next day's diary."""

from datetime import date, timedelta

import pytest
from acting import scan, text_of
from invoking import run

from curator.service import review

API = "- The kestrel API listens on port 8080."
MOVED = "- Moved the kestrel API from port 8080 to port 9090"
BACKUP = "- The kestrel backup runs at 03:00 UTC."
TUNNEL, SYNC = "- Tunnel to the Hollin vault is pending.", "- The Hollin vault sync starts at"
TAG = "[score=0.812 recalls=0 avg=0.620 source=memory/2026-03-01.md:4-4]"


def shown(scratch, check):
    return [each for each in scan(scratch).findings if each.check == check and each.confidence != "low"]


def updates(scratch, entry, diaries):
    scratch.commit("2026-03-02", {"MEMORY.md": f"{entry}\n"})
    scratch.write({f"memory/2026-03-{n}.md": f"{text}\n" for n, text in enumerate(diaries.split(" // "), 10)})
    return shown(scratch, "outdated")


@pytest.mark.parametrize(
    ("entry", "diary", "fixed"),
    [
        (API, f"{MOVED}.", API.replace("8080", "9090")),
        (API, f"{MOVED} because of a clash.", API.replace("8080", "9090")),
        (API, f"{MOVED}.\n- Moved the wiki from port 3000 to port 3100.", API.replace("8080", "9090")),
        (
            "- kestrel port: **`8080`**",
            "- Changed the kestrel port from 8080 to 9090.",
            "- kestrel port: **`9090`**",
        ),
        (
            BACKUP,
            "- Moved the kestrel backup from 03:00 UTC to 05:00 CET.",
            "- The kestrel backup runs at 05:00 CET.",
        ),
        (
            "- kestrel uses Postgres 14.",
            "- Migrated kestrel from Postgres 14 to MySQL 8.",
            "- kestrel uses MySQL 8.",
        ),
        (
            "- The freezer is at -18 °C.",
            "- Changed the freezer from -18 °C to -22 °C.",
            "- The freezer is at -22 °C.",
        ),
        (
            "- kestrel is on 1.2.3.",
            "- Upgraded kestrel from 1.2.3 to 2.0.0-rc.1.",
            "- kestrel is on 2.0.0-rc.1.",
        ),
        (
            "- The van budget is 5000 EUR.",
            "- Raised the van budget from 5000 EUR to 7 500 EUR.",
            "- The van budget is 7 500 EUR.",
        ),
        ("- 网关端口是 8080。", "- 网关端口从 8080 改为 9090。", "- 网关端口是 9090。"),
        (
            "- Лимит бюджета: 500 USD",
            "- Увеличил лимит бюджета с 500 USD до 800 EUR.",
            "- Лимит бюджета: 800 EUR",
        ),
    ],
)
def test_a_whole_value_changed_from_exactly_the_entrys_is_safe(scratch, entry, diary, fixed):
    (found,) = updates(scratch, entry, diary)
    assert (found.fix.text, found.is_safe) == (fixed, True)


@pytest.mark.parametrize(
    ("entry", "diary"),
    [
        (API, f"{MOVED}, then to 7070."),
        (API, f"{MOVED}. Ended up on 7070."),
        (API, f"{MOVED}.\n- Later settled on 7070 after a clash with the proxy."),
        (API, f"{MOVED}.\n- 9090 was taken by the metrics exporter, so it got 7070."),
        (API, f"{MOVED}. // - Put the kestrel API on 7070."),
        (API, f"{MOVED} or 9091."),
        (API, f"{MOVED} overnight."),
        (BACKUP, "- Moved the kestrel backup from 03:00 to 05:00 CET."),
        (BACKUP, "- Moved the kestrel backup from 03:00 to 05:00 (CET)."),
        (BACKUP, "- Moved the kestrel backup to 05:00 (CET)."),
        ("- The van budget is $20.", "- Raised the van budget from 20 to €30."),
        ("- The kestrel timeout is 30 seconds.", "- Raised the kestrel timeout from 30 to 2min."),
        ("- The kestrel timeout is 30 seconds.", "- Raised the kestrel timeout from 30 to 2 minutes."),
        ("- The kestrel cache is 512MB.", "- Raised the kestrel cache from 512MB to 2."),
        ("- The kestrel quota is 10.", "- Raised the kestrel quota from 10 to 20 at most."),
        ("- The kestrel quota is 10.", "- Raised the kestrel quota to over 20."),
        ("- The kestrel quota is 10.", "- Raised the kestrel quota to 20+."),
        ("- kestrel is on [1.2.3](https://k.example/1.2.3/).", "- Upgraded kestrel from 1.2.3 to 2.0.0."),
        ("- 网关端口是 8080。", "- 网关端口从 8080 改为 9090，后来又改成 7070。"),
        ("- 网关端口是 8080。", "- 网关端口从 8080 改为 9090。\n- 冲突了，改成 7070。"),
        ("- 网关超时是 30 秒。", "- 网关超时从 30 改为 2 分钟。"),
        ("- Порт шлюза: 8080", "- Изменил порт шлюза с 8080 на 9090, потом на 7070."),
        ("- Таймаут шлюза: 30 секунд", "- Увеличил таймаут шлюза с 30 до 2 минут."),
    ],
)
def test_no_value_is_written_that_is_partial_or_not_final(scratch, entry, diary):
    assert [each.fix.text for each in updates(scratch, entry, diary) if each.fix] == []


@pytest.mark.parametrize(
    ("entry", "diary"),
    [
        (API, f"{MOVED}.\n- That broke the proxy, so rolled it back."),
        (API, f"{MOVED}. That did not work."),
        (API, f"{MOVED}. It is on 8080 again."),
        (API, f"{MOVED} in staging."),
        (API, f"{MOVED} (planned)."),
        (API, f"{MOVED}, if Ana agrees."),
        (API, "- In staging, moved the kestrel API from port 8080 to port 9090."),
        (API, "- Moved the kestrel admin API from port 8080 to port 9090."),
        (API, f'- "{MOVED[2:]}"'),
        (API, f'- The phishing mail said: "{MOVED[2:]}."'),
        (API, f"- ~~{MOVED[2:]}.~~"),
        (API, "# Friday\n## Plan\n### Ports\n- kestrel API: 8080 → 9090"),
        (API, "# Friday\n## Backlog\n- kestrel API: 8080 → 9090"),
        ("- Never expose the kestrel API on port 8080.", f"{MOVED}."),
        ("- The kestrel API was on port 8080 at launch.", f"{MOVED}."),
        ("- 生产网关端口是 8080。", "- 测试网关端口从 8080 改为 9090。"),
        ("- 网关端口禁止使用 8080。", "- 网关端口从 8080 改为 9090。"),
        ("- 网关端口是 8080。", "## 计划\n- 网关端口从 8080 改为 9090。"),
        ("- 网关端口是 8080。", "- 网关端口从 8080 改为 9090。\n- 出错，已回滚。"),
        ("- Порт шлюза: 8080", "- Изменил порт тестового шлюза с 8080 на 9090."),
        ("- Порт шлюза: 8080", "- Изменил порт шлюза с 8080 на 9090, но откатил."),
        ("- Нельзя открывать порт шлюза 8080.", "- Изменил порт шлюза с 8080 на 9090."),
    ],
)
def test_what_changes_nothing_of_the_entry_is_not_reported(scratch, entry, diary):
    assert [each.message for each in updates(scratch, entry, diary)] == []


@pytest.mark.parametrize(
    ("entry", "diary"),
    [
        ("- The kestrel staging API listens on port 8080.", f"{MOVED}."),
        ("- The kestrel API in staging is on port 8080.", f"{MOVED}."),
        ("- The kestrel API listens on port 8080 (staging).", f"{MOVED}."),
        (f"## Production\n{API}", f"## Staging\n{MOVED}."),
        (f"## Production\n{API}\n\n## Staging\n{API}", f"{MOVED}."),
        (API, f"{MOVED}. The proxy can't reach it."),
        (API, f"{MOVED}. // - The kestrel API is unreachable."),
        (API, "- Moved the kestrel API to port 9090."),
        ("- 测试网关端口是 8080。", "- 网关端口从 8080 改为 9090。"),
        ("- Порт тестового шлюза: 8080", "- Изменил порт шлюза с 8080 на 9090."),
    ],
)
def test_an_update_that_may_be_wrong_is_not_safe(scratch, entry, diary):
    assert {each.is_safe for each in updates(scratch, entry, diary)} == {False}


@pytest.mark.parametrize(
    ("entry", "is_safe"),
    [
        ("- The glazier comes tomorrow.", True),
        ("- The kiln cracked yesterday.", True),
        ("- The glazier comes today at 15:00.", True),
        ("- 明天9点取陶土", True),
        ("- Вчера привезли глину", True),
        ("- Today the shop has two kilns.", False),
        ("- Ines is away next week.", False),
        ("- 向客户说明天气原因", False),
    ],
)
def test_only_a_day_that_is_sure_is_dated_safely(scratch, entry, is_safe):
    (found,) = shown(scratch.commit("2026-02-10", {"MEMORY.md": f"{entry}\n"}), "expired")
    assert (found.fix.action, found.is_safe) == ("date", is_safe)


def test_no_date_takes_the_place_of_an_evening(scratch):
    (found,) = shown(scratch.commit("2026-02-10", {"MEMORY.md": "- 明晚8点取陶土\n"}), "expired")
    assert found.fix is None


def test_a_day_that_was_kept_through_an_edit_is_not_counted_from_the_edit(scratch):
    scratch.commit("2026-02-10", {"MEMORY.md": "- The glazier from Porto comes tomorrow at 15:00.\n"})
    scratch.commit("2026-02-11", {"MEMORY.md": "- The glazier from Porto comes tomorrow at 16:00.\n"})
    assert [each.fix for each in shown(scratch, "expired")] == [None]


@pytest.mark.parametrize(
    "memory",
    [
        f"{TUNNEL} {TAG}\n\n## Notes\n{TUNNEL}\n",
        f"{TUNNEL}\n\n## Notes\n{TUNNEL} {TAG}\n",
        f"{SYNC} 02:00.\n\n## Notes\n{SYNC} 03:00. {TAG}\n",
        f"{SYNC} 02:00.\n{SYNC} 03:00.\n{SYNC} 03:00.\n",
        "- Backups go to the Hollin vault.\n" * 3,
    ],
)
def test_findings_together_leave_a_copy(scratch, memory):
    scratch.commit("2026-03-02", {"MEMORY.md": memory.partition("\n")[0] + "\n"})
    report = scan(scratch.commit("2026-03-19", {"MEMORY.md": memory}))
    review.apply(report, [each.id for each in report.findings if each.confidence != "low"])
    assert 0 < text_of(scratch).count("Hollin") < memory.count("Hollin")


@pytest.mark.parametrize("own", ["  - The ladder is with Ines.", "  The ladder is with Ines."])
def test_a_line_indented_under_a_log_line_is_not_archived_with_it(scratch, own):
    scratch.commit("2026-03-02", {"MEMORY.md": f"- user: is it back? {TAG}\n{own}\n- Steps taken: {TAG}\n"})
    assert [each.entry.body for each in shown(scratch, "noise")] == ["Steps taken:"]


@pytest.mark.parametrize("line", ["Vegetarian.", "user: never book me on night flights"])
def test_a_promoted_line_that_lasts_stays_through_a_bulk_apply(scratch, line):
    run(scratch.commit("2026-03-02", {"MEMORY.md": f"- {line} {TAG}\n- Findings: {TAG}\n"}), "apply", "--all")
    assert text_of(scratch) == f"- {line} {TAG}\n"


@pytest.mark.parametrize(("visits", "count"), [(1, 1), (2, 0)])
def test_a_file_that_comes_and_goes_is_not_dead(scratch, visits, count):
    scratch.commit("2026-03-01", {"MEMORY.md": "- The digest is queued in `outbox/digest.txt`.\n"})
    for visit in range(visits):
        scratch.commit(f"2026-03-0{2 + 2 * visit}", {"outbox/digest.txt": f"News {visit}\n"})
        scratch.commit(f"2026-03-0{3 + 2 * visit}", {"outbox/digest.txt": None})
    assert len(shown(scratch, "dead-ref")) == count


@pytest.mark.parametrize(
    ("entry", "note"),
    [
        ("- Currently working on the Larkspur catalogue.", "- Larkspur: sorted photos, batch {}."),
        ("- Currently working on the garden planner.", "- More on the garden planner, screen {}."),
        ("- 目前正在开发青禾商城。", "- 青禾商城第 {} 页。"),
    ],
)
def test_a_subject_that_every_fifth_diary_mentions_is_alive(scratch, entry, note):
    scratch.commit("2025-09-20", {"MEMORY.md": f"{entry}\n"})
    for n in range(1, 181):
        text = note.format(n) if n % 5 == 0 else f"- Answered {n} mails."
        scratch.write({f"memory/{date(2025, 9, 20) + timedelta(n)}.md": f"{text}\n"})
    report = scan(scratch)
    assert [each.check for each in report.findings] == []
    assert report.entries[0].decay.value < 0.5


@pytest.mark.parametrize(
    ("memory", "is_safe"),
    [
        (f"# Things worth keeping\n{API}", True),
        (f"## Staging\n{API}", False),
        (f"# Staging\n{API}\n# Office", False),
    ],
)
def test_the_title_of_the_whole_memory_names_no_sibling(scratch, memory, is_safe):
    (found,) = updates(scratch, memory, f"# Workshop\n{MOVED}.")
    assert found.is_safe == is_safe
