"""Hermes as the judge, through a launcher under its own Python."""

import json
import re
from dataclasses import replace
from pathlib import Path

from curator.hosts.common.judges.agent import Agent
from curator.hosts.common.judges.judge import JudgeError, Reply, field, text_at, tokens_at
from curator.hosts.common.judges.process import Room

_LAUNCHER = Path(__file__).with_name("judge_launcher.py")
_WRAPPED = re.compile(r"""^exec +["']?(/[^"'\n]+?)["']? +"\$@\"""", re.MULTILINE)


class Hermes(Agent):
    title = "Hermes"
    session_variables = ("HERMES_SESSION_", "HERMES_KANBAN_", "HERMES_DUMP_", "PYTHONPATH", "PYTHONHOME")

    def _ask(self, room: Room, instructions: str, packet: str) -> Reply:
        python, *options = self._python()
        request = json.dumps({"instructions": instructions, "packet": packet, "model": self.model})
        # -P keeps the launcher's neighbours from hiding Hermes's modules. Safe mode: no hook, plugin or MCP.
        arguments, variables = [*options, "-P", str(_LAUNCHER)], {"HERMES_SAFE_MODE": "1"}
        outcome = replace(self, program=Path(python))._run(room, arguments, request, variables)
        result = field(outcome.records(), -1)
        text, error = text_at(result, "final_response"), text_at(result, "error")
        is_cut_off = bool(field(result, "partial"))
        if not is_cut_off and (result is None or error or field(result, "failed")):
            raise outcome.failure(self.title, error or text)
        tokens = tokens_at(result, "prompt_tokens"), tokens_at(result, "completion_tokens")
        return Reply(text, is_cut_off, *tokens, text_at(result, "model"))

    def _python(self) -> list[str]:
        script = self.program
        # Hermes's installer puts a shell wrapper in front of the script.
        if wrapped := _WRAPPED.search(_start_of(script)):
            script = Path(wrapped[1])
        script = script.resolve()
        if (script.parent.parent / "pyvenv.cfg").exists():
            return [str(script.with_name("python"))]
        if line := re.match(r"#!(.*python.*)", _start_of(script)):
            return line[1].split()
        raise JudgeError(
            f"curator cannot tell which Python runs {self.program}, and Hermes's command line would show "
            "the notes to others. Start `hermes proxy` and give its address to --model-url, or use --export"
        )


def _start_of(script: Path) -> str:
    with script.open(encoding="utf-8", errors="replace") as file:
        return file.read(4096)


JUDGE = Hermes
