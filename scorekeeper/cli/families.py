"""The commands that list and add families, and print a family's link."""

import click
from sqlalchemy import func, select

from .. import create_app
from ..games.families import create_family, replace_family_key
from ..games.names import name_key
from ..models import Family, Game, db
from ..settings import StartupError, current_settings
from .links import show_link
from .serve import host_option, port_option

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
