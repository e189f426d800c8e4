"""Gemini CLI, which works in projects and keeps a memory for each outside it."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="gemini",
    title="Gemini CLI",
    parts=("layout", "nested", "transcript_files", "transcripts", "hooks", "install"),
    program="gemini",
    distribution="@google/gemini-cli",
    tested_version="0.72.0",
    variables=("GEMINI_CLI_HOME",),
    has_team_root=True,
    skips_agents_file=True,
)
