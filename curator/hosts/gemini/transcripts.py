"""Gemini CLI: a JSONL file for each session, in which a later record can replace or take back a message."""

import re
from collections.abc import Iterable, Iterator

from curator.hosts.common.json_values import Data, table_in, tables_in, text_in
from curator.hosts.common.transcripts.events import Called, Event, Returned, Said, Skipped, moment_of
from curator.hosts.common.transcripts.lines import Dialect
from curator.hosts.gemini.prompts import owners_words, without

_NOTICES = ("info", "error", "warning")
_WRAPPER = re.compile(r"</?untrusted_context[^<>\n]{0,100}>")
_SHELL_FACTS = re.compile(
    r"(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]{0,200}){1,4}\Z"
)
_NESTED_INSTRUCTIONS = "--- Newly Discovered Project Context ---"


def _recognises(record: Data) -> bool:
    return "sessionId" in record and "projectHash" in record


def _replay(records: Iterable[Data]) -> Iterator[Event]:
    """A `$patch` only trims or reorders what the model sees, so what was said stands."""
    messages: dict[str, Data] = {}
    run: list[Data] = []
    is_subagent = False
    for record in records:
        if text_in(record, "id"):
            run.append(record)
            continue
        _keep(run, messages)
        run = []
        if undone := text_in(record, "$rewindTo"):
            while undone in messages:
                messages.popitem()
        elif "$set" in record or _recognises(record):
            facts = table_in(record, "$set") or record
            is_subagent |= facts.get("kind") == "subagent"
            _keep(
                [each for each in tables_in(facts, "messages") if text_in(each, "id") not in messages],
                messages,
            )
        elif "$patch" not in record:
            yield Skipped.UNKNOWN
    _keep(run, messages)
    for message in messages.values():
        yield from _events(message, is_subagent)


def _keep(run: list[Data], messages: dict[str, Data]) -> None:
    """After compressing, it writes a summary and the last turns anew, in one run that names no model."""
    is_copy = any(each.get("type") == "gemini" and "model" not in each for each in run)
    messages.update((text_in(each, "id"), each) for each in run if not is_copy or "model" in each)


def _events(message: Data, is_subagent: bool) -> Iterator[Event]:
    moment = moment_of(message.get("timestamp"))
    match message.get("type"):
        case "user" if not is_subagent:
            # What was typed, where the model got more, such as a command's prompt.
            typed = _words(message, "displayContent") or _words(message, "content")
            yield Said("owner", owners_words(typed), moment)
        case "gemini":
            # It has seen our markers escaped, and may repeat them so.
            said = _words(message, "content").replace("&lt;!--", "<!--").replace("--&gt;", "-->")
            yield Said("agent", said, moment)
            for call in tables_in(message, "toolCalls"):
                yield Called(text_in(call, "id"), text_in(call, "name"), table_in(call, "args"))
                if call.get("status") in ("success", "error"):
                    yield _result(call, moment_of(call.get("timestamp")) or moment)
        case other if other != "user" and other not in _NOTICES:
            yield Skipped.UNKNOWN


def _words(message: Data, key: str) -> str:
    parts = (text_in(part, "text") for part in tables_in(message, key) if not part.get("thought"))
    return text_in(message, key) or "\n".join(filter(None, parts))


def _result(call: Data, moment: int) -> Returned:
    responses = (
        table_in(table_in(part, "functionResponse"), "response") for part in tables_in(call, "result")
    )
    text = next(filter(None, (text_in(response, "error", "output") for response in responses)), "")
    text = without(text, "<hook_context>", "</hook_context>").partition(_NESTED_INSTRUCTIONS)[0]
    text, has_failed = _WRAPPER.sub("", text).strip(), call.get("status") == "error"
    if call.get("name") == "run_shell_command":
        if facts := _SHELL_FACTS.search(text):
            text, has_failed = text[: facts.start()], has_failed or "Exit Code" in facts[0]
        text = "" if text == "Output: (empty)" else text.removeprefix("Output: ")
    return Returned(text_in(call, "id"), text, has_failed, moment)


DIALECT = Dialect(
    _recognises, lambda _: (), lambda record: (text_in(record, "sessionId"), ""), replay=_replay
)
