"""The few WebDAV requests that a CalDAV link makes, through the `caldav` package's client."""

import logging
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit
from xml.sax.saxutils import escape

from daydraft.domain.models.errors import DaydraftError
from daydraft.sources.sync.connectors.base import RefusedError, StaleError
from daydraft.sources.sync.link_model import StoredLink

_NAMES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav", "s": "http://calendarserver.org/ns/"}
_DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMES.items())
_ABOUT = ("d:resourcetype", "s:getctag", "d:sync-token", "c:supported-calendar-component-set")
_SIGNPOSTS = ("c:calendar-home-set", "d:current-user-principal")
_FETCHED_AT_ONCE = 500
_TIMEOUT_SECONDS = 60


@dataclass
class Collection:
    url: str
    tag: str
    """Changes with anything in it. Some servers have none."""
    holds: list[str]
    """VEVENT, VTODO; empty for any."""


class Dav:
    def __init__(self, link: StoredLink, url: str, user: str, password: str) -> None:
        from caldav.davclient import DAVClient

        logging.getLogger("caldav").addHandler(logging.NullHandler())
        self._link, self._host = link, urlsplit(url).hostname
        self._client = DAVClient(
            url,
            username=user,
            password=password,
            timeout=_TIMEOUT_SECONDS,
            enable_rfc6764=False,
            rate_limit_handle=False,
        )

    def close(self) -> None:
        self._client.close()

    def discover(self, url: str) -> tuple[str, int]:
        """Where the calendars are, and at what depth, given a calendar, its home or the server."""
        for _ in range(len(_SIGNPOSTS) + 1):
            for depth in (0, 1):
                if self.calendars(url, depth):
                    return url, depth
            found = self._properties(url, 0, _SIGNPOSTS).values()
            hrefs = (one.findtext(f".//{name}/d:href", "", _NAMES) for name in _SIGNPOSTS for one in found)
            following = urljoin(url, next(filter(None, hrefs), ""))
            if following == url or not (following.startswith("https:") or _is_same_server(following, url)):
                break
            url = following
        raise DaydraftError.of("invalid_input", "no_calendar", name=self._host)

    def calendars(self, url: str, depth: int) -> list[Collection]:
        return [
            Collection(
                href.rstrip("/") + "/",
                one.findtext(".//s:getctag", "", _NAMES) or one.findtext(".//d:sync-token", "", _NAMES),
                [kind.get("name") for kind in one.findall(".//c:comp", _NAMES)],
            )
            for href, one in self._properties(url, depth, _ABOUT).items()
            if one.find(".//d:resourcetype/c:calendar", _NAMES) is not None
        ]

    def exists(self, calendar: str) -> bool:
        try:
            return self._request(calendar, "PROPFIND", "", {"Depth": "0"}).status not in (404, 410)
        except RefusedError:
            # It is no longer shared with the user.
            return False

    def etags(self, calendar: str) -> dict[str, str]:
        found = self._properties(calendar, 1, ["d:getetag"]).items()
        own = calendar.rstrip("/")
        return {url: one.findtext(".//d:getetag", "", _NAMES) for url, one in found if url.rstrip("/") != own}

    def fetch(self, calendar: str, urls: list[str]) -> dict[str, tuple[str, str] | None]:
        """Each one's ETag and text, or None where the server says that there is no such item."""
        found: dict[str, tuple[str, str] | None] = {}
        for start in range(0, len(urls), _FETCHED_AT_ONCE):
            paths = (escape(urlsplit(url).path) for url in urls[start : start + _FETCHED_AT_ONCE])
            wanted = "".join(f"<d:href>{path}</d:href>" for path in paths)
            query = f"<d:prop><d:getetag/><c:calendar-data/></d:prop>{wanted}"
            body = f"<c:calendar-multiget {_DECLARED}>{query}</c:calendar-multiget>"
            for url, one in self._responses(calendar, "REPORT", body, 1).items():
                if text := one.findtext(".//c:calendar-data", "", _NAMES):
                    found[url] = one.findtext(".//d:getetag", "", _NAMES), text
        for url in set(urls) - found.keys():
            # Servers differ in how they report a missing item, and a reply may be cut short.
            answer = self._request(url, "GET", "", {})
            if answer.status not in (200, 404, 410):
                raise self._failure(answer.status)
            found[url] = (answer.headers.get("ETag", ""), answer.raw) if answer.status == 200 else None
        return found

    def write(self, url: str, text: str | None, etag: str | None) -> None:
        """Replace the item that has this ETag, delete it for no text, or with no ETag create it."""
        headers = {"If-None-Match": "*"} if etag is None else {"If-Match": etag} if etag else {}
        headers["Content-Type"] = "text/calendar; charset=utf-8"
        status = self._request(url, "PUT" if text else "DELETE", text or "", headers).status
        if status in (404, 412):
            raise StaleError
        if status in (400, 403, 405, 409, 413, 415, 422):
            raise RefusedError("refused", f"HTTP {status}")
        if status >= 300:
            raise self._failure(status)

    def _properties(self, url: str, depth: int, names: tuple[str, ...] | list[str]) -> dict[str, Any]:
        wanted = "".join(f"<{name}/>" for name in names)
        body = f"<d:propfind {_DECLARED}><d:prop>{wanted}</d:prop></d:propfind>"
        return self._responses(url, "PROPFIND", body, depth)

    def _responses(self, url: str, method: str, body: str, depth: int) -> dict[str, Any]:
        answer = self._request(url, method, body, {"Depth": str(depth)})
        if answer.status != 207 or answer.tree is None:
            raise self._failure(answer.status)
        found = answer.tree.findall("d:response", _NAMES)
        return {_joined(url, one.findtext("d:href", "", _NAMES)): one for one in found}

    def _request(self, url: str, method: str, body: str, headers: dict[str, str]) -> Any:
        from caldav.lib import error

        if time.time() < self._link.retry_at:
            raise DaydraftError("invalid_input", f"{self._host} has asked to be left alone for a while.")
        try:
            return self._client.request(url, method, body, headers)
        except error.AuthorizationError as refusal:
            is_probe = method == "PROPFIND" and not body
            if (is_probe or method in ("PUT", "DELETE")) and "forbidden" in str(refusal).lower():
                raise RefusedError("refused", "HTTP 403") from None
            raise DaydraftError.of("invalid_input", "wrong_password", name=self._host) from None
        except error.RateLimitError as limit:
            self._link.retry_at = time.time() + min(limit.retry_after_seconds or 0, 3600)
            raise DaydraftError.of("invalid_input", "server_busy", name=self._host) from None
        except (error.DAVError, OSError, SyntaxError, ValueError) as failure:
            cause = (
                "its certificate is not trusted"
                if "certificate" in str(failure).lower()
                else type(failure).__name__
            )
            raise DaydraftError.of("invalid_input", "unreachable", name=self._host, cause=cause) from None

    def _failure(self, status: int) -> DaydraftError:
        return DaydraftError.of("invalid_input", "bad_status", name=self._host, status=status)


def _joined(base: str, href: str) -> str:
    """On the same server whatever the reply names, and in one spelling."""
    parts = [quote(unquote(part), "@:+,=") for part in urlsplit(href.strip()).path.split("/")]
    return urljoin(base, "/".join(parts))


def _is_same_server(one: str, other: str) -> bool:
    return urlsplit(one)[:2] == urlsplit(other)[:2]
