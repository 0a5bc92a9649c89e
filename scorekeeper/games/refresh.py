"""Brings what is kept beside each game in line with this version's replay."""

from sqlalchemy import select

from ..models import Change, Game, db
from ..rules.events import ChangeKind
from ..rules.progress import Progress
from ..storage.codec import load_rules
from .summary import game_summary, seat_summary
from .table import Table, editing, load_table, replay_and_store

#: Only games with such a change, or in any order, have had their summary worked out in another way.
_KINDS = (ChangeKind.JOIN, ChangeKind.TAKE_OVER, ChangeKind.RULES, ChangeKind.ADJUST)


def refresh_summaries() -> None:
    """After an upgrade, rewrite the winners, totals and figures that lists show, where they are stale."""
    any_order = Game.rules["progress"].as_string() == Progress.ANY_ORDER.value
    ids = db.session.scalars(
        select(Game.id).where(any_order | Game.changes.any(Change.kind.in_(_KINDS)))
    ).all()
    for game in (db.session.get_one(Game, game_id) for game_id in ids):
        if _is_stale(load_table(game)):
            with editing(game):
                replay_and_store(game)
    db.session.rollback()


def _is_stale(table: Table) -> bool:
    game, state = table.game, table.state
    # Stored rules lack the options that are newer than they are, and mean the same.
    summary = game_summary(state) | ({"rules": game.rules} if load_rules(game.rules) == state.rules else {})
    rows = [(game, summary), *((seat, seat_summary(state, seat.number)) for seat in game.seats)]
    return any(getattr(row, column) != value for row, values in rows for column, value in values.items())
