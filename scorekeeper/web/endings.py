"""The ways a game ends other than by a hand, and playing again."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ..access import Role, needs
from ..games import changes, start
from ..models import Game
from .forms import ask_first, see

bp = Blueprint("endings", __name__, url_prefix="/games/<game_id>")


@bp.post("/share-win")
@needs(Role.GUEST)
def share_win(game: Game) -> ResponseReturnValue:
    changes.share_win(game)
    return see("table.page", game_id=game.id)


@bp.post("/end")
@needs(Role.MEMBER)
def end_early(game: Game) -> ResponseReturnValue:
    ask_first("would_end_early")
    changes.end_early(game)
    return see("table.page", game_id=game.id)


@bp.post("/abandon")
@needs(Role.MEMBER)
def abandon(game: Game) -> ResponseReturnValue:
    ask_first("would_abandon")
    changes.abandon(game)
    return see("table.page", game_id=game.id)


@bp.post("/rematch")
@needs(Role.MEMBER)
def rematch(game: Game) -> ResponseReturnValue:
    return see("table.page", game_id=start.rematch(game).id)
