"""Prints a family's link for phones to scan."""

import sys
from io import StringIO
from urllib.parse import urlsplit

import click
import segno

from ..settings import Settings
from ..web.access.network import is_local
from ..web.http.addresses import base_url, link_url, phone_has_come, reachable_hosts

_OBSTACLES = """If a phone cannot open it:
  - Put the phone on the same Wi-Fi as this computer, and not on a guest network.
  - Let port {port} in through this computer's firewall.
  - Turn off any VPN, on the phone and on this computer."""


def show_link(settings: Settings, key: str, host: str, port: int) -> str:
    """Print the link of a server that listens on this host and port, with its QR code, and return it."""
    best, *others = reachable_hosts(host)
    url = link_url(key, settings.public_url or base_url(best, port))
    click.echo(f"Open the family's link on every phone, and keep it safe:\n\n  {url}\n")
    _show_code(url)
    if settings.public_url:
        if is_local(named := urlsplit(url).hostname or ""):
            click.echo(f"No phone can open this link, because SCOREKEEPER_PUBLIC_URL names {named}.")
        return url
    if others:
        click.echo("If the phones are on another of this computer's networks:")
        for other in others:
            click.echo(f"  {link_url(key, base_url(other, port))}")
    if is_local(best):
        cause = f"the server listens only on {host}" if best == host else "this computer is on no network"
        click.echo(f"No phone can open this link, because {cause}.")
    elif not phone_has_come(settings):
        click.echo(_OBSTACLES.format(port=port))
    return url


def _show_code(url: str) -> None:
    code = StringIO()
    segno.make(url, micro=False).terminal(code, compact=True, border=2)
    try:
        code.getvalue().encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        # The console lacks the blocks that the code is drawn with.
        return
    for line in code.getvalue().splitlines():
        # The blocks are the light parts, so in a light terminal's own colours it would be inverted.
        click.secho(line, fg="bright_white", bg="black")
