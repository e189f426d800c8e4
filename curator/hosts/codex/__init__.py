"""Codex, as a source of transcripts and as a judge."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="codex",
    title="Codex",
    parts=("transcript_files", "transcripts", "judge"),
    program="codex",
    distribution="@openai/codex",
    tested_version="0.177.3",
    variables=("CODEX_HOME",),
)
