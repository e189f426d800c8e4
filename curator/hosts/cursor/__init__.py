"""Cursor, as a source of transcripts."""

from curator.hosts.common.host import Host

HOST = Host(__name__, name="cursor", title="Cursor", parts=("transcript_files", "transcripts"))
