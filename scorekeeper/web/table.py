"""The table screen."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ..access import Role, needs
from ..models import Game
from .forms import see

bp = Blueprint("table", __name__)


@bp.get("/games/<game_id>")
@needs(Role.VIEWER)
def page(game: Game) -> ResponseReturnValue:
    return see("sheet.page", game_id=game.id)
