"""Claude Code as the judge."""

import re

from curator.hosts.common.judges.agent import Agent
from curator.hosts.common.judges.judge import Reply, field, text_at, tokens_at
from curator.hosts.common.judges.process import Room

# `--bare` would do much the same, but drops a subscription's login.
_ARGUMENTS = (
    *("--print", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands"),
    *("--no-session-persistence", "--output-format", "stream-json", "--verbose"),
)
_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "2"}
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class ClaudeCode(Agent):
    title = "Claude Code"
    mention = re.compile(r"(?<![A-Za-z0-9])@")
    session_variables = (
        *("CLAUDECODE", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_"),
        *("CLAUDE_CODE_SESSION_", "CLAUDE_CODE_CHILD_", "CLAUDE_CODE_MESSAGING_", "CLAUDE_CODE_STARTER_"),
    )

    def _ask(self, room: Room, instructions: str, packet: str) -> Reply:
        system = ["--system-prompt-file", room.write("instructions.md", instructions)]
        variables = _VARIABLES | {"CLAUDE_CODE_TMPDIR": str(room.folder)}
        outcome = self._run(room, [*_ARGUMENTS, *system, *self._model_option()], packet, variables)
        records = outcome.records()
        last = {text_at(each, "type"): each for each in records}
        result = last.get("result")
        is_too_long = field(last, "assistant", "error") == "max_output_tokens"
        if not is_too_long and (outcome.status or result is None or field(result, "is_error")):
            raise outcome.failure(self.title, text_at(result, "result") or text_at(result, "errors", 0))
        # At the length limit Claude Code tells the model to go on, and the result is only the last piece.
        is_cut_off = is_too_long or "user" in last or field(result, "stop_reason") == "max_tokens"
        usage = field(result, "usage")
        return Reply(
            "" if is_too_long else text_at(result, "result"),
            is_cut_off,
            tokens_at(usage, *_INPUT_TOKENS),
            tokens_at(usage, "output_tokens"),
            next(filter(None, (text_at(each, "message", "model") for each in records)), ""),
        )


JUDGE = ClaudeCode
