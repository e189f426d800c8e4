"""Tools for the entries of the memory files."""

from curator.errors import CuratorError
from curator.mcp.tools.envelope import Item, Reply, pieces
from curator.mcp.tools.review import ENTRY, finding_row
from curator.mcp.tools.tool import Text, Tool
from curator.service import agent
from curator.service.results import Assessment, Workspace
from curator.service.scan import scan
from curator.service.schema import assessment_data, citations_data
from curator.service.source_lines import host_fits
from curator.text.plain import shorten

_LONGEST_ROW = 200


def _list(workspace: Workspace, file: str, words: str) -> Reply:
    report = scan(workspace.root)
    if file and file not in report.documents:
        raise CuratorError(f"That is not a memory file. They are {', '.join(report.documents)}.")
    rows = []
    for each in report.entries:
        entry = each.claim.entry
        text = " ".join((*entry.context, entry.body)).casefold()
        if file in ("", entry.file) and all(word in text for word in words.casefold().split()):
            row = _facts(each, "id", "file", "lines", "verdict", "staleness")
            rows.append({**row, "reads": each.verdict_label, "text": shorten(entry.body, _LONGEST_ROW)})
    return Reply("The entries, in file order." if rows else "No entry matches.", rows)


def _show(workspace: Workspace, id: str) -> Reply:
    report = scan(workspace.root)
    assessed = agent.assessment_of(report, id)
    entry = assessed.claim.entry
    facts = _facts(assessed, "id", "file", "lines", "kind", "written", "verdict", "staleness", "decay")
    items: list[Item] = [
        {"entry": {**facts, "pinned": entry.id in report.pinned}},
        *pieces("text", entry.text),
        *({"finding": finding_row(found)} for found in report.findings if found.entry is entry),
        *({"evidence": cited} for cited in citations_data(assessed.verdict.evidence)),
    ]
    verdict = f"{assessed.verdict_label} ({assessed.verdict_reason})"
    return Reply(f"The entry at {entry.file}:{entry.first}: {verdict}.", items)


def _record(workspace: Workspace, text: str, target: str, section: str) -> Reply:
    outcome, earlier = agent.record(scan(workspace.root), text, role=target, section=section)
    if outcome is None:
        advice = "Nothing was written: the memory holds this already. To change it, propose a new wording."
        return Reply(advice, citations_data(earlier), ok=False)
    summary = f"Recorded in {outcome.file}. The owner can take it back: curator undo {outcome.operation}"
    if (fit := host_fits(workspace).get(outcome.file)) and fit.cut:
        summary += ". The file is over its host's limit, so part of it is not loaded"
    return Reply(f"{summary}.", [{"file": outcome.file, "operation": outcome.operation}])


def _facts(assessed: Assessment, *keys: str) -> Item:
    data = assessment_data(assessed)
    return {key: data[key] for key in keys}


TOOLS = (
    Tool(
        "memory_list",
        "List memory entries",
        "List the entries of the memory files, each with its id, the record's verdict on it, and its "
        "staleness from 0 to 1. Use it to find an entry.",
        _list,
        {
            "file": Text("Only this file, such as MEMORY.md.", 1000, ""),
            "words": Text("Only entries that hold all of these words.", 200, ""),
        },
    ),
    Tool(
        "memory_show",
        "Check a memory entry",
        "Show one entry in full, with its findings and the notes that support or contradict it. Use it "
        "before you rely on an entry that may be out of date.",
        _show,
        {"id": ENTRY},
    ),
    Tool(
        "memory_record",
        "Record a new memory",
        "Add one lasting fact, rule or preference to long-term memory. It writes to the file, and the owner "
        "can undo it. What the memory already holds is refused, and so is a credential.",
        _record,
        {
            "text": Text("One statement that makes sense alone, with dates written out.", 600),
            "target": Text(
                "MEMORY.md, or USER.md for facts about the owner.", 0, "memory", ("memory", "user")
            ),
            "section": Text(
                "The heading that it goes under, in a file with headings.", 100, agent.USUAL_SECTION
            ),
        },
        writes=True,
    ),
)
