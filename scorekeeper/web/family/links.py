"""The links that let a phone in as a member, child, guest or viewer: following, showing, replacing."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, flash, render_template, request, session
from flask.typing import ResponseReturnValue

from ...games.children import child_by_key, child_key, replace_child_link
from ...games.families import family_by_key, replace_family_key
from ...games.links import GUEST_HOURS, Link, free_seat, game_by_key, limit_guests, link_key, replace_link
from ...games.listing import latest_rematch
from ...games.players import player_by_id
from ...i18n.translate import _
from ...models import Game
from ...rules.problems import N_, Problem
from ..access import Role, current_family, needs
from ..access.grants import MAX_GRANTS, admit_child, admit_member, admit_to_game, is_member_of
from ..access.throttling import WRONG_KEYS, count_use
from ..forms import FlagField, Form, TextField, ask_first, is_confirmed, redirect_back, redirect_to
from ..http.addresses import link_url, qr_file
from ..http.errors import HTTPError
from ..http.middleware import JOIN_PATH, LINK_KEY

bp = Blueprint("links", __name__)


class LimitForm(Form):
    own_cards_only = FlagField()


class LinkForm(Form):
    link = TextField()


@bp.get(JOIN_PATH + "-")
@needs(Role.STRANGER)
def by_link() -> ResponseReturnValue:
    """Let a member, child, guest or viewer in. The redirect takes the key out of the address bar."""
    return _admit(request.environ[LINK_KEY])


@bp.post("/join")
@needs(Role.STRANGER)
def by_pasted_link() -> ResponseReturnValue:
    return _admit(LinkForm().link.data.rpartition(JOIN_PATH)[2])


def _admit(key: str) -> ResponseReturnValue:
    # Chat apps glue punctuation to the end of a link.
    key = key.strip().rstrip("/.,)")
    if family := family_by_key(key):
        admit_member(family)
        return redirect_to("home.page")
    if own := child_by_key(key):
        # A parent who only tries the link must not lose the family by it.
        if is_member_of(own[0]) and not (request.method == "POST" and is_confirmed()):
            return render_template("family/hand_over.html", child=own[1], key=key)
        admit_child(*own)
        return redirect_to("home.page")
    if found := game_by_key(key):
        game, link = found
        admit_to_game(game, link)
        return redirect_to(
            "table.page" if link is Link.GUEST else "table.board", game_id=(latest_rematch(game) or game).id
        )
    count_use(WRONG_KEYS)
    message = N_("This link is not valid any more. Ask someone at the table to show theirs.")
    raise HTTPError(404, Problem.of("wrong_link", message))


@bp.after_request
def _hide_referrer(response: Response) -> Response:
    if request.endpoint == "links.by_link" and response.status_code == 303:
        response.headers["Referrer-Policy"] = "no-referrer"
    return response


@bp.get("/family/link")
@needs(Role.MEMBER)
def family() -> str:
    return render_template("family/link.html", url=link_url(current_family().key))


@bp.post("/family/link/saved")
@needs(Role.MEMBER)
def note_saved() -> ResponseReturnValue:
    session["link_saved"] = [*_saved_elsewhere(), current_family().id][-MAX_GRANTS:]
    return redirect_back()


@bp.post("/family/link/replace")
@needs(Role.MEMBER)
def replace_family() -> ResponseReturnValue:
    ask_first(
        "would_shut_out_family",
        N_("The old link stops working, and every other phone will need the new one."),
    )
    replace_family_key(current_family())
    admit_member(current_family())
    session["link_saved"] = _saved_elsewhere()
    flash(_("This is the new link. Save it, and show it to the rest of the family."))
    return redirect_to(".family")


def _saved_elsewhere() -> list[str]:
    return [family_id for family_id in session.get("link_saved", ()) if family_id != current_family().id]


@bp.route("/roster/<int:player_id>/link", methods=["GET", "POST"])
@needs(Role.MEMBER)
def child(player_id: int) -> ResponseReturnValue:
    """Show the link for a child's phone. Posting replaces it."""
    player = player_by_id(current_family(), player_id)
    if not player.is_child:
        return redirect_to("roster.player", player_id=player_id)
    if request.method == "POST":
        _replace_if_confirmed(lambda: replace_child_link(current_family(), player))
        return redirect_to(".child", player_id=player_id)
    url = link_url(child_key(current_family(), player))
    return render_template("family/roster/link.html", child=player, url=url)


@bp.get("/games/<game_id>/invite")
@needs(Role.GUEST)
def guest(game: Game) -> str:
    return _invite_page(game, Link.GUEST, link_key(game, Link.GUEST))


@bp.get("/games/<game_id>/invite.png")
@needs(Role.GUEST)
def guest_code(game: Game) -> Response:
    return Response(qr_file(link_url(link_key(game, Link.GUEST))), mimetype="image/png")


@bp.get("/games/<game_id>/invite/family")
@needs(Role.MEMBER)
def family_at_table(game: Game) -> str:
    return _invite_page(game, "family", game.family.key)


@bp.get("/games/<game_id>/invite/view")
@needs(Role.MEMBER)
def view(game: Game) -> str:
    """Show the view link. Guests may not, or they could watch by it after their own is replaced."""
    return _invite_page(game, Link.VIEW, link_key(game, Link.VIEW))


def _invite_page(game: Game, link: str, key: str) -> str:
    return render_template(
        "play/table/invite.html", game=game, link=link, url=link_url(key), hours=GUEST_HOURS
    )


@bp.post("/games/<game_id>/invite/limit")
@needs(Role.MEMBER)
def limit(game: Game) -> ResponseReturnValue:
    limit_guests(game, LimitForm().own_cards_only.data)
    return redirect_to(".guest", game_id=game.id, guest=1)


@bp.post("/games/<game_id>/invite/free/<int:seat>")
@needs(Role.MEMBER)
def free(game: Game, seat: int) -> ResponseReturnValue:
    player = next((each.player for each in game.seats if each.number == seat), None) or abort(404)
    free_seat(game, player)
    flash(_("A guest's phone that chose %(name)s can now choose again.", name=player.name))
    return redirect_to(".guest", game_id=game.id)


@bp.post("/games/<game_id>/invite/replace")
@needs(Role.MEMBER)
def replace_guest(game: Game) -> ResponseReturnValue:
    _replace_if_confirmed(lambda: replace_link(game, Link.GUEST))
    return redirect_to(".guest", game_id=game.id, guest=1)


@bp.post("/games/<game_id>/invite/view/replace")
@needs(Role.MEMBER)
def replace_view(game: Game) -> ResponseReturnValue:
    _replace_if_confirmed(lambda: replace_link(game, Link.VIEW))
    return redirect_to(".view", game_id=game.id)


def _replace_if_confirmed(replace: Callable[[], None]) -> None:
    ask_first("would_shut_out", N_("The old link stops working, and everyone who came in by it is shut out."))
    replace()
    flash(_("This is the new link. The old one no longer works."))
