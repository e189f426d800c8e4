"""Codex, which works in projects and keeps one memory for all of them."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="codex",
    title="Codex",
    parts=("layout", "nested", "transcript_files", "transcripts", "hooks", "install", "judge"),
    program="codex",
    distribution="@openai/codex",
    tested_version="0.177.3",
    limits=(("project_bytes", "A project's AGENTS.md; unset, Codex's `project_doc_max_bytes`, or 32,768"),),
    variables=("CODEX_HOME",),
    guarded_files=("memories/memory_summary.md", "memories/memory.md"),
    has_team_root=True,
)
