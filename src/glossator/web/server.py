"""The application, and the socket that it is served on."""

import ipaddress
import mimetypes
import socket
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from glossator.errors import GlossatorError, warn
from glossator.web.entry_routes import edit_routes, entry_routes
from glossator.web.guard import Guard
from glossator.web.refusals import refusal
from glossator.web.routes import probe_routes, word_routes
from glossator.web.search_routes import search_routes
from glossator.web.text_routes import export_routes, reading_routes, text_routes
from glossator.web.workbench import Workbench

MOST_CONNECTIONS = 200
_STATIC_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}


def application(bench: Workbench, hosts: Iterable[str] = ()) -> Guard:
    app = FastAPI(
        title="glossator",
        version=metadata.version("glossator"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's own pages load scripts from the internet
        redoc_url=None,
    )
    of_texts = text_routes, reading_routes, export_routes
    for group in (word_routes, *of_texts, entry_routes, edit_routes, search_routes, probe_routes):
        app.include_router(group(bench), prefix="/api")
    for kind in (GlossatorError, RequestValidationError, HTTPException, OSError, Exception):
        app.add_exception_handler(kind, refusal)
    # Windows' registry can call these text/plain, and a browser then refuses them.
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(app, hosts)


def listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise GlossatorError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from None
    if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        warn(
            "There is no login: whoever reaches this address can read the corpus and edit entries."
        )
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def run(bench: Workbench, listener: socket.socket, hosts: Iterable[str]) -> None:
    config = uvicorn.Config(
        application(bench, hosts),
        log_level="warning",
        ws="none",
        limit_concurrency=MOST_CONNECTIONS,
    )
    try:
        uvicorn.Server(config).run([listener])
    finally:
        bench.searches.stop()
