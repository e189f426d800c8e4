"""Each host's format, and who is taken to have spoken."""

import json
import zlib
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
import transcripts as said
import zstandard
from builders import Scratch
from invoking import run, run_json
from recorded_conversation import assert_read_rightly
from transcripts import Hermes, OpenClaw, append_lines, connect, indexed_turns

RECORDED = Path(__file__).parents[1] / "recorded"
WHEN = "2026-03-02T12:00:00Z"


@pytest.fixture
def workspace(scratch):
    return scratch.write({"MEMORY.md": "- The relay listens on port 2525.\n"})


def spoken(root, *paths):
    return [(each.speaker, each.text) for each in indexed_turns(root, paths)]


@pytest.mark.parametrize("name", ["claude-code.jsonl", "codex-rollout.jsonl", "openclaw.sql", "hermes.sql"])
def test_what_the_real_hosts_wrote(workspace, tmp_path, name):
    path = RECORDED / name
    if path.suffix == ".sql":
        connect(path := tmp_path / "any-name", (RECORDED / name).read_text("utf-8")).close()
    assert_read_rightly(workspace.root, [path], can_search="codex" not in name)


def test_older_openclaw_files_are_read_unless_deleted_or_moved_into_the_database(home):
    host = OpenClaw(home).remember("Be brief.")
    folder = host.database.parents[1] / "sessions"

    def older(name, text):
        events = host.events(name.partition(".")[0], str(host.root), [(said.owner(text), 1_772_000_000)])
        return append_lines(folder / name, events)

    older("a.jsonl", "Plain.")
    older("b.jsonl.deleted.2026-03-01", "Deleted.")
    older("moved.jsonl", "Moved.")
    cold = older("c.jsonl.zst", "Packed.")
    cold.write_bytes(zstandard.compress(cold.read_bytes()))
    assert sorted(text for _, text in spoken(host.root)) == ["Moved.", "Packed.", "Plain."]
    host.talk("2026-03-02", said.owner("Moved."), session="moved")
    older("moved.jsonl", "Moved.")
    assert sorted(text for _, text in spoken(host.root)) == ["Moved.", "Packed.", "Plain."]


def test_openclaw_keeps_apart_the_owner_the_group_and_its_own_prompts(home):
    host = OpenClaw(home).remember("Be brief.")
    wrapped = (
        'Conversation info (untrusted metadata):\n```json\n{"id": 7}\n```\n\n[Mon 2026-03-02 12:00 UTC] Hi.'
    )
    heartbeat = said.owner("Read HEARTBEAT.md if it exists."), said.agent("HEARTBEAT_OK")
    host.talk("2026-03-02", said.owner(wrapped), *heartbeat, said.other("Me too."))
    assert spoken(host.root) == [("owner", "Hi."), ("other", "Me too.")]


def test_on_a_chat_platform_the_hermes_owner_is_the_first_to_write_in_private(home):
    host = Hermes(home).remember("Be brief.")
    chats = [
        ("telegram", "1", "dm"),
        ("telegram", "2", "dm"),
        ("telegram", None, "group"),
        ("cron", None, None),
    ]
    for at, chat in enumerate(chats):
        session = host.talk("2026-03-02", said.owner(f"Message {at}."))
        with closing(connect(host.database)) as database, database:
            sql = "UPDATE sessions SET source = ?, user_id = ?, chat_type = ? WHERE id = ?"
            database.execute(sql, (*chat, session))
    assert spoken(host.root) == [("owner", "Message 0."), ("other", "Message 1."), ("other", "Message 2.")]


def test_a_session_in_which_hermes_served_as_a_tool_is_no_evidence(home):
    host = Hermes(home).remember("Be brief.")
    host.talk("2026-03-02", said.owner("Kept."))
    session = host.talk("2026-03-03", said.owner("Judge this."), said.agent("It is outdated."))
    assert len(spoken(host.root)) == 3
    with closing(connect(host.database)) as database, database:
        database.execute("UPDATE sessions SET source = 'tool' WHERE id = ?", (session,))
    assert spoken(host.root) == [("owner", "Kept.")]


