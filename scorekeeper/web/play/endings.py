"""The end of a game: calling it other than by a hand, what it meant for the records, and a rematch."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ...games import starting
from ...games.changes import make_change
from ...games.cups import cups_of
from ...games.loading import editing
from ...history.records import records_broken_by
from ...history.standings import champions
from ...i18n.history import crown_words, record_words
from ...models import Game
from ...rules.events import Abandon, End, Ending, Share
from ...rules.problems import N_
from ..access import Role, needs
from ..forms import ask_first, redirect_to
from ..history.cups import CupView

bp = Blueprint("endings", __name__, url_prefix="/games/<game_id>")

MAX_RECORDS = 2


@bp.post("/share-win")
@needs(Role.GUEST)
def share_win(game: Game) -> ResponseReturnValue:
    return _end(game, Share())


@bp.post("/end")
@needs(Role.MEMBER)
def end_early(game: Game) -> ResponseReturnValue:
    ask_first("would_end_early", N_("The game ends now, and is ranked as it stands. This can be undone."))
    return _end(game, End())


@bp.post("/abandon")
@needs(Role.MEMBER)
def abandon(game: Game) -> ResponseReturnValue:
    ask_first(
        "would_abandon", N_("The game ends with no winner, and counts in no statistics. This can be undone.")
    )
    return _end(game, Abandon())


def _end(game: Game, ending: Ending) -> ResponseReturnValue:
    with editing(game) as loaded:
        make_change(loaded, ending)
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
        records=map(record_words, records_broken_by(game)[:MAX_RECORDS]),
        cup=cup and CupView(game.family, cup),
    )


@bp.post("/rematch")
@needs(Role.MEMBER)
def rematch(game: Game) -> ResponseReturnValue:
    return redirect_to("table.page", game_id=starting.rematch(game).id)
