"""The score sheet: every hand of a game, with running totals."""

from flask import Blueprint, render_template

from ..access import Role, needs
from ..games.table import Table, load_table
from ..models import Game
from ..rules.events import ChangeEvent, ChangeKind

bp = Blueprint("sheet", __name__)


@bp.get("/games/<game_id>/sheet")
@needs(Role.VIEWER)
def page(game: Game) -> str:
    table = load_table(game)
    return render_template("sheet/page.html", game=game, table=table, columns=sheet_columns(table))


def sheet_columns(table: Table) -> list[int]:
    """Seats in today's order. Someone whose seat was taken over stays just before who took it."""
    columns = [standing.seat for standing in table.state.standings]
    for change in reversed([event for event in table.events if isinstance(event, ChangeEvent)]):
        seat, other = change.seat or 0, change.other or 0
        if change.kind is ChangeKind.TAKE_OVER and seat in columns and other not in columns:
            columns.insert(columns.index(seat), other)
    return list(dict.fromkeys([*columns, *(seat for hand in table.state.hands for seat in hand.results)]))
