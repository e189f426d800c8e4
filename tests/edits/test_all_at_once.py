"""The review app, a run, hooks and an MCP server share one workspace."""

import asyncio

from acting import NEW_PORT, PORT, faulty, text_of
from hooking import claude_event, hook
from mcp_client import FACT, connected
from piloting import piloted, reviewing
from running import outcomes, recorded, slow_model, started, until

from curator.service import review
from curator.service.hooks.log import read_firings

UNSETTLED = "- Asked whether the backups should still go to the Hollin vault.\n"


@piloted
async def test_nobody_is_kept_out_and_no_change_is_lost(scratch, home, tmp_path):
    faulty(scratch).commit("2026-03-12", {"memory/2026-03-12.md": UNSETTLED})
    asked = slow_model(tmp_path / "asked")
    start = claude_event(scratch.root, "SessionStart", source="startup")
    with connected(scratch, home) as agent, started("run", "--workspace", scratch.root) as running:
        # The caches are cold, so all four race to build them.
        first = asyncio.gather(
            asyncio.to_thread(agent.call, "review_list"), asyncio.to_thread(hook, "claude-code", event=start)
        )
        async with reviewing(scratch) as owner:
            listed, _ = await first
            await owner.select("port 5432")
            await asyncio.to_thread(until, asked.exists)
            written, _, _ = await asyncio.gather(
                asyncio.to_thread(agent.call, "memory_record", text=FACT),
                asyncio.to_thread(hook, "claude-code", event=start),
                owner.press("a"),
            )
            assert running.poll() is None
        asked.unlink()
        assert running.wait(60) == 0
    assert listed["total"] >= 2
    assert written["ok"], written
    assert NEW_PORT in text_of(scratch)
    assert FACT in text_of(scratch)
    assert [name for name, outcome in outcomes(*recorded(scratch)).items() if outcome == "failed"] == [
        "model"
    ]
    # On a busy machine a hook may run out of time, as it is meant to.
    assert {firing.error for firing in read_firings()} <= {"", "gave up after 2 seconds"}
    review.undo(scratch.root, [each.id for each in review.log(scratch.root)])
    assert PORT in text_of(scratch)
    assert FACT not in text_of(scratch)
