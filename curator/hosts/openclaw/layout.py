"""OpenClaw: a workspace folder with bootstrap files at the top and diaries under memory/."""

import os
import re
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from curator.hosts.common.layout import HostFile, Layout
from curator.hosts.common.limits import Fit, Limit, utf16_units
from curator.hosts.common.reach import (
    Reach,
    home_path,
    host_home,
    is_present,
    json_value,
    peek,
    spelled_otherwise,
)
from curator.hosts.openclaw import HOST

NAME = HOST.name
FILE_CHARS = 20_000
USER_CHARS = 4_000
TOTAL_CHARS = 60_000
_CUT_MARKER_CHARS = 110
_DIARY_DAYS = 2
_OWN_FILES = (".openclaw", "openclaw-workspace-state.json", "SOUL.md", "IDENTITY.md", "HEARTBEAT.md")


class BootstrapLimit(Limit):
    """A file that is too long loses its middle."""

    head, tail, certain = 0.75, 0.25, True

    def size(self, text: str) -> int:
        return utf16_units(text.rstrip())

    def fit(self, text: str, spent: int = 0) -> Fit:
        size = self.size(text)
        room = max(0, min(self.chars, self.total - spent)) if self.total else self.chars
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


def home() -> Path:
    return host_home("OPENCLAW_STATE_DIR", "~/.openclaw")


def config_path() -> Path:
    return home_path(os.environ.get("OPENCLAW_CONFIG_PATH") or str(home() / "openclaw.json"))


def default_place() -> Path:
    chosen = _configured("workspace")
    if isinstance(chosen, str) and chosen and "\0" not in chosen:
        return home_path(chosen)
    profile = os.environ.get("OPENCLAW_PROFILE", "default")
    return home() / ("workspace" if profile in ("", "default") else f"workspace-{profile}")


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    root = reach.root
    if not any(is_present(root / name) for name in _OWN_FILES) and root.parent != home():
        return None
    file_chars = _configured_count("bootstrapMaxChars") or FILE_CHARS
    total_chars = _configured_count("bootstrapTotalMaxChars") or TOTAL_CHARS
    static = bootstrap_files(root, limits, file_chars, total_chars)
    return Layout(NAME, static, root, keeps_notes=True, diary_days=_DIARY_DAYS)


def bootstrap_files(
    root: Path, limits: Mapping[str, int], file_chars: int = FILE_CHARS, total_chars: int = TOTAL_CHARS
) -> list[HostFile]:
    chars = limits.get("openclaw.file_chars", file_chars)
    user_chars = limits.get("openclaw.user_chars", min(chars, USER_CHARS))
    total = limits.get("openclaw.total_chars", total_chars)
    limit = BootstrapLimit(chars, total=total)
    memory = root / "MEMORY.md"
    misnamed = [] if is_present(memory) else spelled_otherwise(memory)
    return [
        HostFile(root / "AGENTS.md", "instructions", limit=AgentsLimit(chars, total=total)),
        HostFile(root / "SOUL.md", "identity", limit=limit),
        HostFile(root / "IDENTITY.md", "identity", limit=limit),
        HostFile(root / "USER.md", "user", limit=BootstrapLimit(user_chars, total=total)),
        HostFile(memory, "memory", private=True, limit=limit),
        *(HostFile(path, "memory", loaded=False, private=True) for path in misnamed),
        HostFile(root / "TOOLS.md", "instructions", loaded=False),
        HostFile(root / "HEARTBEAT.md", "instructions", loaded=False),
    ]


def _configured(key: str) -> object:
    """A value of `agents.defaults` in openclaw.json."""
    text = peek(config_path())
    if key not in text:
        return None
    return json_value(_as_json(text), "agents", "defaults", key)


def _configured_count(key: str) -> int | None:
    value = _configured(key)
    return value if type(value) is int and value > 0 else None


def _as_json(json5: str) -> str:
    """Covers what people write by hand: comments, bare keys, single quotes and trailing commas."""
    pattern = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|//.*|/\*(?s:.*?)(?:\*/|\Z)|[\w$.+-]++|\S"""
    tokens = [token for token in re.findall(pattern, json5) if not token.startswith("/")]
    plain = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token[0] == "'" or (following == ":" and token[0] != '"'):
            plain.append('"' + token.strip("'").replace('"', '\\"') + '"')
        elif token != "," or following not in ("}", "]"):
            plain.append(token)
    return "".join(plain)
