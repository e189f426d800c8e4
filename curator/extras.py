"""How to add an extra to this installation."""

import shlex
import sys
from importlib.util import find_spec

# The project is not on PyPI, so a command must never ask a registry for it by name.
PACKAGES = {
    "mcp": ["anyio>=4.9", "mcp>=2.4,<3"],
    "semantic": ["huggingface-hub>=1.0", "onnxruntime>=1.20", "tokenizers>=1.0,<2"],
}


def install_command(extra: str) -> str:
    # The environments that uv makes have no pip.
    with_pip, with_uv = (
        [sys.executable, "-m", "pip", "install"],
        ["uv", "pip", "install", "--python", sys.executable],
    )
    return shlex.join([*(with_pip if find_spec("pip") else with_uv), *PACKAGES[extra]])
