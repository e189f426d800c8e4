"""One entry against later diaries, in many wordings. ` // ` starts the next day's diary."""

from datetime import date

import pytest
from builders import TODAY

import curator

# The entry, the diary, and what the fix must hold ("" where any fix will do).
OVERTAKEN = [
    ("- The ledger export (a Windmill flow) is failing.", "- Fixed the ledger export.", ""),
    # A value changes.
    (
        "- The mailrelay daemon listens on port 2525.",
        "- I changed the mailrelay port from 2525 to 2587.",
        "2587",
    ),
    ("- Redis maxmemory is 2GB.", "- Bumped Redis maxmemory to 4GB.", "4GB"),
    ("- **Gateway timeout:** 30s", "- Increased the gateway timeout to 90s after the failures.", "90s"),
    ("- Yoga class is on Mondays.", "- Yoga class moved to Wednesdays.", "Wednesday"),
    ("- hearthd uses Node 18.", "- Upgraded hearthd to Node 22.", "22"),
    ("The crawler polls every 5 minutes.", "Slowed the crawler down: it now polls every 15 minutes.", "15"),
    (
        "- The docs site is hosted on Netlify.",
        "- Migrated the docs site from Netlify to Cloudflare.",
        "Cloudflare",
    ),
    ("- 小林住在南京。", "- 小林已经从南京搬到苏州了。", ""),
    ("- Лимит бюджета: 500 USD", "- Лимит бюджета увеличен до 800 USD.", "800"),
    # Tables, and subjects that only a heading or a parent names.
    ("| Host | RAM |\n|---|---|\n| basalt | 16 GB |", "- Upgraded basalt to 32 GB of RAM.", "32"),
    ("| Job | State |\n|---|---|\n| price-watch | enabled |", "- Disabled the price-watch job.", ""),
    ("| 任务 | 时间 |\n|---|---|\n| 天气播报 | 07:00 |", "- 天气播报改到 06:30", "06:30"),
    ("## Caddy\n- **Version**: v2.7.6", "- Updated Caddy to v2.8.4", "2.8.4"),
    ("- Home server\n  - IP: 10.0.0.5", "### Home server\n- IP changed to 10.0.0.9", "10.0.0.9"),
    # A blocker is lifted.
    ("- The calendar sync is broken.", "- Calendar sync is working again after re-auth.", ""),
    ("- Синхронизация календаря не работает.", "- Починил синхронизацию календаря.", ""),
    # A to-do is done.
    ("- [ ] Renew the passport", "- Renewed the passport this morning.", "[x]"),
    ("- TODO: rotate the nginx logs", "- nginx log rotation is done.", ""),
    ("- [ ] Настроить резервное копирование", "- Настроил резервное копирование.", "[x]"),
    # A thing is gone.
    ("- Notes are synced with Syncthing.", "- We no longer use Syncthing.", ""),
    ("- Uptime alerts come from pingwell.", "- Got rid of pingwell.", ""),
    ("- The tide-report cron runs at 06:00.", "- Deleted the tide-report cron.", ""),
    ("- Staging runs on the box called ferrite.", "- ferrite was decommissioned today.", ""),
    ("- Tasks are tracked in Trello.", "- Stopped using Trello.", ""),
    ("- 截图用 shotkit 插件", "- shotkit 插件已卸载", ""),
    ("- Для заметок используем Joplin.", "- Удалил Joplin.", ""),
    # Mixed, and in looser prose.
    ("- Python 3.11 is used for the scraper.", "- The scraper now runs on Python 3.13.", "3.13"),
    ("- Dashboard: https://old.example/dash", "- Dashboard moved to https://new.example/dash", "new.example"),
    ("- 服务器内存 8GB", "- 服务器内存已扩容到 16GB", "16GB"),
    ("- Бот использует модель llama-3.", "- Переключил бота с llama-3 на mistral-7b.", "mistral-7b"),
    ("- [ ] Fix the flaky checkout test", "- The flaky checkout test is fixed (race in setup).", "[x]"),
    ("- Blocked: no access to the Figma workspace.", "- Got access to the Figma workspace, unblocked.", ""),
    ("- The oauthProxy login is failing.", "- oauthProxy login no longer fails.", ""),
    ("| Task | Status |\n|---|---|\n| Logo redesign | in progress |", "- Logo redesign finished.", ""),
    ("- Transcription is done by whisperbox.", "- whisperbox has been retired.", ""),
]

