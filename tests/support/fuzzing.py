"""A seeded mutation fuzzer. `benchmarks/fuzz.py` runs it for long, and `test_fuzz.py` for a moment.

A target takes a source of chance and an empty folder. Any exception that it raises is a fault.
"""

import json
import random
import shutil
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

from acting import tree
from builders import TODAY, Scratch
from invoking import invoke, run
from transcripts import connect

from curator.errors import CuratorError
from curator.hosts import hosts_with
from curator.service.hooks.answering import answer
from curator.service.hooks.request import open_request
from curator.settings import KEYS, load_settings, user_settings_path
from curator.text.clauses import analyse
from curator.text.credentials import mask
from curator.text.dates import find_dates
from curator.text.decoding import decode
from curator.text.plain import split_lines
from curator.workspace.document import parse_document

TESTS = Path(__file__).parents[1]
KEPT = TESTS / "fixtures" / "journal-1"
EXAMPLE = TESTS.parent / "workspace_example"
LINES = [line for path in sorted(EXAMPLE.rglob("*.md")) for line in path.read_text().splitlines() if line]
PIECES = [
    *"\n\r\t\0\x1b\x0c\x85\u2028\ufeff\u202e\u200b§|[](){}*_`~\\\"'#>@%:=İß²٣①½😀",
    *("\n---\n", "\n```\n", "<!--", "-->", "\n  - ", "\n# ", "\n|a|b|\n|-|-|\n|", "- [ ] ", "[/bold]"),
    *("0000-00-00", "0001-01-01", "9999-12-31", "2026-02-30", "Feb 29", "31/12/99", "13月32日", "25:61"),
    *("9" * 30, "9" * 5000, " until ", " tomorrow ", " in 99999999 days ", " every 0 days ", "$1,2.3k"),
    *(" password: Zq7Lm2Xc9!b ", "ghp_" + "Zq7Lm2Xc9" * 4, "[redacted]", "-----BEGIN PRIVATE KEY-----"),
    *("http://[", "`~nobody/a.md`", "`../a.py`", f"`a/{'b' * 280}.md`", "\n@a.md\n", "[a](%00.md)"),
    *(" -> ", "1e999", "[curator: a]", "v1.²"),
    *(" no longer ", " instead of ", "改为", "不再", "\ndate: !!timestamp a\n", "\n? [a]: 2026-13-01\n"),
]  # fmt: skip
SHAPES = [
    None,
    True,
    0,
    -1,
    10**30,
    10**400,
    1.5,
    float("nan"),
    float("inf"),
    "",
    "a",
    "\ud800",
    "\0",
    "../a.md",
]
SHAPES += ["0001-01-01", "9999-12-31", "9999-12-31T23:59:59Z", [], [None], [[]], [{}], ["a"], {}, {"a": []}]
EVENT_NAMES = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PreCompact",
    "pre_llm_call",
    "pre_tool_call",
)
EVENT_NAMES += ("agent:bootstrap", "before_prompt_build", "before_tool_call", "after_compaction")
CALLS = {
    "Bash": {"command": "echo '- Mei signs forms.' >> MEMORY.md; git push"},
    "Write": {"file_path": "MEMORY.md", "path": "MEMORY.md", "content": "- Mei signs."},
}
EVENTS = [
    {"hook_event_name": name, "source": "startup", "prompt": "Which port has ledger-api?"}
    | {"session_id": "s", "sessionId": "s", "sessionKey": "agent:main:main", "contextTokenBudget": 9000}
    | {"tool_name": tool, "toolName": tool.lower(), "tool_input": given, "params": given}
    | {"extra": {"user_message": "Which port?", "conversation_history": [{"content": "Hi."}]}}
    for name in EVENT_NAMES
    for tool, given in CALLS.items()
]
READERS = ("scan", "prompt", "doctor", "status", "feedback", "log", "handoff", "verify --dry-run")


def mutated_text(chance, text):
    for _ in range(chance.randint(1, 2 + len(text) // 60)):
        at = chance.randint(0, len(text))
        piece = chance.choice(
            [chance.choice(PIECES)] * 4 + ["", chance.choice(LINES), text[at : at + 9] * 30]
        )
        text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 8]) :]
    return text


def mutated_bytes(chance, data):
    at = chance.randint(0, len(data))
    return data[:at] + chance.choice([b"", chance.randbytes(3) + data[at:]])


def mutated_json(chance, value):
    """One value, at any depth, is dropped, reworded or given another shape."""
    if isinstance(value, dict | list) and value and chance.random() < 0.85:
        value = value.copy()
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if chance.random() < 0.15:
            del value[key]
        else:
            value[key] = mutated_json(chance, value[key])
        return value
    if isinstance(value, str) and chance.random() < 0.3:
        return mutated_text(chance, value) + chance.choice(["", "\ud800"])
    return chance.choice(SHAPES)


def mutated_records(chance, text):
    records = [json.loads(line) for line in text.splitlines()]
    for _ in range(chance.randint(1, chance.choice([3, 3 * len(records)]))):
        at = chance.randrange(len(records))
        changed = mutated_json(chance, records[at])
        # A higher version is rightly refused, which would end every case early.
        records[at] = changed | {"v": 1} if isinstance(changed, dict) and "v" in changed else changed
    data = "".join(json.dumps(record) + "\n" for record in records).encode()
    return mutated_bytes(chance, data) if chance.random() < 0.2 else data


def lived_in(folder):
    """A workspace whose journal has records of every type."""
    shutil.copytree(KEPT / "workspace", folder / "workspace")
    shutil.copytree(KEPT / "journal", folder / "workspace" / ".curator")
    return Scratch(folder / "workspace")


