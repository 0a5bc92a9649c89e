"""Let a migration leave games for the next start to replay, and mark those whose results may differ now."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_GAME = sa.table("game", sa.column("id"), sa.column("rules", sa.JSON), sa.column("upgrade_due", sa.Boolean))
_CHANGE = sa.table("change", sa.column("game_id"), sa.column("kind"))


def upgrade() -> None:
    op.add_column("game", sa.Column("upgrade_due", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_index(op.f("ix_game_upgrade_due"), "game", ["upgrade_due"])
    changed = sa.select(_CHANGE.c.game_id).where(_CHANGE.c.kind.in_(("join", "take_over", "rules", "adjust")))
    any_order = _GAME.c.rules["progress"].as_string() == "any_order"
    op.execute(_GAME.update().where(any_order | _GAME.c.id.in_(changed)).values(upgrade_due=True))
