"""Runs under Hermes's own Python, and imports nothing of curator. A request comes in and a result goes out.

Hermes's command line would show the prompt to every local user, and save the conversation.
"""

import json
import logging
import sys
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any


def answer(instructions: str, packet: str, model: str) -> dict[str, Any]:
    # Its log would keep the start of the packet.
    logging.disable(logging.CRITICAL)
    # Importing this selects the active profile and loads its keys.
    import_module("hermes_cli.main")
    chosen = import_module("hermes_cli.config").load_config().get("model") or {}
    usual = chosen if isinstance(chosen, str) else chosen.get("default") or chosen.get("model")
    model = model or usual or ""
    login = import_module("hermes_cli.runtime_provider").resolve_runtime_provider(target_model=model or None)
    if login.get("api_mode") == "codex_app_server" or login.get("command"):
        return {
            "error": "its model is another agent, which keeps its tools. Use that one, or verify --export"
        }
    agent = import_module("run_agent").AIAgent(
        **{
            name: login.get(name)
            for name in ("api_key", "base_url", "provider", "api_mode", "credential_pool")
        },
        model=model,
        enabled_toolsets=[],
        skip_context_files=True,
        skip_memory=True,
        session_db=None,
        quiet_mode=True,
    )
    agent.tools, agent.valid_tool_names = [], set()
    agent.compression_enabled = False
    # Where it dumps a request that failed.
    agent.logs_dir = Path.cwd()
    result = agent.run_conversation(packet, system_message=instructions)
    names = ("final_response", "error", "failed", "partial", "model", "prompt_tokens", "completion_tokens")
    return {name: result.get(name) for name in names}


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        try:
            outcome = answer(**json.load(sys.stdin))
        except Exception as error:
            outcome = {"error": str(error) or repr(error)}
    print(json.dumps(outcome, default=str), flush=True)
