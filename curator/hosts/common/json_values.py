"""Values out of a host's JSON, in which any key may be missing or hold anything."""

from collections.abc import Mapping

Data = Mapping[str, object]


def text_in(data: Data, *keys: str) -> str:
    """The first of these keys that holds a string."""
    return next((value for key in keys if isinstance(value := data.get(key), str)), "")


def table_in(data: Data, key: str) -> Data:
    value = data.get(key)
    return value if isinstance(value, dict) else {}


def list_in(data: Data, key: str) -> list[object]:
    value = data.get(key)
    return value if isinstance(value, list) else []


def tables_in(data: Data, key: str) -> list[Data]:
    return [item for item in list_in(data, key) if isinstance(item, dict)]


def words_in(data: Data, key: str) -> str:
    """A message with a picture or a tool call is a list of parts."""
    return text_in(data, key) or "\n".join(filter(None, (text_in(p, "text") for p in tables_in(data, key))))
