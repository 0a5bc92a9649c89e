"""`scorekeeper backup` and `scorekeeper restore`. Neither starts the app, which a bad database would stop."""

from pathlib import Path

import click

from ..settings import CannotStart, Settings
from ..storage import restoring
from ..storage.backups import Occasion, back_up, backups_folder, copy_database, database_file, new_name


@click.command()
@click.argument("target", required=False, type=click.Path(path_type=Path))
def backup(target: Path | None) -> None:
    """Copy the database to a file or folder; by default, the data folder's backups."""
    settings = Settings.from_environment()
    database = _sqlite_file(settings, "back it up with pg_dump")
    if not database.exists():
        raise CannotStart(f"There is no database at {database} to back up.")
    if target is None:
        target = back_up(database, backups_folder(settings), Occasion.MANUAL)
    else:
        target = new_name(target, "scorekeeper") if target.is_dir() else target
        if target.exists():
            raise CannotStart(f"{target} already exists; choose another name.")
        copy_database(database, target)
    click.echo(f"Backed up to {target}")


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
def restore(file: Path | None) -> None:
    """Replace the database with a backup, keeping a copy of what it replaces."""
    settings = Settings.from_environment()
    database, folder = _sqlite_file(settings, "restore it with pg_restore"), backups_folder(settings)
    if file is None:
        found = sorted(folder.glob("*.db"), key=lambda path: path.stat().st_mtime, reverse=True)
        listed = "".join(f"\n  {path.name}" for path in found)
        known = f"In {folder}, newest first:{listed}" if found else f"There is none in {folder}."
        raise CannotStart(f"Name the backup to restore. {known}")
    if not file.exists() and (folder / file).exists():
        file = folder / file
    kept = restoring.restore(file, database, folder)
    click.echo(f"Restored {file}")
    if kept:
        click.echo(f"What it replaced is kept in {kept}")


def _sqlite_file(settings: Settings, instead: str) -> Path:
    if database := database_file(settings):
        return database
    raise CannotStart(f"The data is in PostgreSQL; {instead}.")


COMMANDS = [backup, restore]
