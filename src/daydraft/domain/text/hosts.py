"""Telling this machine from another by a host's name."""

from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """`host` has no port or brackets. No name is looked up."""
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
