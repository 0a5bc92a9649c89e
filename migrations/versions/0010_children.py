"""Let a player be marked as a child, and a rule set hold rules in the family's own words."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("player", sa.Column("is_child", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("player", sa.Column("start_phase", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("player", sa.Column("start_bonus", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("player", sa.Column("link_secret", sa.Text(), nullable=False, server_default=""))
    op.add_column("rule_set", sa.Column("own_rules", sa.Text(), nullable=False, server_default=""))
