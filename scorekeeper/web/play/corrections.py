"""Undoing and correcting what is on the score sheet."""

from flask import Blueprint, abort, flash, render_template
from flask.typing import ResponseReturnValue

from ...errors import Unconfirmed
from ...games import hands
from ...games.changes import undo_change
from ...games.hands import Disagreement
from ...games.loading import editing, load_game
from ...games.log import log_of
from ...i18n.problems import describe_alone
from ...i18n.translate import _
from ...models import Game
from ...rules.problems import N_, Problem, Refused
from ..access import Role, current_role, needs
from ..forms import FlagField, Form, is_confirmed, optional_number, redirect_back, redirect_to
from ..http.bodies import read_body
from ..http.errors import seat_names
from .hand_form import CorrectionForm, SentCorrection, both_versions, entries_of, filled_form, render_refused
from .live import table_context
from .pad import pad_context

bp = Blueprint("corrections", __name__, url_prefix="/games/<game_id>")

MAX_LOG_ENTRIES = 500


class RestoreForm(Form):
    from_table = FlagField()


class DeleteForm(Form):
    #: The game's version on the sender's screen.
    seen = optional_number()


@bp.get("/hands/<int:hand_id>")
@needs(Role.GUEST)
def page(game: Game, hand_id: int) -> str:
    loaded = load_game(game)
    hand = hands.hand_on_sheet(loaded, hand_id)
    form = filled_form(loaded, hand.deal, entries_of(hand))
    return render_template(
        "play/table/correct.html",
        hand=hand,
        form=form,
        **table_context(loaded),
        **pad_context(loaded, hand),
    )


@bp.post("/hands/<int:hand_id>")
@needs(Role.GUEST)
def correct(game: Game, hand_id: int) -> ResponseReturnValue:
    sent = read_body(SentCorrection)
    try:
        with editing(game) as loaded:
            hands.correct_hand(
                loaded, hand_id, sent.results, seen=sent.seen, force=sent.force, confirmed=sent.confirmed
            )
    except Disagreement as clash:
        return both_versions(clash)
    except Unconfirmed as asked:
        return {"ask": [describe_alone(problem, seat_names()) for problem in asked.problems]}, 409
    return {"hand": hand_id}


@bp.post("/hands/<int:hand_id>/form")
@needs(Role.GUEST)
def correct_form(game: Game, hand_id: int) -> ResponseReturnValue:
    form = CorrectionForm().require_valid()
    seen, force, confirmed = form.seen.data, form.force.data, is_confirmed()
    try:
        with editing(game) as loaded:
            form.deal_in(hands.hand_on_sheet(loaded, hand_id).deal)
            hands.correct_hand(loaded, hand_id, form.entries(), seen=seen, force=force, confirmed=confirmed)
    except Refused as refused:
        if isinstance(refused, Unconfirmed) or not form.seats:
            raise
        return render_refused(loaded.after_rollback(), form, refused)
    return redirect_to("sheet.page", game_id=game.id)


@bp.post("/hands/<int:hand_id>/delete")
@needs(Role.GUEST)
def delete(game: Game, hand_id: int) -> ResponseReturnValue:
    seen = DeleteForm().require_valid().seen.data
    try:
        with editing(game) as loaded:
            hands.delete_hand(loaded, hand_id, seen=seen, confirmed=is_confirmed())
    except Disagreement as clash:
        page = render_template(
            "play/table/delete.html", game=game, loaded=loaded.after_rollback(), clash=clash
        )
        return page, 409
    except Unconfirmed as asked:
        number = hands.hand_on_sheet(loaded, hand_id).number
        question = Problem.of("would_delete_hand", N_("Hand %(number)s would be deleted."), number=number)
        raise Unconfirmed(question, *asked.problems) from None
    flash(_("The hand is deleted. The log can bring it back."))
    return redirect_to("sheet.page" if loaded.hand_after(hand_id) else "table.page", game_id=game.id)


@bp.post("/changes/<int:change_id>/undo")
@needs(Role.GUEST)
def undo(game: Game, change_id: int) -> ResponseReturnValue:
    changes = [row.event for row in game.changes if row.position == change_id]
    if current_role() < Role.MEMBER and any(change.members_only for change in changes):
        abort(403)
    with editing(game) as loaded:
        undo_change(loaded, change_id, confirmed=is_confirmed())
    return redirect_back("table.page", game_id=game.id)


@bp.get("/log")
@needs(Role.VIEWER)
def log(game: Game) -> str:
    loaded = load_game(game)
    return render_template(
        "play/sheet/log.html",
        game=game,
        loaded=loaded,
        entries=log_of(game, MAX_LOG_ENTRIES),
        changes={row.position: row.event for row in game.changes},
        standing={row.position: row.results for row in game.hands if not row.deleted},
    )


@bp.post("/log/<int:entry_id>/restore")
@needs(Role.GUEST)
def restore(game: Game, entry_id: int) -> ResponseReturnValue:
    with editing(game) as loaded:
        hands.restore_hand(loaded, entry_id, confirmed=is_confirmed())
    flash(_("The hand is back."))
    return redirect_to("table.page" if RestoreForm().from_table.data else "sheet.page", game_id=game.id)
