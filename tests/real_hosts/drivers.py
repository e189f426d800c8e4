"""How each real host is set up and spoken to, and what its tools are called."""

import json
import re
import sys
import uuid
from datetime import date, timedelta

from builders import Scratch
from mock_model import UNSCRIPTED, URL, offers_tools
from sandbox import PATIENCE_SECONDS, SYSTEM_PATH, Sandbox

from curator.service.hooks.log import log_path
from curator.service.hooks.refreshing import LOCK_NAME


def call(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


class Host:
    """`root` is curator's workspace, `memory` the file that the host loads, `settings` the owner's."""

    def close(self):
        self.sandbox.close()

    def curator(self, *args):
        return self.sandbox.run(sys.executable, "-m", "curator", *args, cwd=self.root)

    def start(self):
        """Most hosts start anew for each turn."""

    def firings(self):
        log = self.sandbox.home / ".cache/curator" / log_path().name
        return [json.loads(line) for line in log.read_text().splitlines()]

    def wait_for_refresh(self):
        for lock in self.sandbox.home.glob(f".cache/**/{LOCK_NAME}"):
            self.sandbox.run("flock", lock, "true")

    def remember(self, entries):
        self.memory.parent.mkdir(parents=True, exist_ok=True)
        self.memory.write_text("# Memory\n\n" + "".join(f"- {entry}\n" for entry in entries))

    def new_session(self):
        self.session = None

    def say(self, message, *replies):
        """One turn, in which the model gives these replies. Returns the agent's requests to the model."""
        requests = self._requests_during(lambda: self._send(message), replies)
        turn = [request for request in requests if offers_tools(request)]
        assert turn, f"{self.name} did not call the model"
        return turn

    def compact(self, *replies):
        return self._requests_during(self._compact, replies)

    def _requests_during(self, action, replies):
        seen = len(self.sandbox.requests())
        self.sandbox.script(replies)
        action()
        assert self.sandbox.replies_left() == []
        return self.sandbox.requests()[seen:]


class ClaudeCode(Host):
    name = "claude-code"

    def __init__(self, installs, folder):
        [self.program, *_] = sorted(installs.glob("claude-code/node_modules/@anthropic-ai/*-linux-*/claude"))
        quiet = ["TELEMETRY", "AUTOUPDATER", "ERROR_REPORTING"]
        env = {f"DISABLE_{what}": "1" for what in quiet} | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        self.sandbox = Sandbox(folder, env | {"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": "dummy"})
        self.root = self.sandbox.home / "project"
        Scratch(self.root).write({"CLAUDE.md": "# Project\n\nAnswer briefly.\n"}).git("init", "-q")
        state = self.sandbox.home / ".claude"
        self.memory = state / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.root)) / "memory/MEMORY.md"
        self.settings = state / "settings.json"
        allowed = ["Read", "Write", "Edit", "Bash(cat:*)", "Bash(curl:*)", "WebSearch"]
        owned = {"permissions": {"defaultMode": "default", "allow": allowed}}
        Scratch(state).write({"settings.json": json.dumps(owned, indent=2)})
        self.session = None

    def shell(self, command):
        return call("Bash", command=command)

    def read(self, path):
        return call("Read", file_path=str(path))

    def add_to_memory(self, entry):
        content = f"{self.memory.read_text()}- {entry}\n"
        return [self.read(self.memory), call("Write", file_path=str(self.memory), content=content)]

    def _send(self, message):
        option = "--resume" if self.session else "--session-id"
        self.session = self.session or str(uuid.uuid4())
        self.sandbox.run(self.program, "-p", option, self.session, message, cwd=self.root)

    def _compact(self):
        self._send("/compact")


class Gemini(Host):
    name = "gemini"

    def __init__(self, installs, folder):
        self.program = installs / "gemini/node_modules/.bin/gemini"
        env = {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "dummy", "GEMINI_CLI_NO_RELAUNCH": "true"}
        self.sandbox = Sandbox(folder, env | {"PATH": f"{installs / 'node/bin'}:{SYSTEM_PATH}"})
        self.root = self.sandbox.home / "project"
        Scratch(self.root).write({"GEMINI.md": "# Project\n\nAnswer briefly.\n"}).git("init", "-q")
        state = self.sandbox.home / ".gemini"
        self.memory = state / "tmp/project/memory/MEMORY.md"
        self.settings = state / "settings.json"
        owned = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro", "disableLoopDetection": True},
        }
        Scratch(state).write(
            {
                "settings.json": f"// The owner's own comment.\n{json.dumps(owned, indent=2)}\n",
                "trustedFolders.json": json.dumps({str(self.root): "TRUST_FOLDER"}),
            }
        )
        # Its first run gives the project a folder.
        self.sandbox.run(self.program, "--list-sessions", cwd=self.root)
        self.session = None

    def shell(self, command):
        return call("run_shell_command", command=command)

    def read(self, path):
        return call("read_file", file_path=str(path))

    def add_to_memory(self, entry):
        content = f"{self.memory.read_text()}- {entry}\n"
        return [call("write_file", file_path=str(self.memory), content=content)]

    def _send(self, message):
        option = "--resume" if self.session else "--session-id"
        self.session = self.session or str(uuid.uuid4())
        self.sandbox.run(self.program, "--yolo", option, self.session, "-p", message, cwd=self.root)

    def _compact(self):
        """Without a terminal `/compress` races with the prompt, so this turn makes it compress by itself."""
        settings = json.dumps({"model": {"compressionThreshold": 0.00001}})
        Scratch(self.root).write({".gemini/settings.json": settings})
        self._send("One moment.")
        Scratch(self.root).write({".gemini/settings.json": None})


