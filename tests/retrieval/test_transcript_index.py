"""Which transcripts are read, what of them is kept, and how the index follows them."""

import shutil
from contextlib import closing
from datetime import date

import pytest
from builders import Scratch
from hooking import set_users
from invoking import invoke, run, run_json
from transcripts import (
    HOSTS,
    ClaudeCode,
    Hermes,
    OpenClaw,
    agent,
    append_lines,
    ask_index,
    connect,
    fetch,
    indexed_turns,
    owner,
    read,
    search,
    shell,
    summary,
)

import curator
from curator import system
from curator.retrieval.turns import Conversation

DAY, ENTRY = "2026-03-02", "mailrelay listens on port 2525."


@pytest.fixture(params=HOSTS)
def host(request, home):
    return HOSTS[request.param](home).remember(ENTRY, day="2026-01-05")


@pytest.fixture
def claude(home):
    return ClaudeCode(home).remember(ENTRY, day="2026-01-05")


def texts(root, transcripts=()):
    return [each.text for each in indexed_turns(root, transcripts)]


def delete(host, session):
    if isinstance(host, ClaudeCode):
        host.transcript(session).unlink()
        return
    table = "messages" if isinstance(host, Hermes) else "transcript_events"
    with closing(connect(host.database)) as database, database:
        database.execute(f"DELETE FROM {table} WHERE session_id = ?", (session,))


def test_turns_keep_their_speaker_and_their_order_across_sessions(host):
    first = host.talk(DAY, owner("Build it."), shell("make", "no rule", failed=True), session="z")
    host.talk(DAY, fetch("https://example.com", "A page."), session="a")
    host.talk(DAY, agent("It failed."), session=first)
    assert [(each.session, each.first, each.speaker, each.form) for each in indexed_turns(host.root)] == [
        ("z", 1, "owner", "paragraph"),
        ("z", 2, "tool", "error"),
        ("a", 1, "fetched", "paragraph"),
        ("z", 3, "agent", "paragraph"),
    ]


def test_no_echo_is_indexed(host):
    ours = f"<!-- curator:recall:start -->\n{ENTRY}\n"
    host.talk(
        DAY,
        owner(f"{ours}<!-- curator:recall:end -->\nHello. <system-reminder>{ENTRY}</system-reminder>"),
        agent(f"Hi. {ours}"),
        read(host.memory, ENTRY),
        shell("cd ~ && curator search port", ENTRY),
        shell("grep -rh port memory", ENTRY),
        shell("grep -r port .", f"./MEMORY.md:- {ENTRY}"),
        shell("echo done >> memory/2026-03-02.md", ENTRY),
        search("port", ENTRY),
        summary(ENTRY),
    )
    assert texts(host.root) == ["Hello.", "Hi."]


def test_usage_is_counted(host):
    host.talk(DAY, owner("One. " * 200), search("port", ENTRY), owner("Two."), search("kiwi"), session="s")
    host.talk("2026-03-04", owner("Three."))
    day = date.fromisoformat(DAY)
    assert ask_index(host.root, lambda i: (i.first_turn_day(), i.turns_by_day(), i.search_calls())) == (
        day,
        {day: 2, date(2026, 3, 4): 1},
        [(day, "s", False), (day, "s", True)],
    )


def test_only_the_head_of_output_is_kept_and_the_end_of_an_error(claude):
    output = "line of output\n" * 1000
    claude.talk(DAY, shell("make", output + "the end"), shell("make", output + "the reason", failed=True))
    kept = " ".join(texts(claude.root))
    assert len(kept) < 1200
    assert "the end" not in kept
    assert kept.endswith("the reason")


def test_an_append_reads_only_what_is_new(host, monkeypatch):
    session = host.talk(DAY, owner("Old."), agent("Older."))
    host.talk(DAY, owner("Elsewhere."))
    texts(host.root)
    followed, follow = [], Conversation.follow
    monkeypatch.setattr(Conversation, "follow", lambda self, e: followed.append(e.text) or follow(self, e))
    host.talk(DAY, owner("New."), session=session)
    assert texts(host.root) == ["Old.", "Older.", "Elsewhere.", "New."]
    assert followed == ["New."]


