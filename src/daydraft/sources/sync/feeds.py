"""Fetching a calendar's address. It is a secret, so no message or log may hold more than its host."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from urllib.parse import urlsplit

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.text import hosts
from daydraft.sources import places

DEADLINE_SECONDS = 60.0
"""Large Microsoft 365 feeds take many seconds to begin."""
_MAY_WANT_A_BROWSER = (400, 403, 406, 417, 500, 503)
_SCHEMES = {"http": "http", "https": "https", "webcal": "https", "webcals": "https"}


def is_address(target: str) -> bool:
    return "://" in target


def normalised(address: str) -> str:
    scheme, _, rest = address.strip().partition("://")
    url = f"{_SCHEMES.get(scheme.lower(), '')}://{rest}"
    if url.startswith(":") or not host_of(url):
        raise DaydraftError.of("invalid_input", "address_spelling")
    return url


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def is_loopback(url: str) -> bool:
    return hosts.is_loopback(host_of(url))


def prepare() -> None:
    """Load the client, so that loading it does not count as the server's time."""
    import httpcore2  # noqa: F401
    import httpx2  # noqa: F401


def fetch(url: str, etag: str = "", user_agent: str | None = None) -> tuple[bytes | None, str]:
    """The body and its ETag; no body if it is still the one with this ETag.

    httpx2 trusts the system's certificates, and takes HTTP and SOCKS proxies from the environment.
    """
    import httpx2

    host, give_up = host_of(url), time.monotonic() + DEADLINE_SECONDS
    headers = {"Accept": "text/calendar, */*", "User-Agent": user_agent or f"Daydraft/{version('daydraft')}"}
    headers |= {"If-None-Match": etag} if etag else {}
    body = bytearray()
    try:
        with (
            _without_url_logging(),
            httpx2.stream(
                "GET", url, headers=headers, timeout=DEADLINE_SECONDS, follow_redirects=True
            ) as answer,
        ):
            if answer.status_code == httpx2.codes.NOT_MODIFIED and etag:
                return None, etag
            if not answer.is_success:
                key = "wants_browser" if answer.status_code in _MAY_WANT_A_BROWSER else "bad_status"
                raise DaydraftError.of("invalid_input", key, name=host, status=answer.status_code)
            for chunk in answer.iter_bytes():
                body += chunk
                places.check_size(host, len(body))
                if time.monotonic() > give_up:
                    raise httpx2.ReadTimeout("")
            tag = answer.headers.get("ETag", "")
            return bytes(body), tag if tag.isascii() else ""
    except httpx2.TimeoutException:
        raise DaydraftError.of("invalid_input", "timed_out", name=host) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, ImportError, OSError) as error:
        if "certificate" in str(error).lower():
            raise DaydraftError.of("invalid_input", "bad_certificate", name=host) from None
        raise DaydraftError.of(
            "invalid_input", "unreachable", name=host, cause=type(error).__name__
        ) from None


@contextmanager
def _without_url_logging() -> Iterator[None]:
    """httpx2 logs each request's whole address."""
    logger, thread = logging.getLogger("httpx2"), threading.get_ident()

    def of_another_thread(record: logging.LogRecord) -> bool:
        return record.thread != thread

    logger.addFilter(of_another_thread)
    try:
        yield
    finally:
        logger.removeFilter(of_another_thread)
