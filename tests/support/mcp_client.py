"""A real MCP client, connected to a real `curator mcp`."""

import json
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from curator.hosts.common.limits import utf16_units

FACT = "The plover-mail relay signs outgoing messages with the selector tide7."


class Agent:
    """One server for the module, since the SDK is slow to start. Each test gets its folder emptied."""

    def __init__(self, portal, client, scratch):
        self._portal, self._client, self.scratch = portal, client, scratch

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def call(self, name, **arguments):
        result = self._portal.call(self._client.call_tool, name, arguments)
        [block] = result.content
        reply = json.loads(block.text)
        assert utf16_units(block.text) <= 2500
        assert list(reply) == ["ok", "summary", "items", "total", "next", "notice"]
        assert result.is_error != reply["ok"]
        return reply

    def pages(self, name, **arguments):
        pages = [self.call(name, **arguments)]
        while pages[-1]["next"]:
            pages.append(self.call(name, **arguments, offset=pages[-1]["next"]))
        return pages

    def items(self, name, **arguments):
        return [item for page in self.pages(name, **arguments) for item in page["items"]]


@contextmanager
def connected(scratch, home):
    arguments = ["-m", "curator", "mcp", "--workspace", str(scratch.root)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env={"HOME": str(home)})
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Agent(portal, client, scratch)
