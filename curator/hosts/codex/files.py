"""Which files Codex loads, by its settings, and how much of them."""

from collections.abc import Mapping
from pathlib import Path

from curator.hosts.codex import HOST
from curator.hosts.common.json_values import Data, list_in, table_in, text_in
from curator.hosts.common.layout import HostFile, Layout
from curator.hosts.common.limits import Fit, Limit
from curator.hosts.common.reach import Reach, is_file, peek, project_of

USUAL, OVERRIDE = "AGENTS.md", "AGENTS.override.md"
PROJECT_BYTES = 32 * 1024
# 2,500 tokens, at four bytes each.
SUMMARY_BYTES = 10_000
_BUDGET = "project_doc_max_bytes"


class EndLimit(Limit):
    """A project's instructions lose their end."""

    def size(self, text: str) -> int:
        return len(_encoded(text))

    def fit(self, text: str, spent: int = 0) -> Fit:
        data, size = _encoded(text), self.size(text)
        if len(kept := data.rstrip()) <= self.chars:
            return Fit(size, self.chars)
        first = _line_at(data, self.chars) + (data[self.chars : self.chars + 1] == b"\n")
        reason = f"Codex loads the first {self.chars:,} of the file's {size:,} bytes"
        return Fit(size, self.chars, range(first, _line_at(data, len(kept)) + 1), reason)


class MiddleLimit(Limit):
    """The memory's summary loses its middle."""

    def size(self, text: str) -> int:
        return len(_encoded(text.strip()))

    def fit(self, text: str, spent: int = 0) -> Fit:
        data, size, half = _encoded(text), self.size(text), self.chars // 2
        if size <= self.chars:
            return Fit(size, self.chars)
        start = len(data) - len(data.lstrip())
        cut = range(_line_at(data, start + half), _line_at(data, start + size - half - 1) + 1)
        return Fit(size, self.chars, cut, f"Codex loads {self.chars:,} of the file's {size:,} bytes")


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _line_at(data: bytes, at: int) -> int:
    return data.count(b"\n", 0, at) + 1


def home_layout(reach: Reach, home: Path) -> Layout:
    if reach.root != home:
        # A journal kept there would be wiped with it, and no hook would read it.
        reach.report(home / "memories", f"is rewritten by Codex; check it with --workspace {home}")
        return Layout(HOST.name, [], None)
    # Here, unlike in a project, an empty override does not count.
    is_overridden = bool(reach.text(home / OVERRIDE).strip())
    static = [HostFile(home / (OVERRIDE if is_overridden else USUAL), "instructions", private=True)]
    settings = _settings(reach, home / "config.toml", "memories")
    is_on = table_in(settings or {}, "features").get("memories") is True
    if settings is None or (is_on and table_in(settings, "memories").get("use_memories") is not False):
        summary = HostFile(
            home / "memories/memory_summary.md", "memory", private=True, is_host_maintained=True
        )
        static += [
            summary._replace(limit=None if settings is None else MiddleLimit(SUMMARY_BYTES)),
            summary._replace(path=home / "memories/MEMORY.md", loaded=False),
        ]
    return Layout(HOST.name, static, None)


def project_layout(reach: Reach, limits: Mapping[str, int], home: Path) -> Layout | None:
    root, config = reach.root, home / "config.toml"
    local = root / ".codex/config.toml"
    usual = next((root / name for name in (OVERRIDE, USUAL) if is_file(root / name)), None)
    if not usual and "project_doc_fallback" not in peek(config) + peek(local):
        return None
    # Where only the default budget would cut, the settings are read whatever they seem to hold.
    signs = ("",) if usual and usual.stat().st_size > PROJECT_BYTES else ("project_doc", "untrusted")
    has_local = reach.holds(local) and "project_doc" in peek(local)
    settings = _settings(reach if usual else Reach(root), config, *signs, *[""] * has_local)
    trust = _trust(settings or {}, root)
    if settings is not None and has_local and trust == "trusted":
        own = _settings(reach, local, "")
        settings = None if own is None else {**settings, **own}
    fallbacks = list_in(settings or {}, "project_doc_fallback_filenames")
    others = (root / name for name in fallbacks if isinstance(name, str) and "/" not in name)
    path = usual or next(filter(is_file, others), None)
    budget = limits.get(
        "codex.project_bytes", None if settings is None else settings.get(_BUDGET, PROJECT_BYTES)
    )
    if not path or trust == "untrusted" or budget == 0:
        return None
    limit = EndLimit(budget) if isinstance(budget, int) and budget > 0 else None
    file = HostFile(path, "instructions", limit=limit, is_for_other_hosts=path.name == OVERRIDE)
    return Layout(HOST.name, [file], None, is_beside_others=True)


def _trust(settings: Data, root: Path) -> str:
    if not (projects := table_in(settings, "projects")):
        return ""
    return text_in(table_in(projects, str(root)) or table_in(projects, str(project_of(root))), "trust_level")


def _settings(reach: Reach, path: Path, *signs: str) -> Data | None:
    """None if they cannot be read. The parser is slow to import, so it waits for one of the signs."""
    try:
        text = path.read_text("utf-8-sig") if is_file(path) else ""
        if not any(sign in text for sign in signs):
            return {}
        import tomllib

        settings = tomllib.loads(text)
    except (OSError, ValueError, RecursionError) as error:
        reach.report(
            path, f"cannot be read, so Codex's limits are unknown and nothing counts as cut: {error}"
        )
        return None
    return {**settings, **table_in(table_in(settings, "profiles"), text_in(settings, "profile"))}