STANDING = [
    # Plans, questions, conditions and failures.
    ("- Redis maxmemory is 2GB.", "- Thinking about bumping Redis maxmemory to 4GB."),
    ("- Redis maxmemory is 2GB.", "- If it fills up, raise Redis maxmemory to 4GB."),
    ("- hearthd uses Node 18.", "- Tried to upgrade hearthd to Node 22, but it failed."),
    ("- hearthd uses Node 18.", "- Decided not to upgrade hearthd to Node 22."),
    ("- hearthd uses Node 18.", "## Next steps\n- Upgrade hearthd to Node 22"),
    ("- hearthd uses Node 18.", "- [ ] Upgrade hearthd to Node 22"),
    (
        "- The docs site is hosted on Netlify.",
        "- Kai suggested moving the docs site from Netlify to Cloudflare.",
    ),
    ("- 网关端口是 8080。", "- 考虑把网关端口改成 9090。"),
    ("- 网关端口是 8080。", "- 网关端口要不要改成 9090？"),
    ("- Лимит бюджета: 500 USD", "- Возможно, лимит бюджета увеличим до 800 USD."),
    # Undone, or for once.
    ("- Standup is at 9:30.", "- Standup moved to 10:15, just for today."),
    ("- The wiki runs on port 3000.", "- Moved the wiki to port 3100. // - Reverted the wiki port change."),
    ("- hearthd uses Node 18.", "- Upgraded hearthd to Node 22, then rolled it back."),
    ("- Notes are synced with Syncthing.", "- Uninstalled Syncthing. // - Reinstalled Syncthing."),
    ("- The calendar sync is broken.", "- Fixed the calendar sync. // - The calendar sync is broken again."),
    ("- 网关端口是 8080。", "- 网关端口改成了 9090。 // - 网关端口改回 8080。"),
    # Another subject, or another attribute.
    ("- The staging database is on port 5432.", "- Moved the production database to port 6543."),
    ("- mail-in listens on port 2525.", "- Changed mail-out from port 2525 to 2587."),
    ("- The gateway read timeout is 30s.", "- Raised the gateway write timeout to 90s."),
    ("## Jellyfin\n- Port: 8096", "## Navidrome\n- Port changed to 4533"),
    ("- Marek lives in Gdansk.", "- Marek's sister moved to Wroclaw."),
    ("- Marek lives in Gdansk.", "- Marek went to Wroclaw for a conference."),
    ("- Rent is $1,200 a month.", "- Paid the rent and a $45 late fee."),
    ("- Standup is at 9:30.", "- 11:05 wrote up the standup notes."),
    ("- The crawler polls every 5 minutes.", "- The crawler was down for 40 minutes."),
    ("- Caddy is at v2.7.6.", "- Caddy v2.8.4 is available upstream."),
    ("- Redis maxmemory is 2GB.", "- Raised Redis maxmemory from 1GB to 2GB."),
    ("- Redis maxmemory is 2GB.", "- Redis maxmemory is now 2048MB."),
    ("- Standup is at 14:00.", "- Standup is now at 2pm."),
    ("- 测试环境端口是 8080。", "- 生产环境端口改成了 9090。"),
    ("- In January we moved the wiki to port 3000.", "- Moved the blog to port 3100."),
    # Not done yet, or something else was.
    ("- [ ] Renew the passport", "- Still haven't renewed the passport."),
    ("- [ ] Renew the passport", "- Took photos for the passport."),
    ("- [ ] Write the onboarding guide", "- Started writing the onboarding guide."),
    ("- [ ] Write the onboarding guide", "- The onboarding guide is half done."),
    ("- [ ] Buy a UPS for the rack", "- Finished comparing prices of a UPS for the rack."),
    ("- [ ] 配置邮件告警", "- 邮件告警还没配置好"),
    ("- The calendar sync is broken.", "- Fixed the contacts sync."),
    ("- The visa application is pending.", "- Asked whether the visa application was approved."),
    ("- PR #412 is awaiting review.", "- PR #415 merged."),
    # Something of it went, not the thing.
    ("- Notes are synced with Syncthing.", "- Deleted old Syncthing logs."),
    ("- Tasks are tracked in Trello.", "- Removed three cards from Trello."),
    ("- Uptime alerts come from pingwell.", "- Nearly uninstalled pingwell, but kept it."),
    ("- Never use Trello.", "- Stopped using Trello."),
    ("- 截图用 shotkit 插件", "- 删除了 shotkit 的缓存"),
    # A second liking, or someone else's.
    ("- The user likes jazz.", "- The user also likes techno."),
    ("- The user likes jazz.", "- The user is really into folk now."),
    ("- Dana loves sushi.", "- Dana loves ramen."),
    ("- Dana loves sushi.", "- Felix doesn't like sushi anymore."),
    ("- Dana loves sushi.", "- Dana didn't want sushi tonight."),
    ("- The user likes jazz.", "- The user's brother has gone off jazz."),
    ("- The user dislikes podcasts.", "- The user has given up podcasts."),
    ("- Prefers meetings in the afternoon.", "- Actually, make it mornings for the gym."),
    ("- Prefers dark mode.", "- User now prefers short answers."),
    ("- 用户喜欢喝咖啡。", "- 用户也喜欢喝茶。"),
    ("- Пользователь любит джаз.", "- Пользователь также любит рок."),
    # Mixed, and in looser prose.
    ("- The user likes jazz.", "- The user hates smooth jazz."),
    ("- The user likes jazz.", "- Has the user gone off jazz?"),
    ("- The user likes jazz.", "- The user hasn't gone off jazz."),
    ("- The user likes jazz.", "- The user has gone off jazz. // - The user loves jazz again."),
    ("- The user likes jazz.", "- The user might stop listening to jazz."),
    ("- The user likes jazz.", "- The jazz stopped."),
    ("- The user likes jazz.", "- Stopped the jazz for the call."),
    ("- The user drinks coffee.", "- The user doesn't want coffee after 3pm."),
    ("- The user drinks coffee.", "- No more coffee in the cupboard."),
    ("- Loves sushi.", "- Her cat hates sushi."),
    ("- Likes tea.", "- Likes coffee now too."),
    ("- Never push to main.", "- Pushed a fix to the main site."),
    ("- Always run the tests before a commit.", "- Never commit before the tests run."),
    ("- Never deploy on Fridays.", "- Always deploy on Tuesdays."),
    ("- Always ask before deleting files.", "- Never delete files without asking."),
    ("- Prefers short answers.", "- Still prefers short answers, not long ones."),
    ("- Prefers morning meetings.", "- Moved today's meeting to the afternoon."),
    ("- Marek lives in Gdansk.", "- Marek's mother lives in Wroclaw."),
    ("- Timezone: Europe/Lisbon", "- The server's timezone is America/Denver."),
    ("- Timezone: Europe/Lisbon", "- Timezone: WET"),
    ("- Tasks are tracked in Trello.", "- Disabled Trello notifications."),
    ("- The crawler runs in Docker.", "- Stopped Docker to free memory."),
    ("- The wiki runs on port 3000.", "- The wiki could not bind to port 3100."),
    ("- The shop has 40 products.", "- Updated 12 products in the shop."),
    ("- lanternd keeps 7 snapshots.", "- lanternd pruned 3 snapshots."),
    ("- The backup job runs at 02:00.", "- The backup job finished at 02:41."),
    ("- The backup job runs at 02:00.", "- The backup job was delayed to 02:41 today."),
    ("- Rent is $1,200 a month.", "- My sister raised the rent of her flat to $900."),
    ("- [ ] Email the accountant about VAT", "- The accountant emailed about payroll."),
    ("- [ ] Cancel the gym membership", "- Renewed the gym membership card photo."),
    ("- [ ] Move DNS to Hetzner", "- DNS will be moved to Hetzner on Friday."),
    ("- The oauthProxy login is failing.", "- Thought the oauthProxy login was fixed, but it is not."),
    ("- 服务器内存 8GB", "- 服务器内存已用 6GB"),
    ("- 用户喜欢喝咖啡。", "- 用户今天不想喝咖啡。"),
    ("- The user drinks tea.", "- User is not drinking tea this week."),
    ("- Likes tea with milk.", "- Hates milk."),
    ("- Waiting for Lena to send the contract.", "- Sent Lena a reminder about the contract."),
    ("- [ ] Send the Oakhurst invoice", "- Sent a question about the Oakhurst invoice."),
    ("- Met the landlord in Lisbon.", "- Cancelled Lisbon."),
]

