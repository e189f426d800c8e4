"""Where a real host runs: a scratch home, an empty environment, and only loopback, with the mock model on it.

It has its own process namespace too, so closing it ends whatever a host or a hook left running.
"""

import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import mock_model

SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
PATIENCE_SECONDS = 400
NAMESPACES = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


class Sandbox:
    def __init__(self, folder, env):
        self.home = folder / "home"
        self.logs = folder / "logs"
        temporary = folder / "tmp"
        for path in (self.home, self.logs, temporary):
            path.mkdir(parents=True, exist_ok=True)
        self.env = {"HOME": str(self.home), "TMPDIR": str(temporary), "PATH": SYSTEM_PATH, "LANG": "C.UTF-8"}
        self.env |= env
        self.script([])
        (self.logs / "requests.jsonl").touch()
        self._background = []
        # The shell stays as the first process, to reap the orphans.
        start = ["sh", "-c", 'ip link set lo up && "$@"; exit', "sh", sys.executable, mock_model.__file__]
        with (self.logs / "model.log").open("w") as log:
            self._model = subprocess.Popen(
                [shutil.which("unshare"), *NAMESPACES, *start],
                cwd=self.logs,
                env={"PATH": SYSTEM_PATH},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        assert self._model.stdout.readline() == b"ready\n", (self.logs / "model.log").read_text()

    def close(self):
        self._model.communicate()
        for process in self._background:
            process.communicate()

    def run(self, *command, cwd=None):
        done = subprocess.run(
            self._inside(command, cwd),
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == 0, f"{command} exited {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def start(self, *command, log):
        with (self.logs / log).open("w") as output:
            process = subprocess.Popen(
                self._inside(command), env=self.env, stdin=subprocess.PIPE, stdout=output, stderr=output
            )
        self._background.append(process)
        return process

    def wait_for(self, pattern, log, process):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not re.search(pattern, written := (self.logs / log).read_text(errors="replace")):
            assert process.poll() is None and time.monotonic() < deadline, f"no {pattern!r} in:\n{written}"
            time.sleep(0.2)

    def script(self, replies):
        (self.logs / "script.json").write_text(json.dumps(replies))

    def replies_left(self):
        return json.loads((self.logs / "script.json").read_text())

    def requests(self):
        return [json.loads(line) for line in (self.logs / "requests.jsonl").read_text().splitlines()]

    def _inside(self, command, cwd=None):
        pid = self._model.pid
        children = Path(f"/proc/{pid}/ns/pid_for_children")
        enter = ["nsenter", f"--target={pid}", "--user", "--preserve-credentials", "--net", "--mount"]
        return [*enter, f"--pid={children}", "env", f"--chdir={cwd or self.home}", *map(str, command)]
