"""The broker's address, and the two kinds of client that are made from it: Redis's own, and Celery's."""

import re
import socket
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.exceptions import NoPermissionError
from redis.retry import Retry

from gauntlet_workers.cluster.requirements import CLUSTERED, shortfall
from gauntlet_workers.errors import InputError, SetupError

if TYPE_CHECKING:
    from celery import Celery

_TIMEOUT_SECONDS = 10
# A peer that vanished without a word must be noticed in seconds, not in the kernel's two hours.
_KEEPALIVE = {
    getattr(socket, name): value
    for name, value in (("TCP_KEEPIDLE", 5), ("TCP_KEEPINTVL", 2), ("TCP_KEEPCNT", 3), ("TCP_USER_TIMEOUT", 15_000))
    if hasattr(socket, name)
}
_SOCKET_OPTIONS: dict[str, Any] = {
    "socket_timeout": _TIMEOUT_SECONDS,
    "socket_connect_timeout": _TIMEOUT_SECONDS,
    "socket_keepalive": True,
    "socket_keepalive_options": _KEEPALIVE,
}


def redact(url: str) -> str:
    """The address as it may be shown or stored. It errs towards hiding too much of a malformed one."""
    return re.sub(r"password=[^&]*", "password=***", re.sub(r"^(\w+://)?.*@", r"\1***@", url, flags=re.DOTALL))


class Broker:
    def __init__(self, url: str) -> None:
        self._url = url.strip()
        self.shown = redact(self._url)
        try:
            self._parts: dict[str, Any] = parse_url(self._url)  # type: ignore[no-untyped-call]
        except ValueError:
            self._parts = {}
        # An unescaped / ? or # ends the host early, and would put the rest of the password into error messages.
        if "host" not in self._parts or re.search(r"://.*[/?#].*@", self._url):
            raise InputError(
                f"{self.shown} is not a broker's address. It looks like redis://:PASSWORD@HOST:6379/0, or rediss:// "
                "for TLS, with the password's punctuation percent-encoded."
            )

    def client(self) -> redis.Redis:
        """A client that never retries by itself: its callers know what is safe to repeat."""
        return redis.Redis.from_url(self._url, retry=Retry(NoBackoff(), 0), **_SOCKET_OPTIONS)

    def connect(self) -> redis.Redis:
        """A client that has just been answered, by a Redis that has all that a cluster needs."""
        try:
            client = self.client()
            client.ping()
            lacking = shortfall(client, self._parts.get("db", 0))
        except redis.AuthenticationError as error:
            raise SetupError(f"the broker at {self.shown} refused the password. Check the address.") from error
        except NoPermissionError as error:
            raise SetupError(
                f"the broker at {self.shown} denies this user a command: {str(error).rstrip('.')}. Have its "
                "administrator widen the ACL: `ACL SETUSER NAME +@connection +@transaction`."
            ) from error
        except (redis.RedisError, OSError, TypeError) as error:
            if "cluster mode" in str(error):  # it has only database 0
                raise SetupError(f"the broker at {self.shown} {CLUSTERED}") from error
            raise SetupError(
                f"the broker at {self.shown} cannot be reached: {str(error).rstrip('.')}. Start Redis "
                "(`scripts/cluster up`), or check the address."
            ) from error
        if lacking:
            client.close()
            raise SetupError(f"the broker at {self.shown} {lacking}")
        return client

    def celery(self, **transport_options: object) -> "Celery[Any]":
        from celery import Celery

        app: Celery[Any] = Celery("gauntlet", set_as_current=False, fixups=[])
        url = self._celery_url()
        app.conf.update(
            # Unlike `broker_url`, these two outrank a CELERY_BROKER_URL that was meant for another program.
            broker_read_url=url,
            broker_write_url=url,
            broker_url=url,
            broker_use_ssl=self._tls_options(),
            broker_transport_options={**_SOCKET_OPTIONS, **transport_options},
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            broker_channel_error_retry=True,  # or a Redis at `maxmemory` kills its workers
            accept_content=["json"],
            task_serializer="json",
            task_ignore_result=True,  # results go to a stream: Celery's backend cannot tell lost from pending
            task_publish_retry=False,
            # Late acknowledgement still loses tasks, and runs long ones twice. The submitter publishes again instead.
            task_acks_late=False,
            worker_prefetch_multiplier=1,
            worker_enable_prefetch_count_reduction=False,
            worker_send_task_events=True,  # for Flower
            worker_hijack_root_logger=False,
            worker_redirect_stdouts=False,
        )
        return app

    @property
    def _uses_tls(self) -> bool:
        return self._url.startswith("rediss://")

    def _celery_url(self) -> str:
        parts = self._parts
        user, password = (quote(parts.get(key, ""), safe="") for key in ("username", "password"))
        host = f"[{parts['host']}]" if ":" in parts["host"] else parts["host"]
        login = f"{user}:{password}@" if password else ""
        return f"redis{'s' if self._uses_tls else ''}://{login}{host}:{parts.get('port', 6379)}/{parts.get('db', 0)}"

    def _tls_options(self) -> dict[str, Any] | None:
        """Left to itself, Celery would accept any certificate."""
        given = {key: value for key, value in self._parts.items() if key.startswith("ssl_")}
        return {"ssl_cert_reqs": "required", **given} if self._uses_tls else None
