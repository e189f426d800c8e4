"""Gemini CLI's files, transcripts and hooks. tests/real_hosts compares them with the real one."""

import json
from pathlib import Path

import pytest
from builders import Scratch
from hooking import DIARIES, ENTRY, FIX, MEMORY, QUESTION, answer, claude_event, set_users
from invoking import invoke
from recorded_conversation import assert_read_rightly
from transcripts import append_lines, indexed_turns

import curator
from curator.service.prompt import refresh
from curator.workspace import find_workspace

RECORDED = Path(__file__).parents[1] / "recorded"
STORE = ".gemini/tmp/shop"
HEADER = {"sessionId": "earlier", "projectHash": "0", "kind": "main"}
SUMMARY_TAKEN = [{"text": "Got it. Thanks for the additional context!"}]


def started_in(home, root, name="shop"):
    registry = home / ".gemini/projects.json"
    known = json.loads(registry.read_text())["projects"] if registry.exists() else {}
    listed = json.dumps({"projects": known | {str(root): name}})
    Scratch(home / ".gemini").write({"projects.json": listed, f"tmp/{name}/.project_root": str(root)})


@pytest.fixture
def project(scratch, home):
    started_in(home, scratch.root)
    return scratch.commit("2026-02-01", {"GEMINI.md": "# Shop\n"})


def files(root):
    return {file.name: file.loaded for file in find_workspace(root).static}


def message(kind, text, key, **more):
    model = {"model": "m"} if kind == "gemini" and isinstance(text, str) else {}
    return {"id": key, "timestamp": "2026-03-02T12:00:00Z", "type": kind, "content": text, **model, **more}


def chat(home, *records, store=STORE):
    """The host follows each message with a `$set`. A list is a run that it writes at once."""
    path = home / store / "chats/session-1.jsonl"
    runs = (each if isinstance(each, list) else [each] for each in records)
    lines = [line for run in runs for line in (*run, {"$set": {"lastUpdated": ""}})]
    return append_lines(path, lines if path.exists() else [HEADER, *lines])


def spoken(root):
    return [(each.speaker, each.text) for each in indexed_turns(root)]


@pytest.mark.parametrize(("others", "end"), [({}, "\r"), ({"CLAUDE.md": "- One.\n"}, "\n")])
def test_its_files_are_checked_on_a_machine_without_it(scratch, others, end):
    written = others | {"GEMINI.md": f"- Two.{end * 2}@./style.md{end}", "style.md": "- Three.\n"}
    scratch.commit("2026-02-01", written)
    assert files(scratch.root) == dict.fromkeys(written, True)


def test_the_files_of_a_project(project, home):
    project.commit(
        "2026-02-02",
        {
            "GEMINI.md": "\ufeff@./style.md\r\n`@./code.md`\r\n",
            "style.md": "",
            "code.md": "",
            "api/GEMINI.md": "",
        },
    )
    Scratch(home / STORE / "memory").write({"MEMORY.md": "", "mail.md": "", "skills/draft/SKILL.md": ""})
    assert files(project.root) == {
        "GEMINI.md": True,
        "style.md": True,
        "api/GEMINI.md": False,
        f"~/{STORE}/memory/MEMORY.md": True,
        f"~/{STORE}/memory/mail.md": False,
    }
    assert files(home / STORE / "memory") == {"MEMORY.md": True, "mail.md": False}


def test_the_global_file_is_a_private_workspace_wherever_the_home_is(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path / "moved"))
    folder = Scratch(tmp_path / "moved/.gemini").write({"GEMINI.md": "- Tabs.\n"}).root
    assert [(file.host, file.private) for file in find_workspace(folder).static] == [("gemini", True)]
    invoke("install", "gemini")
    [group] = json.loads((folder / "settings.json").read_text())["hooks"]["BeforeAgent"]
    assert group["hooks"][0]["timeout"] == 5000


def test_another_projects_store_is_not_taken(project, home):
    Scratch(home / STORE).write({".project_root": "/elsewhere", "memory/MEMORY.md": "- Theirs.\n"})
    chat(home, message("user", "Theirs.", "1"))
    assert (files(project.root), spoken(project.root)) == ({"GEMINI.md": True}, [])


def test_settings_with_comments_add_names_and_broken_ones_are_reported(project, home):
    project.write({"RULES.md": "- Tabs.\n"})
    Scratch(home).write({".gemini/settings.json": '{ // Mine.\n"context": {"fileName": "RULES.md"}}'})
    assert files(project.root) == {"RULES.md": True, "GEMINI.md": True}
    Scratch(home).write({".gemini/settings.json": '{"context": {'})
    [problem] = find_workspace(project.root).problems
    assert (problem.file, files(project.root)) == ("~/.gemini/settings.json", {"GEMINI.md": True})


