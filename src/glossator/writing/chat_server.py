"""An OpenAI-compatible server, such as llama.cpp's or Ollama's."""

import os
import re
from functools import cached_property
from http.client import HTTPException
from typing import Any, TypeVar
from urllib import request
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

import msgspec

from glossator.errors import GlossatorError, some_of
from glossator.writing.writer import NoGloss

KEY, TIMEOUT = "GLOSSATOR_WRITER_KEY", "GLOSSATOR_WRITER_TIMEOUT"
_SECONDS, _MOST_BYTES, _MOST_TOKENS = 120, 1 << 20, 400
_LOOPBACK = re.compile(r"localhost|127\.[\d.]+|::1|0\.0\.0\.0")
Messages = list[dict[str, str]]
T = TypeVar("T")


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class _Model(msgspec.Struct):
    id: str


class _Listing(msgspec.Struct):
    data: list[_Model] | None


class _NoRedirects(request.HTTPRedirectHandler):
    """The text and the key go to the server that was named, and nowhere else."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class ChatServer:
    """`url` may end in `#model`."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            host, _ = parts.hostname or "", parts.port
            self.seconds = float(os.environ.get(TIMEOUT) or _SECONDS)
        except ValueError:
            host = ""
        if not host or not 0 < self.seconds < 1e6:
            raise GlossatorError(
                f"Give --writer a URL such as http://localhost:8080, and any {TIMEOUT} in seconds."
            )
        if parts.username or parts.password or parts.query:
            raise GlossatorError(f"Keep keys and queries out of the writer's URL. Set {KEY}.")
        self._key = os.environ.get(KEY, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise GlossatorError(f"{KEY} holds a space or a character that no key has.")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.name, self._named = f"{parts.scheme}://{parts.netloc}{path}", unquote(parts.fragment)
        # A proxy would take a local server's text off the machine.
        proxies = request.ProxyHandler({} if _LOOPBACK.fullmatch(host) else None)
        self._opener = request.build_opener(proxies, _NoRedirects)

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text

    def _fault(self, what: str) -> GlossatorError:
        return GlossatorError(f"The writer at {self.name} {self._without_key(what)}")

    def _call(self, route: str, body: object, kind: type[T]) -> T:
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        data = msgspec.json.encode(body) if body else None
        try:
            asked = request.Request(f"{self.name}/{route}", data, headers)
            with self._opener.open(asked, timeout=self.seconds) as response:
                return msgspec.json.decode(response.read(_MOST_BYTES), type=kind)
        except HTTPError as error:
            if error.code in (401, 403):  # the body often quotes part of the key
                raise self._fault(f"refused the request ({error.code}). Check {KEY}.") from None
            said = self._without_key(error.read(_MOST_BYTES).decode(errors="replace"))
            raise self._fault(f"answered {error.code}: {' '.join(said.split())[:200]}") from None
        except (msgspec.DecodeError, UnicodeError):
            raise self._fault("does not answer as an OpenAI-compatible server does.") from None
        except (OSError, HTTPException) as error:
            if isinstance(reason := getattr(error, "reason", error), TimeoutError):
                waited = f"timed out after {self.seconds:g} seconds. {TIMEOUT} sets the limit."
                raise self._fault(waited) from None
            raise self._fault(f"cannot be reached ({reason}). Is it running?") from None

    @cached_property
    def model(self) -> str:
        """With none named, the only one that it has. One that lists none may need no name."""
        if self._named:
            return self._named
        try:
            names = [model.id for model in self._call("models", None, _Listing).data or []]
        except GlossatorError as error:
            if "timed out" in str(error):
                raise
            names = []
        if len(names) > 1:
            raise self._fault(f"has {some_of(names)}. Choose one, as in {self.name}#{names[0]}")
        return names[0] if names else "default"

    def reply(self, messages: Messages) -> str:
        body = {"model": self.model, "messages": messages, "max_tokens": _MOST_TOKENS}
        choices = self._call("chat/completions", body | {"temperature": 0}, _Completion).choices
        if choices and (choices[0].message.refusal or choices[0].finish_reason == "content_filter"):
            raise NoGloss(f"The writer {self.name} refused to answer.")
        return self._without_key(choices[0].message.content or "") if choices else ""
