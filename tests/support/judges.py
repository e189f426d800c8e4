"""A model's server on loopback, and a workspace whose fault no rule finds."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from builders import TODAY
from invoking import run, run_json

from curator.settings import user_settings_path

ENTRY = "- The orchard ledger lives in Airtable."
NOTE = "Airtable got too dear; Baserow has the orchard ledger, all 412 rows."
FIXED = "The orchard ledger lives in Baserow."


def orchard(scratch, *more_notes):
    scratch.commit("2026-03-02", {"MEMORY.md": f"# Memory\n\n## Farm\n\n{ENTRY}\n"})
    notes = "".join(f"- {note}\n" for note in (NOTE, *more_notes))
    return scratch.commit("2026-03-09", {"memory/2026-03-09.md": f"# Monday\n\n{notes}"})


def tag_of(packet, text):
    """Of the entry or note that holds the text."""
    return re.search(rf"(?m)^(\w+)\|.*{re.escape(text)}", packet)[1]


def reply_to(packet, *items):
    """A whole answer with these items. With none, every entry holds."""
    name = re.search(r"(?m)^PACKET (\w+)", packet)[1]
    check = " ".join(re.findall(r"(?m)^CHECK \d: (\w+)", packet))
    lines = [{"packet": name, "check": check}, *items, {"done": name}]
    return "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)


def item_for(packet, /, *, about="lives in Airtable", cited="Airtable got", **changes):
    """The right item for the orchard, but for the changes."""
    item = {
        "entry": int(tag_of(packet, about)),
        "says": about,
        "fault": "outdated",
        "sources": [tag_of(packet, cited)] if cited else [],
        "quote": "Baserow has the orchard ledger",
        "why": "The ledger went to Baserow.",
        "sure": True,
        "fix": FIXED,
    }
    return item | changes


def answer_to(packet, /, **changes):
    return reply_to(packet, item_for(packet, **changes))


def completion(content, finish_reason="stop"):
    return json.dumps(
        {
            "choices": [{"message": {"content": content}, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": 900, "completion_tokens": 70},
        }
    )


@contextmanager
def serving(reply):
    """`reply(packet)` gives a body, an HTTP status, or None to stay silent."""
    seen, closing = SimpleNamespace(packets=[], keys=[], paths=[]), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
            seen.keys.append(self.headers["Authorization"])
            seen.paths.append(self.path)
            seen.packets.append(text)
            result = reply(text)
            if result is None:
                closing.wait()
                return
            status, body = (result, b"") if isinstance(result, int) else (200, result.encode())
            self.send_response(status)
            self.send_header("Retry-After", "0")
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        seen.url = f"http://127.0.0.1:{server.server_port}/v1"
        try:
            yield seen
        finally:
            closing.set()
            server.shutdown()


def judge(scratch, reply=None, *args, model="owl", today=TODAY, **changes):
    """`curator verify` against a server: its JSON, with the packets that the server got."""
    reply = reply or (lambda packet: answer_to(packet, **changes))
    with serving(lambda packet: completion(reply(packet))) as server:
        flags = "--model-url", server.url, "--model", model, "--format", "json"
        done = run(scratch, "verify", *flags, *args, today=today)
    return json.loads(done.stdout) | {"packets": server.packets, "exit": done.exit_code}


def findings(scratch):
    return [found for found in run_json(scratch, "scan")["findings"] if found["confidence"] != "low"]


def set_up(**settings):
    user_settings_path().parent.mkdir(parents=True, exist_ok=True)
    user_settings_path().write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items()))
