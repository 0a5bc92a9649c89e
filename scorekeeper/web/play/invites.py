"""Bringing other phones and screens to a game."""

from flask import Blueprint, Response, abort, flash, render_template
from flask.typing import ResponseReturnValue

from ...games.links import GUEST_HOURS, Link, free_seat, limit_guests, link_key, replace_link
from ...i18n.translate import _
from ...models import Game
from ...rules.problems import N_
from ..access import Role, needs
from ..forms import FlagField, Form, ask_first, redirect_to
from ..http.addresses import link_url, qr_code, qr_file

bp = Blueprint("sharing", __name__, url_prefix="/games/<game_id>")


class LimitForm(Form):
    own_cards_only = FlagField()


@bp.get("/invite")
@needs(Role.GUEST)
def guest(game: Game) -> str:
    return _page(game, Link.GUEST, link_key(game, Link.GUEST))


@bp.get("/invite.png")
@needs(Role.GUEST)
def code(game: Game) -> Response:
    return Response(qr_file(link_url(link_key(game, Link.GUEST))), mimetype="image/png")


@bp.get("/invite/family")
@needs(Role.MEMBER)
def family(game: Game) -> str:
    return _page(game, "family", game.family.key)


@bp.get("/invite/view")
@needs(Role.MEMBER)
def view(game: Game) -> str:
    """Show the view link. Guests may not, or they could watch by it after their own is replaced."""
    return _page(game, Link.VIEW, link_key(game, Link.VIEW))


@bp.post("/invite/limit")
@needs(Role.MEMBER)
def limit(game: Game) -> ResponseReturnValue:
    limit_guests(game, LimitForm().own_cards_only.data)
    return redirect_to(".guest", game_id=game.id, visitor=1)


@bp.post("/invite/free/<int:seat>")
@needs(Role.MEMBER)
def free(game: Game, seat: int) -> ResponseReturnValue:
    player = next((each.player for each in game.seats if each.number == seat), None) or abort(404)
    free_seat(game, player)
    flash(_("A visitor's phone that chose %(name)s can now choose again.", name=player.name))
    return redirect_to(".guest", game_id=game.id)


@bp.post("/invite/replace")
@needs(Role.MEMBER)
def replace_guest(game: Game) -> ResponseReturnValue:
    return _replace(game, Link.GUEST)


@bp.post("/invite/view/replace")
@needs(Role.MEMBER)
def replace_view(game: Game) -> ResponseReturnValue:
    return _replace(game, Link.VIEW)


def _page(game: Game, link: str, key: str) -> str:
    url = link_url(key)
    return render_template(
        "play/table/invite.html", game=game, link=link, url=url, qr=qr_code(url), hours=GUEST_HOURS
    )


def _replace(game: Game, link: Link) -> ResponseReturnValue:
    ask_first("would_shut_out", N_("The old link stops working, and everyone who came in by it is shut out."))
    replace_link(game, link)
    flash(_("This is the new link. The old one no longer works."))
    return redirect_to(f".{link}", game_id=game.id, visitor=1 if link is Link.GUEST else None)
