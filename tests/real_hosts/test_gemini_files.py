"""What curator says that Gemini CLI loads, beside what it sends."""

import json
from contextlib import closing

import pytest
from builders import Scratch
from drivers import Gemini
from owner import CHANGE, UNRELATED, move_in

from curator.workspace import find_workspace

MEMORY = "../.gemini/tmp/project/memory"
LAYOUTS = {
    "usual": {
        "GEMINI.md": "@./docs/0.md `@./code.md` @stop.md. <!-- @comment.md --> @../outside.md mail@at.md",
        **{f"docs/{hop}.md": f"@{hop + 1}.md" for hop in range(7)},
        **dict.fromkeys(["code.md", "stop.md", "comment.md", "../outside.md", "at.md", "AGENTS.md"], ""),
        **dict.fromkeys(["sub/GEMINI.md", f"{MEMORY}/topic.md", f"{MEMORY}/GEMINI.md"], ""),
        f"{MEMORY}/MEMORY.md": "- A long line of the index.\n" * 2000,
    },
    "other names": {
        ".gemini/settings.json": '// Ours.\n{"context": {"fileName": ["AGENTS.md", "docs/RULES.md"]}}',
        **dict.fromkeys(["GEMINI.md", "AGENTS.md", "docs/RULES.md", "OTHER.md", f"{MEMORY}/GEMINI.md"], ""),
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_gemini_sends_the_files_that_count_as_loaded(layout, installs, tmp_path, monkeypatch):
    files = LAYOUTS[layout]
    marks = {name: f"MARK{at}END" for at, name in enumerate(files) if name.endswith(".md")}
    with closing(Gemini(installs, tmp_path)) as host:
        Scratch(host.root).write({name: f"{text}\n\n{marks.get(name, '')}\n" for name, text in files.items()})
        sent = json.dumps(host.say("Hello."))
    monkeypatch.setenv("HOME", str(host.sandbox.home))
    loaded = find_workspace(host.root).paths_loaded_by("gemini")
    assert loaded == {(host.root / name).resolve() for name, mark in marks.items() if mark in sent}


def test_gemini_still_runs_a_command_and_resumes_with_the_first_prompt(installs, tmp_path):
    """Both fail if the start hook speaks."""
    with closing(Gemini(installs, tmp_path)) as host:
        move_in(host, {12: CHANGE})
        Scratch(host.root).write({".gemini/commands/verse.toml": f'prompt = "{UNRELATED}"\n'})
        host.curator("install", host.name)
        host.say("Hello.")
        host.wait_for_refresh()
        host.new_session()
        for message in ("/verse", "Go on."):
            sent = json.dumps(host.say(message))
            assert UNRELATED in sent
            assert sent.count("curator:corrections:start") == 1
