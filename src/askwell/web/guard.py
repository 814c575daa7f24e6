"""What every request passes before it reaches a route, and the headers that every response gets."""

import asyncio
import ipaddress
from collections.abc import Callable
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askwell.web.refusals import Refusal
from askwell.web.settings import MOST_BODY_BYTES, Settings

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]

_SECONDS_FOR_A_BODY = 30
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; frame-ancestors 'self'"
)


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, explain: Callable[[Exception], Refusal]) -> None:
        self._app, self._origins, self._explain = app, settings.origins, explain
        self._hosts = {"localhost", *(host.lower() for host in settings.hosts)}
        self._headers = {
            "Content-Security-Policy": " ".join([_POLICY, *settings.origins]),
            "Cache-Control": "no-store",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        request = Request(scope, receive)
        try:
            self._check_host(request.headers.get("host", ""))
            self._check_origin(request)
            unread = [{"type": "http.request", "body": await _read_body(request)}]
            await self._app(scope, receive_again, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:  # left to the server, its text would be logged
            await self._explain(error).response()(scope, receive, send_with_headers)
        return None

    def _check_host(self, header: str) -> None:
        """Stop a site that has pointed its own name at this machine. It cannot do so with an address."""
        try:
            host = urlsplit(f"//{header}").hostname or ""
            if host not in self._hosts:
                ipaddress.ip_address(host)
        except ValueError:
            message = "The Host header names another site. The owner can add a name with --allow-host."
            raise Refusal(400, "unknown_host", message) from None

    def _check_origin(self, request: Request) -> None:
        origin = request.headers.get("origin")
        if origin is not None and origin not in self._origins and not _same_origin(origin, request.headers):
            message = "This origin may not use the service. The owner can add it with --allow-origin."
            raise Refusal(403, "unknown_origin", message)


def _same_origin(origin: str, headers: Headers) -> bool:
    # A proxy may have rewritten Host, but no page can set Sec-Fetch-Site.
    return origin.partition("://")[2] == headers["host"] or headers.get("sec-fetch-site") == "same-origin"


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_FOR_A_BODY):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MOST_BODY_BYTES:
                    message = f"The body is larger than {MOST_BODY_BYTES:,} bytes. Send it in parts."
                    raise Refusal(413, "too_large", message)
    except TimeoutError:
        raise Refusal(408, "timeout", f"The body took over {_SECONDS_FOR_A_BODY} s to arrive.") from None
    if (
        body
        and request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json"
    ):
        raise Refusal(415, "not_json", "Send JSON, with the header Content-Type: application/json.")
    return bytes(body)
