"""Running the site."""

import gc
import ipaddress
import signal
import socket
import sys

import uvicorn
from starlette.applications import Starlette

from transect.errors import TransectError

_SECONDS_TO_KEEP_A_CONNECTION = 75  # a judge often thinks for longer than uvicorn's 5


def listen(host: str, port: int) -> socket.socket:
    """Bind before the application starts, so that port 0 can be reported as the real one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise TransectError(
            f"cannot listen on {host}, port {port}: {error.strerror}.\nChoose another with `port`."
        ) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_exposed(listener: socket.socket) -> bool:
    return not ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def run(app: Starlette, listener: socket.socket) -> None:
    # Replies are small and written in two parts; Nagle's algorithm would hold the second back.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        access_log=False,  # the paths hold the tokens
        log_level="warning",
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_keep_alive=_SECONDS_TO_KEEP_A_CONNECTION,
        timeout_graceful_shutdown=10,
    )
    config.load()
    # Uvicorn raises the signal again once it has stopped. This lets the store close first.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    gc.freeze()  # a full collection that walks every loaded module would stall all requests
    uvicorn.Server(config).run([listener])
