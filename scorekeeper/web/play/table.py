"""The two screens that follow a game, the table and the big screen, and what a phone marks on them."""

from flask import Blueprint, render_template, request, session
from flask.typing import ResponseReturnValue

from ...errors import Conflict
from ...games.drafts import clear_skipped, draft_of, mark_skipped
from ...games.loading import NOT_SEATED, LoadedGame, editing, load_game
from ...history.chances import minutes_left, win_chances
from ...models import Game
from ..access import Role, current_role, needs
from ..access.seats import choose_seat, my_seat
from ..cards import example_cards
from ..forms import FlagField, Form, is_confirmed, optional_number, redirect_to
from ..http.bodies import json_body
from ..http.errors import wants_json
from .live import answer_poll, live_context, live_html, table_context
from .pad import pad_context

bp = Blueprint("table", __name__, url_prefix="/games/<game_id>")
bp.add_app_template_filter(example_cards)


@bp.get("")
@needs(Role.VIEWER)
def page(game: Game) -> str:
    loaded = load_game(game)
    context = table_context(loaded)
    if current_role() >= Role.PLAYER:
        context |= pad_context(loaded)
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
        raise Conflict(NOT_SEATED)
    choose_seat(game, seat)
    if wants_json():
        return {"seat": my_seat(game)}
    return redirect_to("table.page", game_id=game.id)


@bp.get("/skips")
@needs(Role.GUEST)
def skips(game: Game) -> ResponseReturnValue:
    loaded = load_game(game)
    if loaded.state.deal is None:
        return redirect_to("table.page", game_id=game.id)
    return render_template("play/table/skips.html", game=game, loaded=loaded)


@bp.post("/skips/<int:seat>")
@needs(Role.GUEST)
def mark_skip(game: Game, seat: int) -> ResponseReturnValue:
    with editing(game) as loaded:
        mark_skipped(loaded, seat, confirmed=is_confirmed())
    return redirect_to("table.page", game_id=game.id)


@bp.post("/skips/<int:seat>/clear")
@needs(Role.GUEST)
def clear_skip(game: Game, seat: int) -> ResponseReturnValue:
    with editing(game) as loaded:
        clear_skipped(loaded, seat)
    return redirect_to("table.page", game_id=game.id)


class ChancesForm(Form):
    show = FlagField()


@bp.get("/board")
@needs(Role.VIEWER)
def board(game: Game) -> str:
    """Show the game as it stands, to be read from across a room."""
    return render_template("play/board/page.html", **_board_context(load_game(game)))


@bp.get("/board/live")
@needs(Role.VIEWER, poll=True)
def board_live(game: Game) -> ResponseReturnValue:
    return answer_poll(game, lambda loaded: render_template("play/board/live.html", **_board_context(loaded)))


@bp.post("/board/chances")
@needs(Role.VIEWER)
def choose_chances(game: Game) -> ResponseReturnValue:
    """Show or hide the chances of winning on this screen, for every game."""
    session["show_chances"] = ChancesForm().show.data
    return redirect_to(".board", game_id=game.id)


def _board_context(loaded: LoadedGame) -> dict[str, object]:
    chances = win_chances(loaded) if session.get("show_chances") and not loaded.state.ended else {}
    draft = draft_of(loaded)
    # Melds are recorded in mid-hand, and do not show that the counting has begun.
    counted = [seat for seat, entry in draft.items() if {entry.out, entry.points, entry.cards} != {None}]
    return live_context(loaded, "table.board") | {
        "chances": {seat: chance for seat, chance in chances.items() if not loaded.players[seat].is_child},
        "minutes_left": minutes_left(loaded),
        "counted": counted,
        "draft": draft,
    }
