"""Who may reach the server, and under which names."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.text.hosts import is_loopback

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


@dataclass(frozen=True)
class Access:
    """The default is one user on this machine."""

    require_tokens: bool = False
    public_hosts: tuple[str, ...] = ()
    """The names that users type, each with its port unless that is 80 or 443."""

    @classmethod
    def listening_on(cls, host: str, *, require_tokens: bool, public_hosts: Iterable[str]) -> "Access":
        names = tuple(_public_host(name) for name in public_hosts)
        return cls(require_tokens or bool(names) or not is_loopback(host), names)

    def rejection_reason(self, headers: Headers, client: str) -> str | None:
        """Return why this request is refused whatever its token, or None."""
        host = headers.get("host", "").lower()
        if not self._accepts_host(_name(host)):
            return "This server does not answer to that Host. Name it with `daydraft serve --public-host`."
        origin = headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] not in (host, *self.public_hosts):
            return "Requests from other origins are refused. Behind a proxy, name yours with --public-host."
        relayed = any(name in headers for name in _PROXY_HEADERS)
        if not self.require_tokens and (relayed or not is_loopback(client)):
            return "Without tokens only this machine is served. Start `daydraft serve --require-tokens`."
        return None

    def _accepts_host(self, name: str) -> bool:
        if self.require_tokens and not self.public_hosts:
            # A page that rebinds its own name to this address gains nothing: it holds no token.
            return True
        return is_loopback(name) or name in map(_name, self.public_hosts)


def _name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _public_host(given: str) -> str:
    host = given.lower().rpartition("://")[2].rstrip("/").removesuffix(":443").removesuffix(":80")
    if not _name(host) or any(mark in host for mark in "/*@ "):
        raise DaydraftError("invalid_input", f"{given!r} is not a host name such as plan.example.org.")
    return host
