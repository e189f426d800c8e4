"""Claude Code, which works in projects and keeps its memory outside them."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="claude-code",
    title="Claude Code",
    parts=("layout", "nested", "transcript_files", "transcripts", "hooks", "install", "judge", "stranded"),
    program="claude",
    distribution="@anthropic-ai/claude-code",
    tested_version="2.1.358",
    program_folders=(".claude/local",),
    limits=(
        ("index_lines", "Lines of the auto-memory index; unset, 200"),
        ("index_chars", "Characters of that index; unset, 25,000"),
    ),
    variables=("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_PROJECT_DIR_NAME", "CLAUDE_CODE_DISABLE_AUTO_MEMORY"),
    has_team_root=True,
)
