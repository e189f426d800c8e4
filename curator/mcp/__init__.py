"""The MCP server. It needs the extra `mcp`, and only `curator mcp` imports it."""
