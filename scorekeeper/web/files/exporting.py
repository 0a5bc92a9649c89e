"""The pages that export the family's games, or one of them."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ...exporting.files import FAMILY_FORMATS, GAME_FORMATS, export_family, export_game
from ...models import Game
from ..access import Role, current_family, needs
from ..access.grants import my_player_id
from ..forms import Form, TextField
from ..http.files import chosen_format, download, viewer_style
from ..http.turns import take_turn

bp = Blueprint("exporting", __name__)


class ExportForm(Form):
    format = TextField()


@bp.get("/export")
@needs(Role.MEMBER)
def page() -> ResponseReturnValue:
    form = ExportForm(request.args)
    if not form.format.raw_data:
        return render_template("files/export.html", game=None)
    format = chosen_format(form.format.data, FAMILY_FORMATS)
    take_turn()
    return download(*export_family(current_family(), format, viewer_style()))


@bp.get("/games/<game_id>/export")
@needs(Role.MEMBER)
def game(game: Game) -> ResponseReturnValue:
    form = ExportForm(request.args)
    if not form.format.raw_data:
        return render_template("files/export.html", game=game)
    format = chosen_format(form.format.data, GAME_FORMATS)
    return download(export_game(game, format, viewer_style(my_player_id(game))))
