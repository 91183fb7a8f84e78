"""What every request passes first: who may ask, how much, and what a failure gives away."""

import asyncio
import hmac
import ipaddress
import re
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from uusql.core.errors import UusqlError
from uusql.core.wording import Note
from uusql.server import limits, replies
from uusql.server.metrics import Metrics

Say = Callable[..., None]
"""Writes lines to the log, as text."""
# These are the same on every server, and a probe or a browser's address bar has no token.
_PUBLIC = re.compile(r"/health|/docs|/docs/[\w.-]+|/openapi\.json")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass
class Guard:
    app: ASGIApp
    token: str | None
    metrics: Metrics
    say: Say

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status = time.perf_counter(), 0

        async def sending(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            headers = Headers(scope=scope)
            self._check_caller(scope["path"], headers)
            if scope["method"] == "POST":
                receive = await _with_whole_body(headers, receive)
            await self.app(scope, receive, sending)
        except Exception as error:
            if not replies.is_expected(error):
                self._log(error)
            if not status:  # the application answers its own errors, and then raises them
                await replies.refusal(error)(scope, receive, sending)
        route = getattr(scope.get("route"), "path", "other")
        self.metrics.requests.labels(route, status).observe(time.perf_counter() - start)

    def _check_caller(self, path: str, headers: Headers) -> None:
        if not self.token:
            # A page can have its own name resolve to this machine, but then sends that name.
            if not is_loopback(re.sub(r":\d+$", "", headers.get("host", ""))):
                raise UusqlError("foreign_host")
        elif not _PUBLIC.fullmatch(path):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            is_right = hmac.compare_digest(given.strip().encode(), self.token.encode())
            if not (is_right and scheme.lower() == "bearer"):
                raise UusqlError("no_token")

    def _log(self, error: Exception) -> None:
        if isinstance(error, UusqlError):
            self.say(Note("request_failed", cause=error))
        else:
            self.say(*"".join(traceback.format_tb(error.__traceback__)).splitlines())
            self.say(Note("request_failed", cause=repr(error)))


async def _with_whole_body(headers: Headers, receive: Receive) -> Receive:
    # A browser sends this type to another site only if that site consents, which we never do.
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise UusqlError("wrong_content_type")
    body, has_more = bytearray(), True
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            while max(len(body), int(headers.get("content-length", 0))) <= limits.BODY_BYTES:
                if not has_more:
                    break
                message = await receive()
                if message["type"] != "http.request":  # the caller has gone
                    raise TimeoutError
                body += message.get("body", b"")
                has_more = message.get("more_body", False)
            else:
                raise UusqlError("large_body", most=limits.BODY_BYTES)
    except TimeoutError:
        raise UusqlError("slow_body", most=limits.BODY_SECONDS) from None

    async def replay() -> Message:
        return {"type": "http.request", "body": bytes(body)}

    return replay
