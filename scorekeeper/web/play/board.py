"""The big screen: a game as it stands, to be read from across a room."""

from typing import Any

from flask import Blueprint, render_template, session
from flask.typing import ResponseReturnValue

from ...games.drafts import draft_of
from ...games.loading import LoadedGame, load_game
from ...history.chances import minutes_left, win_chances
from ...models import Game
from ..access import Role, needs
from ..forms import FlagField, Form, redirect_to
from .live import answer_poll, live_context

bp = Blueprint("board", __name__, url_prefix="/games/<game_id>/board")


class ChancesForm(Form):
    show = FlagField()


@bp.get("")
@needs(Role.VIEWER)
def page(game: Game) -> str:
    return render_template("play/board/page.html", **_context(load_game(game)))


@bp.get("/live")
@needs(Role.VIEWER, poll=True)
def live(game: Game) -> ResponseReturnValue:
    return answer_poll(game, lambda table: render_template("play/board/live.html", **_context(table)))


@bp.post("/chances")
@needs(Role.VIEWER)
def choose_chances(game: Game) -> ResponseReturnValue:
    """Show or hide the chances of winning on this screen, for every game."""
    session["show_chances"] = ChancesForm().show.data
    return redirect_to(".page", game_id=game.id)


def _context(table: LoadedGame) -> dict[str, Any]:
    chances = win_chances(table) if session.get("show_chances") and not table.state.ended else {}
    # Melds are recorded in mid-hand, and do not show that the counting has begun.
    counted = [seat for seat, entry in draft_of(table).items() if entry.keys() & {"out", "points", "cards"}]
    return live_context(table, "board.page") | {
        "chances": {seat: chance for seat, chance in chances.items() if not table.players[seat].is_child},
        "minutes_left": minutes_left(table),
        "counted": counted,
        "draft": draft_of(table),
    }
