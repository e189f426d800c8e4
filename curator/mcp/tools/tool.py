"""The shape of a tool. A parameter gives both its schema and the check that holds a call to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from curator.errors import CuratorError
from curator.mcp.tools.envelope import Reply

Schema = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Text:
    """Without a default it is required."""

    description: str
    longest: int = 0
    default: str | None = None
    choices: tuple[str, ...] = ()

    def schema(self) -> Schema:
        shortest = int(self.default != "")
        bounds = (
            {"enum": list(self.choices)}
            if self.choices
            else {"minLength": shortest, "maxLength": self.longest}
        )
        usual = {"default": self.default} if self.default else {}
        return {"type": "string", "description": self.description, **bounds, **usual}

    def read(self, name: str, value: object) -> str:
        if self.choices and value not in self.choices:
            raise CuratorError(f"`{name}` must be one of {', '.join(self.choices)}.")
        if not isinstance(value, str) or (not self.choices and len(value) > self.longest):
            raise CuratorError(f"`{name}` must be text of at most {self.longest} characters.")
        if not value.strip() and self.default != "":
            raise CuratorError(f"`{name}` must not be empty.")
        # Half a surrogate pair is valid JSON, and SQLite refuses it.
        return value.encode("utf-8", "replace").decode().strip()


@dataclass(frozen=True, slots=True)
class Number:
    description: str
    least: int
    most: int
    default: int

    def schema(self) -> Schema:
        bounds = {"minimum": self.least, "maximum": self.most, "default": self.default}
        return {"type": "integer", "description": self.description, **bounds}

    def read(self, name: str, value: object) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int or not self.least <= value <= self.most:
            raise CuratorError(f"`{name}` must be a whole number from {self.least} to {self.most}.")
        return value


USUAL_LIMIT = 20
_PAGING = {
    "offset": Number("Where the page starts: the `next` of the reply before.", 0, 1_000_000, 0),
    "limit": Number("The most items on the page.", 1, 50, USUAL_LIMIT),
}


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    title: str
    description: str
    run: Callable[..., Reply]
    """Takes the workspace, and then its own parameters by name."""
    own_parameters: Mapping[str, Text | Number]
    writes: bool = False

    @property
    def parameters(self) -> dict[str, Text | Number]:
        """A second page would repeat the call, so a tool that writes has only one."""
        return {**self.own_parameters, **({} if self.writes else _PAGING)}

    def definition(self) -> Schema:
        """As MCP lists it."""
        schema: Schema = {
            "type": "object",
            "properties": {name: each.schema() for name, each in self.parameters.items()},
            "additionalProperties": False,
        }
        if required := [name for name, each in self.parameters.items() if each.default is None]:
            schema["required"] = required
        effects = {
            "readOnlyHint": not self.writes,
            "destructiveHint": False,
            "idempotentHint": True,
            "openWorldHint": False,
        }
        about = {"name": self.name, "title": self.title, "description": self.description}
        return {**about, "inputSchema": schema, "annotations": effects}

    def read(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        if unknown := sorted(arguments.keys() - self.parameters.keys()):
            raise CuratorError(f"{self.name} takes {', '.join(self.parameters)}, and no `{unknown[0]}`.")
        values = {}
        for name, parameter in self.parameters.items():
            # Some models send null for what they leave out.
            given = parameter.default if arguments.get(name) is None else arguments[name]
            if given is None:
                raise CuratorError(f"`{name}` is required.")
            values[name] = parameter.read(name, given)
        return values
