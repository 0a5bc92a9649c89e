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
    with editing(game, revision=sent.revision) as table:
        saved = record_hand(table, sent.results, client_id=sent.id, after=sent.after, force=sent.force)
    return {"hand": saved.hand_id, "html": live_html(saved.table)}, 201 if saved.new else 200


@bp.post("/draft")
@needs(Role.PLAYER)
def share(game: Game) -> ResponseReturnValue:
    """Add entries to the unfinished hand or, if that was saved meanwhile, compare them with it."""
    sent = read_body(SentHand)
    require_own(game, sent.results)
    with editing(game, revision=sent.revision) as table:
        if saved := table.hand_after(sent.after):
            check_against_saved(saved, sent.results)
        else:
            enter_draft(table, sent.results, after=sent.after, may_move_out=not only_own_cards())
    return {"html": live_html(table)} | ({"hand": saved.id} if saved else {})


@bp.post("/draft/save")
@needs(Role.PLAYER)
def join(game: Game) -> ResponseReturnValue:
    """Save a hand whose parts were entered on several phones. A limited phone adds nothing to it here."""
    sent = read_body(SentPlace)
    with editing(game, revision=sent.revision) as table:
        saved = save_draft(table, after=sent.after)
    return {"hand": saved.hand_id, "html": live_html(saved.table)}, 201 if saved.new else 200


@bp.get("/hands/form")
@needs(Role.GUEST)
def form_page(game: Game) -> ResponseReturnValue:
    table = load_game(game)
    if table.state.deal is None:
        return redirect_to("table.page", game_id=game.id)
    form = filled_form(table, table.state.deal, draft_of(table))
    return render_template("play/table/form_page.html", game=game, table=table, form=form)


@bp.post("/hands/form")
@needs(Role.GUEST)
def save_form(game: Game) -> ResponseReturnValue:
    form = NextHandForm().require_valid()
    after = form.after.data or 0
    try:
        with editing(game) as table:
            rival = table.hand_after(after)
            if (deal := rival.deal if rival else table.state.deal) is None:
                raise Conflict(GAME_OVER)
            form.deal_in(deal)
            # A hand that is saved already is compared with this one, whatever else has changed.
            if not rival and form.revision.data not in (None, game.revision):
                form.catch_up(table)
                return render_template("play/table/form_page.html", game=game, table=table, form=form), 409
            client_id = read_client_id("hand", form.hand.data)
            record_hand(table, form.entries(), client_id=client_id, after=after, force=form.force.data)
    except Refused as refused:
        return render_refused(game, form, refused)
    return redirect_to("table.page", game_id=game.id)
