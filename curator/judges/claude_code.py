"""Claude Code as the judge."""

import re

from curator.judges.agent import Agent
from curator.judges.judge import Reply, field, text_at, tokens_at
from curator.judges.running import Room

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
    session_variables = ("CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SSE_")

    def _ask(self, room: Room, instructions: str, packet: str) -> Reply:
        system = ["--system-prompt-file", room.write("instructions.md", instructions)]
        outcome = self._run(room, [*_ARGUMENTS, *system, *self._model_option()], packet, _VARIABLES)
        records = outcome.records()
        result = next((each for each in records if field(each, "type") == "result"), None)
        if outcome.status or result is None or field(result, "is_error"):
            raise outcome.failure(self.title, text_at(result, "result") or text_at(result, "errors", 0))
        usage = field(result, "usage")
        return Reply(
            text_at(result, "result"),
            field(result, "stop_reason") == "max_tokens",
            tokens_at(usage, *_INPUT_TOKENS),
            tokens_at(usage, "output_tokens"),
            next(filter(None, (text_at(each, "message", "model") for each in records)), ""),
        )
