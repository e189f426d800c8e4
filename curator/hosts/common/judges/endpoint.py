"""An OpenAI-compatible endpoint as the judge."""

import ipaddress
import json
import re
import threading
import time
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from dataclasses import field as attribute
from http import HTTPStatus
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, ProtocolError

from curator.hosts.common.judges.judge import (
    LARGE_PACKET_CHARS,
    MOST_REPLY_BYTES,
    POLL_SECONDS,
    SMALL_PACKET_CHARS,
    CancelledError,
    JudgeError,
    Reply,
    field,
    one_line,
    text_at,
    tokens_at,
    without_thinking,
)

_LONGEST_PAUSE = 30
_LOCAL_SUFFIXES = (".local", ".localhost", ".internal", ".lan", ".home.arpa")


class _Retry(urllib3.Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        """Servers send fractions too, which the standard does not allow."""
        if re.fullmatch(r"\d+(\.\d*)?", retry_after.strip()):
            return min(float(retry_after), _LONGEST_PAUSE)
        with suppress(InvalidHeader, ValueError, OverflowError):
            return min(super().parse_retry_after(retry_after), _LONGEST_PAUSE)
        return 0


# A request that broke off is not sent again, since it may have been paid for.
_RETRY = _Retry(
    total=2,
    connect=False,
    read=False,
    other=0,
    allowed_methods=["POST"],
    status_forcelist=[429, *range(500, 600)],
    backoff_factor=1,
    raise_on_status=False,
)


@dataclass(slots=True)
class Endpoint:
    url: str
    name: str
    seconds: int
    most_tokens: int = 0
    chosen_packet_chars: int = 0
    key: str = attribute(default="", repr=False)
    _options: dict[str, int] = attribute(init=False)

    def __post_init__(self) -> None:
        self._options = {"temperature": 0} | ({"max_tokens": self.most_tokens} if self.most_tokens else {})

    @property
    def recipient(self) -> str:
        return f"{self.name} at {urlsplit(self.url).netloc}"

    @property
    def packet_chars(self) -> int:
        is_local = _is_local(urlsplit(self.url).hostname or "")
        return self.chosen_packet_chars or (SMALL_PACKET_CHARS if is_local else LARGE_PACKET_CHARS)

    def ask(self, instructions: str, packet: str, cancel: threading.Event) -> Reply:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": packet}]
        options = self._options
        while True:
            request = {"model": self.name, "messages": messages, "stream": False, **options}
            status, body = self._post(json.dumps(request).encode(), cancel)
            if body is None:
                return Reply("", is_cut_off=True)
            if status == HTTPStatus.OK:
                self._options = options
                return self._reply(body)
            mended = _without_rejected(options, body) if status in (400, 422) else options
            if mended == options:
                raise self._failure(f"answered HTTP {status}{self._quoted(body)}{_advice(status)}")
            options = mended

    def _reply(self, body: str) -> Reply:
        data = _parsed(body)
        choice, usage = field(data, "choices", 0), field(data, "usage")
        message, finish = field(choice, "message"), field(choice, "finish_reason")
        if not isinstance(message, dict):
            raise self._failure(f"did not answer as an OpenAI-compatible endpoint does{self._quoted(body)}")
        if refusal := text_at(message, "refusal"):
            raise self._failure(f"refused: {one_line(refusal)}")
        parts = message.get("content")
        text = (
            "".join(text_at(p, "text") for p in parts)
            if isinstance(parts, list)
            else text_at(message, "content")
        )
        only_thought = not text.strip() and bool(message.get("reasoning_content") or message.get("reasoning"))
        is_cut_off = only_thought or finish in ("length", "content_filter", "error")
        tokens = tokens_at(usage, "prompt_tokens"), tokens_at(usage, "completion_tokens")
        return without_thinking(Reply(text, is_cut_off, *tokens, text_at(data, "model")))

    def _post(self, data: bytes, cancel: threading.Event) -> tuple[int, str | None]:
        """The status and the body, which is None if the answer broke off or is too long."""
        if cancel.is_set():
            raise CancelledError
        address = urlsplit(self.url)
        path = address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        url = address._replace(path=f"{path}/chat/completions").geturl()
        answer: Future[tuple[int, str | None]] = Future()

        def send(manager: urllib3.PoolManager) -> None:
            try:
                answer.set_result(self._exchange(manager, url, data))
            except Exception as error:
                answer.set_exception(error)

        deadline = time.monotonic() + self.seconds
        try:
            manager = _manager(url)
            # Once the pool is closed, an abandoned request is not tried again.
            with closing(manager.connection_from_url(url)):
                threading.Thread(target=send, args=(manager,), daemon=True).start()
                while not wait([answer], POLL_SECONDS).done:
                    if cancel.is_set():
                        raise CancelledError
                    if time.monotonic() > deadline:
                        raise self._failure(f"gave no answer in {self.seconds} s (model_timeout)")
                return answer.result()
        except (HTTPError, OSError, ValueError) as error:
            cause = getattr(error.__cause__, "strerror", None) or getattr(error, "reason", error)
            raise self._failure(f"cannot be reached: {cause}") from error

    def _exchange(self, manager: urllib3.PoolManager, url: str, data: bytes) -> tuple[int, str | None]:
        headers = {"Content-Type": "application/json", "User-Agent": "curator"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        with manager.request(
            "POST",
            url,
            body=data,
            headers=headers,
            retries=_RETRY,
            redirect=False,
            timeout=self.seconds + 1,
            preload_content=False,
        ) as response:
            body = b""
            with suppress(ProtocolError):
                for chunk in response.stream():
                    body += chunk
                    if len(body) > MOST_REPLY_BYTES:
                        break
                else:
                    return response.status, body.decode("utf-8", "replace")
            return response.status, None if response.status == HTTPStatus.OK else ""

    def _quoted(self, body: str) -> str:
        data = _parsed(body)
        said = text_at(data, "error", "message") or text_at(data, "error") or body
        said = one_line(said.replace(self.key, "[the key]") if self.key else said)
        return f": {said}" if said else ""

    def _failure(self, what: str) -> JudgeError:
        return JudgeError(f"the model {self.recipient} {what}")


def _parsed(body: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(body)
    return None


def _without_rejected(options: dict[str, int], complaint: str) -> dict[str, int]:
    """Reasoning models take no temperature, and have another name for the cap."""
    kept = dict(options)
    if "temperature" in complaint:
        kept.pop("temperature", None)
    if "max_completion_tokens" in complaint and "max_tokens" in kept:
        kept["max_completion_tokens"] = kept.pop("max_tokens")
    return kept


def _advice(status: int) -> str:
    if status in (401, 403):
        return "; check the key in the variable that model_key_env names"
    return "; check the address and the model's name" if status in (301, 302, 307, 308, 404) else ""


def _manager(url: str) -> urllib3.PoolManager:
    address = urlsplit(url)
    proxy = getproxies().get(address.scheme)
    if not proxy or _is_loopback(address.hostname or "") or proxy_bypass(address.netloc):
        return urllib3.PoolManager()
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    login = unquote(urllib3.util.parse_url(proxy).auth or "")
    return urllib3.ProxyManager(proxy, proxy_headers=urllib3.make_headers(proxy_basic_auth=login or None))


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return not ipaddress.ip_address(host).is_global
    return "." not in host or host.endswith(_LOCAL_SUFFIXES)
