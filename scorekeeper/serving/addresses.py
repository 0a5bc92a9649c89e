"""Addresses that other phones can reach."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import request

from ..settings import current_settings
from .middleware import JOIN_PATH


def network_address() -> str | None:
    """This computer's address on the local network."""
    # Connecting a UDP socket sends nothing; it only asks which address would be used.
    for somewhere in ("10.255.255.254", "192.168.255.254"):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            try:
                probe.connect((somewhere, 9))
            except OSError:
                continue
            return str(probe.getsockname()[0])
    return None


def is_local(host: str) -> bool:
    """Whether this name means the computer it is typed on."""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def public_address() -> str:
    if configured := current_settings().public_url:
        return configured
    asked = urlsplit(request.host_url)
    if is_local(asked.hostname or "") and (address := network_address()):
        return f"{asked.scheme}://{address}" + (f":{asked.port}" if asked.port else "")
    return request.host_url.rstrip("/")


def link_url(key: str, address: str | None = None) -> str:
    return (address or public_address()) + JOIN_PATH + key
