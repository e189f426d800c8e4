"""Where Cursor keeps the JSONL copies of a project's chats."""

import re
from collections.abc import Iterator
from pathlib import Path

from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import (
    Reach,
)
from curator.hosts.common.transcripts.finding import Transcript, files_in


def find(reach: Reach, layout: Layout | None) -> Iterator[Transcript]:
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(reach.root)).lstrip("-")
    store = Path.home() / ".cursor" / "projects" / slug
    return map(Transcript, files_in(store / "agent-transcripts"))
