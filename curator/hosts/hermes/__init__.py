"""Hermes Agent, which takes one memory along to every project."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="hermes",
    title="Hermes",
    parts=("layout", "transcript_files", "transcripts", "hooks", "install", "judge", "profiles"),
    program="hermes",
    distribution="hermes-agent",
    tested_version="0.19.0",
    limits=(
        ("memory_chars", "MEMORY.md; unset, Hermes's `memory_char_limit`, or 2,200"),
        ("user_chars", "USER.md; unset, its `user_char_limit`, or 1,375"),
    ),
    variables=("HERMES_HOME",),
    takes_memory_along=True,
)
