"""What the host makes of the files by itself, without curator's view."""

from collections.abc import Iterator

from curator.hosts import Fit, fit_files
from curator.workspace import Workspace
from curator.workspace.loading import read_file


def host_fits(workspace: Workspace) -> dict[str, Fit]:
    """For each file that its host limits, how it fits the prompt."""
    return {name: fit for name, _, fit in _loaded(workspace) if fit}


def loaded_text(workspace: Workspace) -> str:
    """Unmasked, and without the lines that the host cuts, which the agent never sees."""
    return "\n".join(
        line
        for _, text, fit in _loaded(workspace)
        for number, line in enumerate(text.split("\n"), 1)
        if not fit or number not in fit.cut
    )


def _loaded(workspace: Workspace) -> Iterator[tuple[str, str, Fit | None]]:
    texts = [read_file(file) for file in workspace.static if file.loaded]
    fits = fit_files((each.file.limit, each.text) for each in texts)
    return ((each.file.name, each.text, fit) for each, fit in zip(texts, fits, strict=True))
