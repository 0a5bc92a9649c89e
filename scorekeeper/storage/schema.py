"""Brings a database up to this version's schema."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, func, select

from ..settings import StartupError, resource_folder
from .backups import Occasion, back_up
from .engine import is_sqlite

_MIGRATION_LOCK = 0x5C0BE


def migrate(engine: Engine, backups: Path | None = None) -> None:
    """Apply the migrations that are due, all or none. Of several processes, one does and the rest wait.

    An SQLite database is first copied into the folder of `backups`.
    """
    config = Config()
    config.set_main_option("script_location", str(resource_folder("migrations")).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)
    with altering(engine) as connection:
        current = MigrationContext.configure(connection).get_current_revision()
        if current not in (None, *(script.revision for script in scripts.walk_revisions())):
            raise StartupError("This database was made by a newer Scorekeeper; upgrade to open it.")
        if current != scripts.get_current_head():
            if current and backups and is_sqlite(engine):
                back_up(Path(engine.url.database or ""), backups, Occasion.MIGRATION)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    if is_sqlite(engine):
        # Only now, because it writes to the file and a refused database must stay untouched.
        with engine.connect() as connection:
            _pragma(connection, "journal_mode=WAL")


@contextmanager
def altering(engine: Engine) -> Iterator[Connection]:
    """Yield a connection in a transaction that may change the schema."""
    with engine.connect().execution_options(writes=True) as connection:
        if is_sqlite(engine):
            # A batch migration drops and recreates its table, which would cascade to the child rows.
            _pragma(connection, "foreign_keys=OFF")
            connection.detach()
        with connection.begin():
            if not is_sqlite(engine):
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection


def _pragma(connection: Connection, setting: str) -> None:
    """Run a pragma on the driver's own connection, because some do nothing inside a transaction."""
    cursor = connection.connection.cursor()
    cursor.execute(f"PRAGMA {setting}")
    cursor.close()
