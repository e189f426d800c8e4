"""Topic files that their index does not lead to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote, unquote

from curator.checks.check import CheckInput
from curator.corvin.finding import Finding, Fix
from curator.text.credentials import MASK
from curator.text.plain import shorten
from curator.workspace import WorkspaceFile
from curator.workspace.entry import Document
from curator.workspace.exposure import why_more_public
from curator.workspace.loading import read_file

_HEADING = "More topics"
_LONGEST_TITLE, _LONGEST_SUMMARY = 60, 120


def unlisted_topics(given: CheckInput) -> Iterator[Finding]:
    files = given.workspace.static
    for index in (file for file in files if file.is_index and not given.documents[file.name].problems):
        topics = [
            f for f in files if f.role == "topic" and f != index and index.path.parent in f.path.parents
        ]
        text = read_file(index).text
        for topic in _unreached(index, topics, given):
            document = given.documents[topic.name]
            if not document.entries or topic.path.stem.upper() == "README":
                continue
            line = _index_line(index, topic, document)
            is_cut = index.limit and index.limit.fit(f"{text.rstrip()}\n\n## {_HEADING}\n\n{line}\n").cut
            can_add = not is_cut and MASK not in line and not why_more_public(topic.path, index.path)
            message = f"{index.path.name} never names {topic.path.name}, so the agent is not led to it."
            entry = replace(document.entries[0], headings=(_HEADING,))
            yield Finding(
                "unloaded",
                entry,
                "medium",
                message,
                fix=Fix("promote", line, index.name) if can_add else None,
            )


def _unreached(index: WorkspaceFile, topics: list[WorkspaceFile], given: CheckInput) -> list[WorkspaceFile]:
    """A topic that is reached can lead to others, and so can the instructions."""
    pending = [index, *(file for file in given.workspace.at_hand if file.loaded)]
    while pending and topics:
        text = unquote("\n".join(given.documents[pending.pop().name].lines))
        reached = {topic for topic in topics if _is_named(topic, index, text)}
        pending += reached
        topics = [topic for topic in topics if topic not in reached]
    return topics


def _is_named(topic: WorkspaceFile, index: WorkspaceFile, text: str) -> bool:
    """By its name, as a wiki link, by its folder, or by a pattern such as `feedback_*.md`."""
    stem, folders = topic.path.stem, topic.path.relative_to(index.path.parent).parts[:-1]
    names = [topic.path.name, f"[[{stem}", f"`{stem}`", *([stem] if re.search(r"[-_]", stem) else [])]
    if any(name in text for name in names) or any(
        re.search(rf"{re.escape(f)}/(?!\w)", text) for f in folders
    ):
        return True
    return "*.md" in text and any(
        stem.startswith(start) for start in re.findall(r"([\w-]{1,80})\*\.md", text)
    )


def _index_line(index: WorkspaceFile, topic: WorkspaceFile, document: Document) -> str:
    def field(name: str, longest: int) -> str:
        value = document.front_matter.get(name)
        return shorten(" ".join(value.split()), longest) if isinstance(value, str) else ""

    title = field("name", _LONGEST_TITLE) or next((each.body for each in document.headings), topic.path.stem)
    link = quote(topic.path.relative_to(index.path.parent).as_posix(), errors="surrogateescape")
    summary = field("description", _LONGEST_SUMMARY)
    return f"- [{re.sub(r'[][]', '', title)}]({link})" + (f" — {summary}" if summary else "")
