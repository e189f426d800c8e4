"""OpenClaw as the judge. It takes a prompt only as an argument, which every local user could read."""

import os
from pathlib import Path

from curator.hosts.common.judges.agent import Agent
from curator.hosts.common.judges.judge import JudgeError, Reply, field, text_at
from curator.hosts.common.judges.process import Room

_LAUNCHER = Path(__file__).with_name("judge_launcher.mjs")
# OpenClaw refuses a blank prompt, so nothing is sent if the launcher does not take.
_ARGUMENTS = ("infer", "model", "run", "--local", "--json", "--prompt", " ")


class OpenClaw(Agent):
    title = "OpenClaw"

    def _ask(self, room: Room, instructions: str, packet: str, *more: str) -> Reply:
        # The variable reaches Node through any shell wrapper, and outlasts a respawn.
        options = f"{os.environ.get('NODE_OPTIONS', '')} --import={_LAUNCHER.as_uri()}".strip()
        arguments = [*_ARGUMENTS, *self._model_option(), *more]
        outcome = self._run(room, arguments, f"{instructions}\n{packet}", {"NODE_OPTIONS": options})
        result = next((each for each in outcome.records() if field(each, "ok") is not None), None)
        if outcome.status or not field(result, "ok"):
            said = text_at(result, "error", "message")
            if "--agent" in said and not more:
                # It has several agents and no default, and has sent nothing.
                return self._ask(room, instructions, packet, "--agent=main")
            if "--prompt" in said:
                raise JudgeError(
                    f"{self.program} does not let curator hand over the notes in private: it runs in a "
                    "container, without Node, or without NODE_OPTIONS. Use verify --export and --import"
                )
            raise outcome.failure(self.title, said)
        model = "/".join(filter(None, [text_at(result, "provider"), text_at(result, "model")]))
        return Reply(text_at(result, "outputs", 0, "text"), model=model)


JUDGE = OpenClaw
