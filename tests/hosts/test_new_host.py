"""Adding a host takes a folder and its name, as curator/hosts/__init__.py says."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import curator

DECLARATION = """\
from curator.hosts.common.host import Host

HOST = Host(__name__, name="toy", title="Toy", parts=("layout",))
"""
LAYOUT = """\
from curator.hosts.common.layout import HostFile, Layout


def find(reach, limits):
    memory = reach.root / "BRAIN.md"
    return Layout("toy", [HostFile(memory, "memory")], reach.root) if memory.exists() else None
"""
ENTRY = "- Matcha always travels in opaque tins, because light turns it bitter.\n"


def scan(source, workspace):
    """`python -m` takes the package in the current folder before the installed one."""
    command = [sys.executable, "-m", "curator", "scan", "--workspace", workspace, "--format", "json"]
    return subprocess.run(command, cwd=source, capture_output=True, text=True, check=False)


def test_a_new_hosts_memory_file_is_scanned(tmp_path):
    source, workspace = tmp_path / "source", tmp_path / "workspace"
    package = shutil.copytree(Path(curator.__file__).parent, source / "curator")
    workspace.mkdir()
    (workspace / "BRAIN.md").write_text(f"{ENTRY}- Mei signs all customs forms.\n{ENTRY}")
    assert "no memory files" in scan(source, workspace).stderr

    folder, registry = package / "hosts" / "toy", package / "hosts" / "__init__.py"
    folder.mkdir()
    (folder / "__init__.py").write_text(DECLARATION)
    (folder / "layout.py").write_text(LAYOUT)
    registry.write_text(registry.read_text().replace("_FOLDERS = (", '_FOLDERS = ("toy", '))

    done = scan(source, workspace)
    assert done.returncode == 0, done.stderr
    findings = json.loads(done.stdout)["findings"]
    assert [(finding["check"], finding["file"]) for finding in findings] == [("duplicate", "BRAIN.md")]
