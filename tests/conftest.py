import os

import pytest
from builders import Scratch


@pytest.fixture(scope="session")
def no_schedulers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schedulers")
    for name in ("systemctl", "launchctl", "crontab"):
        (folder / name).write_text("#!/bin/sh\necho no crontab or session >&2; exit 1\n")
        (folder / name).chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, no_schedulers):
    """No test may see the real home, cache, agent settings or scheduler."""
    monkeypatch.setenv("PATH", str(no_schedulers), prepend=os.pathsep)
    path = tmp_path / "home"
    path.mkdir()
    for name in list(os.environ):
        if name.startswith(("XDG_", "GIT_", "CLAUDE", "HERMES", "OPENCLAW", "CODEX", "GEMINI", "CURATOR")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return path


@pytest.fixture
def scratch(tmp_path):
    return Scratch(tmp_path / "workspace")