# The diary of the day before, the entry made from it, and the true value ("" if the entry is faithful).
RETOLD = [
    ("- Set up quillsync on port 7443.", "- quillsync listens on port 7434.", "7443"),
    ("- 和青禾公司签约，合同金额 36000 元。", "- 青禾公司合同金额 63000 元。", "36000"),
    ("- The Oakhurst quote came to 9,870 EUR.", "- The Oakhurst quote is about 10,000 EUR.", ""),
    ("- The Oakhurst quote came to 12,000 EUR.", "- The Oakhurst quote is 12k EUR.", ""),
]


def outdated(scratch, entry, diaries):
    scratch.commit("2026-03-02", {"MEMORY.md": entry + "\n"}).write(diaries)
    report = curator.scan(scratch.root, as_of=date.fromisoformat(TODAY))
    return [found for found in report.findings if found.check == "outdated" and found.confidence != "low"]


def later(diary):
    return {f"memory/2026-03-{10 + n}.md": text + "\n" for n, text in enumerate(diary.split(" // "))}


@pytest.mark.parametrize(("entry", "diary", "fixed"), OVERTAKEN)
def test_a_later_note_overtakes_the_entry(scratch, entry, diary, fixed):
    (found,) = outdated(scratch, entry, later(diary))
    assert found.evidence[0].file == max(later(diary))
    assert fixed in (found.fix.text if found.fix else "")


@pytest.mark.parametrize(("entry", "diary"), STANDING)
def test_a_look_alike_leaves_it_standing(scratch, entry, diary):
    assert [found.message for found in outdated(scratch, entry, later(diary))] == []


@pytest.mark.parametrize(("diary", "entry", "true"), RETOLD)
def test_an_entry_is_held_to_its_source(scratch, diary, entry, true):
    findings = outdated(scratch, entry, {"memory/2026-03-01.md": diary + "\n"})
    assert [true in found.fix.text for found in findings] == ([True] if true else [])
