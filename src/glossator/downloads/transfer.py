"""Gets bytes from an address: a small file whole, and a large one in as many goes as it takes."""

import logging
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import truststore

from glossator.errors import GlossatorError
from glossator.progress import Progress

_BLOCK, _SECONDS = 1 << 16, 30


class NotFetched(GlossatorError):
    """The network or the server failed, so another try may work."""


class _PastTheEnd(NotFetched):
    """The file has no bytes after those that are here already."""


@contextmanager
def _asking(url: str) -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPException, ValueError) as error:
        reason = error if isinstance(error, HTTPError) else getattr(error, "reason", error)
        is_past = getattr(error, "code", None) == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        fault = _PastTheEnd if is_past else NotFetched
        raise fault(f"{url} could not be fetched ({reason}).") from None


def _open(url: str, headers: dict[str, str]) -> Any:
    with _asking(url):
        request = Request(url, headers={"User-Agent": "glossator", **headers})
        # The Python from python.org has no root certificates of its own on macOS.
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return urlopen(request, timeout=_SECONDS, context=context)


def _blocks(response: Any, url: str) -> Iterator[bytes]:
    with _asking(url):
        yield from iter(lambda: response.read(_BLOCK), b"")


def fetch_bytes(url: str, most: int, progress: Progress) -> bytes:
    """It stops soon after `most` bytes, and leaves it to a checksum to refuse the rest."""
    data = bytearray()
    with _open(url, {}) as response:
        size = int(response.headers.get("Content-Length") or most)
        for block in _blocks(response, url):
            data += block
            progress("Downloading bytes", len(data), size)
            if len(data) > most:
                break
    return bytes(data)


class LargeFile:
    """A file on a server. `version` changes when the file does, if the server tells."""

    def __init__(self, url: str) -> None:
        with _open(url, {}) as response:
            headers = response.headers
        self.url, self.size = url, int(headers.get("Content-Length") or 0)
        tag = headers.get("ETag", "")
        self._stamp = headers.get("Last-Modified", "") if tag[:2] in ("", "W/") else tag
        self.version = f"{url} {self.size} {self._stamp}"

    def save(self, path: Path, progress: Progress) -> None:
        """Goes on from what `path` holds of this version, and asks again while that gains bytes."""
        path.touch()
        had = path.stat().st_size
        size = f"{self.size / 1e6:,.0f} MB" if self.size else "of a size that the server hides"
        logging.getLogger("glossator").info(
            f"{self.url} is {size}, and needs that much disk until it has been read."
            + f" {had / 1e6:,.0f} MB of it are here already." * bool(had)
        )
        while not 0 < self.size <= had:
            try:
                self._append(path, had, progress)
                if not self.size:
                    return
            except NotFetched as error:
                if isinstance(error, _PastTheEnd) and had and not self.size:
                    return
                if path.stat().st_size <= had:
                    raise
            if path.stat().st_size <= had:
                raise NotFetched(f"{self.url} broke off.")
            had = path.stat().st_size

    def _append(self, path: Path, had: int, progress: Progress) -> None:
        headers = {"Range": f"bytes={had}-"} | ({"If-Range": self._stamp} if self._stamp else {})
        with _open(self.url, headers if had else {}) as response:
            # A server sends the whole file if it cannot send a part, or if the file has changed.
            goes_on = response.status == HTTPStatus.PARTIAL_CONTENT
            with path.open("ab" if goes_on else "wb") as file:
                for block in _blocks(response, self.url):
                    file.write(block)
                    progress("Downloading bytes", file.tell(), max(self.size, file.tell()))