class Hermes(Host):
    name = "hermes"
    TOOLS = "memory,file,terminal,session_search"

    def __init__(self, installs, folder):
        self.program = installs / "hermes/bin/hermes"
        self.sandbox = Sandbox(folder, {"HERMES_ACCEPT_HOOKS": "1"})
        self.root = self.sandbox.home / ".hermes"
        self.memory = self.root / "memories/MEMORY.md"
        self.settings = self.root / "config.yaml"
        config = (
            "# The owner's own comment.\n"
            f"model:\n  provider: custom\n  default: m1\n  base_url: {URL}/v1\n"
            "  api_key: dummy\n  context_length: 200000\n"
            "security:\n  tirith_enabled: false\n  allow_lazy_installs: false\n"
            "compression:\n  protect_first_n: 0\n  protect_last_n: 2\n"
        )
        Scratch(self.root).write({"config.yaml": config})
        self.session = None

    def remember(self, entries):
        Scratch(self.root).write({"memories/MEMORY.md": "\n§\n".join(entries)})

    def shell(self, command):
        return call("terminal", command=command)

    def read(self, path):
        return call("read_file", path=str(path))

    def add_to_memory(self, entry):
        return [call("memory", action="add", target="memory", content=entry)]

    def _send(self, message):
        resume = ["--continue"] if self.session else []
        self.session = "latest"
        self.sandbox.run(self.program, "chat", "-Q", "-t", self.TOOLS, *resume, "-q", message)

    def _compact(self):
        """Only an interactive session compacts on demand, and only after a turn."""
        chat = self.sandbox.start(self.program, "chat", "-t", self.TOOLS, "--continue", log="chat.log")
        for typed, shown in [("", "❯"), ("One moment.\r", UNSCRIPTED), ("/compress\r", "Compressed")]:
            chat.stdin.write(typed.encode())
            chat.stdin.flush()
            self.sandbox.wait_for(shown, "chat.log", chat)
        chat.stdin.write(b"/exit\r")
        chat.stdin.flush()
        chat.wait(PATIENCE_SECONDS)


class Nanobot(Host):
    """It has no hooks."""

    name = "nanobot"
    # It would download a vocabulary to count tokens with. One token for each byte will do.
    TOKENIZER = (
        "from tiktoken_ext import openai_public\n"
        "openai_public.load_tiktoken_bpe = lambda *_, **__: {bytes([n]): n for n in range(256)}\n"
    )

    def __init__(self, installs, folder):
        self.program = installs / "nanobot/bin/nanobot"
        site = Scratch(folder / "site").write({"sitecustomize.py": self.TOKENIZER}).root
        self.sandbox = Sandbox(folder, {"PYTHONPATH": str(site)})
        self.root = self.sandbox.home / "desk"
        self.memory = self.root / "memory/MEMORY.md"
        self.settings = self.sandbox.home / ".nanobot/config.json"
        config = {
            "providers": {"custom": {"apiKey": "dummy", "apiBase": f"{URL}/v1"}},
            "agents": {
                "defaults": {
                    "model": "m1",
                    "provider": "custom",
                    "workspace": "~/desk",
                    "contextWindowTokens": 1_000_000,
                }
            },
            # Its tools reach the mock's page only if loopback is listed.
            "tools": {"ssrfWhitelist": ["127.0.0.1/32"]},
        }
        Scratch(self.settings.parent).write({"config.json": json.dumps(config)})
        self.session = None

    def shell(self, command):
        return call("exec", command=command)

    def read(self, path):
        return call("read_file", path=str(path))

    def add_to_memory(self, entry):
        return [call("write_file", path=str(self.memory), content=f"{self.memory.read_text()}- {entry}\n")]

    def _send(self, message):
        self.session = self.session or f"cli:{uuid.uuid4().hex[:8]}"
        self.sandbox.run(self.program, "agent", "--session", self.session, "--message", message)

    def _compact(self):
        self._send("/compact")


