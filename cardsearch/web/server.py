"""Listening on this computer, until Ctrl-C."""

import ctypes
import platform
import socket
from collections.abc import Callable
from threading import Event
from types import FrameType

import uvicorn

from cardsearch.api.table import Brought
from cardsearch.core.errors import CardsearchError, whole_number
from cardsearch.web.app import app_for
from cardsearch.web.guard import HOST, guarded
from cardsearch.web.searches import Searches

USUAL_PORT = 5213
"""Where it is free it is used, so that saved addresses work the next time too."""


_M_ARENA_MAX = -8
"""Left to itself, glibc gives each search's threads new heaps, and every heap keeps what it has once used."""


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, stopping: Event) -> None:
        super().__init__(config)
        self._stopping = stopping

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn waits for the requests under way, so their searches must end first."""
        self._stopping.set()
        super().handle_exit(sig, frame)


def serve(given: Brought | None, port: int | None, announce: Callable[[str], None]) -> None:
    """`announce` is called with the address, once requests to it will be answered."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
    with _listening(port) as listener:
        # An answer is written in parts, and each would wait until the last was acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, searches = listener.getsockname()[1], Searches()
        app = guarded(app_for(given, searches), port)
        announce(f"http://{HOST}:{port}/")
        settings = uvicorn.Config(
            app, lifespan="off", ws="none", log_level="error", proxy_headers=False, timeout_graceful_shutdown=5
        )
        with searches.made_ready():
            _Server(settings, searches.stopping).run([listener])


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else whole_number("--port", port, 0, 65535)))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        cause = (error.strerror or "").partition(" (")[0]
        raise CardsearchError(f"--port {port} cannot be used ({cause}). Choose another, or leave it out.") from None
