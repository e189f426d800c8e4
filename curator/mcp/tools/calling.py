"""Every tool, and the one wrapper that each call goes through."""

import sqlite3
from collections.abc import Callable, Mapping

from curator.errors import CuratorError
from curator.mcp.tools import evidence, health, memory, review
from curator.mcp.tools.envelope import Envelope, Reply, wrap
from curator.mcp.tools.tool import USUAL_LIMIT
from curator.service.hooks.log import describe
from curator.service.results import Workspace

TOOLS = {tool.name: tool for space in (memory, evidence, review, health) for tool in space.TOOLS}


def call(name: str, arguments: Mapping[str, object], find: Callable[[], Workspace]) -> Envelope:
    """The workspace is found anew, and what is opened for the call is closed with it. Never raises."""
    try:
        if name not in TOOLS:
            raise CuratorError(f"There is no such tool. The tools are {', '.join(TOOLS)}.")
        values = TOOLS[name].read(arguments)
        offset, limit = values.pop("offset", 0), values.pop("limit", USUAL_LIMIT)
        return wrap(TOOLS[name].run(find(), **values), offset, limit)
    except CuratorError as error:
        message = str(error)
    except sqlite3.OperationalError as error:
        message = f"Cannot use the cache: {error}."
    except Exception as error:
        message = f"The call failed: {describe(error)}."
    return wrap(Reply(message, ok=False))
