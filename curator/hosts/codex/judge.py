"""Codex as the judge. It gets a home of its own, since it always sends the AGENTS.md of the owner's."""

import json
import os
import re
import tomllib
from pathlib import Path

import tomlkit

from curator.hosts.common.judges.agent import Agent
from curator.hosts.common.judges.judge import JudgeError, Reply, field, text_at, tokens_at
from curator.hosts.common.judges.process import Room

_ARGUMENTS = (
    "exec",
    "--ephemeral",
    "--json",
    "--ignore-rules",
    "--skip-git-repo-check",
    "--sandbox=read-only",
)
# Stands in for Codex's own instructions, which it sends twice.
_ROLE = "Follow the developer's instructions."
_LINKED = ("auth.json", "auth.lock", ".env")
# Of the owner's settings, those that say which model answers, where, and under which login.
_CARRIED = (
    *("model", "model_provider", "model_providers", "model_reasoning_effort", "model_context_window"),
    *("openai_base_url", "chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id"),
    *("analytics", "feedback"),
)
_FEATURES = (
    *("hooks", "memories", "plugins", "apps", "shell_tool", "unified_exec", "view_image", "multi_agent"),
    *("goals", "image_generation", "sleep_tool", "tool_suggest", "browser_use", "computer_use"),
    *("shell_snapshot", "daemon_auto_start", "unbounded_connection_retries"),
)
_SETTINGS = {
    "project_doc_max_bytes": 0,
    "include_permissions_instructions": False,
    "include_environment_context": False,
    "approval_policy": "never",
    "web_search": "disabled",
    "skills": {"include_instructions": False},
    "agents": {"enabled": False},
    "tools": {"experimental_request_user_input": {"enabled": False}},
    "features": dict.fromkeys(_FEATURES, False),
}
# The catalogue gives a model tools that no setting takes away.
_NO_TOOLS: dict[str, object] = {
    **dict.fromkeys(["tool_mode", "multi_agent_version", "apply_patch_tool_type"]),
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}


class Codex(Agent):
    title = "Codex"
    mention = re.compile(r"\$(?=[\w-]*[A-Za-z])|(?<=\[)@")
    session_variables = ("CODEX_THREAD_ID", "CODEX_SQLITE_HOME", "CODEX_EXEC_SERVER")

    def _ask(self, room: Room, instructions: str, packet: str) -> Reply:
        owners = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").absolute()
        variables = {"CODEX_HOME": str(room.folder)}
        settings = _carried_settings(owners) | _SETTINGS
        settings["model_catalog_json"] = room.write("models.json", self._catalogue(room, variables))
        settings["model_instructions_file"] = room.write("instructions.md", _ROLE)
        settings["developer_instructions"] = instructions
        room.write("config.toml", tomlkit.dumps(settings))
        for name in _LINKED if owners.is_dir() else ():
            # Not a copy: a token that Codex renews must reach the owner's file.
            (room.folder / name).symlink_to(owners / name)
        outcome = self._run(room, [*_ARGUMENTS, *self._model_option(), "-"], packet, variables)
        records = outcome.records()
        last = {text_at(each, "type"): each for each in records}
        model = self.model or text_at(settings, "model")
        if outcome.status or "turn.completed" not in last:
            said = text_at(last, "turn.failed", "error", "message") or text_at(last, "error", "message")
            if "max_output_tokens" in said:
                return Reply("", is_cut_off=True, model=model)
            raise outcome.failure(self.title, said)
        items = [field(each, "item") for each in records if field(each, "type") == "item.completed"]
        text = "\n".join(text_at(item, "text") for item in items if field(item, "type") == "agent_message")
        usage = field(last, "turn.completed", "usage")
        return Reply(text, False, tokens_at(usage, "input_tokens"), tokens_at(usage, "output_tokens"), model)

    def _catalogue(self, room: Room, variables: dict[str, str]) -> str:
        outcome = self._run(room, ["debug", "models", "--bundled"], "", variables)
        models = field(outcome.records(), 0, "models")
        if not isinstance(models, list) or not all(isinstance(model, dict) for model in models):
            raise JudgeError(
                f"curator cannot switch off this Codex's tools without its list of models "
                f"({outcome.failure(self.title)}). Update Codex, or use verify --export and --import"
            )
        return json.dumps({"models": [model | _NO_TOOLS for model in models]})


def _carried_settings(home: Path) -> dict[str, object]:
    path = home / "config.toml"
    try:
        settings = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise JudgeError(f"{path} cannot be read: {error}") from error
    if isinstance(profile := field(settings, "profiles", text_at(settings, "profile")), dict):
        settings |= profile
    if (
        settings.get("cli_auth_credentials_store") in ("keyring", "auto")
        and not (home / "auth.json").exists()
    ):
        raise JudgeError(
            "Codex keeps its login in the keyring, where it works only together with your AGENTS.md. Set "
            f'cli_auth_credentials_store = "file" in {path} and log in again, or use verify --export'
        )
    return {name: settings[name] for name in _CARRIED if name in settings}


JUDGE = Codex
