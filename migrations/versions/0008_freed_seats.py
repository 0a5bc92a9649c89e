"""Let a member free a seat that a limited phone has taken."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("player", sa.Column("times_freed", sa.Integer(), nullable=False, server_default="0"))
