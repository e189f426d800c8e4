"""A group is told how the agent behaves, and nothing of its owner."""

import json

import pytest
from invoking import run

from curator.context.prompt.serving import serve
from curator.service import prompt

FILES = {
    "SOUL.md": "Be brief.\n",
    "USER.md": "- Ines is allergic to walnuts.\n",
    "MEMORY.md": "- Tea at four.\n",
}


@pytest.mark.parametrize(
    "files",
    [
        FILES,
        {"AGENTS.md": "Be brief.\n", "USER.md": FILES["USER.md"], "memory/MEMORY.md": FILES["MEMORY.md"]},
        {"CLAUDE.md": "Be brief.\n\n@USER.md\n", "USER.md": FILES["USER.md"]},
    ],
)
def test_a_groups_prompt_holds_nothing_of_the_owner(scratch, files):
    scratch.write(files)
    assert "walnuts" in run(scratch, "prompt").stdout
    said = run(scratch, "prompt", "--audience", "group", "--diaries", "--explain", "--format", "json").stdout
    assert "Be brief" in said and "walnuts" not in said and "Tea" not in said


@pytest.mark.parametrize("is_warm", [False, True])
def test_openclaws_own_copy_is_emptied_in_a_group(scratch, is_warm):
    report = prompt.refresh(scratch.write(FILES).root)
    if not is_warm:
        scratch.write({"USER.md": "- Ines keeps bees.\n"})
    served = {
        file.name: (file.content, file.changed)
        for file in serve(report.workspace, report.as_of, "group").files
    }
    assert (served["USER.md"], served["SOUL.md"]) == (("", True), ("Be brief.\n", False))


def test_doctor_says_that_the_host_passes_it_on(scratch):
    setup = json.loads(run(scratch.write(FILES), "doctor", "--format", "json").stdout)["setup"]
    assert "OpenClaw gives USER.md to group chats" in json.dumps(setup)
