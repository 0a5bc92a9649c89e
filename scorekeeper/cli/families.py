"""The commands that list and add families, and print a family's link."""

import sys
from io import StringIO
from urllib.parse import urlsplit

import click
import segno
from sqlalchemy import func, select

from .. import create_app
from ..games.families import create_family, replace_family_key
from ..games.names import name_key
from ..models import Family, Game, db
from ..settings import Settings, StartupError, current_settings
from ..web.access.network import is_local
from ..web.http.addresses import base_url, link_url, phone_has_come, reachable_hosts

_OBSTACLES = """If a phone cannot open it:
  - Put the phone on the same Wi-Fi as this computer, and not on a guest network.
  - Let port {port} in through this computer's firewall.
  - Turn off any VPN, on the phone and on this computer."""

host_option = click.option("--host", default="0.0.0.0", help="The address to listen on.  [default: all]")
port_option = click.option("--port", default=8010, type=click.IntRange(0, 65535), show_default=True)
family_option = click.option(
    "--family", "wanted", metavar="ID_OR_NAME", help="Which family.  [default: the home server's own]"
)


def find_family(wanted: str | None) -> Family:
    """Return the family with this id or name, by default the home or only one. Raises `StartupError`."""
    families = list(db.session.scalars(select(Family)))
    if wanted is None:
        found = [family for family in families if family.is_home] or families
    else:
        found = [f for f in families if wanted == f.id or name_key(wanted) == name_key(f.name)]
    if len(found) == 1:
        return found[0]
    if not families:
        raise StartupError("There is no family yet; run `scorekeeper` once to make one.")
    cause = "Several families match" if found else "No family matches"
    raise StartupError(f"{cause}; give --family one of the ids that `scorekeeper families` lists.")


@click.command("families")
def list_families() -> None:
    """List the families on this server."""
    games = select(func.count()).where(Game.family_id == Family.id).scalar_subquery()
    with create_app().app_context():
        for family, count in db.session.execute(select(Family, games).order_by(Family.created_at)):
            marks = " (home)" * family.is_home + " (deleted)" * bool(family.deleted_at)
            click.echo(f"{family.id}  {family.created_at:%Y-%m-%d}  {count:5} games  {family.name}{marks}")


@click.command()
@family_option
@host_option
@port_option
@click.option("--replace", is_flag=True, help="Make a new link, shutting out everyone who used the old.")
def link(wanted: str | None, host: str, port: int, replace: bool) -> None:
    """Print a family's link, to recover access to it."""
    with create_app().app_context():
        family = find_family(wanted)
        if replace:
            replace_family_key(family)
        show_link(current_settings(), family.key, host, port)


@click.command("add-family")
@click.argument("name")
@host_option
@port_option
def add_family(name: str, host: str, port: int) -> None:
    """Make a family and print its link, also where new families are closed."""
    with create_app().app_context():
        show_link(current_settings(), create_family(name).key, host, port)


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
