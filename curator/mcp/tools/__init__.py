"""The agent's tools, defined once for the MCP server and the OpenClaw plugin. None of it needs the SDK."""
