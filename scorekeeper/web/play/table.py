"""The table screen, and what a phone marks on it: whose it is, and who is skipped."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ...errors import conflict
from ...games.drafts import clear_skipped, mark_skipped
from ...games.loading import load_game
from ...models import Game
from ..access import Role, current_role, needs
from ..access.seats import choose_seat, my_seat
from ..cards import example_cards
from ..forms import Form, is_confirmed, optional_number, redirect_to
from ..http.bodies import json_body
from ..http.errors import wants_json
from .live import answer_poll, live_html, table_context
from .pad import pad_context

bp = Blueprint("table", __name__, url_prefix="/games/<game_id>")
bp.add_app_template_filter(example_cards)


@bp.get("")
@needs(Role.VIEWER)
def page(game: Game) -> str:
    table = load_game(game)
    context = table_context(table)
    if current_role() >= Role.PLAYER:
        context |= pad_context(table)
    return render_template("play/table/page.html", **context)


@bp.get("/live")
@needs(Role.VIEWER, poll=True)
def live(game: Game) -> ResponseReturnValue:
    return answer_poll(game, live_html)


class SeatChoiceForm(Form):
    #: Empty for nobody.
    seat = optional_number()


@bp.post("/my-seat")
@needs(Role.VIEWER)
def choose_my_seat(game: Game) -> ResponseReturnValue:
    seat = json_body().get("seat") if request.is_json else SeatChoiceForm().require_valid().seat.data
    if seat not in [None, *(each.number for each in game.seats)]:
        raise conflict("not_seated")
    choose_seat(game, seat)
    if wants_json():
        return {"seat": my_seat(game)}
    return redirect_to("table.page", game_id=game.id)


@bp.get("/skips")
@needs(Role.GUEST)
def skips(game: Game) -> ResponseReturnValue:
    table = load_game(game)
    if table.state.deal is None:
        return redirect_to("table.page", game_id=game.id)
    return render_template("play/table/skips.html", game=game, table=table)


@bp.post("/skips/<int:seat>")
@needs(Role.GUEST)
def mark_skip(game: Game, seat: int) -> ResponseReturnValue:
    mark_skipped(game, seat, confirmed=is_confirmed())
    return redirect_to("table.page", game_id=game.id)


@bp.post("/skips/<int:seat>/clear")
@needs(Role.GUEST)
def clear_skip(game: Game, seat: int) -> ResponseReturnValue:
    clear_skipped(game, seat)
    return redirect_to("table.page", game_id=game.id)