def test_a_deleted_or_rewritten_session_leaves_the_index_and_the_verdicts(host):
    host.talk("2026-03-01", owner("Good morning."))
    session = host.talk(DAY, owner("I changed the mailrelay port from 2525 to 2587."))
    assert curator.scan(host.root).entries[0].verdict.name == "contradicted"
    delete(host, session)
    host.talk(DAY, owner("Never mind."), agent("Fine, " + "very " * 20 + "fine."), session=session)
    assert curator.scan(host.root).entries[0].verdict.name != "contradicted"
    assert texts(host.root)[:2] == ["Good morning.", "Never mind."]
    delete(host, session)
    assert texts(host.root) == ["Good morning."]


def test_an_edit_in_the_middle_is_noticed(claude):
    padding = [shell("true", "x" * 5000)]
    path = claude.transcript(claude.talk(DAY, *padding, owner("Port 1111."), *padding))
    assert "Port 1111." in texts(claude.root)
    path.write_bytes(path.read_bytes().replace(b"Port 1111", b"Port 2222"))
    assert [text for text in texts(claude.root) if "Port" in text] == ["Port 2222."]


def test_a_torn_line_is_counted_and_read_once_it_is_whole(claude):
    path = claude.transcript(claude.talk(DAY, owner("First.")))
    append_lines(path, [{"type": "hologram"}])
    claude.talk(DAY, shell("make", "Built."), session=path.stem)
    whole, scratch = path.read_bytes(), Scratch(claude.root)
    path.write_bytes(whole[:-30])
    counts = run_json(scratch, "scan")["summary"]["transcripts"]
    assert counts == {"files": 1, "sessions": 1, "turns": 1, "unknown": 1, "torn": 1}
    assert "1 unknown, 1 torn" in run(scratch, "scan").stdout
    path.write_bytes(whole)
    assert run_json(scratch, "scan")["summary"]["transcripts"] == counts | {"turns": 2, "torn": 0}


@pytest.mark.parametrize("kind", [OpenClaw, Hermes])
def test_a_database_is_left_as_it_was_and_read_while_its_host_writes(home, kind):
    host = kind(home).remember(ENTRY)
    session = host.talk(DAY, owner("First."))
    before = host.database.read_bytes(), sorted(host.database.parent.iterdir())
    assert texts(host.root) == ["First."]
    assert (host.database.read_bytes(), sorted(host.database.parent.iterdir())) == before
    with closing(connect(host.database, host.SCHEMA)) as writer:
        host.talk(DAY, owner("In the log."), session=session)
        writer.execute(f"DELETE FROM {'messages' if kind is Hermes else 'transcript_events'}")
        assert host.database.read_bytes() == before[0]
        assert texts(host.root) == ["First.", "In the log."]


def test_credentials_reach_the_cache_in_no_form(host):
    token, password = "ghp_" + "aB3dE5gH7jK9" * 3, "tR4ns!cript9x"
    session = host.talk(DAY, owner(f"Try {password} first."), owner(f"The password is {password}"))
    host.talk(DAY, shell(f"deploy --token {token}", "." * 390 + f" {token}"), session=session)
    texts(host.root)
    host.talk(DAY, agent(f"I logged in with `{password}`."), session=session)
    turns = indexed_turns(host.root)
    assert "I logged in with" in turns[-1].text
    assert password not in repr(turns)
    stored = b"".join(path.read_bytes() for path in system.cache_home().rglob("index*"))
    assert token[:9].encode() not in stored
    assert password.encode() not in stored


def test_a_credential_is_taken_out_of_turns_that_were_indexed_before_it_was_known(claude):
    value = "zq7wv9xk2mj4"
    session = claude.talk(DAY, owner(f"Try {value} first."))
    assert value in texts(claude.root)[0]
    claude.talk(DAY, owner(f"password: {value}"), session=session)
    assert value not in " ".join(texts(claude.root))
    assert not any(value.encode() in path.read_bytes() for path in system.cache_home().rglob("index*"))


