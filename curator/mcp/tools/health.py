"""The tool for the state of the memory as a whole."""

from collections import Counter
from dataclasses import asdict

from curator.mcp.tools.envelope import Item, Reply
from curator.mcp.tools.tool import Tool
from curator.service.background.status import run_state_of
from curator.service.doctor.report import examine
from curator.service.results import Workspace
from curator.service.scan import scan


def _check(workspace: Workspace) -> Reply:
    report = scan(workspace.root)
    health = examine(report)
    waiting = Counter(found.check for found in report.queue)
    items: list[Item] = [{"entries": len(report.entries), "waiting": waiting}]
    runs = run_state_of(workspace)
    items.append({"last_run": runs.last_status or None, "runs_overdue": runs.is_overdue})
    for file in health.forecast.files:
        size = {"file": file.name, "size": file.size, "limit": file.limit, "unit": file.unit}
        items.append(size | {"passes_limit": file.passes and file.passes.isoformat()})
    items += [asdict(item) for item in health.setup if item.status != "ok"]
    problems = sum(item.status == "problem" for item in health.setup)
    return Reply(f"Findings waiting: {waiting.total()}. Problems in the set-up: {problems}.", items)


TOOLS = (
    Tool(
        "health_check",
        "Check the memory's health",
        "Say how many findings wait, how near each memory file is to its host's limit, and what is wrong "
        "with the set-up. The commands that it gives are for the owner.",
        _check,
        {},
    ),
)
