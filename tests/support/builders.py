"""Real workspaces in temporary folders."""

import json
import os
import subprocess
import sys

TODAY = "2026-03-20"


class Scratch:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Text or bytes by name; None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def git(self, *args, day=TODAY):
        facts = {"NAME": "Agent", "EMAIL": "agent@example.com", "DATE": f"{day}T12:00:00Z"}
        env = {f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in facts.items()}
        command = ["git", "-C", self.root, *args]
        return subprocess.run(
            command, check=True, env=os.environ | env, capture_output=True, text=True
        ).stdout

    def commit(self, day, files):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", day, day=day)
        return self

    def run(self, *args, stdin=""):
        """curator, as its own process."""
        command = [sys.executable, "-m", "curator", *args, "--workspace", self.root]
        return subprocess.run(command, capture_output=True, text=True, input=stdin)

    def json(self, *args, today=TODAY):
        done = self.run(*args, "--as-of", today, "--format", "json")
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)
