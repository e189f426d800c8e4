"""An endpoint as the judge, and each way in which it can be out of reach."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from curator.hosts.common.judges import endpoint
from curator.hosts.common.judges.judge import CancelledError, JudgeError, Reply
from curator.service.judges import choose_judge
from curator.settings import Settings


def completion(content, finish="stop", **more):
    choice = {"message": {"content": content, **more}, "finish_reason": finish}
    usage = {"prompt_tokens": 90, "completion_tokens": 7}
    return json.dumps({"model": "owl-2", "choices": [choice], "usage": usage})


@contextmanager
def serving(*replies):
    """Each reply is a body, (status, body[, headers]), or a function after which the server is silent."""
    seen, closing = SimpleNamespace(requests=[], headers=[], paths=[]), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            reply = replies[min(len(seen.requests), len(replies) - 1)]
            seen.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            seen.headers.append(self.headers)
            seen.paths.append(self.path)
            if callable(reply):
                reply()
                closing.wait()
                return
            status, body, *more = (200, reply) if isinstance(reply, str) else reply
            usual = {"Retry-After": "0.01", "Location": "/elsewhere", "Content-Length": len(body.encode())}
            self.send_response(status)
            for name, value in (usual | dict(*more)).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        seen.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield seen
        finally:
            closing.set()
            server.shutdown()


def owl(url, **settings):
    return choose_judge(Settings(model_url=url, model="owl", **settings))


def ask(judge, cancel=None):
    return judge.ask("Judge.", "The notes.", cancel or threading.Event())


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/chat/completions"])
def test_one_request_holds_the_instructions_and_the_packet(path):
    with serving(completion("Fine.")) as server:
        assert ask(owl(server.url + path)) == Reply("Fine.", False, 90, 7, "owl-2")
    messages = [{"role": "system", "content": "Judge."}, {"role": "user", "content": "The notes."}]
    assert server.requests == [{"model": "owl", "messages": messages, "stream": False, "temperature": 0}]
    assert server.paths == ["/v1/chat/completions"]


def test_the_key_goes_only_to_the_address_in_the_settings_and_is_never_repeated(monkeypatch):
    monkeypatch.setenv("OWL_KEY", "hoot")
    with serving((401, "hoot is wrong")) as own, serving(completion("Fine.")) as other:
        settings = Settings(model_url=own.url, model="owl", model_key_env="OWL_KEY")
        with pytest.raises(JudgeError, match=r"401: \[the key\] is wrong; .*model_key_env"):
            ask(choose_judge(settings))
        ask(choose_judge(settings, model_url=other.url))
    assert [server.headers[0]["Authorization"] for server in (own, other)] == ["Bearer hoot", None]


def test_a_proxy_serves_all_but_loopback(monkeypatch):
    with serving(completion("Proxy.")) as proxy, serving(completion("Direct.")) as server:
        monkeypatch.setenv("http_proxy", proxy.url.replace("//", "//ann:p%40ss@"))
        monkeypatch.setenv("no_proxy", "")
        assert [ask(owl(url)).text for url in (server.url, "http://owl.invalid")] == ["Direct.", "Proxy."]
    assert proxy.headers[0]["Proxy-Authorization"] == "Basic YW5uOnBAc3M="


def test_an_absent_server():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(JudgeError, match=r"cannot be reached: Connection refused$"):
            ask(owl(f"http://127.0.0.1:{unheard.getsockname()[1]}"))


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_busy_server_is_tried_again(status):
    with serving((status, ""), (status, ""), completion("Fine.")) as server:
        assert ask(owl(server.url)).text == "Fine."


@pytest.mark.parametrize(
    ("asked", "pause"), [("1.5", 1.5), ("9999", 30), ("Fri, 01 Jan 2100 00:00:00 GMT", 30), ("soon", 0)]
)
def test_the_pause_is_the_servers_up_to_a_limit(asked, pause):
    assert endpoint._RETRY.parse_retry_after(asked) == pause


@pytest.mark.parametrize(
    ("reply", "tries", "message"),
    [
        ((503, "Loading\nthe model"), 3, "HTTP 503: Loading the model"),
        ((400, '{"error": {"message": "Context is 4096 tokens"}}'), 1, "HTTP 400: Context is 4096 tokens"),
        ((404, '{"error": "no model owl"}'), 1, "HTTP 404: no model owl"),
        ((400, "temperature"), 2, "HTTP 400"),
        ((307, ""), 1, "HTTP 307"),
        ("<html>", 1, "OpenAI-compatible"),
        ('{"error": {"message": "Out of credit"}}', 1, "Out of credit"),
        (completion(None, refusal="I will not"), 1, "refused: I will not"),
        (lambda: None, 1, "no answer in 1 s"),
    ],
)
def test_a_failure_says_what_the_server_said(reply, tries, message):
    with serving(reply) as server, pytest.raises(JudgeError, match=message):
        ask(owl(server.url, model_timeout=1 if callable(reply) else 60))
    assert len(server.requests) == tries


def test_a_reasoning_model_gets_the_options_that_it_takes_from_then_on():
    cap = (400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
    with serving(cap, (400, "'temperature' does not support 0"), completion("Fine.")) as server:
        judge = owl(server.url, model_tokens=500)
        assert [ask(judge).text, ask(judge).text] == ["Fine."] * 2
    options = [set(request) - {"model", "messages", "stream"} for request in server.requests]
    assert options[0] == {"max_tokens", "temperature"}
    assert options[2:] == [{"max_completion_tokens"}] * 2


@pytest.mark.parametrize(
    ("reply", "text", "is_cut_off"),
    [
        (completion(None), "", False),
        (completion("Fi", "length"), "Fi", True),
        (completion(None, reasoning_content="Hm"), "", True),
        (completion("<think>Hm"), "", True),
        (completion("<think>Hm</think>\nFine."), "Fine.", False),
        (completion("[THINK]Hm[/THINK]Fine."), "Fine.", False),
        (completion(" <thought>Hm</thought>Fine."), "Fine.", False),
        (completion("Hm\n</think>\nFine."), "Fine.", False),
        (completion('"Strip <think> to </think>"'), '"Strip <think> to </think>"', False),
        (completion([{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "A"}]), "A", False),
        ((200, '{"choi', {"Content-Length": 99}), "", True),
        pytest.param(completion("a" * (1 << 20)), "", True, id="too long"),
    ],
)
def test_what_counts_as_the_answer(reply, text, is_cut_off):
    with serving(reply) as server:
        assert ask(owl(server.url))[:2] == (text, is_cut_off)


def test_cancelling_abandons_the_request():
    cancel = threading.Event()
    with serving(cancel.set) as server:
        for _ in range(2):
            with pytest.raises(CancelledError):
                ask(owl(server.url), cancel)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("host", "size"),
    [
        *((host, 12_000) for host in ("localhost:11434", "[::1]", "192.168.1.4", "den.local", "ollama")),
        *((host, 72_000) for host in ("api.example.com", "8.8.8.8")),
    ],
)
def test_a_local_endpoint_gets_small_packets(host, size):
    assert owl(f"http://{host}").packet_chars == size
    assert owl(f"http://{host}", model_packet_chars=5000).packet_chars == 5000
