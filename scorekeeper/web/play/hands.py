"""Saving a hand from the table screen, and sharing the unfinished one."""

from flask import Blueprint, g, render_template
from flask.typing import ResponseReturnValue

from ...errors import Outdated, conflict
from ...games.drafts import draft_of, save_draft, share_entries
from ...games.hands import Disagreement, read_client_id, record_hand
from ...games.loading import load_game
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
    saved = record_hand(
        game,
        sent.results,
        client_id=sent.id,
        after=sent.after,
        revision=sent.revision,
        force=sent.force,
    )
    return {"hand": saved.hand_id, "html": live_html(saved.table)}, 201 if saved.new else 200


@bp.post("/draft")
@needs(Role.PLAYER)
def share(game: Game) -> ResponseReturnValue:
    sent = read_body(SentHand)
    require_own(game, sent.results)
    table, saved = share_entries(
        game,
        sent.results,
        after=sent.after,
        revision=sent.revision,
        may_move_out=not only_own_cards(),
    )
    return {"html": live_html(table)} | ({"hand": saved.id} if saved else {})


@bp.post("/draft/save")
@needs(Role.PLAYER)
def join(game: Game) -> ResponseReturnValue:
    """Save a hand whose parts were entered on several phones. A limited phone adds nothing to it here."""
    sent = read_body(SentPlace)
    saved = save_draft(game, after=sent.after, revision=sent.revision)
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
    form, table = NextHandForm().require_valid(), load_game(game)
    after = form.after.data or 0
    rival = table.hand_after(after)
    deal = rival.deal if rival else table.state.deal
    if deal is None:
        raise conflict("game_over")
    form.deal_in(deal)
    # A hand that is saved already is compared with this one, whatever else has changed.
    revision = None if rival else form.revision.data
    try:
        client_id = read_client_id("hand", form.hand.data)
        record_hand(
            game, form.entries(), client_id=client_id, after=after, force=form.force.data, revision=revision
        )
    except Outdated:
        form.catch_up(table)
        return render_template("play/table/form_page.html", game=game, table=table, form=form), 409
    except Refused as refused:
        return render_refused(load_game(game), form, refused)
    return redirect_to("table.page", game_id=game.id)
