"""Running the service on a port."""

import ipaddress
import os
import socket
from contextlib import suppress

import uvicorn

from askwell.answering.notices import in_words
from askwell.errors import InputError
from askwell.library import Library
from askwell.notices import Notify
from askwell.review.editors import list_editors
from askwell.review.scoring import present_tuning
from askwell.web.app import create_app
from askwell.web.page_routes import page_mode
from askwell.web.service import Service
from askwell.web.settings import Settings

_SECONDS_TO_FINISH = 20


def serve(library: Library, settings: Settings, host: str, port: int, notify: Notify) -> None:
    """Answer requests until the process is told to stop. Port 0 takes any free one."""
    service = Service(library, settings)
    server = make_server(service)
    # Loads the models, and shows what is wrong with the library before anyone depends on it.
    library.ask("Is the service ready?")
    with library.snapshot() as snapshot:
        for notice in in_words(present_tuning(library).notices_for(snapshot.models)):
            notify(notice)
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        for line in _greeting(service, *listener.getsockname()[:2]):
            notify(line)
        server.run([listener])


def make_server(service: Service) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(service),
        # No line for each request: who asked and when is private too.
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
        # Unless the owner names a proxy, a client could claim any address and escape the rate limits.
        proxy_headers=bool(service.settings.proxies),
        forwarded_allow_ips=list(service.settings.proxies),
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
        ) from error
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _greeting(service: Service, host: str, port: int) -> list[str]:
    path, address = service.library.path, f"http://{f'[{host}]' if ':' in host else host}:{port}"
    lines = [
        f"Asking page:    {address}/",
        f"Editor's desk:  {address}/desk",
        f"API:            {address}/openapi.json",
    ]
    if not ipaddress.ip_address(host).is_loopback:
        lines.append("Questions and tokens cross the network unencrypted. Put a proxy with TLS in front.")
    if service.settings.mode == "auto" and page_mode(service) == "suggestions":
        lines.append(
            "The page gives only suggestions until you run `askwell calibrate`, or set --mode answers."
        )
    if all(editor.revoked for editor in list_editors(path)):
        lines.append(f"To open the desk, make a token: askwell review add-editor NAME --library {path}")
    return [*lines, "Press Ctrl-C to stop."]
