"""Claude Code: a JSONL file for each session, most of whose rows are not conversation."""

import re
from collections.abc import Iterator

from curator.hosts.common.json_values import Data, table_in, tables_in, text_in, words_in
from curator.hosts.common.transcripts.events import Called, Event, Returned, Said, Skipped, moment_of
from curator.hosts.common.transcripts.lines import Dialect

_BOOKKEEPING = (
    *("api-request", "queue-operation", "last-prompt", "tools-used", "call-started", "cost-state"),
    *("atis-latch", "mode", "permission-mode", "system", "summary", "progress", "file-history"),
    *("custom-title", "ai-title", "tag", "agent-", "pr-link", "worktree-state", "content-replacement"),
)
_NOT_SPEECH = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")
_REFUSAL = "The user doesn't want to"
_REASON = re.compile(r"(?s)the user said:\s(.*)")


def _recognises(row: Data) -> bool:
    is_turn = row.get("type") in ("user", "assistant") and isinstance(row.get("message"), dict)
    return is_turn or (row.get("type") in ("attachment", "system") and "sessionId" in row and "cwd" in row)


def _read(row: Data) -> Iterator[Event]:
    kind, moment = text_in(row, "type"), moment_of(row.get("timestamp"))
    if kind == "attachment":
        # What the owner types while the agent works. Other attachments repeat the memory and the hooks.
        queued = table_in(row, "attachment")
        if queued.get("type") == "queued_command" and queued.get("commandMode") == "prompt":
            yield from _prompt({**row, **queued}, words_in(queued, "prompt"), moment)
    elif kind not in ("user", "assistant"):
        yield from [] if kind.startswith(_BOOKKEEPING) else [Skipped.UNKNOWN]
    elif not (message := table_in(row, "message")):
        yield Skipped.UNKNOWN
    elif any(row.get(flag) for flag in _NOT_SPEECH) or message.get("model") == "<synthetic>":
        return
    elif kind == "assistant":
        yield Said("agent", words_in(message, "content"), moment)
        for block in tables_in(message, "content"):
            if block.get("type") == "tool_use":
                yield Called(text_in(block, "id"), text_in(block, "name"), table_in(block, "input"))
    elif results := [block for block in tables_in(message, "content") if block.get("type") == "tool_result"]:
        for block in results:
            yield from _result(block, moment)
    else:
        yield from _prompt(row, words_in(message, "content"), moment)


def _prompt(row: Data, text: str, moment: int) -> Iterator[Event]:
    """In a side chain it is the agent that briefs a subagent."""
    is_program = row.get("isSidechain") or row.get("isMeta") or row.get("promptSource") == "system"
    if not is_program and not text.startswith("[Request interrupted"):
        yield Said("owner", text, moment)


def _result(block: Data, moment: int) -> Iterator[Event]:
    text, has_failed = words_in(block, "content"), block.get("is_error") is True
    if not (has_failed and text.startswith(_REFUSAL)):
        yield Returned(text_in(block, "tool_use_id"), text, has_failed, moment)
    elif reason := _REASON.search(text):
        yield Said("owner", reason[1], moment)


def version_in(row: Data) -> str:
    return text_in(row, "version")


DIALECT = Dialect(_recognises, _read, lambda row: (text_in(row, "sessionId"), text_in(row, "cwd")))
