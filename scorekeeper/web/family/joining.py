"""Coming in by a link."""

import werkzeug
from flask import Blueprint, Response, request

from ...access import Role, needs
from ...access.grants import admit_member, admit_to_game
from ...access.throttle import WRONG_KEYS, count_use
from ...families.family import family_by_key
from ...games.links import Link, game_by_key
from ...games.listing import latest_rematch
from ...serving.errors import HTTPError
from ...serving.middleware import JOIN_PATH, LINK_KEY
from ..fields import TextField
from ..forms import Form, redirect_to

bp = Blueprint("joining", __name__)


class LinkForm(Form):
    link = TextField()


@bp.get(JOIN_PATH + "-")
@needs(Role.STRANGER)
def by_link() -> werkzeug.Response:
    """Let a member, guest or viewer in. The redirect takes the key out of the address bar."""
    return _admit(request.environ[LINK_KEY])


@bp.post("/join")
@needs(Role.STRANGER)
def by_pasted_link() -> werkzeug.Response:
    return _admit(LinkForm().link.data.rpartition(JOIN_PATH)[2])


def _admit(key: str) -> werkzeug.Response:
    # Chat apps glue punctuation to the end of a link.
    key = key.strip().rstrip("/.,)")
    if family := family_by_key(key):
        admit_member(family)
        return redirect_to("home.page")
    if found := game_by_key(key):
        game, link = found
        admit_to_game(game, link)
        return redirect_to(
            "table.page" if link is Link.GUEST else "board.page", game_id=(latest_rematch(game) or game).id
        )
    count_use(WRONG_KEYS)
    raise HTTPError(404, "wrong_link")


@bp.after_request
def _hide_referrer(response: Response) -> Response:
    if request.method == "GET" and response.status_code == 303:
        response.headers["Referrer-Policy"] = "no-referrer"
    return response