def test_a_turn_that_hermes_rewinds_leaves_the_index(home):
    host = Hermes(home).remember("Be brief.")
    host.talk("2026-03-02", said.owner("Kept."), said.owner("Taken back."))
    assert len(spoken(host.root)) == 2
    with closing(connect(host.database)) as database, database:
        database.execute("UPDATE messages SET active = 0 WHERE content = 'Taken back.'")
    assert spoken(host.root) == [("owner", "Kept.")]


def test_a_claude_code_subagent_is_not_briefed_by_the_owner(home):
    host = said.ClaudeCode(home).remember("Be brief.")
    rows = [
        row for step in (said.owner("Find the port."), said.agent("It is 80.")) for row in host.rows(step)
    ]
    facts = {"isSidechain": True, "sessionId": "s1", "cwd": str(host.root), "timestamp": WHEN}
    append_lines(host.transcript("s1/subagents/agent-1"), [row | facts for row in rows])
    assert [(each.session, each.speaker) for each in indexed_turns(host.root)] == [("s1", "agent")]


def test_nanobot(scratch, home):
    scratch.write({"memory/MEMORY.md": "- Be brief.\n"})
    call = {"id": "1", "function": {"name": "exec", "arguments": '{"command": "make"}'}}
    messages = [
        {"role": "user", "content": "Build it."},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "no rule\nExit code: 2"},
    ]
    for store, root in (("ours", scratch.root), ("theirs", home)):
        records = [{"_type": "metadata", "key": "cli:direct"}, *(m | {"timestamp": WHEN} for m in messages)]
        path = append_lines(home / ".nanobot/sessions" / store / "cli_direct.jsonl", records)
        (path.parent / ".workspace").write_text(f"{root}\n")
    found = [(each.speaker, each.form) for each in indexed_turns(scratch.root)]
    assert found == [("owner", "paragraph"), ("tool", "error")]


def test_what_the_real_nanobot_wrote_is_found_and_read_also_once_archived(scratch, home):
    scratch.write({"memory/MEMORY.md": "- Be brief.\n"})
    store = Scratch(home / ".nanobot/sessions/ours").write({".workspace": f"{scratch.root}\n"}).root
    with closing(connect(store / "sessions.sqlite3", (RECORDED / "nanobot.sql").read_text("utf-8"))) as db:
        assert_read_rightly(scratch.root, can_search=False)
        db.create_function("packed", 1, lambda text: zlib.compress(text.encode()))
        with db:
            db.execute("UPDATE messages SET record = packed(record)")
            db.execute("UPDATE sessions SET generation = 'next'")
        assert_read_rightly(scratch.root, can_search=False)
        with db:
            db.execute("""UPDATE sessions SET metadata = '{"session_type": "subagent"}', generation = ''""")
    speakers = {speaker for speaker, _ in spoken(scratch.root)}
    assert "agent" in speakers and "owner" not in speakers


def cursor_chat(path, prompt):
    turns = {"user": prompt, "assistant": "Noted."}
    append_lines(path, [{"role": role, "message": {"content": [{"text": t}]}} for role, t in turns.items()])


@pytest.mark.parametrize(
    ("stamp", "moment"),
    [
        ("Monday, Mar 2, 2026, 9:05 PM (UTC+5:30)", "2026-03-02T15:35Z"),
        ("Monday, Mar 2, 2026, 12:05 AM (UTC-8)", "2026-03-02T08:05Z"),
        ("Monday, March 2, 2026, 9:05\u202fAM (UTC)", "2026-03-02T09:05Z"),
    ],
)
@pytest.mark.parametrize("prompt", ["<user_query>\nHi.\n</user_query>", "Hi."])
def test_cursor_turns_are_dated_by_the_prompts_stamp(workspace, tmp_path, stamp, moment, prompt):
    cursor_chat(tmp_path / "c.jsonl", f"<timestamp>{stamp}</timestamp>\n{prompt}")
    turns = indexed_turns(workspace.root, [tmp_path / "c.jsonl"])
    seconds = datetime.fromisoformat(moment).timestamp()
    assert [(each.text, each.moment[0]) for each in turns] == [("Hi.", seconds), ("Noted.", seconds)]


