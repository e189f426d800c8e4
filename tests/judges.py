"""A model's server on loopback, and a workspace whose fault no rule finds."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

ENTRY = "- The orchard ledger lives in Airtable."
NOTE = "Airtable got too dear; Baserow has the orchard ledger, all 412 rows."
FIXED = "The orchard ledger lives in Baserow."


def orchard(scratch, *more_notes):
    scratch.commit("2026-03-02", {"MEMORY.md": f"# Memory\n\n## Farm\n\n{ENTRY}\n"})
    notes = "".join(f"- {note}\n" for note in (NOTE, *more_notes))
    return scratch.commit("2026-03-09", {"memory/2026-03-09.md": f"# Monday\n\n{notes}"})


def answer_to(packet, /, *, cited="Airtable got", **changes):
    """The right answer, as JSON, but for the changes."""
    tag = re.search(rf"\[(\w+)\] {re.escape(cited)}", packet)
    answer = {
        "packet": re.search(r"PACKET (\w+-\w+)", packet)[1],
        "reason": "The ledger went to Baserow.",
        "verdict": "outdated",
        "sure": True,
        "source": tag[1] if tag else "entry",
        "quote": "Baserow has the orchard ledger",
        "fix": FIXED,
    }
    return json.dumps(answer | changes)


def completion(content, finish_reason="stop"):
    return json.dumps({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]})


@contextmanager
def serving(reply):
    """`reply(packet)` gives a body, an HTTP status, or None to stay silent. A probe is always answered."""
    seen, closing = SimpleNamespace(packets=[], keys=[], paths=[]), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
            seen.keys.append(self.headers["Authorization"])
            seen.paths.append(self.path)
            result = completion("ready")
            if text.startswith("PACKET"):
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
