"""Conversations in the shapes that the three hosts really write, in the places where they keep them.

host = HOSTS["hermes"](home)
host.remember("The staging database listens on port 5432.", day="2026-01-05")
host.talk("2026-03-02", owner("I moved it to 6543."), agent("Noted."), shell("make", "no rule", failed=True))
curator.scan(host.root)
"""

import json
import os
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, date, datetime
from typing import NamedTuple

import zstandard
from builders import Scratch

from curator.checks.scan.scanner import with_index
from curator.hosts.claude_code.stores import slug
from curator.service.scan import open_workspace


class Step(NamedTuple):
    kind: str
    text: str
    aim: str = ""
    failed: bool = False


def owner(text):
    return Step("owner", text)


def other(text):
    """Someone else in a chat. Claude Code has none."""
    return Step("other", text)


def agent(text):
    return Step("agent", text)


def shell(command, output, failed=False):
    return Step("shell", output, command, failed)


def read(path, content):
    return Step("read", content, str(path))


def fetch(url, page):
    return Step("fetch", page, url)


def search(query, found=""):
    """The host's own search of its memory."""
    return Step("search", found, query)


def summary(text):
    return Step("summary", text)


class Host:
    said = 0

    def remember(self, *entries, day=None):
        """`day` is when the file was saved."""
        Scratch(self.memory.parent).write({self.memory.name: self.memory_text(entries)})
        if day:
            os.utime(self.memory, (_noon(day), _noon(day)))
        return self

    def memory_text(self, entries):
        return "# Memory\n\n" + "".join(f"- {entry}\n" for entry in entries)

    def talk(self, day, *steps, session=None, folder=None):
        """Begins a session, or goes on with this one. Returns the session."""
        session = session or str(uuid.uuid4())
        moments = range(self.said + _noon(day), self.said + _noon(day) + len(steps))
        self.said += len(steps)
        self.write(session, str(folder or self.root), list(zip(steps, moments, strict=True)))
        return session


