"""Recall from transcripts that keep growing."""

import pytest
from hooking import FIX, QUESTION, answer, claude_event, last_firing
from transcripts import HOSTS, ClaudeCode, agent, indexed_turns, owner

from curator.service.prompt import refresh
from curator.workspace import find_workspace

DAY = "2026-03-02"


@pytest.fixture(params=HOSTS)
def host(request, home):
    host = HOSTS[request.param](home).remember("Answer briefly.")
    host.talk(DAY, agent(FIX), session="earlier")
    refresh(host.root)
    return host


def says(host, session, message=QUESTION):
    event = {
        "claude-code": claude_event(host.root, "UserPromptSubmit", session, prompt=message),
        "openclaw": {"hook_event_name": "before_prompt_build", "prompt": message, "sessionId": session}
        | {"sessionKey": "agent:main:main"},
        "hermes": {
            "hook_event_name": "pre_llm_call",
            "session_id": session,
            "extra": {"user_message": message},
        },
    }[host.name]
    return str(answer(host.name, event))


def test_growth_neither_silences_recall_nor_starts_a_refresh(host):
    says(host, "now", "Hello.")
    plan = next(find_workspace(host.root).cache_dir.glob("prompt-plan-*"))
    saved = plan.stat().st_mtime_ns
    host.talk(DAY, owner("Thanks."), session="earlier")
    host.talk(DAY, owner("Hello."), session="now")
    assert "turn 1 (agent)" in (note := says(host, "now"))
    assert "pinning hunspell" in note
    assert (last_firing().reason, plan.stat().st_mtime_ns) == ("", saved)
    assert ("hunspell" in says(host, "now")) == (host.name == "openclaw")


def test_a_session_is_not_told_its_own_turns(host):
    assert "hunspell" not in says(host, "earlier")
    assert "hunspell" in says(host, "later")


def test_a_new_session_has_the_last_one_indexed(host):
    host.talk(DAY, agent("Cured the inkwell export freeze by raising ulimit."))
    says(host, "now", "Hello.")
    assert "ulimit" in says(host, "now", "Why did the inkwell export freeze?")


def test_a_deleted_transcript_is_not_recalled(home):
    host = ClaudeCode(home).remember("Answer briefly.")
    path = host.transcript(host.talk(DAY, agent(FIX)))
    refresh(host.root)
    path.unlink()
    assert "hunspell" not in says(host, "now")
    assert last_firing().reason == "cache behind"
    assert indexed_turns(host.root) == []
