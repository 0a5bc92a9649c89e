"""The commands that back up, restore and rebuild the database."""

from pathlib import Path

import click
from sqlalchemy import select

from .. import create_app
from ..games.loading import load_game
from ..games.summary import summarise
from ..models import Family, Game, db
from ..settings import Settings, StartupError
from ..storage import backups, restoring
from ..storage.restoring import renumber
from ..storage.transactions import writing


@click.command()
@click.argument("target", required=False, type=click.Path(path_type=Path))
def backup(target: Path | None) -> None:
    """Copy the database to a file or folder; by default, the data folder's backups."""
    settings = Settings.from_environment()
    database = _sqlite_file(settings, "back it up with pg_dump")
    if not database.exists() or not database.stat().st_size:
        raise StartupError(f"There is no database at {database} to back up.")
    if target is None:
        target = backups.back_up(database, backups.backups_folder(settings), backups.Occasion.MANUAL)
    else:
        target = backups.new_name(target, "scorekeeper") if target.is_dir() else target
        if target.exists():
            raise StartupError(f"{target} already exists; choose another name.")
        backups.copy_database(database, target)
    click.echo(f"Backed up to {target}")


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
def restore(file: Path | None) -> None:
    """Replace the database with a backup, keeping a copy of what it replaces."""
    settings = Settings.from_environment()
    database = _sqlite_file(settings, "restore it with pg_restore, then run `scorekeeper after-restore`")
    folder = backups.backups_folder(settings)
    if file is None:
        raise StartupError(f"Name the backup to restore. {_describe_backups(folder)}")
    if not file.exists() and (folder / file).exists():
        file = folder / file
    kept, links_returned = restoring.restore(file, database, folder)
    click.echo(f"Restored {file}")
    if kept:
        click.echo(f"What it replaced is kept in {kept}")
    if links_returned:
        click.echo(
            "Today's links could not be read, so links have returned to what they were in the backup."
            " Replace again any that was replaced since; `scorekeeper link` prints a family's."
        )
    # Starting upgrades the games of a backup that an earlier release made.
    with create_app(settings).app_context():
        db.engine.dispose()


@click.command("after-restore")
def after_restore() -> None:
    """After pg_restore, make what phones remember stale. `restore` does this itself."""
    settings = Settings.from_environment()
    with create_app(settings).app_context(), writing():
        renumber(db.session.connection(), settings.data_dir)
    click.echo("Phones will load their games again.")


def _describe_backups(folder: Path) -> str:
    found = backups.list_backups(folder)
    lines = [f"\n  {'good   ' if backups.is_good(path) else 'DAMAGED'}  {path.name}" for path in found]
    return f"In {folder}, newest first:{''.join(lines)}" if found else f"There is none in {folder}."


def _sqlite_file(settings: Settings, advice: str) -> Path:
    if database := backups.database_file(settings):
        return database
    raise StartupError(f"The data is in PostgreSQL; {advice}.")


#: Few enough that a running server never waits long to save a hand.
_BATCH = 50


@click.command()
def rebuild() -> None:
    """Work out every game's ranks and statistics again from its hands."""
    with create_app().app_context():
        count = sum(map(rebuild_summaries, list(db.session.scalars(select(Family)))))
    click.echo(f"Games rebuilt: {count}")


def rebuild_summaries(family: Family) -> int:
    ids = list(db.session.scalars(select(Game.id).where(Game.family_id == family.id)))
    for first in range(0, len(ids), _BATCH):
        with writing(family):
            for game in db.session.scalars(select(Game).where(Game.id.in_(ids[first : first + _BATCH]))):
                summarise(game, load_game(game).state)
            family.history_changed()
    return len(ids)
