"""What one refresh of the index knows and learns of credentials."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress

from curator.retrieval.known_credentials import remember, remembered
from curator.retrieval.masking import Masker
from curator.retrieval.scrubbing import drop_other_databases, scrub_index, scrub_other_files
from curator.text.credentials import find_credentials, traced_values
from curator.text.credentials.fingerprints import Fingerprints, parse_fingerprints
from curator.workspace import Workspace
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.decisions import field


class Learning:
    """The table `traced` has the prints of the values that the index hides."""

    def __init__(self, database: sqlite3.Connection, workspace: Workspace) -> None:
        self._database, self._workspace = database, workspace
        self._hidden, everywhere = self._traced("1"), remembered(workspace)
        self._hidden_everywhere = self._traced("is_everywhere")
        for each in self._hidden_everywhere.all:
            everywhere.add(each)
        self._known_before = set(everywhere.all)
        self.masker = Masker(everywhere, Fingerprints(self._hidden.all))
        self._was_empty = not database.execute("SELECT 1 FROM files").fetchone()
        if self._was_empty:
            for value in _redacted_values(workspace):
                self.masker.learn(value)

    @property
    def has_news(self) -> bool:
        """Passages from before may hold a value that has to be hidden now."""
        return self.has_news_for_files or self.masker.in_transcripts.all != self._hidden.all

    @property
    def has_news_for_files(self) -> bool:
        return self.masker.everywhere.all != self._hidden_everywhere.all

    def save(self) -> None:
        """Call it in the transaction that has hidden them."""
        everywhere = self.masker.everywhere.all
        if not everywhere <= self._known_before:
            drop_other_databases(self._workspace)
        if self.has_news:
            self._database.execute("DELETE FROM results")
        if self.masker.learned:
            scrub_other_files(self._workspace, self.masker.learned)
        remember(self._workspace, everywhere)
        new = (self.masker.in_transcripts.all - self._hidden.all) | (everywhere - self._hidden_everywhere.all)
        # Notes are masked before they are written. Only a conversation can teach a value too late.
        is_clean = self._was_empty and not self._database.execute("SELECT 1 FROM transcripts").fetchone()
        sql = "REPLACE INTO traced VALUES (?, ?, ?)"
        self._database.executemany(sql, [(str(each), each in everywhere, is_clean) for each in new])

    def finish(self) -> None:
        """Call it after the transaction. What a kill or a full disk leaves undone, the next refresh does."""
        database = self._database
        due = database.execute("SELECT print FROM traced WHERE NOT is_scrubbed").fetchall()
        if due and scrub_index(database):
            with database:
                database.executemany("UPDATE traced SET is_scrubbed = 1 WHERE print = ?", due)

    def _traced(self, condition: str) -> Fingerprints:
        rows = self._database.execute(f"SELECT print FROM traced WHERE {condition}")
        return Fingerprints(parse_fingerprints("\n".join(line for (line,) in rows)))


def _redacted_values(workspace: Workspace) -> Iterator[str]:
    """The journal keeps them for undo, also where it has no prints of them."""
    journal, keys = Journal(workspace), set()
    with suppress(JournalError):
        for record in journal.records("edit"):
            files = field(record, "files", []) if record.get("action") == "redact" else []
            keys |= {field(file, "before", "") for file in files if isinstance(file, dict)}
        for key in keys:
            text = (journal.get(key) or b"").decode("utf-8", "replace")
            yield from traced_values(text, find_credentials(text))
