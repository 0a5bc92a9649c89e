"""The ways a game ends other than by a hand, and what follows the end: records, a picture, a rematch.

The server draws it as SVG and the browser turns that into a PNG, since the phone has fonts for its
family's names and the server may have none.
"""

from textwrap import wrap

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

from ...games import starting
from ...games.changes import make_change
from ...games.cups import cups_of
from ...games.loading import LoadedGame, load_game
from ...history.charts import estimate_width, shorten
from ...history.highlights import best_highlight
from ...history.records import firsts_and_bests, records_broken_by
from ...history.standings import champions
from ...i18n.games import winners_words
from ...i18n.history import crown_words, highlight_title, highlight_words, record_words
from ...i18n.translate import _
from ...models import Game
from ...rules.events import Abandon, End, Share
from ...rules.problems import N_
from ...rules.state import Status
from ..access import Role, needs
from ..forms import ask_first, redirect_to
from ..history.cups import CupView
from ..http.locale import game_day

bp = Blueprint("endings", __name__, url_prefix="/games/<game_id>")

MAX_RECORDS = 2


@bp.post("/share-win")
@needs(Role.GUEST)
def share_win(game: Game) -> ResponseReturnValue:
    make_change(game, Share())
    return redirect_to("table.page", game_id=game.id)


@bp.post("/end")
@needs(Role.MEMBER)
def end_early(game: Game) -> ResponseReturnValue:
    ask_first("would_end_early", N_("The game ends now, and is ranked as it stands. This can be undone."))
    make_change(game, End())
    return redirect_to("table.page", game_id=game.id)


@bp.post("/abandon")
@needs(Role.MEMBER)
def abandon(game: Game) -> ResponseReturnValue:
    ask_first(
        "would_abandon", N_("The game ends with no winner, and counts in no statistics. This can be undone.")
    )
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
        records=map(record_words, records_broken_by(game)[:MAX_RECORDS]),
        cup=cup and CupView(game.family, cup),
    )


@bp.post("/rematch")
@needs(Role.MEMBER)
def rematch(game: Game) -> ResponseReturnValue:
    return redirect_to("table.page", game_id=starting.rematch(game).id)


bp.add_app_template_filter(estimate_width)
bp.add_app_template_filter(shorten)


@bp.get("/picture")
@needs(Role.VIEWER)
def picture(game: Game) -> str:
    table = load_game(game)
    filename = f"phase-10-{game_day(game).isoformat()}"
    return render_template(
        "play/picture/page.html", game=game, table=table, headline=headline(table), filename=filename
    )


@bp.get("/picture.svg")
@needs(Role.VIEWER)
def picture_drawing(game: Game) -> Response:
    table = load_game(game)
    best = best_highlight(table.state, firsts_and_bests(game))
    svg = render_template(
        "play/picture/drawing.html",
        game=game,
        table=table,
        headline=headline(table),
        highlight=best and (highlight_title(best), wrap(highlight_words(best, table.name(best.seat)), 46)),
    )
    return Response(svg, mimetype="image/svg+xml")


def headline(table: LoadedGame) -> str:
    state = table.state
    if state.winners:
        return winners_words([table.name(seat) for seat in state.winners])
    if state.status is Status.ABANDONED:
        return _("Abandoned")
    return _("Totals only") if state.ended else _("The game so far")
