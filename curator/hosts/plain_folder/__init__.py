"""Any other folder with a MEMORY.md."""

from curator.hosts.common.host import Host

HOST = Host(
    __name__,
    name="folder",
    title="a plain folder",
    parts=("layout",),
    is_fallback=True,
    has_assumed_limits=True,
)
