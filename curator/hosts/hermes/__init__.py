"""Hermes Agent, which takes one memory along to every project."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="hermes",
    title="Hermes",
    parts=("layout", "transcript_files", "transcripts", "hooks", "install", "judge"),
    program="hermes",
    limits=("memory_chars", "user_chars"),
    variables=("HERMES_HOME",),
    takes_memory_along=True,
)
