"""A model's second opinion on the entries that rules cannot settle."""

import os
from collections.abc import Collection
from pathlib import Path

from curator.errors import CuratorError
from curator.evidence.indexing import Progress
from curator.judging.judges import Command, Endpoint, Judge
from curator.judging.verifying import Summary, ask, due_packets, export_text, take_answers
from curator.scanning.report import Report
from curator.settings import model_address, user_settings_path
from curator.workspace import Workspace

__all__ = ["Judge", "Summary", "configured_judge", "due_packets", "export_text", "take_answers", "verify"]


def configured_judge(
    workspace: Workspace, model_url: str | None = None, model: str | None = None
) -> Judge | None:
    """None until the owner has set one up. The arguments win over the user's settings."""
    settings = workspace.settings
    url, name = model_url or settings.model_url, model or settings.model
    if not url and settings.model_command:
        words = settings.model_command
        return Command(words, name or Path(words[0]).name, settings.model_timeout)
    if not url:
        if model:
            raise CuratorError(f"--model needs --model-url, or model_url in {user_settings_path()}")
        return None
    try:
        model_address(url)
    except ValueError as error:
        raise CuratorError(f"--model-url {error}") from error
    if not name:
        raise CuratorError(f"name the model with --model, or as model in {user_settings_path()}")
    # The key belongs to the address in the settings, and is not shown to another one.
    variable = settings.model_key_env if settings.model_url in ("", url) else ""
    key = os.environ.get(variable, "").strip() if variable else ""
    if not (key.isascii() and key.isprintable()):
        raise CuratorError(f"${variable} holds characters that no API key has")
    return Endpoint(url, name, settings.model_timeout, settings.model_tokens, key)


def verify(
    report: Report,
    judge: Judge,
    *,
    limit: int | None = None,
    files: Collection[str] = (),
    progress: Progress | None = None,
) -> Summary:
    """Ask about the entries that are due, and keep the answers that pass. The next scan shows them.

    A model that fails on the way raises nothing: see `Summary.error`. `Summary.data()` is for JSON.
    """
    return ask(report, judge, due_packets(report, judge.name, limit, files), progress)