class ClaudeCode(Host):
    name = "claude-code"

    def __init__(self, home, project="project"):
        self.root = Scratch(home / project).write({"CLAUDE.md": "# Project\n"}).root
        self.stores = home / ".claude" / "projects"
        self.memory = self.stores / slug(self.root) / "memory" / "MEMORY.md"

    def transcript(self, session, folder=None):
        return self.stores / slug(folder or self.root) / f"{session}.jsonl"

    def write(self, session, folder, steps):
        rows = [
            {"isSidechain": False, **row, "timestamp": _iso(moment), "cwd": folder, "sessionId": session}
            for step, moment in steps
            for row in self.rows(step)
        ]
        append_lines(self.transcript(session, folder), rows)

    def rows(self, step):
        def row(role, content, **flags):
            return {"type": role, "message": {"role": role, "content": content}, "uuid": _id(), **flags}

        if step.kind in ("owner", "summary"):
            return [row("user", step.text, **({"isCompactSummary": True} if step.kind == "summary" else {}))]
        if step.kind == "agent":
            return [row("assistant", [{"type": "text", "text": step.text}])]
        tool, arguments = {
            "shell": ("Bash", {"command": step.aim}),
            "read": ("Read", {"file_path": step.aim}),
            "fetch": ("WebFetch", {"url": step.aim}),
            "search": ("Grep", {"pattern": step.aim, "path": str(self.memory.parent)}),
        }[step.kind]
        call, text = _id(), f"Exit code 1\n{step.text}" if step.failed else step.text or "No matches found"
        result = {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": step.failed}
        use = {"type": "tool_use", "id": call, "name": tool, "input": arguments}
        return [row("assistant", [use]), row("user", [result])]


class OpenClaw(Host):
    name = "openclaw"
    SCHEMA = """
    CREATE TABLE IF NOT EXISTS session_windows (session_id TEXT PRIMARY KEY, session_key TEXT);
    CREATE TABLE IF NOT EXISTS transcript_rewrite_watermarks (session_id TEXT PRIMARY KEY, generation TEXT);
    CREATE TABLE IF NOT EXISTS transcript_events (session_id TEXT, seq INTEGER, event_json TEXT,
        created_at INTEGER, event_zstd BLOB, PRIMARY KEY (session_id, seq));
    """

    def __init__(self, home):
        self.root = Scratch(home / ".openclaw" / "workspace").root
        self.memory = self.root / "MEMORY.md"
        self.database = home / ".openclaw" / "agents" / "main" / "agent" / "openclaw-agent.sqlite"

    def write(self, session, folder, steps):
        is_group = any(step.kind == "other" for step, _ in steps)
        key = "agent:main:telegram:group:1" if is_group else "agent:main:main"
        with closing(connect(self.database, self.SCHEMA)) as database, database:
            database.execute("INSERT OR IGNORE INTO session_windows VALUES (?, ?)", (session, key))
            sql = "SELECT count(*) FROM transcript_events WHERE session_id = ?"
            (start,) = database.execute(sql, (session,)).fetchone()
            for seq, event in enumerate(self.events(session, folder, steps)[bool(start) :], start):
                text = json.dumps(event)
                plain, packed = (
                    (text, None) if len(text) < 1024 else (None, zstandard.compress(text.encode()))
                )
                sql = "INSERT INTO transcript_events VALUES (?, ?, ?, 0, ?)"
                database.execute(sql, (session, seq, plain, packed))

    def events(self, session, folder, steps):
        header = {"type": "session", "version": 4, "id": session, "cwd": folder}
        timed = ((event, moment) for step, moment in steps for event in self.events_of(step))
        return [header, *({**event, "id": _id(), "timestamp": _iso(moment)} for event, moment in timed)]

    def events_of(self, step):
        def message(role, content, **more):
            return {"type": "message", "message": {"role": role, "content": content, **more}}

        if step.kind in ("owner", "other"):
            return [message("user", step.text, **{"__openclaw": {"senderIsOwner": step.kind == "owner"}})]
        if step.kind == "agent":
            return [message("assistant", [{"type": "text", "text": step.text}])]
        if step.kind == "summary":
            return [{"type": "compaction", "summary": step.text}]
        tool, arguments = {
            "shell": ("exec", {"command": step.aim}),
            "read": ("read", {"path": step.aim}),
            "fetch": ("tool_call", {"id": "web_fetch", "args": {"url": step.aim}}),
            "search": ("tool_call", {"id": "memory_search", "args": {"query": step.aim}}),
        }[step.kind]
        call, content = (
            _id(),
            [{"type": "text", "text": _found(step) if step.kind == "search" else step.text}],
        )
        details = {"result": {"content": content}} if tool == "tool_call" else {"exitCode": int(step.failed)}
        return [
            message("assistant", [{"type": "toolCall", "id": call, "name": tool, "arguments": arguments}]),
            message("toolResult", content, toolCallId=call, toolName=tool, details=details, isError=False),
        ]


class Hermes(Host):
    name = "hermes"
    SCHEMA = """
    CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, source TEXT, user_id TEXT, chat_type TEXT,
        cwd TEXT, started_at REAL, parent_session_id TEXT);
    CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT, role TEXT,
        content TEXT, tool_call_id TEXT, tool_calls TEXT, observed INTEGER, timestamp REAL,
        active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0);
    CREATE INDEX IF NOT EXISTS idx_messages_session ON messages (session_id, active, timestamp);
    """

    def __init__(self, home):
        self.root = Scratch(home / ".hermes").root
        self.memory = self.root / "memories" / "MEMORY.md"
        self.database = self.root / "state.db"

    def memory_text(self, entries):
        return "\n§\n".join(entries)

    def write(self, session, folder, steps):
        with closing(connect(self.database, self.SCHEMA)) as database, database:
            sql = "INSERT OR IGNORE INTO sessions (id, source, cwd, started_at) VALUES (?, 'cli', ?, ?)"
            database.execute(sql, (session, folder, steps[0][1]))
            database.executemany(
                "INSERT INTO messages (session_id, role, content, tool_call_id, tool_calls, observed,"
                " timestamp) VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(session, *row, step.kind == "other", at) for step, at in steps for row in self.rows(step)],
            )

    def rows(self, step):
        if step.kind in ("owner", "other", "agent"):
            return [("assistant" if step.kind == "agent" else "user", step.text, None, None)]
        if step.kind == "summary":
            return [("user", f"[CONTEXT COMPACTION — REFERENCE ONLY] {step.text}", None, None)]
        ended = {"output": step.text, "exit_code": int(step.failed), "error": None}
        tool, arguments, result = {
            "shell": ("terminal", {"command": step.aim}, json.dumps(ended)),
            "read": ("read_file", {"path": step.aim}, json.dumps({"content": step.text})),
            "fetch": ("web_extract", {"urls": [step.aim]}, json.dumps({"results": [{"content": step.text}]})),
            "search": ("session_search", {"query": step.aim}, _found(step)),
        }[step.kind]
        call = {
            "id": _id(),
            "type": "function",
            "function": {"name": tool, "arguments": json.dumps(arguments)},
        }
        return [("assistant", "", None, json.dumps([call])), ("tool", result, call["id"], None)]


HOSTS = {host.name: host for host in (ClaudeCode, OpenClaw, Hermes)}


def ask_index(root, question, transcripts=()):
    return with_index(open_workspace(root, transcripts), date.today(), question)


def indexed_turns(root, transcripts=()):
    """The passages from transcripts, in the order in which they were said."""
    passages = ask_index(root, lambda index: index.passages(index.texts()), transcripts)
    return sorted((each for each in passages if each.session), key=lambda each: each.order)


def connect(path, schema=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path)
    database.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; {schema}")
    return database


def append_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def _found(step):
    return json.dumps({"results": [{"snippet": step.text}] if step.text else []})


def _noon(day):
    return int(datetime.fromisoformat(f"{day}T12:00").timestamp())


def _iso(moment):
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")


def _id():
    return uuid.uuid4().hex
