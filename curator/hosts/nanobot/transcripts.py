"""nanobot: a line of metadata, then chat messages. Built from documentation."""

from collections.abc import Iterator

from curator.hosts.common.json_values import Data, text_in
from curator.hosts.common.transcripts.chat import chat_events
from curator.hosts.common.transcripts.events import Event
from curator.hosts.common.transcripts.lines import Dialect


def _is_summary(record: Data) -> bool:
    """memory/history.jsonl holds what compaction made of old turns."""
    return {"cursor", "timestamp", "content"} <= record.keys()


def _recognises(record: Data) -> bool:
    is_message = "role" in record and {"content", "timestamp"} <= record.keys()
    return record.get("_type") == "metadata" or is_message or _is_summary(record)


def _read(record: Data) -> Iterator[Event]:
    if not (_is_summary(record) or "_type" in record or record.get("_hidden_history")):
        yield from chat_events(record, "" if record.get("injected_event") else "owner")


DIALECT = Dialect(_recognises, _read, lambda record: (text_in(record, "key"), ""))
