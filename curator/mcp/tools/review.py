"""Tools for the owner's queue of findings. None of them accepts, rejects, snoozes or pins."""

from curator.errors import CuratorError
from curator.mcp.tools.envelope import Item, Reply, pieces
from curator.mcp.tools.tool import Text, Tool
from curator.service import agent
from curator.service.results import CHECKS, Finding, Workspace
from curator.service.scan import scan
from curator.service.schema import citations_data, finding_data

ENTRY = Text("The id of an entry or of a finding, or a place such as MEMORY.md:12.", 1000)


def finding_row(finding: Finding) -> Item:
    data = finding_data(finding)
    return {key: data[key] for key in ("id", "check", "file", "lines", "confidence", "message")}


def _list(workspace: Workspace, check: str) -> Reply:
    rows = [finding_row(found) for found in scan(workspace.root).queue if check in ("all", found.check)]
    return Reply("What waits for the owner, in the queue's order." if rows else "Nothing is waiting.", rows)


def _show(workspace: Workspace, id: str) -> Reply:
    report = scan(workspace.root)
    known = {each.finding.id: (each.finding, f"set aside ({each.why})") for each in report.set_aside}
    known |= {found.id: (found, "waiting for the owner") for found in (*report.findings, *report.queue)}
    if id not in known:
        raise CuratorError("No finding has this id now. It may have been applied, or its entry has changed.")
    finding, state = known[id]
    items: list[Item] = [{"finding": finding_row(finding)}, *pieces("text", finding.text)]
    if finding.fix:
        items += [{"action": finding.fix.action}, *pieces("new_text", finding.fix.text)]
    items += [{"evidence": cited} for cited in citations_data(finding.evidence)]
    return Reply(f"The finding is {state}.", items)


def _propose(workspace: Workspace, id: str, reason: str, action: str, text: str) -> Reply:
    if (action == "update") != bool(text):
        raise CuratorError("Give `text` to update an entry, and none to archive it.")
    finding = agent.propose(scan(workspace.root), id, text, reason)
    summary = f"Nothing has changed yet. The owner will meet this as the finding {finding.id}."
    return Reply(summary, [finding_row(finding)])


TOOLS = (
    Tool(
        "review_list",
        "List findings",
        "List the faults found in the memory that wait for the owner: entries that are outdated, in "
        "conflict, repeated and so on.",
        _list,
        {"check": Text("Only the findings of this check.", default="all", choices=("all", *CHECKS))},
    ),
    Tool(
        "review_show",
        "Show a finding",
        "Show one finding with its entry, its fix and its evidence.",
        _show,
        {"id": Text("The id of a finding.", 8)},
    ),
    Tool(
        "review_propose",
        "Propose a change",
        "Propose a new wording for an entry, or to archive it, whether or not it has a finding. This adds "
        "to the owner's queue and changes no memory: only the owner can accept it.",
        _propose,
        {
            "id": ENTRY,
            "reason": Text("Why, in a sentence for the owner. Name your source.", 300),
            "action": Text(
                "What should become of the entry.", default="update", choices=("update", "archive")
            ),
            "text": Text("For an update, the whole new text of the entry.", 2000, ""),
        },
        writes=True,
    ),
)
