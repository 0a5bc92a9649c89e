"""Undoing and correcting what is on the score sheet."""

from flask import Blueprint, abort, flash, render_template, request
from flask.typing import ResponseReturnValue

from ..access import Role, current_role, needs
from ..games import corrections
from ..games.changes import MEMBERS_CHANGES, undo_change
from ..games.codec import load_change, load_results
from ..games.log import log_of
from ..games.table import load_table
from ..models import Game
from ..wording.translate import _
from .forms import confirmed, see

bp = Blueprint("corrections", __name__, url_prefix="/games/<game_id>")

MOST_LOG_ENTRIES = 500


@bp.get("/hands/<int:hand_id>")
@needs(Role.GUEST)
def page(game: Game, hand_id: int) -> ResponseReturnValue:
    return see("sheet.page", game_id=game.id)


@bp.post("/hands/<int:hand_id>/delete")
@needs(Role.GUEST)
def delete(game: Game, hand_id: int) -> ResponseReturnValue:
    table = corrections.delete_hand(
        game, hand_id, seen=request.form.get("seen", type=int), confirmed=confirmed()
    )
    flash(_("The hand is deleted. The log can bring it back."))
    return see("sheet.page" if table.hand_after(hand_id) else "table.page", game_id=game.id)


@bp.post("/changes/<int:change_id>/undo")
@needs(Role.GUEST)
def undo(game: Game, change_id: int) -> ResponseReturnValue:
    kinds = [row.kind for row in game.changes if row.position == change_id]
    if current_role() < Role.MEMBER and set(kinds) & set(MEMBERS_CHANGES):
        abort(403)
    undo_change(game, change_id, confirmed=confirmed())
    return see("table.page", game_id=game.id)


@bp.get("/log")
@needs(Role.VIEWER)
def log(game: Game) -> str:
    table = load_table(game)
    return render_template(
        "sheet/log.html",
        game=game,
        table=table,
        entries=log_of(game, MOST_LOG_ENTRIES),
        changes={row.position: load_change(row) for row in game.changes},
        standing={row.position: row.results for row in game.hands if not row.deleted},
        load_results=load_results,
    )


@bp.post("/log/<int:entry_id>/restore")
@needs(Role.GUEST)
def restore(game: Game, entry_id: int) -> ResponseReturnValue:
    corrections.bring_back(game, entry_id, confirmed=confirmed())
    flash(_("The hand is back."))
    return see("sheet.page", game_id=game.id)
