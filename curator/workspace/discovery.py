"""Which folder is the workspace."""

from pathlib import Path
from typing import TYPE_CHECKING

from curator.errors import CuratorError
from curator.hosts import default_places, memory_stores, user_folders
from curator.hosts.common.reach import is_folder, is_present, real, repository_of
from curator.settings import FILE_NAME, Settings, load_settings
from curator.workspace import selection
from curator.workspace.files import STATE_FOLDER, Workspace

if TYPE_CHECKING:
    from curator.hosts.common.hook_protocol import Protocol

_SOUGHT = "MEMORY.md, memory/MEMORY.md, memories/MEMORY.md, SOUL.md, AGENTS.md or CLAUDE.md"


def find_workspace(start: Path | None = None) -> Workspace:
    """A given folder is the root. With None: the current folder, those above it, then the hosts' places."""
    if start is None:
        return _open(_search())
    root = real(Path(start))
    if not is_folder(root):
        raise CuratorError(f"{start} is not a folder; give the folder that holds the agent's memory")
    return _open(root)


def workspace_of_session(protocol: "Protocol", folder: Path | None) -> Workspace | None:
    """The workspace of a host's session that runs in this folder."""
    if folder and not protocol.runs_in_projects:
        return workspace_at(folder)
    found = workspace_around(folder) if folder else None
    if not found and protocol.own_place and (place := protocol.own_place()):
        return workspace_at(place)
    if not protocol.default_place:
        return found
    # The host's own memory comes along to a project that has none.
    if found and (
        protocol.name in found.hosts
        or any(file.role == "memory" and found.is_own(file) for file in found.at_hand)
    ):
        return found
    return workspace_at(protocol.default_place())


def workspace_at(folder: Path) -> Workspace | None:
    """None where the folder holds no memory."""
    root = real(folder)
    workspace = Workspace(root, load_settings(root))
    return workspace if workspace.at_hand else None


def workspace_around(folder: Path) -> Workspace | None:
    """In the folder or above it, and never in the hosts' places: a project gets no other's memory."""
    if not (probed := _probe_around(real(folder))):
        return None
    settings = load_settings(probed.root)
    workspace = probed if settings == probed.settings else Workspace(probed.root, settings)
    return workspace if workspace.at_hand else None


def _probe_around(here: Path) -> Workspace | None:
    for folder in (here, *here.parents):
        if _is_root(probed := _probe(folder)):
            return _probe(folder.parent) if _is_memory_folder_of_parent(folder) else _widened(probed)
    return None


def _widened(part: Workspace) -> Workspace:
    """A subfolder with committed instructions belongs to its project, unless curator was set up in it."""
    folder, top = part.root, repository_of(part.root)
    if not top or top == folder or any(is_present(folder / name) for name in (FILE_NAME, STATE_FOLDER)):
        return part
    own = [file for file in part.at_hand if part.is_own(file)]
    if not own or any(file.role != "instructions" and not file.scope for file in own):
        return part
    from curator.workspace.git import may_be_tracked

    name = (folder / own[0].name).relative_to(top).as_posix()
    if selection.is_foreign(name) or not may_be_tracked(top, name):
        return part
    whole = _probe(top)
    return whole if _is_root(whole) and part.hosts[0] in whole.hosts else part


def _open(root: Path) -> Workspace:
    workspace = Workspace(root, load_settings(root))
    if workspace.at_hand:
        return workspace
    reasons = [f"{problem.file} {problem.message}" for problem in workspace.problems] + _misnamed(workspace)
    if workspace.settings.exclude and Workspace(root, workspace.settings._replace(exclude=())).at_hand:
        reasons.append("The setting `exclude` leaves out every memory file")
    looked = f"looked for {_SOUGHT} there, and for auto-memory in {_listed(memory_stores())}"
    raise CuratorError(". ".join([f"no memory files in {root}: {looked}", *reasons]))


def _search() -> Path:
    try:
        here = Path.cwd()
    except OSError as error:
        raise CuratorError("the current folder no longer exists; name one with --workspace") from error
    if probed := _probe_around(here):
        return probed.root
    places = default_places()
    for place in places:
        if _probe(real(place)).at_hand:
            return real(place)
    looked = (
        "no memory files found. Run curator in a project or workspace, or name one with --workspace. "
        f"It looked for {_SOUGHT} in {here} and the folders above it, "
        f"for auto-memory in {_listed(memory_stores())}, and in {_listed(places)}"
    )
    raise CuratorError(". ".join([looked, *_misnamed(_probe(here))]))


def _listed(folders: list[Path]) -> str:
    return ", ".join(map(str, folders))


def _misnamed(workspace: Workspace) -> list[str]:
    from curator.workspace.strays import misnamed_files

    return [f"{problem.file} {problem.message}" for problem in misnamed_files(workspace)]


def _probe(folder: Path) -> Workspace:
    """Without settings, so that a stray curator.toml on the way cannot stop the search."""
    return Workspace(folder, Settings())


def _is_root(workspace: Workspace) -> bool:
    folder = workspace.root
    # ~/.claude holds the user's own instructions, and does not make the home folder a project.
    personal = user_folders()
    own = [file for file in workspace.at_hand if not any(map(file.path.is_relative_to, personal))]
    if workspace.problems or any(map(workspace.is_own, own)):
        return True
    # Auto-memory belongs to the top of a repository, not to each folder in it.
    has_memory = any(file.role in ("memory", "topic") for file in workspace.at_hand)
    is_memory_folder = workspace.state_dir.parent == folder
    return has_memory and (is_memory_folder or repository_of(folder) in (None, folder))


def _is_memory_folder_of_parent(folder: Path) -> bool:
    """nanobot and Hermes keep MEMORY.md one folder below their root."""
    if folder.name not in ("memory", "memories"):
        return False
    return any(
        file.role != "memory" and file.path.parent == folder.parent for file in _probe(folder.parent).at_hand
    )
