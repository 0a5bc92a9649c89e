"""Say which values were chosen in the first release's corrections of the rules and returns to the table."""

import sqlalchemy as sa
from alembic import op

from scorekeeper.games.upgrading import LoggedStep, tell_choices
from scorekeeper.models import Change, Hand
from scorekeeper.rules.options import load_rules
from scorekeeper.storage.codec import dump_details, load_event

revision = "0009"
down_revision = "0008"


def _table(name: str, *plain: str, **typed: sa.types.TypeEngine) -> sa.TableClause:
    columns = [*map(sa.column, plain), *(sa.column(column, kind) for column, kind in typed.items())]
    return sa.table(name, *columns)


_GAME = _table("game", "id", "first_dealer", first_rules=sa.JSON())
_SEAT = _table("seat", "game_id", "number", late=sa.Boolean())
_HAND = _table("hand", "game_id", "position", deleted=sa.Boolean(), tiebreak=sa.Boolean(), results=sa.JSON())
_CHANGE = _table("change", "game_id", "position", "kind", deleted=sa.Boolean(), details=sa.JSON())
_LOG = _table("log_entry", "id", "game_id", "action", "position", before=sa.JSON())


def upgrade() -> None:
    changes = op.get_bind().execute(sa.select(_CHANGE).where(_CHANGE.c.kind.in_(("join", "rules"))))
    for game_id in {change.game_id for change in changes if "given" not in change.details}:
        _upgrade_game(game_id)


def _upgrade_game(game_id: str) -> None:
    run = op.get_bind().execute

    def rows(table: sa.TableClause, order: str) -> list[sa.Row]:
        return list(run(sa.select(table).where(table.c.game_id == game_id).order_by(table.c[order])))

    game = run(sa.select(_GAME).where(_GAME.c.id == game_id)).one()
    stored = [Hand(**row._asdict()) for row in rows(_HAND, "position")]
    stored += [Change(**row._asdict()) for row in rows(_CHANGE, "position")]
    told = tell_choices(
        load_rules(game.first_rules),
        [seat.number for seat in rows(_SEAT, "number") if not seat.late],
        game.first_dealer,
        sorted(map(load_event, stored), key=lambda event: event.id),
        {row.position for row in stored if row.deleted},
        [LoggedStep(entry.action, entry.position, entry.before) for entry in rows(_LOG, "id")],
        {row.position for row in stored if isinstance(row, Change) and "given" not in row.details},
    )
    for position, change in told.items():
        row = _CHANGE.update().where(_CHANGE.c.game_id == game_id, _CHANGE.c.position == position)
        run(row.values(details=dump_details(change)))