def test_a_cursor_subagent_is_not_briefed_by_the_owner(workspace, tmp_path):
    cursor_chat(tmp_path / "chats/c/subagents/s.jsonl", "<user_query>Find the port.</user_query>")
    assert spoken(workspace.root, tmp_path / "chats") == [("agent", "Find the port."), ("agent", "Noted.")]


def test_codex(workspace, home):
    def message(role, text):
        return "response_item", {"type": "message", "role": role, "content": [{"text": text}]}

    for name, folder in (("ours", workspace.root), ("theirs", home)):
        items = [
            ("session_meta", {"id": name, "cwd": str(folder)}),
            message("user", "# AGENTS.md instructions for here"),
            message("user", "<environment_context>bash</environment_context>"),
            message("user", "Build it."),
            ("event_msg", {"type": "user_message", "message": "Build it."}),
            ("response_item", {"type": "function_call", "call_id": "1", "arguments": '{"command": ["ls"]}'}),
            (
                "response_item",
                {"type": "function_call_output", "call_id": "1", "output": '{"output": "a.c"}'},
            ),
            message("assistant", "Built."),
        ]
        records = [{"timestamp": WHEN, "type": kind, "payload": payload} for kind, payload in items]
        append_lines(home / f".codex/sessions/2026/03/02/rollout-{name}.jsonl", records)
    assert spoken(workspace.root) == [("owner", "Build it."), ("tool", "a.c"), ("agent", "Built.")]


def test_cursor(workspace, tmp_path):
    chat = {"createdAt": 1_772_000_000_000, "fullConversationHeadersOnly": [{"bubbleId": n} for n in "ba"]}
    values = {"composerData:c": chat, "bubbleId:c:b": {"type": 1, "text": "Hi."}}
    values["bubbleId:c:a"] = {"type": 2, "text": "Hello."}
    with closing(connect(tmp_path / "state.vscdb", "CREATE TABLE cursorDiskKV (key, value)")) as db, db:
        db.executemany(
            "INSERT INTO cursorDiskKV VALUES (?, ?)", [(k, json.dumps(v)) for k, v in values.items()]
        )
    assert spoken(workspace.root, tmp_path / "state.vscdb") == [("owner", "Hi."), ("agent", "Hello.")]
    content = [{"type": "text", "text": "<rules>Be brief.</rules><user_query>Hi.</user_query>"}]
    copy = append_lines(tmp_path / "c.jsonl", [{"role": "user", "message": {"content": content}}])
    assert spoken(workspace.root, copy) == [("owner", "Hi.")]


@pytest.mark.parametrize(
    "content",
    [b"Dear diary\n", b'{"who": "me"}\n', b"\x28\xb5\x2f\xfd" + b"\xff" * 9, b"SQLite format 3\0junk"],
)
def test_a_file_that_cannot_be_understood_is_named(workspace, tmp_path, content):
    (path := tmp_path / "chat.log").write_bytes(content)
    (problem,) = run_json(workspace, "scan", "--transcripts", path)["problems"]
    assert problem["file"] == str(path)
    assert ("cannot be read" if b"SQL" in content else "unknown format") in problem["message"]
    assert "chat.log" in run(workspace, "search", "port", "--transcripts", path).stderr


@pytest.mark.parametrize("wrong", [None, 7, "\ud800", [[]], {"type": {}}, float("inf")])
def test_a_value_of_the_wrong_type_anywhere_is_survived(workspace, tmp_path, home, wrong):
    def spoiled(value):
        yield wrong
        if isinstance(value, dict):
            yield from (value | {key: each} for key in value for each in spoiled(value[key]))
        elif isinstance(value, list) and value:
            yield from ([each] for each in spoiled(value[0]))

    steps = said.owner("Hello."), said.shell("make", "done")
    claude = [row | {"timestamp": WHEN} for step in steps for row in said.ClaudeCode(home).rows(step)]
    openclaw = OpenClaw(home).events("s", "/", [(step, 1_772_000_000) for step in steps])
    for name, records in (("a", claude), ("b", openclaw)):
        append_lines(
            tmp_path / "chats" / f"{name}.jsonl", [*records, *(s for r in records for s in spoiled(r))]
        )
    found = indexed_turns(workspace.root, [tmp_path / "chats"])
    assert len({each.file for each in found if each.text == "Hello."}) == 2
