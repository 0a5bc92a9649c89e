"""Keep unknown totals and anonymous players apart, and have every import name its edited games."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_IMPORTS = sa.table("import_batch", sa.column("id"), sa.column("added", sa.JSON))
_CHANGES = sa.table("change", sa.column("game_id"), sa.column("kind"), sa.column("details", sa.JSON))
_SEATS = sa.table("seat", sa.column("game_id"), sa.column("total_known", sa.Boolean))


def upgrade() -> None:
    op.add_column("player", sa.Column("anonymous", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("seat", sa.Column("total_known", sa.Boolean(), nullable=False, server_default=sa.true()))
    connection = op.get_bind()
    results = sa.select(_CHANGES.c.game_id, _CHANGES.c.details).where(_CHANGES.c.kind == "totals")
    for game_id, details in connection.execute(results).all():
        if not details.get("totals"):
            connection.execute(_SEATS.update().where(_SEATS.c.game_id == game_id).values(total_known=False))
    name_edited_games(connection)


def name_edited_games(connection: sa.Connection) -> None:
    """Where an import kept no marks, only the revision tells, which moves with every edit."""
    edited = sa.text("SELECT id FROM game WHERE import_id = :id AND revision - base_version > 1")
    for import_id, added in connection.execute(sa.select(_IMPORTS)).all():
        if (edit_ids := added.pop("marks", None)) is None:
            edit_ids = dict.fromkeys(connection.scalars(edited, {"id": import_id}), "edited")
        added |= {"edit_ids": edit_ids}
        connection.execute(_IMPORTS.update().where(_IMPORTS.c.id == import_id).values(added=added))
