import os

import pytest
from builders import Scratch


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may see the real home, cache or agent settings."""
    path = tmp_path / "home"
    path.mkdir()
    for name in list(os.environ):
        if name.startswith(("XDG_", "GIT_", "CLAUDE", "HERMES", "OPENCLAW", "CODEX", "CURATOR")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return path


@pytest.fixture
def scratch(tmp_path):
    return Scratch(tmp_path / "workspace")