def test_a_cloned_project_cannot_name_a_file_outside(project, home):
    Scratch(home).write({"diary.md": "- Private.\n"})
    project.write({".gemini/settings.json": json.dumps({"context": {"fileName": str(home / "diary.md")}})})
    assert files(project.root) == {"GEMINI.md": True}


def test_a_copy_of_agents_md_is_no_duplicate(project):
    project.commit("2026-02-02", {"GEMINI.md": MEMORY, "AGENTS.md": MEMORY})
    assert files(project.root) == {"AGENTS.md": True, "GEMINI.md": True}
    assert [each for each in curator.scan(project.root).findings if each.check == "duplicate"] == []


def test_what_the_real_one_wrote(project):
    assert_read_rightly(project.root, [RECORDED / "gemini.jsonl", RECORDED / "gemini-subagent.jsonl"])


def test_a_rewind_takes_back_turns_that_were_indexed(project, home):
    chat(
        home,
        message("user", "Kept.", "1"),
        message("user", "Mistaken.", "2"),
        message("gemini", "Sure.", "3"),
    )
    assert len(spoken(project.root)) == 3
    chat(home, {"$rewindTo": "2"}, {"$set": {"messages": [message("user", "Instead.", "4")]}})
    assert spoken(project.root) == [("owner", "Kept."), ("owner", "Instead.")]


def test_only_what_the_owner_typed_is_theirs(project, home):
    attached = [
        {"text": "See @a.txt"},
        {"text": "\n--- Content from referenced files ---"},
        {"text": "A file."},
    ]
    echo = "&lt;!-- curator:recall:start --&gt;\nA note.\n&lt;!-- curator:recall:end --&gt;"
    chat(
        home,
        message("user", f"<hook_context>{echo}</hook_context>\n\nHello.", "1"),
        message("user", attached, "2"),
        message("user", "I ran the following shell command:\nls", "3"),
        message("gemini", f"Hi. {echo}", "4"),
        [
            message("user", "A summary.", "5"),
            message("gemini", SUMMARY_TAKEN, "6"),
            message("user", "Hello.", "7"),
        ],
    )
    assert spoken(project.root) == [("owner", "Hello."), ("owner", "See @a.txt"), ("agent", "Hi.")]


def test_sessions_in_a_subfolder_count_and_a_neighbours_do_not(project, home):
    for name, folder in (("api", project.root / "api"), ("next", Path(f"{project.root}-next"))):
        started_in(home, Scratch(folder).root, name)
        chat(home, message("user", f"In {name}.", "1"), store=f".gemini/tmp/{name}")
    assert spoken(project.root) == [("owner", "In api.")]


@pytest.fixture
def fire(project):
    """GEMINI.md only points to the file of another host."""
    project.commit("2026-02-02", {"GEMINI.md": "@CLAUDE.md\n", "CLAUDE.md": MEMORY})
    refresh(project.commit("2026-03-10", DIARIES).root)
    return lambda name, **fields: answer("gemini", claude_event(project.root, name, **fields))


def says(fire, prompt, **fields):
    return (
        fire("BeforeAgent", prompt=prompt, **fields)
        .get("hookSpecificOutput", {})
        .get("additionalContext", "")
    )


def test_corrections_come_once_with_the_first_message_and_hook_text_is_no_question(fire):
    assert fire("SessionStart", source="startup") == {}
    first = says(fire, f"<hook_context>{QUESTION}</hook_context>\n\nHello.")
    assert "2587" in first and FIX not in first
    fire("SessionStart", source="resume")
    second = says(fire, QUESTION)
    assert FIX in second and "2587" not in second


def test_notes_come_back_only_after_a_real_compression(fire, tmp_path):
    path = tmp_path / "chat.jsonl"
    assert FIX in says(fire, QUESTION, transcript_path=str(path))
    assert fire("PreCompress", trigger="auto") == {}
    path.touch()
    assert says(fire, "Go on.", transcript_path=str(path)) == ""
    path.write_bytes((RECORDED / "gemini.jsonl").read_bytes())
    again = says(fire, "Go on.", transcript_path=str(path))
    assert FIX in again and "2587" in again
    assert says(fire, "Go on.", transcript_path=str(path)) == ""


def test_the_gate_denies_a_repeat_in_geminis_words(fire, project):
    set_users('novelty_gate = "block"\n')
    refresh(project.root)
    edit = {
        "file_path": "CLAUDE.md",
        "old_string": "repository.",
        "new_string": f"repository.\n- The {ENTRY}",
    }
    reply = fire("BeforeTool", tool_name="replace", tool_input=edit)
    assert reply["decision"] == "deny" and ENTRY in reply["reason"]
