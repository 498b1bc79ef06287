"""Keeps other sites' pages, and oversized requests, away from the API."""

from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES, MOST_DOCUMENT_BYTES = 1 << 20, 200 << 20
LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self.app = app
        names = (host.lower().strip("[]") for host in (*LOOPBACK, *hosts))
        self.hosts = {f"[{name}]" if ":" in name else name for name in names}

    def _refusal(self, headers: Headers, path: str) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        if (name if port.isdecimal() else host) not in self.hosts:
            return 403, "This host name is not allowed. Start the server with --allow-host NAME."
        foreign = headers.get("origin", f"http://{host}") not in (
            f"http://{host}",
            f"https://{host}",
        )
        # An image or a link on another site sends no Origin.
        linked = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if foreign or (linked and path.startswith("/api/")):
            return 403, "Requests from other sites are refused."
        if "transfer-encoding" in headers:
            return 411, "Send the request with a Content-Length."
        most = MOST_DOCUMENT_BYTES if path == "/api/texts" else MOST_BYTES
        if int(headers.get("content-length", 0)) > most:
            return 413, f"That is too large to send. The limit is {most >> 20} MB."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        app = self.app
        if scope["type"] == "http" and (
            refusal := self._refusal(Headers(scope=scope), scope["path"])
        ):
            app = JSONResponse({"error": refusal[1]}, refusal[0])
        await app(scope, receive, send_with_headers)