class OpenClaw(Host):
    name = "openclaw"
    GATEWAY_PORT = 18789

    def __init__(self, installs, folder):
        self.program = installs / "openclaw/node_modules/.bin/openclaw"
        env = dict.fromkeys(["OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_DISABLE_BONJOUR", "DO_NOT_TRACK"], "1")
        self.sandbox = Sandbox(folder, env | {"PATH": f"{installs / 'node/bin'}:{SYSTEM_PATH}"})
        state = self.sandbox.home / ".openclaw"
        self.root = state / "workspace"
        self.memory = self.root / "MEMORY.md"
        self.settings = state / "openclaw.json"
        model = {"id": "m1", "name": "m1", "contextWindow": 200000}
        mock = {"baseUrl": f"{URL}/v1", "apiKey": "dummy", "api": "openai-completions", "models": [model]}
        defaults = {
            "model": {"primary": "mock/m1"},
            "skipBootstrap": True,
            "heartbeat": {"every": "0m"},
            "compaction": {"keepRecentTokens": 1},
        }
        config = {
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "models": {"catalogRefresh": {"enabled": False}, "providers": {"mock": mock}},
            "agents": {"defaults": defaults},
            "memory": {"search": {"provider": "none"}},
            "gateway": {
                "mode": "local",
                "bind": "loopback",
                "auth": {"mode": "token", "token": "dummy-token"},
            },
        }
        Scratch(state).write(
            {
                "openclaw.json": json.dumps(config, indent=2),
                "workspace/SOUL.md": "# Soul\n\nAnswer briefly.\n",
            }
        )
        self.session = "agent:main:main"
        self.gateway = None

    def start(self):
        """Without the Gateway each turn is a local run, which is slower and cannot compact."""
        port = self.GATEWAY_PORT
        self.gateway = self.sandbox.start(self.program, "gateway", "run", "--port", port, log="gateway.log")
        self.sandbox.wait_for(r"\[gateway\] ready", "gateway.log", self.gateway)

    def new_session(self, kind="explicit"):
        self.session = f"agent:main:{kind}:{uuid.uuid4().hex[:8]}"

    def shell(self, command):
        return call("exec", command=command)

    def read(self, path):
        return call("read", path=str(path))

    def add_to_memory(self, entry):
        return [call("write", path=str(self.memory), content=f"{self.memory.read_text()}- {entry}\n")]

    def _send(self, message):
        local = [] if self.gateway else ["--local"]
        self.sandbox.run(self.program, "agent", *local, "--session-key", self.session, "-m", message)

    def _compact(self):
        self.sandbox.run(self.program, "sessions", "compact", self.session)


class Codex(Host):
    """Its default model calls every tool from JavaScript."""

    name = "codex"

    def __init__(self, installs, folder):
        self.program = installs / "codex/node_modules/.bin/codex"
        self.sandbox = Sandbox(folder, {"PATH": f"{installs / 'node/bin'}:{SYSTEM_PATH}"})
        self.root = self.sandbox.home / "project"
        self.memory = self.root / "AGENTS.md"
        self.settings = self.sandbox.home / ".codex/config.toml"
        config = (
            'model_provider = "mock"\n[model_providers.mock]\nname = "mock"\nwire_api = "responses"\n'
            f'base_url = "{URL}/v1"\nrequires_openai_auth = true\n'
        )
        login = json.dumps({"OPENAI_API_KEY": "dummy"})
        Scratch(self.settings.parent).write({"config.toml": config, "auth.json": login})
        self.session = None

    def remember(self, entries):
        """A project's instructions are dated by git, not by snapshots."""
        super().remember(entries)
        Scratch(self.root).commit(str(date.today() - timedelta(days=60)), {})

    def script(self, tool, argument):
        return {"tool": "exec", "arguments": f"text(await tools.{tool}({json.dumps(argument)}));"}

    def shell(self, command):
        return self.script("exec_command", {"cmd": command}) | {"to_hooks": "Bash"}

    def read(self, path):
        return self.shell(f"sed -n 1,200p {path} 2>/dev/null")

    def add_to_memory(self, entry):
        last = self.memory.read_text().splitlines()[-1]
        patch = f"*** Begin Patch\n*** Update File: {self.memory}\n@@\n {last}\n+- {entry}\n*** End Patch"
        return [self.script("apply_patch", patch)]

    def _send(self, message, *options):
        resume = ["resume", self.session] if self.session else []
        # Its own sandbox cannot be set up inside ours, and nobody is there to trust the hooks.
        flags = ["--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust", *options]
        command = [self.program, "exec", "--json", "--skip-git-repo-check", *flags, *resume, message]
        self.session = json.loads(self.sandbox.run(*command, cwd=self.root).splitlines()[0])["thread_id"]

    def _compact(self):
        self._send("One moment.", "-c", "model_auto_compact_token_limit=1")


HOSTS = {host.name: host for host in (OpenClaw, ClaudeCode, Codex, Gemini, Hermes)}
