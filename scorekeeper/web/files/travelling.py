"""The pocket edition's games: backing them up, taking them along from home, and sending them home."""

from urllib.parse import urljoin

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...exporting.document import clean_home_url
from ...exporting.files import ExportFile
from ...exporting.travelling import (
    count_games,
    files_of_game,
    files_to_back_up,
    files_to_send_home,
    files_to_take_along,
    homebound,
    note_arrived,
    note_backed_up,
    note_sent,
    set_home_url,
)
from ...i18n.translate import _
from ...models import Game
from ...settings import current_settings
from ..access import Role, current_family, needs
from ..access.grants import my_families
from ..access.throttling import take_turn
from ..forms import Form, TextField, redirect_back, redirect_to, refusals_on, render_form
from ..http.addresses import link_url
from ..http.locale import viewer_zone
from .exporting import download
from .importing import Upload

bp = Blueprint("travelling", __name__)
bp.add_app_template_global(homebound)

#: Characters, below the limits reported for current browsers. Beyond this, games go home as a file.
MAX_LINK = 32_000
#: More seldom fit, and a phone would take seconds to find that out.
_MAX_LINKED_GAMES = 100


class AddressForm(Form):
    address = TextField()


class SentForm(Form):
    digest = TextField()


@bp.route("/back-up", methods=["GET", "POST"])
@needs(Role.MEMBER)
def back_up() -> ResponseReturnValue:
    """Show the way to a backup. Posting records that one has left the phone."""
    if request.method == "GET":
        return render_template("files/back_up.html", family=current_family())
    note_backed_up(current_family(), SentForm().digest.data)
    flash(_("Backed up. Keep the file somewhere other than this browser."))
    return redirect_back()


@bp.get("/back-up/file")
@needs(Role.MEMBER)
def file_to_back_up() -> ResponseReturnValue:
    take_turn()
    return download(*files_to_back_up(current_family(), viewer_zone()))


@bp.get("/games/<game_id>/send")
@needs(Role.MEMBER)
def file_of_game(game: Game) -> ResponseReturnValue:
    return download(*files_of_game(game, viewer_zone()))


@bp.get("/pass-on")
@needs(Role.MEMBER)
def pass_on() -> ResponseReturnValue:
    """Show the pocket edition's own address, which lies one folder above its pages."""
    if current_settings().reachable:
        return redirect_to(".take_along")
    return render_template("files/pass_on.html", url=urljoin(request.root_url, ".."))


@bp.get("/take-along")
@needs(Role.MEMBER)
def take_along() -> str:
    return render_template("files/take_along.html", url=current_settings().pocket_url)


@bp.get("/take-along/file")
@needs(Role.MEMBER)
def file_to_take_along() -> ResponseReturnValue:
    take_turn()
    return download(*files_to_take_along(current_family(), clean_home_url(link_url("")), viewer_zone()))


@bp.route("/send-home", methods=["GET", "POST"])
@needs(Role.MEMBER)
def send_home() -> ResponseReturnValue:
    family = current_family()
    form = AddressForm(address=family.home_url)
    if form.validate_on_submit():
        with refusals_on(form.address):
            set_home_url(family, form.address.data)
            return redirect_to(".send_home")
    games, total = homebound(family), count_games(family)
    everything = "all" in request.args or not games.count
    count, link = total if everything else games.count, None
    if family.home_url and 0 < count <= _MAX_LINKED_GAMES:
        take_turn()
        link = _link_with(files_to_send_home(family, viewer_zone(), everything=everything), family.home_url)
    return render_form(
        "files/send_home.html",
        form,
        family=family,
        games=games,
        everything=everything,
        count=count,
        total=total,
        link=link,
    )


@bp.get("/send-home/file")
@needs(Role.MEMBER)
def file_to_send_home() -> ResponseReturnValue:
    take_turn()
    return download(*files_to_send_home(current_family(), viewer_zone(), everything="all" in request.args))


@bp.post("/send-home/sent")
@needs(Role.MEMBER)
def sent() -> ResponseReturnValue:
    note_sent(current_family(), SentForm().digest.data)
    return redirect_to("home.page")


@bp.post("/send-home/arrived")
@needs(Role.MEMBER)
def arrived() -> ResponseReturnValue:
    note_arrived(current_family())
    return redirect_to("home.page")


@bp.get("/receive")
@needs(Role.STRANGER)
def receive() -> str:
    """Show the page whose script posts the games in the address's fragment to the import's preview.

    Another site's POST would come without the cookie, and fail the CSRF check. Its link brings the cookie.
    """
    families = [family for family in my_families() if not family.deleted_at]
    return render_template("files/receive.html", families=families)


def _link_with(files: list[ExportFile], home_url: str) -> str | None:
    """Return the link that carries these files to the home server, or None if they do not fit one."""
    path = url_for(".receive").removeprefix(request.script_root)
    link = f"{home_url}{path}#{Upload(*files[0]).carried()}"
    return link if len(files) == 1 and len(link) <= MAX_LINK else None