def test_a_private_key_is_masked_where_the_head_of_an_output_cuts_it(claude):
    body = ("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" * 2 + "\n") * 50
    key = "-----{} PRIVATE KEY-----\n"
    claude.talk(DAY, shell("cat id", f"Key:\n{key.format('BEGIN')}{body}{key.format('END')}"))
    assert "MIIE" not in " ".join(kept := texts(claude.root))
    assert kept[0].startswith("Key:")


def test_claude_code_projects_with_like_names_stay_apart(home):
    host = ClaudeCode(home, "work/shop").remember(ENTRY)
    Scratch(host.root).commit(DAY, {}).git("worktree", "add", "-q", home / "trial")
    Scratch(host.root / "vendor").commit(DAY, {})
    for name in ("work/shop", "work/shop/api", "trial", "work-shop", "work/shop-two", "work/shop/vendor"):
        host.talk(DAY, owner(name), folder=home / name)
    assert texts(host.root) == ["work/shop", "work/shop/api", "trial"]
    # Claude Code gives one memory folder to both of these.
    assert texts(host.memory.parent) == ["work/shop", "work/shop/api", "work-shop"]


def test_a_hermes_project_gets_only_its_own_sessions(home):
    host, project = (
        Hermes(home).remember(ENTRY),
        Scratch(home / "shop").write({".hermes.md": "- Be brief.\n"}),
    )
    host.talk(DAY, owner("In the shop."), folder=project.root)
    host.talk(DAY, owner("Elsewhere."), folder=home / "blog")
    assert texts(project.root) == ["In the shop."]
    assert texts(host.root) == ["In the shop.", "Elsewhere."]


def test_an_openclaw_workspace_gets_only_its_own_sessions(home, scratch):
    host = OpenClaw(home).remember(ENTRY)
    scratch.write({"MEMORY.md": "- Be brief.\n"})
    host.talk(DAY, owner("Ours."))
    host.talk(DAY, owner("Theirs."), folder=scratch.root)
    assert (texts(host.root), texts(scratch.root)) == (["Ours."], ["Theirs."])


def test_a_given_path_counts_for_one_run_and_a_setting_for_all(claude, scratch):
    scratch.write({"MEMORY.md": f"- {ENTRY}\n"})
    session = claude.talk(DAY, agent("Hello."), owner("The kiwi cache is gone."))
    given = "search", "kiwi", "--transcripts", claude.stores
    assert run_json(scratch, *given)["results"] == [
        {
            "file": f"~/{claude.transcript(session).relative_to(claude.root.parent)}",
            "lines": [2, 2],
            "quote": "The kiwi cache is gone.",
            "date": DAY,
            "session": session,
            "speaker": "owner",
        }
    ]
    assert "turn 2 (owner)" in " ".join(run(scratch, *given).stdout.split())
    assert texts(scratch.root) == []
    set_users('transcripts = ["~/.claude/projects"]')
    assert len(texts(scratch.root)) == 2
    scratch.write({"curator.toml": 'exclude = ["*.jsonl"]'})
    assert texts(scratch.root) == []
    scratch.write({"curator.toml": 'transcripts = ["~/.claude"]'})
    assert "can be set only in" in run(scratch, "scan").stderr


def test_a_link_in_the_workspace_does_not_bring_in_a_database(home, scratch):
    host = Hermes(home).remember(ENTRY)
    host.talk(DAY, owner("Private."))
    shutil.copytree(host.memory.parent, scratch.root / "memories")
    (scratch.root / "state.db").symlink_to(host.database)
    assert texts(scratch.root) == []


@pytest.mark.parametrize(
    "command",
    [
        *("scan", "search x", "show MEMORY.md:1", "recall x", "novelty x", "calibrate", "prompt", "review"),
        *("apply x", "reject x", "snooze x", "pin x", "doctor"),
    ],
)
def test_every_command_that_reads_the_record_checks_the_given_path(claude, command):
    done = invoke(*command.split(), "--workspace", claude.root, "--transcripts", "nowhere")
    assert done.exit_code == 2
    assert "no transcript or folder at 'nowhere'" in done.stderr
