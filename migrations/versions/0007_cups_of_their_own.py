"""Give each cup a row of its own, and tell the imported games that had no date."""

import secrets
import unicodedata
from datetime import timedelta

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_GAME = sa.table(
    "game",
    *map(sa.column, ("id", "family_id", "cup", "cup_id", "fingerprint", "import_id")),
    *(sa.column(name, sa.Boolean()) for name in ("ends_cup", "zoneless", "undated")),
    sa.column("started_at", sa.DateTime()),
)
_IMPORT = sa.table("import_batch", sa.column("id"), sa.column("created_at", sa.DateTime()))
#: A game without a date was given the moment at which its import began, which can take this long.
_LONGEST_IMPORT = timedelta(minutes=10)


def upgrade() -> None:
    cups = op.create_table(
        "cup",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("family_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("identities", sa.Text(), nullable=False),
        sa.Column("decisions", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["family_id"], ["family.id"], op.f("fk_cup_family_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cup")),
        sa.UniqueConstraint("family_id", "name_key", name=op.f("uq_cup_family_id_name_key")),
    )
    op.add_column("game", sa.Column("cup_id", sa.Text(), nullable=True))
    op.add_column("game", sa.Column("undated", sa.Boolean(), nullable=False, server_default=sa.false()))
    _make_cups(cups)
    _find_undated()
    op.drop_index("ix_game_family_id_deleted_at_cup_started_at_id", "game")
    with op.batch_alter_table("game") as game:
        game.drop_column("cup")
        game.drop_column("ends_cup")
        game.create_foreign_key(op.f("fk_game_cup_id"), "cup", ["cup_id"], ["id"], ondelete="SET NULL")
    for columns in (["cup_id"], ["family_id", "deleted_at", "cup_id", "started_at", "id"]):
        op.create_index(op.f("ix_game_" + "_".join(columns)), "game", columns)


def _make_cups(table: sa.Table) -> None:
    """Make one cup of all the spellings of a name, called as on its first game."""
    connection, cups = op.get_bind(), {}
    games = connection.execute(sa.select(_GAME).where(_GAME.c.cup != "").order_by(_GAME.c.started_at))
    for game in games.all():
        cups.setdefault((game.family_id, _name_key(game.cup)), []).append(game)
    for (family_id, key), games in cups.items():
        cup_id, awarded = secrets.token_hex(6), any(game.ends_cup for game in games)
        names = {"name": games[0].cup, "name_key": key, "identities": cup_id}
        connection.execute(
            table.insert().values(id=cup_id, family_id=family_id, decisions=int(awarded), **names)
        )
        ids = [game.id for game in games]
        connection.execute(_GAME.update().where(_GAME.c.id.in_(ids)).values(cup_id=cup_id))


def _name_key(name: str) -> str:
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join("".join(c for c in folded if unicodedata.category(c) != "Cf").split())


def _find_undated() -> None:
    connection = op.get_bind()
    from_sheets = (
        sa.select(_GAME.c.id, _GAME.c.started_at, _IMPORT.c.created_at)
        .join(_IMPORT, _IMPORT.c.id == _GAME.c.import_id)
        .where(_GAME.c.fingerprint.is_not(None), ~_GAME.c.zoneless)
    )
    for game in connection.execute(from_sheets).all():
        if abs(game.created_at - game.started_at) < _LONGEST_IMPORT:
            connection.execute(_GAME.update().where(_GAME.c.id == game.id).values(undated=True))
