"""Who may use the server. It is decided before any of a body is read."""

import hashlib
import hmac
import ipaddress
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress

from starlette.datastructures import Headers

from orchestrator.service.refusal import Refusal

_HOST = re.compile(r"(?:\[(?P<six>[^\]]*)\]|(?P<name>[^:]*))(?::\d*)?")


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


def user_of(client: tuple[str, int], server: tuple[str, int | None]) -> int | None:
    """Who owns the client's end of a connection within this host."""
    # The kernel lists an address as native words. The last is the same for IPv4 and for its form in IPv6.
    near, far = (
        f"{int.from_bytes(ipaddress.ip_address(host).packed[-4:], sys.byteorder):08X}:{port:04X}"
        for host, port in (client, server)
    )
    for table in ("tcp", "tcp6"):
        with suppress(FileNotFoundError), open(f"/proc/net/{table}") as lines:
            for row in (line.split() for line in lines if near in line):
                if row[1].endswith(near) and row[2].endswith(far) and row[9] != "0":  # a closed one is listed as root's
                    return int(row[7])
    return None


class Access:
    def __init__(self, token: str | None, address: str) -> None:
        """`address` is the name that the server was told to listen on."""
        self._token = _digest(token) if token else None
        self.has_token = bool(token)
        self._names = {"localhost", address.lower()}

    def check(self, headers: Headers, caller: Callable[[], int | None]) -> None:
        if self._token is None:
            self._refuse_web_pages(headers)
            if caller() not in (0, os.geteuid()):
                raise Refusal(
                    403,
                    "a server without a token answers only the user who started it, and root. Start it with "
                    "ORCHESTRATOR_TOKEN to let others in.",
                )
            return
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if not hmac.compare_digest(_digest(given.strip()), self._token) or scheme.lower() != "bearer":
            raise Refusal(
                401,
                "send the server's ORCHESTRATOR_TOKEN in the header `Authorization: Bearer TOKEN`.",
                {"www-authenticate": "Bearer"},
            )

    def _refuse_web_pages(self, headers: Headers) -> None:
        """A page in the user's browser can reach loopback. It sends an Origin, or by DNS rebinding its own Host."""
        found = _HOST.fullmatch(headers.get("host", "localhost").lower())
        host = (found["six"] or found["name"] or "") if found else ""
        if "origin" in headers or not (host in self._names or is_loopback(host)):
            raise Refusal(
                403,
                "a server without a token answers no web page, and no other host name than localhost or a loopback "
                "address. Start it with ORCHESTRATOR_TOKEN to reach it in another way.",
            )


def _digest(token: str) -> bytes:
    """Of one length, so that a comparison's time does not tell the token's."""
    return hashlib.sha256(token.encode()).digest()
