"""A home of its own for a benchmark, so that it sees no real settings, cache or host."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PERSONAL = ("XDG_", "CLAUDE", "HERMES", "OPENCLAW", "CODEX", "GEMINI", "CURATOR", "PYTHONDONTWRITEBYTECODE")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """While it lasts, HOME is its `home`, for this process and those that it starts."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (folder / "home").mkdir()
        for variable in (each for each in before if each.startswith(_PERSONAL)):
            del os.environ[variable]
        # An installed package has its bytecode, so the first run may leave it.
        os.environ.update(HOME=str(folder / "home"), PYTHONPYCACHEPREFIX=str(folder / "bytecode"))
        try:
            yield folder
        finally:
            os.environ.clear()
            os.environ.update(before)
