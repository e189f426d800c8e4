"""Corrections for what a host brings from its own home, another workspace, into every project."""

from datetime import date
from typing import TYPE_CHECKING

from curator.context.prompt.on_reading import files_reached
from curator.context.prompt.serving import serve, serve_unloaded
from curator.service.hooks.request import HookRequest
from curator.service.hooks.starting import untold
from curator.workspace import Workspace
from curator.workspace.discovery import workspace_at

if TYPE_CHECKING:
    from pathlib import Path

    from curator.context.prompt.plan import Addition


def corrections_at_start(request: HookRequest, place: "Path", room: int) -> str:
    if not (home := workspace_at(place)):
        return ""
    served = serve(home, date.today())
    # Every session adds to the evidence for the host's memory, and no hook runs there to notice.
    if served.cache != "warm" or any(file.is_host_maintained for file in home.at_hand):
        request.also_to_refresh.append(home)
    return _told(request, home, served.corrections, room)


def corrections_on_reading(request: HookRequest, place: "Path", paths: list[str], room: int) -> str:
    if not (home := workspace_at(place)) or not (names := files_reached(home, paths)):
        return ""
    return _told(request, home, serve_unloaded(home, names)[0], room)


def _told(request: HookRequest, home: Workspace, corrections: "list[Addition]", room: int) -> str:
    """By their whole paths, since the project has an AGENTS.md too."""
    lines = [each._replace(file=str(home.root / each.file)) for each in corrections]
    return untold(request, lines, {each.file for each in lines}, room)
