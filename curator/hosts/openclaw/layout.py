"""OpenClaw: a workspace folder with bootstrap files at the top and diaries under memory/."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from curator.hosts.common.layout import HostFile, Layout
from curator.hosts.common.limits import Fit, Limit, utf16_units
from curator.hosts.common.reach import Reach, is_present, spelled_otherwise
from curator.hosts.openclaw import HOST
from curator.hosts.openclaw.profiles import FILE_CHARS, TOTAL_CHARS, State, active_profile, states

NAME = HOST.name
USER_CHARS = 4_000
_CUT_MARKER_CHARS = 110
_DIARY_DAYS = 2
_OWN_FILES = (".openclaw", "openclaw-workspace-state.json", "SOUL.md", "IDENTITY.md", "HEARTBEAT.md")


class BootstrapLimit(Limit):
    """A file that is too long loses its middle."""

    head, tail, certain = 0.75, 0.25, True
    reserved = 0
    """What the notices of missing files before this one take of the total."""

    def size(self, text: str) -> int:
        return utf16_units(text.rstrip())

    def fit(self, text: str, spent: int = 0) -> Fit:
        size = self.size(text)
        room = max(0, min(self.chars, self.total - self.reserved - spent)) if self.total else self.chars
        if size <= room:
            return Fit(size, room)
        kept = max(0, room - _CUT_MARKER_CHARS)
        starts = [0, *accumulate(utf16_units(line) + 1 for line in text.rstrip().split("\n"))]
        # A line is whole even if its line end is cut.
        first = bisect_right(starts, int(kept * self.head) + 1) if kept else 1
        last = bisect_right(starts, size - int(kept * self.tail) - 1)
        reason = f"OpenClaw loads {room:,} of the file's {size:,} characters"
        if room < self.chars:
            reason += f" (what other files leave of {self.total:,})"
        return Fit(size, room, range(first, last + 1), reason, self.certain)


class AgentsLimit(BootstrapLimit):
    """AGENTS.md keeps less of both ends, and a digest of the rule-like lines between them."""

    head, tail, certain = 0.45, 0.15, False


def default_place() -> Path:
    return active_profile().agents[0].workspace


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    root = reach.root
    has_own_files = any(is_present(root / name) for name in _OWN_FILES)
    # Every hook asks this of each folder above it, so the settings are read only where they could matter.
    if not (has_own_files or is_present(root / "MEMORY.md") or root.name.startswith("workspace")):
        return None
    known = states()
    agents = [agent for state in known for agent in state.agents if agent.workspace == root]
    holder = next((state for state in known if state.profile.home == root.parent), None)
    if not (has_own_files or agents or holder):
        return None
    # Where agents share a workspace, nothing may be cut that one of them would load.
    budgets = [(agent.file_chars, agent.total_chars) for agent in agents]
    file_chars, total_chars = map(max, zip(*budgets or [(holder or known[0]).default_limits], strict=True))
    concerned = [state for state in known if state.profile.serves(root) or state is holder] or known
    static = bootstrap_files(reach, limits, concerned, file_chars, total_chars)
    return Layout(NAME, _after_notices(static), root, keeps_notes=True, diary_days=_DIARY_DAYS)


def _after_notices(files: list[HostFile]) -> list[HostFile]:
    """For some missing files, OpenClaw spends a notice of where they were expected."""
    missing = []
    for file in files:
        if file.role == "memory" and file.loaded:
            # This one is counted until the first set-up is complete, though it is not sent.
            missing.append(file.path.with_name("BOOTSTRAP.md"))
        if isinstance(file.limit, BootstrapLimit):
            file.limit.reserved = sum(utf16_units(f"[MISSING] Expected at: {path}") for path in missing)
        if file.loaded and file.role in ("instructions", "identity") and not is_present(file.path):
            missing.append(file.path)
    return files


def bootstrap_files(
    reach: Reach,
    limits: Mapping[str, int],
    concerned: list[State],
    file_chars: int = FILE_CHARS,
    total_chars: int = TOTAL_CHARS,
) -> list[HostFile]:
    """If one of the profiles that may use the folder cannot be read, only the owner's `limits` hold."""
    root, unread = reach.root, [state.profile for state in concerned if state.profile.error]
    for profile in unread:
        reach.report_settings(profile.settings, HOST.title, profile.error)
    chars = limits.get("openclaw.file_chars", 0 if unread else file_chars)
    user_chars = limits.get("openclaw.user_chars", min(chars, USER_CHARS))
    total = limits.get("openclaw.total_chars", None if unread else total_chars)

    def limited(kind: type[BootstrapLimit], chars: int) -> Limit | None:
        return kind(room, total=total) if (room := chars or total) else None

    memory = root / "MEMORY.md"
    misnamed = [] if is_present(memory) else spelled_otherwise(memory)
    return [
        HostFile(root / "AGENTS.md", "instructions", limit=limited(AgentsLimit, chars)),
        HostFile(root / "SOUL.md", "identity", limit=limited(BootstrapLimit, chars)),
        HostFile(root / "IDENTITY.md", "identity", limit=limited(BootstrapLimit, chars)),
        HostFile(root / "USER.md", "user", limit=limited(BootstrapLimit, user_chars)),
        HostFile(memory, "memory", private=True, limit=limited(BootstrapLimit, chars)),
        *(HostFile(path, "memory", loaded=False, private=True) for path in misnamed),
        HostFile(root / "TOOLS.md", "instructions", loaded=False),
        HostFile(root / "HEARTBEAT.md", "instructions", loaded=False),
    ]
