"""Edit JSON or JSON5 in place, so that the owner's comments and layout stay."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

import pyjson5

Keys = Sequence[str | int]

_TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|//[^\r\n]*+|/\*.*?(?:\*/|\Z)|[\w$.+\\-]++|[^\s\ufeff]""", re.S
)


class Node(NamedTuple):
    lead: int
    """Where its key starts, if it has one."""
    start: int
    end: int
    children: "dict[str | int, Node]"
    comma: int = 0
    """Just past the comma that follows it; 0 if none does."""


class JsonText:
    """Every method raises ValueError where the text, or its shape, is not what the keys need."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        try:
            read_json5(text)
        except ValueError as error:
            raise ValueError(f"it {error}") from error
        self._root()

    def get(self, *keys: str | int) -> object:
        """None if it is not there."""
        node, missing = self._walk(keys)
        return None if missing else self._value(node)

    def items(self, *keys: str | int) -> list[object]:
        value = self.get(*keys)
        if value is not None and not isinstance(value, list):
            raise ValueError(f"{'.'.join(map(str, keys))} is not a list")
        return value or []

    def put(self, keys: Keys, value: object) -> None:
        node, missing = self._walk(keys)
        if not missing:
            if self._value(node) != value:
                self._splice(node.start, node.end, self._dump(value, self._margin(node.lead)))
            return
        for key in reversed(missing[1:]):
            value = {key: value}
        self._add(node, f"{json.dumps(missing[0])}: ", value)

    def append(self, keys: Keys, value: object) -> None:
        if self.items(*keys):
            self._add(self._walk(keys)[0], "", value)
        else:
            self.put(keys, [value])

    def drop(self, *keys: str | int) -> None:
        """What it leaves empty goes too."""
        node, missing = self._walk(keys)
        if missing:
            return
        parent = self._walk(keys[:-1])[0]
        siblings = list(parent.children.values())
        start, end = len(self.text[: node.lead].rstrip()), max(node.end, node.comma)
        # What follows on the line must not land in a comment above it.
        if "//" in self.text[:start].rpartition("\n")[2] and self.text[end] not in "\r\n":
            start = self._past_comment(start, node.lead)
        self._splice(start, end, "")
        if len(siblings) > 1 and not node.comma:
            self._splice(siblings[-2].comma - 1, siblings[-2].comma, "")
        elif len(siblings) == 1:
            parent = self._walk(keys[:-1])[0]
            if not self.text[parent.start + 1 : parent.end - 1].strip():
                self._splice(parent.start + 1, parent.end - 1, "")
                if keys[:-1]:
                    self.drop(*keys[:-1])

    def _add(self, parent: Node, label: str, value: object) -> None:
        last = max(parent.children.values(), key=lambda child: child.end, default=None)
        outer = self._margin(parent.lead)
        is_on_own_line = last and "\n" in self.text[parent.start : last.lead]
        margin = self._margin(last.lead) if last and is_on_own_line else f"{outer}  "
        member = f"{self._line_end}{margin}{label}{self._dump(value, margin)}"
        # After any comment that ends the last line.
        at = len(self.text[: parent.end - 1].rstrip())
        closing = "" if last or "\n" in self.text[at : parent.end] else self._line_end + outer
        self._splice(at, at, member + ("," if last and last.comma else "") + closing)
        if last and not last.comma:
            self._splice(last.end, last.end, ",")

    def _past_comment(self, start: int, lead: int) -> int:
        *_, last = _TOKEN.finditer(self.text, 0, start)
        return lead if last[0].startswith("//") else start

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _dump(self, value: object, margin: str) -> str:
        return json.dumps(value, indent=2).replace("\n", self._line_end + margin)

    def _walk(self, keys: Keys) -> tuple[Node, Keys]:
        """The deepest node that exists, and the keys that lead on from it."""
        node = self._root()
        for at, key in enumerate(keys):
            if self.text[node.start] != ("{" if isinstance(key, str) else "["):
                raise ValueError(f"{'.'.join(map(str, keys[:at])) or 'the file'} has an unexpected shape")
            if key not in node.children:
                return node, keys[at:]
            node = node.children[key]
        return node, ()

    def _value(self, node: Node) -> object:
        return pyjson5.decode(self.text[node.start : node.end])

    def _root(self) -> Node:
        return self._locate([each for each in _TOKEN.finditer(self.text) if each[0][0] != "/"][::-1])

    def _locate(self, tokens: list[re.Match[str]]) -> Node:
        """The library has found the text valid, but does not tell where a value stands."""
        first = tokens.pop()
        if first[0] not in ("{", "["):
            return Node(first.start(), *first.span(), {})
        children: dict[str | int, Node] = {}
        while tokens[-1][0] not in ("}", "]"):
            lead = tokens[-1]
            key: str | int = len(children)
            if first[0] == "{":
                [key] = pyjson5.decode(f"{{{tokens.pop()[0]}{tokens.pop()[0]}0}}")
            if key in children:
                line = self.text.count("\n", 0, lead.start()) + 1
                raise ValueError(f"line {line} repeats a key")
            child = self._locate(tokens)
            comma = tokens.pop().end() if tokens[-1][0] == "," else 0
            children[key] = child._replace(lead=lead.start(), comma=comma)
        return Node(first.start(), first.start(), tokens.pop().end(), children)


def read_json5(text: str) -> object:
    """The message of its ValueError lacks a subject, and quotes nothing from the text."""
    try:
        return pyjson5.decode(text)
    except pyjson5.Json5DecoderException as error:
        near = re.search(r"near (\d+)", error.message or "")
        line = text.count("\n", 0, max(0, int(near[1]) - 1) if near else len(text)) + 1
        raise ValueError(f"is not valid JSON near line {line}") from error
