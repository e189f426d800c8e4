"""Build what the agent is given at the start of a session."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from curator import system
from curator.checks._origins import keep_origins
from curator.checks.scan.scanner import scan, with_index
from curator.context.prompt.building import (
    Inputs,
    Prompt,
    PromptEntry,
    PromptFile,
    build_prompt,
    inputs_of,
    leave_plan,
)
from curator.context.prompt.plan import Audience
from curator.context.recall.calibration import current_calibration
from curator.corvin.report import Report
from curator.errors import CuratorError
from curator.hosts.common.reach import real
from curator.retrieval.known_credentials import copy_to_journal
from curator.service.scan import Folder, open_workspace
from curator.service.schema import SCHEMA
from curator.text.credentials import MASK
from curator.workspace import Workspace
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.snapshots import take_snapshots
from curator.workspace.journal.views import note_view

__all__ = ["Audience", "Prompt", "PromptEntry", "PromptFile", "build", "prompt_data", "refresh", "write"]


def build(
    report: Report, *, audience: Audience = "private", memory_chars: int | None = None, diaries: bool = False
) -> Prompt:
    """The static layer under the host's limits. `memory_chars` replaces the limit of the memory file."""
    prompt = build_prompt(report, audience, memory_chars, diaries)
    _guard_against_writing_back(report.workspace, prompt)
    return prompt


def refresh(workspace: Workspace | Folder = None, *, as_of: date | None = None) -> Report:
    """Leave in the cache all that the hooks need: the index, the plan and recall's threshold."""
    found = workspace if isinstance(workspace, Workspace) else open_workspace(workspace)
    day = as_of or date.today()
    _keep_copies(found)
    inputs = inputs_of(found)
    report = scan(found, day)
    leave_for_hooks(report, inputs)
    return report


def leave_for_hooks(report: Report, inputs: Inputs) -> None:
    """`inputs` must have been taken before the scan."""
    workspace = report.workspace
    copy_to_journal(workspace)
    with suppress(JournalError, OSError):
        keep_origins(workspace, report.known_credentials)
    leave_plan(report, inputs)
    _guard_against_writing_back(workspace, build_prompt(report, "private", None, False))
    with_index(workspace, report.as_of, lambda index: current_calibration(index, workspace.cache_dir))


def write(workspace: Workspace, text: str, output: Path) -> None:
    """Replace `output` in one step, readable by its owner alone. It cannot be a file of the memory."""
    target = real(output.expanduser())
    if any(file.path == target for file in workspace.static) or _is_note(workspace, target):
        raise CuratorError(
            f"{output} would be read as memory; write the prompt elsewhere, or to a .txt file."
        )
    if target.exists() and not target.is_file():
        raise CuratorError(f"{output} is not a regular file.")
    # An agent is about to get a view, and may write it back.
    _keep_copies(workspace)
    try:
        system.replace_file(target, text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise CuratorError(f"{output} cannot be written: {error.strerror}") from error


def prompt_data(prompt: Prompt, *, explain: bool = False) -> dict[str, object]:
    files = [
        {
            "file": file.name,
            "content": file.content,
            "changed": file.changed,
            "size": file.size,
            "budget": file.budget,
        }
        for file in prompt.files
    ]
    data = {
        "schema": SCHEMA,
        "as_of": prompt.as_of.isoformat(),
        "files": files,
        "omitted": [_entry_data(entry) for entry in prompt.omitted],
    }
    if explain:
        data["kept"] = [_entry_data(entry) for file in prompt.files for entry in file.entries if entry.kept]
    return data


def _entry_data(entry: PromptEntry) -> dict[str, object]:
    place = list(entry.lines) if entry.lines[0] else None
    return {
        "file": entry.file,
        "lines": place,
        "text": entry.text,
        "reason": entry.why,
        "correction": entry.correction or None,
    }


def _is_note(workspace: Workspace, target: Path) -> bool:
    """Whether it is one now, or the next scan could take it for one."""
    is_among_notes = target.parent == workspace.root or target.is_relative_to(workspace.root / "memory")
    is_markdown = target.suffix.lower() in (".md", ".markdown")
    return (is_among_notes and is_markdown) or any(file.path == target for file in workspace.sources)


def _guard_against_writing_back(workspace: Workspace, prompt: Prompt) -> None:
    """An agent may save its view over the file, so keep whatever the view lacks."""
    left_out = {f.name: [e.lines[0] for e in f.entries if not e.kept and e.lines[0]] for f in prompt.files}
    if lacking := [f.name for f in prompt.files if left_out[f.name] or (f.changed and MASK in f.content)]:
        with suppress(JournalError, OSError):
            journal = Journal(workspace)
            take_snapshots(workspace, journal, lacking)
            for name in filter(left_out.get, left_out):
                note_view(journal, name, left_out[name])


def _keep_copies(workspace: Workspace) -> None:
    # The scan reports a journal that cannot be used, and a read-only workspace cannot be written over.
    with suppress(JournalError, OSError):
        take_snapshots(workspace)
