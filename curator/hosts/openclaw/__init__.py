"""OpenClaw, whose agent has a workspace folder of its own."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="openclaw",
    title="OpenClaw",
    parts=("layout", "transcript_files", "transcripts", "hooks", "install", "judge", "trust", "profiles"),
    program="openclaw",
    distribution="openclaw",
    tested_version="2026.9.6",
    program_folders=(".npm-global/bin", ".openclaw/bin"),
    limits=(
        ("file_chars", "Each file, also of a plain folder; unset, `bootstrapMaxChars`, or 20,000"),
        ("user_chars", "USER.md; unset, 4,000, or the file limit if lower"),
        ("total_chars", "All files together; unset, `bootstrapTotalMaxChars`, or 60,000"),
    ),
    variables=(
        "OPENCLAW_STATE_DIR",
        "OPENCLAW_CONFIG_PATH",
        "OPENCLAW_PROFILE",
        "OPENCLAW_HOME",
        "OPENCLAW_WORKSPACE_DIR",
    ),
    guarded_files=("memory.md", "user.md"),
    is_fallback=True,
    can_hide_user_file=True,
)
