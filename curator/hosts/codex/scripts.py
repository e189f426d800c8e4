"""The calls that Codex's models wrap in JavaScript, and the results that come back from them."""

import re

from curator.hosts.common.transcripts.events import Called, Returned, parsed
from curator.hosts.common.transcripts.tools import outcome_of

_LONGEST_SCRIPT = 20_000
_SHELL = "exec_command"
_TOOL = re.compile(r"""\btools(?:\.|\[["'])(\w+)""")
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_STRINGS = re.compile(_STRING, re.DOTALL)
_COMMAND = re.compile(rf"""\bcmd["']?\s*:\s*({_STRING})\s*[,}}]""", re.DOTALL)
_HEADER = re.compile(r"Script (\w+)[^\n]*\nWall time [^\n]*\nOutput:\n?")


def call_in(call_id: str, script: str) -> Called:
    """One call for the whole script, since its results come back as one."""
    script = script[:_LONGEST_SCRIPT]
    tools = _TOOL.findall(script)
    commands = _COMMAND.findall(script)
    # A command that the script puts together could be made of any of its strings.
    if len(commands) < tools.count(_SHELL) or any("${" in each for each in commands):
        commands = _STRINGS.findall(script)
    # An MCP tool is known by how the name begins.
    names = sorted(set(tools), key=lambda name: (not name.startswith("mcp_"), name))
    return Called(
        call_id, " ".join(names) or "exec", {"cmd": "\n".join(map(_value, commands)), "input": script}
    )


def result_in(call_id: str, parts: list[str], moment: int) -> Returned:
    """A script's result has a header, and then a part for each thing that it printed."""
    if not parts or not (header := _HEADER.match(parts[0])):
        return Returned(call_id, "\n".join(parts), False, moment)
    printed = (part for part in (parts[0][header.end() :], *parts[1:]) if part not in ("", "{}"))
    outcomes = [outcome_of(Returned(call_id, part, False, moment)) for part in printed]
    has_failed = header[1] == "failed" or any(failed for _, failed in outcomes)
    return Returned(call_id, "\n".join(text for text, _ in outcomes), has_failed, moment)


def _value(literal: str) -> str:
    value = parsed(literal)
    return value if isinstance(value, str) else literal[1:-1].replace("\\n", "\n")
