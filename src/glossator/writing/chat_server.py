"""An OpenAI-compatible server, such as llama.cpp's or Ollama's."""

import os
import re
import ssl
import time
from functools import cached_property
from http.client import HTTPException
from typing import Any, TypeVar
from urllib import request
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

import msgspec
import truststore

from glossator.errors import GlossatorError, some_of
from glossator.writing.writer import NoGloss

KEY, TIMEOUT = "GLOSSATOR_WRITER_KEY", "GLOSSATOR_WRITER_TIMEOUT"
_SECONDS, _MOST_BYTES = 120, 1 << 20
# The second allowance is for a model that thinks though it is told not to.
_ALLOWANCES = 400, 4000
_BUSY, _PAUSES = (429, 502, 503), (0.5, 1, 2, 4)
# Ollama reads the first of these, and llama.cpp and vLLM the second.
_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
# Some servers reject a field that they do not know. Each form names its limit, and other fields.
_FORMS: list[tuple[str, dict[str, object]]] = [
    ("max_tokens", {"temperature": 0, **_NO_THINKING}),
    ("max_tokens", {"temperature": 0}),
    ("max_completion_tokens", {}),
]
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


class _Rejected(GlossatorError):
    """The server found fault with the request's fields."""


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
        secure = request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        self._opener = request.build_opener(proxies, secure, _NoRedirects)
        self._form = 0  # the first that the server takes

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text

    def _fault(self, what: str, kind: type[GlossatorError] = GlossatorError) -> GlossatorError:
        return kind(f"The writer at {self.name} {self._without_key(what)}")

    def _open(self, asked: request.Request) -> Any:
        """A busy server is asked again, after the pause that it names or a growing one."""
        waited = 0.0
        for pause in _PAUSES:
            try:
                return self._opener.open(asked, timeout=self.seconds)
            except HTTPError as error:
                named = error.headers.get("Retry-After", "")
                pause = float(named) if named.isdecimal() else pause
                if error.code not in _BUSY or (waited := waited + pause) > self.seconds:
                    raise
                error.close()
            time.sleep(pause)
        return self._opener.open(asked, timeout=self.seconds)

    def _call(self, route: str, body: object, kind: type[T]) -> T:
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        data = msgspec.json.encode(body) if body else None
        try:
            asked = request.Request(f"{self.name}/{route}", data, headers)
            with self._open(asked) as response:
                return msgspec.json.decode(response.read(_MOST_BYTES), type=kind)
        except HTTPError as error:
            if error.code in (401, 403):  # the body often quotes part of the key
                raise self._fault(f"refused the request ({error.code}). Check {KEY}.") from None
            said = self._without_key(error.read(_MOST_BYTES).decode(errors="replace"))
            said = f"answered {error.code}: {' '.join(said.split())[:200]}"
            raise self._fault(
                said, _Rejected if error.code in (400, 422) else GlossatorError
            ) from None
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

    def _choices(self, messages: Messages, allowance: int) -> list[_Choice]:
        rejections = []
        for form in range(self._form, len(_FORMS)):
            limit, fields = _FORMS[form]
            body = {"model": self.model, "messages": messages, limit: allowance, **fields}
            try:
                choices = self._call("chat/completions", body, _Completion).choices
            except _Rejected as rejection:
                rejections.append(rejection)
            else:
                self._form = form
                return choices
        raise rejections[-1]

    def reply(self, messages: Messages) -> str:
        """A reply that was cut short is never used, since it may be all thoughts."""
        for allowance in _ALLOWANCES:
            choice, *_ = self._choices(messages, allowance) or [_Choice(_Message())]
            if choice.message.refusal or choice.finish_reason == "content_filter":
                raise NoGloss(f"The writer {self.name} refused to answer.")
            if choice.finish_reason != "length":
                return self._without_key(choice.message.content or "")
        raise NoGloss(
            f"The writer {self.name} ran out of tokens: its reply was cut off at the length limit "
            f"of {allowance:,}. Turn off the model's thinking, or choose another model."
        )
