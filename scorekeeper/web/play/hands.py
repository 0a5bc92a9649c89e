"""Saving a hand from the table screen, and sharing the unfinished one."""

from flask import Blueprint, g, render_template
from flask.typing import ResponseReturnValue

from ...errors import Conflict, Outdated
from ...games.drafts import draft_of, enter_draft, save_draft
from ...games.hands import Disagreement, check_against_saved, read_client_id, record_hand
from ...games.loading import GAME_OVER, editing, load_game
from ...models import Game
from ...rules.problems import Refused
from ..access import Role, needs
from ..access.seats import only_own_cards, require_own
from ..forms import redirect_to
from ..http.bodies import read_body
from .hand_form import NextHandForm, SentHand, SentPlace, both_versions, filled_form, render_refused
from .live import live_html

bp = Blueprint("hands", __name__, url_prefix="/games/<game_id>")
bp.register_error_handler(Disagreement, both_versions)


@bp.errorhandler(Outdated)
def show_newer_game(_: Outdated) -> ResponseReturnValue:
    return {"html": live_html(load_game(g.game))}, 409


@bp.post("/hands")
@needs(Role.GUEST)
def save(game: Game) -> ResponseReturnValue:
    sent = read_body(SentHand)
    with editing(game, revision=sent.revision) as loaded:
        saved = record_hand(loaded, sent.results, client_id=sent.id, after=sent.after, force=sent.force)
    return {"hand": saved.hand_id, "html": live_html(saved.loaded)}, 201 if saved.new else 200


@bp.post("/draft")
@needs(Role.PLAYER)
def share(game: Game) -> ResponseReturnValue:
    """Add entries to the unfinished hand or, if that was saved meanwhile, compare them with it."""
    sent = read_body(SentHand)
    require_own(game, sent.results)
    with editing(game, revision=sent.revision) as loaded:
        if saved := loaded.hand_after(sent.after):
            check_against_saved(loaded, saved, sent.results)
        else:
            enter_draft(loaded, sent.results, after=sent.after, may_move_out=not only_own_cards())
    return {"html": live_html(loaded)} | ({"hand": saved.id} if saved else {})


@bp.post("/draft/save")
@needs(Role.PLAYER)
def join(game: Game) -> ResponseReturnValue:
    """Save a hand whose parts were entered on several phones. A limited phone adds nothing to it here."""
    sent = read_body(SentPlace)
    with editing(game, revision=sent.revision) as loaded:
        saved = save_draft(loaded, after=sent.after)
    return {"hand": saved.hand_id, "html": live_html(saved.loaded)}, 201 if saved.new else 200


@bp.get("/hands/form")
@needs(Role.GUEST)
def form_page(game: Game) -> ResponseReturnValue:
    loaded = load_game(game)
    if loaded.state.deal is None:
        return redirect_to("table.page", game_id=game.id)
    form = filled_form(loaded, loaded.state.deal, draft_of(loaded))
    return render_template("play/table/form_page.html", game=game, loaded=loaded, form=form)


@bp.post("/hands/form")
@needs(Role.GUEST)
def save_form(game: Game) -> ResponseReturnValue:
    form = NextHandForm().require_valid()
    after = form.after.data or 0
    try:
        with editing(game) as loaded:
            rival = loaded.hand_after(after)
            if (deal := rival.deal if rival else loaded.state.deal) is None:
                raise Conflict(GAME_OVER)
            form.deal_in(deal)
            # A hand that is saved already is compared with this one, whatever else has changed.
            outdated = not rival and form.revision.data not in (None, game.revision)
            if not outdated:
                client_id = read_client_id("hand", form.hand.data)
                record_hand(loaded, form.entries(), client_id=client_id, after=after, force=form.force.data)
    except Refused as refused:
        if not form.seats:
            raise
        return render_refused(loaded.after_rollback(), form, refused)
    if outdated:
        form.catch_up(loaded)
        return render_template("play/table/form_page.html", game=game, loaded=loaded, form=form), 409
    return redirect_to("table.page", game_id=game.id)
