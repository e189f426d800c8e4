"""Hooks as the hosts run them: a process, with a recorded event on its standard input."""

import json
import os
import subprocess
import sys

from curator import system
from curator.service.hooks.log import read_firings
from curator.service.hooks.refreshing import LOCK_NAME
from curator.service.prompt import refresh
from curator.workspace import find_workspace

ENTRY = "mailrelay listens on port 2525."
FIX = "Cured the quillpad spellcheck crash by pinning hunspell."
QUESTION = "Why did quillpad spellcheck crash?"
MEMORY = f"# Memory\n\n- {ENTRY}\n- Never force-push to the shop repository.\n"
DIARIES = {
    "memory/2026-03-01.md": f"- {FIX}\n",
    "memory/2026-03-10.md": "- Changed the mailrelay port from 2525 to 2587.\n",
}


def warm_workspace(scratch, files=()):
    scratch.commit("2026-02-01", {"SOUL.md": "# Soul\n\nAnswer briefly.\n", "MEMORY.md": MEMORY})
    scratch.commit("2026-03-10", DIARIES | dict(files))
    refresh(scratch.root)
    return scratch


def set_users(text):
    system.config_home().mkdir(parents=True, exist_ok=True)
    (system.config_home() / "curator.toml").write_text(text)


def hook(*arguments, event, python=()):
    data = event if isinstance(event, bytes) else json.dumps(event).encode()
    command = [sys.executable, *python, "-m", "curator", "hook", *map(str, arguments)]
    done = subprocess.run(command, input=data, capture_output=True, timeout=60)
    assert done.returncode == 0
    assert python or not done.stderr
    if event_workspace := last_firing().workspace:
        await_refresh(event_workspace)
    return done


def answer(host, event):
    output = hook(host, event=event).stdout.decode()
    assert not last_firing().error
    return json.loads(output) if output.startswith("{") else output or {}


def last_firing():
    return read_firings()[-1]


def refresh_lock(root):
    folder = find_workspace(root).cache_dir
    folder.mkdir(parents=True, exist_ok=True)
    return os.fdopen(os.open(folder / LOCK_NAME, os.O_RDWR | os.O_CREAT), "rb")


def await_refresh(root):
    """No process may outlive its test. A test that holds the lock itself says so in the environment."""
    if "TEST_HOLDS_LOCK" not in os.environ:
        with refresh_lock(root) as lock:
            assert system.take_lock(lock.fileno(), 60)


def claude_event(root, name, session="s1", **fields):
    place = {"session_id": session, "transcript_path": "/nowhere/s1.jsonl", "cwd": str(root)}
    return {**place, "hook_event_name": name, **fields}


def claude(root, name, **fields):
    output = answer("claude-code", claude_event(root, name, **fields))
    return output if isinstance(output, str) else output.get("hookSpecificOutput", {})


def claude_start(root, source="startup"):
    return claude(root, "SessionStart", source=source).get("additionalContext", "")


def claude_says(root, prompt=QUESTION, **fields):
    return claude(root, "UserPromptSubmit", prompt=prompt, **fields).get("additionalContext", "")


def claude_tool(root, tool, **arguments):
    return claude(root, "PreToolUse", tool_name=tool, tool_input=arguments, tool_use_id="toolu_1")


def openclaw(root, name, key="agent:main:main", **fields):
    place = {"sessionKey": key, "sessionId": "c1"} | ({"workspaceDir": str(root)} if root else {})
    return answer("openclaw", {"hook_event_name": name, **place, **fields})


def hermes_says(cwd, message=QUESTION, **extra):
    extra = {"user_message": message, "conversation_history": [], "platform": "cli", "sender_id": ""} | extra
    event = {"hook_event_name": "pre_llm_call", "tool_name": None, "tool_input": None, "session_id": "h1"}
    return answer("hermes", event | {"cwd": str(cwd), "extra": extra}).get("context", "")


def hermes_tool(cwd, tool, **arguments):
    event = {"hook_event_name": "pre_tool_call", "tool_name": tool, "tool_input": arguments}
    return answer("hermes", event | {"session_id": "h1", "cwd": str(cwd), "extra": {}})
