"""Starts the server, and stops it once what is under way is done."""

import gc
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack

import uvicorn

from uusql.core.errors import UsageError, UusqlError
from uusql.core.wording import Note
from uusql.server.guard import Guard, is_loopback
from uusql.server.keeper import Keeper
from uusql.server.queues import Queue
from uusql.server.routes import Routes, application

_SHORTEST_TOKEN = 16
_BACKLOG = 2048
_GRACE_SECONDS = 25
# Longer than proxies keep an idle connection, so that they never send on one that is closing.
_KEEP_ALIVE_SECONDS = 75


def serve(
    keeper: Keeper,
    host: str,
    port: int,
    token: str | None,
    most_waiting: int,
    on_stop: Callable[[Callable[[], None]], None],
) -> None:
    """`on_stop` is given the function that makes this return."""
    if not token and not is_loopback(host):
        raise UsageError("host_needs_token", host=host)
    if token and not (len(token) >= _SHORTEST_TOKEN and token.isascii() and token.isprintable()):
        raise UsageError("weak_token", least=_SHORTEST_TOKEN)
    with ExitStack() as stack:
        listener = stack.enter_context(_listening(host, port))
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        threads = stack.enter_context(keeper.opened(url))
        queues = {
            name: Queue(name, count, most_waiting, keeper.metrics)
            for name, count in {"reads": threads, "writes": 1, "probes": 1}.items()
        }
        for queue in queues.values():
            stack.callback(queue.close)
        routes = Routes(keeper, keeper.filters, keeper.metrics, **queues)
        app = application(routes, needs_token=bool(token))
        config = uvicorn.Config(
            Guard(app, token, keeper.metrics, keeper.say),
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            backlog=_BACKLOG,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        server = uvicorn.Server(config)

        def stop() -> None:
            server.should_exit = True
            keeper.stopping.set()

        for work in (keeper.keep_up, keeper.list_ahead):
            background = threading.Thread(target=work, daemon=True)
            background.start()
            stack.callback(background.join)
        stack.callback(stop)
        on_stop(stop)
        gc.freeze()  # a full collection would go through every imported module, in mid-request
        keeper.say(Note("serving", path=keeper.path, url=url))
        server.run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise UusqlError("cannot_listen", host=host, port=port, cause=error.strerror) from error
