"""Who may use the server. It is decided from the headers alone, before any of a body is read."""

import hashlib
import hmac
import ipaddress
import re

from starlette.datastructures import Headers

from orchestrator.service.refusal import Refusal

_HOST = re.compile(r"(?:\[(?P<six>[^\]]*)\]|(?P<name>[^:]*))(?::\d*)?")


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


class Access:
    def __init__(self, token: str | None, address: str) -> None:
        """`address` is the name that the server was told to listen on."""
        self._token = _digest(token) if token else None
        self.has_token = bool(token)
        self._names = {"localhost", address.lower()}

    def check(self, headers: Headers) -> None:
        if self._token is None:
            self._refuse_web_pages(headers)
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
