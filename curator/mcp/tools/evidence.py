"""Tools for the raw record: diaries, notes and past conversations."""

from curator.errors import CuratorError
from curator.mcp.tools.envelope import Reply, pieces
from curator.mcp.tools.tool import Number, Text, Tool
from curator.service.recall import novelty
from curator.service.results import Citation, Workspace
from curator.service.scan import scan, search
from curator.service.schema import citations_data
from curator.service.source_lines import NEIGHBOURS, SourceLines

_MOST_RESULTS = 30


def _search(workspace: Workspace, query: str) -> Reply:
    found = search(query, workspace.root, limit=_MOST_RESULTS)
    summary = "Best match first. A match may be chance, so read it." if found else "Nothing matches."
    return Reply(summary, citations_data(found))


def _read(workspace: Workspace, file: str, line: int, count: int) -> Reply:
    if workspace.file(file) is None:
        raise CuratorError("That is not a diary, note or memory file of this workspace.")
    place = Citation(file, (line, line + count - 1), "", None)
    lines = SourceLines(scan(workspace.root)).surroundings([place])[place]
    if not lines:
        return Reply(f"{file} has no text at line {line}.")
    items = [piece for number, text in lines for piece in pieces("text", text, line=number)]
    return Reply(f"Lines {lines[0][0]} to {lines[-1][0]} of {file}, without the blank ones.", items)


def _novelty(workspace: Workspace, claim: str) -> Reply:
    earlier = novelty(claim, workspace.root)
    return Reply("This is not new." if earlier else "This is new.", citations_data(earlier))


TOOLS = (
    Tool(
        "evidence_search",
        "Search the record",
        "Search the diaries, notes and past conversations for dated quotes. Use it to learn how something "
        "was done, decided or fixed before.",
        _search,
        {"query": Text("A question or some words. Names and error messages work best.", 500)},
    ),
    Tool(
        "evidence_read",
        "Read around a quote",
        f"Read lines of a diary, note or memory file, with {NEIGHBOURS} more on each side. Use it for the "
        "context of a quote. It cannot read conversations.",
        _read,
        {
            "file": Text("The `file` of a quote.", 1000),
            "line": Number("The first line.", 1, 10_000_000, 1),
            "count": Number("How many lines.", 1, 200, 10),
        },
    ),
    Tool(
        "evidence_novelty",
        "Check whether a claim is new",
        "Find where the memory or the record already makes a claim; no items means that it is new. Use it "
        "before you report something as a discovery.",
        _novelty,
        {"claim": Text("One statement.", 1000)},
    ),
)
