"""The agent hosts, one folder each. Hooks import this, so it uses only the standard library.

To add a host:

1. Make a folder here. Its `__init__.py` declares `HOST = Host(__name__, name=..., title=..., parts=...)`;
   `common/host.py` describes the fields, and `nanobot/` is a small example.
2. Write a module for each part that it declares. Every part is optional.

   layout.py            Which files it loads. `find(reach, limits)` returns a `Layout` if the folder is the
                        one that holds its memory. It may add `find_project(reach, limits, owner)`, for a
                        project whose memory lies elsewhere, and `default_place()`, its usual workspace.
                        Rarer are `user_folder()`, `memory_store()` and `memory_tool_file(target)`; see
                        their plurals below.
   nested.py            Which files it loads only later. `find(reach, limits, search)` yields them, and
                        `search(*globs)` asks git for the project's own files. No hook waits for it.
   transcript_files.py  Where its conversations are. `find(reach, layout)` yields each `Transcript` of this
                        workspace; `layout` is None if the host has no memory files here.
   transcripts.py       How to read them: a `DIALECT` for JSON lines, `open_store(database, owns)` for
                        SQLite, or both. `version_in(record)` may give the release that wrote a line.
   hooks.py             `PROTOCOL`, which reads its events and writes the replies, for `curator hook NAME`.
   install.py           `settings_path()`, `plan_install(workspace)`, `plan_uninstall()` and `NEXT_STEP`,
                        for `curator install NAME`.
   profiles.py          `profiles()`, if one machine can have several set-ups or agents: each `Profile`, the
                        active one first. The plans in `install.py` then take one as their last argument.
   judge.py             `JUDGE`, as below.
   trust.py             `trust_of(root, name, content)`, if it keeps a record of who wrote its files.
   stranded.py          `find(reach, has_commit)` yields each `Stranded` memory of a project that has moved.

3. Add the folder's name to `_FOLDERS`. `tests/hosts/test_new_host.py` takes these steps for a toy host.

To add a judge:

1. A model behind an OpenAI-compatible address or a command needs no code: set `model_url` or `model_command`.
2. For an agent's own client, write `judge.py` in its host's folder. Subclass `Agent` from
   `common/judges/agent.py`, give it a `title` and an `_ask` that runs the client with its tools turned off,
   and set `JUDGE` to the class. `claude_code/judge.py` is the shortest example.
3. Declare the part `"judge"` and the client's command as `program`. `curator verify --with PROGRAM` and the
   setting `judge` then accept it.
"""

from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curator.hosts.common.host import Host, Part
from curator.hosts.common.layout import Layout, Trust
from curator.hosts.common.limits import Fit, Limit, fit_files
from curator.hosts.common.reach import Reach

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from curator.hosts.common.transcripts.events import Owns, Store
    from curator.hosts.common.transcripts.finding import Transcript

__all__ = [
    "AGENTS",
    "GUARDED_FILES",
    "HOSTS",
    "Fit",
    "Limit",
    "default_places",
    "find_layouts",
    "find_transcripts",
    "fit_files",
    "host_named",
    "hosts_with",
    "memory_stores",
    "memory_tool_files",
    "open_transcript",
    "trust_of",
    "user_folders",
]

# Where several hosts would fit a folder or a transcript, or could judge, the first is taken.
_FOLDERS = ("claude_code", "openclaw", "codex", "gemini", "hermes", "nanobot", "cursor", "plain_folder")
HOSTS: tuple[Host, ...] = tuple(import_module(f"{__name__}.{folder}").HOST for folder in _FOLDERS)
GUARDED_FILES = frozenset(name for host in HOSTS for name in host.guarded_files)


def host_named(name: str) -> Host:
    return {host.name: host for host in HOSTS}[name]


def hosts_with(part: Part) -> dict[str, Host]:
    """The hosts that have this part, by name."""
    return {host.name: host for host in HOSTS if part in host.parts}


AGENTS = {host.program: host for host in hosts_with("judge").values()}
"""The hosts that can judge, by their client's command."""


def find_layouts(reach: Reach, limits: Mapping[str, int]) -> list[Layout]:
    """The hosts that use `reach.root`. At most one keeps its memory there, and that comes first."""
    hosts = sorted(hosts_with("layout").values(), key=lambda host: host.is_fallback)
    owner = next(filter(None, (host.load("layout").find(reach, limits) for host in hosts)), None)
    found = (find(reach, limits, owner) for find in _offered("layout", "find_project"))
    layouts = [layout for layout in found if layout]
    guests = [layout for layout in layouts if not layout.is_beside_others]
    # Many hosts read AGENTS.md, so alone it shows a host only if no other is here.
    evident = [layout for layout in guests if [file.path.name for file in layout.static] != ["AGENTS.md"]]
    evident += [each for each in guests if each not in evident and host_named(each.host).skips_agents_file]
    if owner:
        return [owner, *evident]
    is_read = any(not host_named(layout.host).skips_agents_file for layout in evident)
    first = [] if is_read else [layout for layout in guests if layout not in evident][:1]
    return [*first, *evident, *(layout for layout in layouts if layout.is_beside_others)]


def default_places() -> list[Path]:
    """Where the hosts keep their workspaces unless told otherwise. Those that work in projects come last."""
    hosts = sorted(hosts_with("layout").values(), key=lambda host: host.has_team_root)
    finders = (getattr(host.load("layout"), "default_place", None) for host in hosts)
    return [place for find in finders if find and (place := find())]


def user_folders() -> list[Path]:
    """Where hosts keep the user's own instructions, which belong to no project."""
    return [folder() for folder in _offered("layout", "user_folder")]


def memory_stores() -> list[Path]:
    """Where hosts keep a memory folder for each project."""
    return [folder() for folder in _offered("layout", "memory_store")]


def memory_tool_files(target: object) -> list[Path]:
    """What the hosts' own `memory` tools write to, given this argument."""
    return [file(target) for file in _offered("layout", "memory_tool_file")]


def trust_of(root: Path, name: str, content: bytes) -> Trust | None:
    """None when no host's record covers the file, so that anyone may edit it."""
    return next(filter(None, (ask(root, name, content) for ask in _offered("trust", "trust_of"))), None)


def find_transcripts(reach: Reach, layouts: Iterable[Layout], asked: Iterable[Path]) -> "list[Transcript]":
    """The workspace's own transcripts, and those in the files and folders that were asked for."""
    from curator.hosts.common.transcripts.finding import in_reading_order, transcripts_at

    by_host = {layout.host: layout for layout in layouts}
    own = [
        transcript._replace(host=name)
        for name, host in hosts_with("transcript_files").items()
        for transcript in host.load("transcript_files").find(reach, by_host.get(name))
    ]
    return in_reading_order([*own, *transcripts_at(asked)])


def open_transcript(path: Path, owns: "Owns | None" = None) -> "AbstractContextManager[Store]":
    """In any host's format. Without `owns`, every session in it counts. Raises TranscriptError."""
    from curator.hosts.common.transcripts.opening import Formats, open_as

    titles = [host.title for host in hosts_with("transcripts").values()]
    formats = Formats(_offered("transcripts", "DIALECT"), _offered("transcripts", "open_store"), titles)
    return open_as(formats, path, owns)


def _offered(part: Part, name: str) -> list[Any]:
    """An optional name in a part, from each host that defines it."""
    modules = (host.load(part) for host in hosts_with(part).values())
    return [getattr(module, name) for module in modules if hasattr(module, name)]
