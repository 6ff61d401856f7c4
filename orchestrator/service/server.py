"""`orchestrator serve`: the listening socket, uvicorn, and draining on a signal."""

import asyncio
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from gauntlet_workers.errors import InputError, SetupError
from orchestrator.scorer.scorer import Scorer
from orchestrator.service.access import Access, is_loopback, user_of
from orchestrator.service.app import App
from orchestrator.service.capacity import Capacity
from orchestrator.service.ceiling import Ceiling

_KEEP_ALIVE_SECONDS = 600  # longer than a training step, so that a trainer keeps its connection
_SPARE_CONNECTIONS, _READ_BYTES = 256, 16 << 10


def serve(
    scorer: Scorer,
    address: str,
    port: int,
    token: str | None,
    capacity: Capacity,
    ceiling: Ceiling,
    notify: Callable[[str], None],
) -> bool:
    """Serves until a signal comes, and closes the scorer. Gives whether every request in hand was answered."""
    with closing(scorer), _bound(address, port, token) as listener:
        scorer.start()
        config = uvicorn.Config(
            App(scorer, Access(token, address), capacity, ceiling),
            http=_connections(capacity.max_queue + _SPARE_CONNECTIONS),
            h11_max_incomplete_event_size=_READ_BYTES,
            lifespan="off",
            ws="none",
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        )
        listener.listen(config.backlog)
        host, port = listener.getsockname()[:2]
        banner = (
            f"Listening on http://{f'[{host}]' if ':' in host else host}:{port}, {'with' if token else 'without'} a "
            f"token. A body may have {capacity.max_body_bytes >> 20:,} MiB, and the queue {capacity.max_queue:,} items."
        )
        server = _Server(config, scorer, banner, notify)
        server.run([listener])
    return not server.dropped


def _connections(most: int) -> type[asyncio.Protocol]:
    class Connection(H11Protocol):
        """Each holds buffers, so their number and size are limited. One that is idle gives way to a new one."""

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            client, server = self.client, self.server
            self.app_state = {"caller": cache(lambda: client and server and user_of(client, server))}
            transport.max_size = _READ_BYTES  # type: ignore[attr-defined]
            if len(self.connections) > most:
                others = (one for one in self.connections if one is not self and isinstance(one, H11Protocol))
                idle = next((one for one in others if one.cycle is None or one.cycle.response_complete), self)
                self.connections.discard(idle)
                idle.transport.abort()

    return Connection


def _bound(address: str, port: int, token: str | None) -> socket.socket:
    try:
        found = socket.getaddrinfo(address, port, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP)
    except (OSError, UnicodeError) as error:
        raise InputError(f"--address {address!r} is no address or known host name.") from error
    family, kind, protocol, _, place = min(found, key=lambda one: one[0] != socket.AF_INET)
    if not token and not is_loopback(str(place[0])):
        raise InputError(
            f"--address {address} is not loopback, so whoever reaches it could run programs here. "
            "Set ORCHESTRATOR_TOKEN to a secret, which callers then send as a bearer token."
        )
    # asyncio turns Nagle's algorithm off only where a socket names its protocol. Left on, it adds 40 ms to an answer.
    listener = socket.socket(family, kind, protocol)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(place)
    except OSError as error:
        listener.close()
        raise SetupError(
            f"cannot listen on {address}, port {port}: {error.strerror}. Choose another --address or --port."
        ) from error
    return listener


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, scorer: Scorer, banner: str, notify: Callable[[str], None]) -> None:
        super().__init__(config)
        self._scorer, self._banner, self._notify = scorer, banner, notify
        self.dropped = False

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn's own ignores SIGHUP, and ends the process by the signal, before the scorer is closed."""
        loop = asyncio.get_running_loop()
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
            numbers.append(signal.SIGHUP)
        for number in numbers:
            signal.signal(number, lambda number, _: loop.is_closed() or loop.call_soon_threadsafe(self._stop, number))
        self._notify(self._banner)
        yield

    def _stop(self, number: int) -> None:
        if not self.should_exit:
            self.should_exit = True
            self._notify("Finishing the requests in hand. Ctrl-C drops them.")
        elif number == signal.SIGINT:
            self.dropped = True
            self._scorer.close()  # the requests in hand are then answered with 503
