"""OpenClaw, whose agent has a workspace folder of its own."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="openclaw",
    title="OpenClaw",
    parts=("layout", "transcript_files", "transcripts", "hooks", "install", "judge", "trust"),
    program="openclaw",
    program_folders=(".npm-global/bin", ".openclaw/bin"),
    limits=("file_chars", "user_chars", "total_chars"),
    variables=("OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_PROFILE"),
    guarded_files=("memory.md", "user.md"),
    is_fallback=True,
    can_hide_user_file=True,
)