def _command(chance, scratch, words, may_refuse=True):
    done = run(scratch, *words.split(), *chance.choice([(), ("--format", "json")]))
    assert "Usage:" not in done.stderr, done.stderr
    assert done.exit_code in (0, 1) or (may_refuse and done.stderr.startswith("error: ")), done.stderr
    return done


def _run(scratch):
    """A run catches what its steps raise, so its record has to be read."""
    done = invoke("run", "--workspace", scratch.root, "--format", "json")
    assert "Error" not in done.output, done.output


def sentences(chance, folder):
    text = mutated_text(chance, chance.choice(LINES))
    find_dates(text, date.fromisoformat(TODAY))
    assert analyse(text).clauses
    assert len(split_lines(mask(text))) == len(split_lines(text))


def entries(chance, folder):
    text = chance.choice(["", "---\nname: a\n---\n"]) + "\n".join(chance.sample(LINES, 6))
    data = mutated_text(chance, text).encode(chance.choice(["utf-8", "utf-8", "utf-16"]))
    text = decode(mutated_bytes(chance, data)).text
    document = parse_document("MEMORY.md", text, chance.choice(["markdown", "records"]))
    assert all(1 <= entry.first <= entry.last <= len(document.lines) for entry in document.entries)


def settings(chance, folder):
    value = chance.choice([*SHAPES, ["~/a"], ["thin"], "http://localhost:1/v1", "a/b"])
    text = f"{chance.choice(list(KEYS))} = {json.dumps(mutated_json(chance, value))}\n"
    path = chance.choice([folder / "curator.toml", user_settings_path()])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        chance.choice([text.encode(), mutated_bytes(chance, mutated_text(chance, text).encode())])
    )
    try:
        with suppress(CuratorError):
            load_settings(folder)
    finally:
        path.unlink()


def hook_events(chance, folder):
    """In this process, since a hook's own hides every exception."""
    scratch = lived_in(folder)
    _command(chance, scratch, "prompt")
    for _ in range(100):
        host, data = chance.choice(list(hosts_with("hooks").values())), chance.choice(EVENTS)
        protocol = host.load("hooks").PROTOCOL
        data = mutated_json(chance, data | {"cwd": str(scratch.root), "workspaceDir": str(scratch.root)})
        if isinstance(data, dict) and (event := protocol.read(data)):
            with open_request(protocol, event, scratch.root) as request:
                protocol.write(event, answer(request))


def transcripts(chance, folder):
    scratch, path = lived_in(folder), folder / "transcript"
    source = TESTS / "recorded" / chance.choice(["claude-code.jsonl", "openclaw.sql", "hermes.sql"])
    if source.suffix == ".jsonl":
        path.write_bytes(mutated_records(chance, source.read_text()))
    else:
        _mutate_database(chance, path, source.read_text())
    _command(chance, scratch, f"scan --transcripts {path}", may_refuse=False)
    _command(chance, scratch, f"search port --transcripts {path}", may_refuse=False)


def _mutate_database(chance, path, script):
    with closing(connect(path, script)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        for table in chance.choices(tables, k=30):
            with suppress(database.Error, OverflowError, UnicodeError):
                cursor = database.execute(f"SELECT rowid, * FROM {table}")
                if rows := cursor.fetchall():
                    row, at = chance.choice(rows), chance.randrange(1, len(cursor.description))
                    is_json = isinstance(row[at], str) and row[at].startswith(('{"', '[{"'))
                    value = chance.choice([*SHAPES, b"\xff"])
                    with suppress(ValueError):
                        value = json.dumps(mutated_json(chance, json.loads(row[at]))) if is_json else value
                    column = cursor.description[at][0]
                    database.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (value, row[0]))
        database.commit()


def journal(chance, folder):
    scratch = lived_in(folder)
    for path in sorted((scratch.root / ".curator").glob("*.json*")):
        path.write_bytes(mutated_records(chance, path.read_text()))
    for words in (*READERS, "show MEMORY.md:4", "undo", "undo", "apply --all"):
        _command(chance, scratch, words)
    _run(scratch)


def opinions(chance, folder):
    scratch = lived_in(folder).write({"memory/2026-03-12.md": "- Backups left the Hollin vault for Tarn.\n"})
    packets = json.loads(run(scratch, "verify", "--dry-run", "--format", "json").stdout)["packets"]
    answers = [
        {"packet": each["id"], "verdict": verdict, "sure": True, "reason": "It is over.", "source": "entry"}
        | {"quote": "Backups go to the Hollin vault.", "fix": "Backups go to Tarn."}
        for each in packets
        for verdict in chance.sample(["expired", "outdated", "holds"], 3)
    ]
    (folder / "answers").write_bytes(mutated_records(chance, "\n".join(map(json.dumps, answers))))
    _command(chance, scratch, f"verify --model any --import {folder / 'answers'}")
    _command(chance, scratch, "scan", may_refuse=False)


def workspaces(chance, folder):
    scratch = Scratch(shutil.copytree(EXAMPLE, folder / "workspace"))
    for path in sorted(scratch.root.rglob("*.md")):
        if chance.random() < 0.6:
            path.write_bytes(mutated_text(chance, path.read_bytes().decode()).encode())
    for words in ("scan", *chance.sample(READERS[1:], 2)):
        _command(chance, scratch, words, may_refuse=False)
    before = tree(scratch)
    _command(chance, scratch, "apply --all")
    _command(chance, scratch, "undo")
    assert tree(scratch) == before
    _run(scratch)


# How many cases of each take about a second.
TARGETS = {sentences: 1000, entries: 500, settings: 500, hook_events: 2, transcripts: 6, opinions: 3}
TARGETS |= {journal: 2, workspaces: 1}


def try_case(target, seed, folder):
    folder.mkdir()
    try:
        target(random.Random(seed), folder)
    finally:
        shutil.rmtree(folder)
