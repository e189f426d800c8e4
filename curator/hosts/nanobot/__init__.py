"""nanobot, whose workspace and transcripts are read."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="nanobot",
    title="nanobot",
    parts=("layout", "transcript_files", "transcripts"),
    program="nanobot",
    distribution="nanobot-ai",
    tested_version="0.5.0",
)
