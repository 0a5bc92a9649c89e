"""The addresses at which phones reach the server, as links and as QR codes."""

from contextlib import suppress
from io import BytesIO
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import segno
from flask import Flask, Response, request
from markupsafe import Markup

from ...settings import Settings, current_settings
from ..access import Role, current_role
from ..access.network import (
    asked_host,
    browser_scheme,
    is_from_this_computer,
    is_local,
    is_proxied,
    network_addresses,
)
from .middleware import JOIN_PATH, LINK_KEY


def install(app: Flask) -> None:
    app.after_request(_note_first_phone)
    for function in (address_choices, link_host, link_is_local, awaits_first_phone, is_proxied):
        app.add_template_global(function)
    app.add_template_filter(qr_code)


def reachable_hosts(listening_on: str) -> list[str]:
    """Return the addresses that a server listening on this one answers at, the best for phones first."""
    with suppress(ValueError):
        if not ip_address(listening_on).is_unspecified:
            return [listening_on]
    return network_addresses() or ["127.0.0.1"]


def base_url(host: str, port: int | None, scheme: str = "http") -> str:
    return f"{scheme}://" + (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")


def link_url(key: str, address: str | None = None) -> str:
    """Return the link with this key, by default at the address that suits the current request."""
    if address := address or current_settings().public_url:
        return address + JOIN_PATH + key
    # Where a proxy does not say, a link that fails is better than a key sent in the clear.
    scheme = browser_scheme() or "https"
    return base_url(link_host(), urlsplit(request.host_url).port, scheme) + JOIN_PATH + key


def link_host() -> str:
    """Return the host for links: the one chosen by `?address=`, or else one that phones can reach."""
    asked, choices = asked_host(), address_choices()
    if (chosen := request.args.get("address", "")) in choices:
        return chosen
    return choices[0] if choices and is_local(asked) else asked


def address_choices() -> list[str]:
    """Return the hosts that a link could name. There are none behind a proxy or a public name."""
    asked = asked_host()
    if (
        current_settings().public_url
        or is_proxied()
        or not (is_local(asked) or asked.replace(".", "").isdigit())
    ):
        return []
    # `scorekeeper serve` and gunicorn both put there the address that they listen on.
    hosts = reachable_hosts(request.environ["SERVER_NAME"])
    return hosts if is_local(asked) or asked in hosts else []


def link_is_local() -> bool:
    """Return whether links work only on this computer."""
    return not current_settings().public_url and is_local(link_host())


def awaits_first_phone() -> bool:
    return bool(address_choices()) and not phone_has_come(current_settings())


def phone_has_come(settings: Settings) -> bool:
    """Return whether another device has ever been let in."""
    return _phone_marker(settings).exists()


def _note_first_phone(response: Response) -> Response:
    admitted = current_role() > Role.STRANGER or (LINK_KEY in request.environ and response.status_code == 303)
    settings = current_settings()
    if admitted and settings.reachable and not phone_has_come(settings) and not is_from_this_computer():
        with suppress(OSError):
            _phone_marker(settings).touch()
    return response


def _phone_marker(settings: Settings) -> Path:
    return settings.data_dir / "phone-has-come"


_LOOK = {"border": 3, "dark": "#000", "light": "#fff"}


def qr_code(url: str) -> Markup:
    return Markup(_make(url).svg_inline(omitsize=True, svgclass=None, lineclass=None, **_LOOK))


def qr_file(url: str) -> bytes:
    """Return a PNG with one pixel to a dot, which is the fewest bytes."""
    file = BytesIO()
    _make(url).save(file, kind="png", **_LOOK)
    return file.getvalue()


def _make(url: str) -> segno.QRCode:
    return segno.make(url, error="m", micro=False)
