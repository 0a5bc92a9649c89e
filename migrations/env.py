"""Alembic's entry point, both at start-up and for `flask --app scorekeeper db ...`."""

from contextlib import nullcontext

from alembic import context

from scorekeeper.models import db
from scorekeeper.storage.schema import altering

given = context.config.attributes.get("connection")
with nullcontext(given) if given else altering(db.engine) as connection:
    context.configure(connection=connection, target_metadata=db.metadata, render_as_batch=True)
    context.run_migrations()
