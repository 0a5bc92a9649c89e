"""The ways a game ends other than by a hand, and what follows the end."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ...access import Role, needs
from ...games import start
from ...games.changes import make_change
from ...games.cups import cups_of
from ...history.crown import champions
from ...history.records import records_broken_by
from ...models import Game
from ...rules.events import Abandon, End, Share
from ...wording.records import record_words
from ...wording.standings import crown_words
from ..forms import ask_first, redirect_to
from ..history.cups import CupView

bp = Blueprint("endings", __name__, url_prefix="/games/<game_id>")

MOST_RECORDS = 2


@bp.post("/share-win")
@needs(Role.GUEST)
def share_win(game: Game) -> ResponseReturnValue:
    make_change(game, Share())
    return redirect_to("table.page", game_id=game.id)


@bp.post("/end")
@needs(Role.MEMBER)
def end_early(game: Game) -> ResponseReturnValue:
    ask_first("would_end_early")
    make_change(game, End())
    return redirect_to("table.page", game_id=game.id)


@bp.post("/abandon")
@needs(Role.MEMBER)
def abandon(game: Game) -> ResponseReturnValue:
    ask_first("would_abandon")
    make_change(game, Abandon())
    return redirect_to("table.page", game_id=game.id)


@bp.get("/records")
@needs(Role.MEMBER)
def records(game: Game) -> str:
    """Show what the game meant for the crown, the family's records and its cup."""
    reigns = champions(game.family)
    cup = cups_of(game.family).get(game.cup_name) if game.cup else None
    won = {seat.player.name: reigns.get(seat.player_id) for seat in game.seats}
    crowned = {name: reign.wins for name, reign in won.items() if reign and reign.last_game == game.id}
    return render_template(
        "play/table/records.html",
        crowned=crowned and crown_words(list(crowned), taken=1 in crowned.values()),
        records=map(record_words, records_broken_by(game)[:MOST_RECORDS]),
        cup=cup and CupView(game.family, cup),
    )


@bp.post("/rematch")
@needs(Role.MEMBER)
def rematch(game: Game) -> ResponseReturnValue:
    return redirect_to("table.page", game_id=start.rematch(game).id)
