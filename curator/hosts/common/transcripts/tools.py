"""What a tool call is for, and what its result says."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Literal

from curator.hosts.common.json_values import Data, list_in, table_in, tables_in, text_in
from curator.hosts.common.transcripts.events import Called, Returned, table_of

Use = Literal["search", "echo", "fetched", "change", "tool"]
"""A search is the agent's look-up in its memory. Like an echo, it returns nothing new."""

_SEARCHES = ("memory_search", "session_search", "memory_recall", "evidence_search")
_ECHOES = (
    *("memory", "task", "agent", "skill", "skill_view", "skills_list", "toolsearch", "tool_search"),
    *("tool_describe", "todowrite", "todo", "update_plan", "delegate_task", "sessions_history"),
    *("sessions_list", "sessions_search", "sessions_spawn", "exitplanmode", "taskoutput"),
    *("invoke_agent", "complete_task", "activate_skill", "write_todos", "update_topic", "exit_plan_mode"),
)
_READS = ("read", "grep", "glob", "read_file", "grep_search")
_CHANGES = (
    *("write", "edit", "multiedit", "notebookedit", "write_file", "edit_file", "patch", "apply_patch"),
    "replace",
)
_OUTSIDE = re.compile(r"web|fetch|browser|crawl|scrape|mail|^mcp_|mcp_resource|x_search")
_DOWNLOAD = re.compile(r"\b(?:curl|wget|xh|lynx|w3m|himalaya|gh (?:api|issue|pr view))\b|\bhttps? ")
_LOOKING = re.compile(r"\b(?:cat|grep|rg|head|tail)\b")
_PLACES = (
    "command",
    "cmd",
    "file_path",
    "path",
    "target_file",
    "url",
    "urls",
    "pattern",
    "query",
    "glob",
    "dir_path",
    "include",
    "input",
)
_FILES = (
    "MEMORY",
    "USER",
    "SOUL",
    "IDENTITY",
    "AGENTS",
    "AGENTS.override",
    "CLAUDE",
    "CLAUDE.local",
    "GEMINI",
    "TOOLS",
    "DREAMS",
)
_FOLDERS = (
    r"(?<![\w-])memor(?:y|ies)/|\.claude/(?:projects|rules)|\.openclaw/agents|\.hermes/(?:state\.db|sessions)"
    r"|\.codex/sessions|\.gemini/tmp|\.curator/|curator-archive"
)
_MEMORY_AS_ARGUMENT = re.compile(r"(?:^|[\s/])memor(?:y|ies)[\"']?(?:\s|$)")
_RUNS_CURATOR = re.compile(r"(?m)(?:^|[;&|(]|\bbin/|-m|\brun|\buvx|-l?c) {0,9}(?:memory-)?curator(?:\s|$)")
_AUTO_MEMORY = r"\.(?:claude/projects|gemini/tmp)/[^/\s]{1,500}/memory\b"
_LONGEST_READ = 20_000
_NOTHING = ("No matches found", "No files found")
_EXIT_CODE = re.compile(r"(?m)^(?:Exit code:?|Process exited with code) -?[1-9]")
_OUTSIDE_TEXT = re.compile(
    r"<<<EXTERNAL_UNTRUSTED_CONTENT[^>\n]{0,80}>>>(?:\s{0,9}Source: [^\n]{0,80}\n---)?"
)


class Tools:
    """For a workspace whose memory is in these files."""

    def __init__(self, files: Iterable[Path] = (), searched: Path | None = None) -> None:
        """`searched` is the folder in which a read counts as a search, for a host with no search tool."""
        names = {*(f"{name}.md" for name in _FILES), *(PurePath(file).name for file in files)}
        self._memory = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, sorted(names)))})|{_FOLDERS}")
        self._searched = re.compile(_AUTO_MEMORY + (f"|{re.escape(str(searched))}" if searched else ""))

    def use_of(self, call: Called) -> Use:
        tool, command = call.tool.lower(), _argument(call.arguments, "command", "cmd")
        places = "\n".join(_argument(call.arguments, key) for key in _PLACES)
        is_look = tool in _READS or bool(_LOOKING.search(command) and ">" not in command.replace("2>", ""))
        if tool.endswith(_SEARCHES) or (is_look and self._searched.search(places)):
            return "search"
        is_memory_tool = tool in _ECHOES or "curator" in tool or "memory" in tool
        is_memory_folder = _MEMORY_AS_ARGUMENT.search(_argument(call.arguments, "path") or command * is_look)
        if is_memory_tool or is_memory_folder or self.names_memory(places) or _RUNS_CURATOR.search(command):
            return "echo"
        if _OUTSIDE.search(tool) or _DOWNLOAD.search(command):
            return "fetched"
        return "change" if tool in _CHANGES else "tool"

    def names_memory(self, text: str) -> bool:
        return bool(self._memory.search(text))


def label_of(call: Called) -> str:
    """The command, or the tool and what it was aimed at."""
    aim = next(filter(None, (_argument(call.arguments, key) for key in _PLACES[2:-1])), "")
    return _argument(call.arguments, "command", "cmd") or f"{call.tool} {aim}".strip()


def outcome_of(result: Returned) -> tuple[str, bool]:
    """The result without its wrapping, and whether the call failed."""
    text, has_failed = result.text, result.has_failed
    if text.startswith("{") and (table := table_of(text)):
        error = text_in(table, "error")
        code = table.get("exit_code") or table_in(table, "metadata").get("exit_code")
        has_failed = has_failed or bool(error or code) or table.get("success") is False
        parts = (text_in(part, "output", "content", "text") for part in (table, *tables_in(table, "results")))
        # A command that printed nothing has only its wrapping.
        text = "\n".join(filter(None, [*parts, error])) or ("" if "output" in table else text)
    else:
        has_failed = has_failed or text.startswith("Error: ") or bool(_EXIT_CODE.search(text[:200]))
    if opening := _OUTSIDE_TEXT.search(text):
        text = text[opening.end() :].partition("<<<END_EXTERNAL_UNTRUSTED_CONTENT")[0]
    return text, has_failed


def found_nothing(result: Returned) -> bool:
    text, has_failed = outcome_of(result)
    is_blank = not text.strip() or text.startswith(_NOTHING)
    return has_failed or is_blank or table_of(result.text).get("results") == []


def _argument(arguments: Data, *keys: str) -> str:
    words = (word for key in keys for word in list_in(arguments, key) if isinstance(word, str))
    return (text_in(arguments, *keys) or " ".join(words))[:_LONGEST_READ]
