"""The ways to reach a model: an OpenAI-compatible endpoint, or a command of the owner's."""

import http.client
import json
import os
import signal
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

from curator.errors import CuratorError

_MOST_REPLY_BYTES = 1 << 20
_PAUSES = (0.5, 2.0)
_LONGEST_PAUSE = 30
_PROBE = "Reply with the word: ready"


class UnreachableError(CuratorError):
    """The model is absent, cold or failing. It has said nothing about the packet."""


class Judge(Protocol):
    @property
    def name(self) -> str:
        """Kept with each of its opinions."""

    def probe(self) -> None:
        """Raises CuratorError when the model is cold or absent. Sends nothing of the workspace."""

    def ask(self, instructions: str, packet: str) -> str | None:
        """The reply, or None if it was cut off."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        """The key goes to the address that the owner named, and nowhere else."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    name: str
    seconds: int
    tokens: int
    key: str = field(default="", repr=False)

    def probe(self) -> None:
        self._complete([{"role": "user", "content": _PROBE}], 16)

    def ask(self, instructions: str, packet: str) -> str | None:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": packet}]
        return self._complete(messages, self.tokens)

    def _complete(self, messages: list[dict[str, str]], tokens: int) -> str | None:
        request = {"model": self.name, "messages": messages, "temperature": 0, "max_tokens": tokens}
        try:
            body = self._post_patiently(json.dumps({**request, "stream": False}).encode())
        except http.client.IncompleteRead:
            return None
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise self._failure(f"gave no answer in {self.seconds} s (model_timeout)") from error
            raise self._failure(f"cannot be reached: {getattr(cause, 'strerror', None) or cause}") from error
        try:
            choice = json.loads(body)["choices"][0]
            return None if choice.get("finish_reason") == "length" else str(choice["message"]["content"])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise self._failure("did not answer as an OpenAI-compatible endpoint does") from error

    def _post_patiently(self, data: bytes) -> bytes:
        pauses = list(_PAUSES)
        while True:
            try:
                return self._post(data)
            except urllib.error.HTTPError as error:
                error.close()
                if not pauses or (error.code != http.HTTPStatus.TOO_MANY_REQUESTS and error.code < 500):
                    raise self._failure(f"answered HTTP {error.code}{_advice(error.code)}") from error
                asked, usual = error.headers.get("Retry-After", "")[:6], pauses.pop(0)
                time.sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else usual)

    def _post(self, data: bytes) -> bytes:
        address = urlsplit(self.url)
        path = address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        url = address._replace(path=f"{path}/chat/completions").geturl()
        headers = {"Content-Type": "application/json", "User-Agent": "curator"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        is_local = address.hostname in ("localhost", "127.0.0.1", "::1")
        proxies = urllib.request.ProxyHandler({} if is_local else None)
        opener = urllib.request.build_opener(proxies, _NoRedirects)
        deadline, body = time.monotonic() + self.seconds, b""
        with opener.open(urllib.request.Request(url, data, headers), timeout=self.seconds) as response:
            while chunk := response.read1(1 << 16):
                body += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > _MOST_REPLY_BYTES:
                    raise http.client.IncompleteRead(b"")
            if response.length:
                raise http.client.IncompleteRead(b"")
        return body

    def _failure(self, what: str) -> UnreachableError:
        return UnreachableError(f"the model {self.name} at {urlsplit(self.url).netloc} {what}")


def _advice(status: int) -> str:
    if status in (401, 403):
        return "; check the key in the variable that model_key_env names"
    return "; check the address and the model's name" if status in (301, 302, 307, 308, 400, 404) else ""


@dataclass(frozen=True, slots=True)
class Command:
    """Gets the instructions and one packet on standard input, and prints its answer."""

    words: tuple[str, ...]
    name: str
    seconds: int

    def probe(self) -> None:
        self._run(_PROBE)

    def ask(self, instructions: str, packet: str) -> str | None:
        return self._run(f"{instructions}\n{packet}")

    def _run(self, text: str) -> str:
        first, *rest = self.words
        program, pipe = Path(first).name, subprocess.PIPE
        try:
            # Away from the workspace, where an agent's client would load the very memory that it is to judge.
            process = subprocess.Popen(
                [Path.home() / first[2:] if first.startswith("~/") else first, *rest],
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd="/",
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise UnreachableError(f"model_command cannot start {program}: {cause}") from error
        with process:
            try:
                out, errors = process.communicate(text.encode("utf-8", "replace"), self.seconds)
            except subprocess.TimeoutExpired as error:
                late = f"{program} gave no answer in {self.seconds} s (model_timeout)"
                raise UnreachableError(late) from error
            finally:
                if process.returncode is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
        if process.returncode:
            last = errors.decode("utf-8", "replace").strip().rpartition("\n")[2]
            raise UnreachableError(f"{program} exited with {process.returncode}: {last or 'no message'}")
        return out[:_MOST_REPLY_BYTES].decode("utf-8", "replace")
