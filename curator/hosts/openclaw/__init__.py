"""OpenClaw, whose agent has a workspace folder of its own."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="openclaw",
    title="OpenClaw",
    parts=("layout", "transcript_files", "transcripts", "hooks", "install", "judge"),
    program="openclaw",
    program_folders=(".npm-global/bin", ".openclaw/bin"),
    limits=("file_chars", "user_chars", "total_chars"),
    variables=("OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_PROFILE"),
    is_fallback=True,
)
