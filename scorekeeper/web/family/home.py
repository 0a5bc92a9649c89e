"""The start page, and the pages around it that need no family."""

from flask import Blueprint, abort, render_template, session
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from wtforms.validators import AnyOf

from ...games.cups import cup_after
from ...games.families import GRACE, clean_family_name, create_family
from ...games.links import GUEST_HOURS
from ...games.listing import UNDER_WAY, games_of
from ...games.loading import load_game
from ...games.players import game_ids_of
from ...history.standings import champions
from ...i18n.translate import LANGUAGES
from ...models import Family, Game, Player, db
from ..access import Role, needs
from ..access.gate import may_make_family, require_may_make_family, show_family
from ..access.grants import (
    admit_member,
    families_as_child,
    my_child,
    my_families,
    my_series,
    role_at,
)
from ..forms import Form, TextField, accepted_by, redirect_back, redirect_to, render_form
from ..http.cookies import LIFETIME, over_https

bp = Blueprint("home", __name__)

MAX_TO_RESUME = 30
MAX_RECENT = 5


class NewFamilyForm(Form):
    name = TextField(validators=[accepted_by(clean_family_name)])


class LanguageForm(Form):
    language = TextField(validators=[AnyOf(LANGUAGES)])


@bp.get("/")
@needs(Role.STRANGER)
def page() -> ResponseReturnValue:
    family = next(iter(my_families()), None)
    if family is None:
        return next(map(_childs_home, families_as_child()), None) or welcome()
    if family.deleted_at:
        return redirect_to("family.deleted")
    show_family(family)
    games, reigns = games_of(family), champions(family)
    last = db.session.scalar(games.limit(1))
    under_way = list(db.session.scalars(games.where(Game.status.in_(UNDER_WAY)).limit(MAX_TO_RESUME)))
    return render_template(
        "family/home.html",
        family=family,
        last=last,
        cup=last and cup_after(last),
        champions=[(db.session.get_one(Player, player), reign) for player, reign in reigns.items()],
        current=load_game(under_way[0]) if under_way else None,
        under_way=under_way[1:],
        past=list(db.session.scalars(games.where(Game.status.not_in(UNDER_WAY)).limit(MAX_RECENT))),
        visiting=[game for game in _visiting() if game.family_id != family.id],
        link_saved=family.id in session.get("link_saved", ()),
    )


def _childs_home(family: Family) -> ResponseReturnValue:
    """Lead to the latest game under way in which the child has a seat, or say that there is none."""
    child = my_child(family) or abort(403)
    playing = games_of(family).where(Game.status.in_(UNDER_WAY), Game.id.in_(game_ids_of(child)))
    if game := db.session.scalar(playing.limit(1)):
        return redirect_to("table.page", game_id=game.id)
    show_family(family)
    return render_template("family/child.html", child=child, visiting=_visiting())


@bp.route("/welcome", methods=["GET", "POST"])
@needs(Role.STRANGER)
def welcome() -> ResponseReturnValue:
    form = NewFamilyForm()
    if form.validate_on_submit():
        require_may_make_family()
        admit_member(create_family(form.name.data))
        return redirect_to("home.page")
    return render_form("family/welcome.html", form, visiting=_visiting(), may_make=may_make_family())


@bp.post("/language")
@needs(Role.STRANGER)
def choose_language() -> ResponseReturnValue:
    """Store the language chosen. Anything but a known one goes back to following the browser."""
    form = LanguageForm()
    session["language"] = form.language.data if form.validate() else None
    session.permanent = True
    return redirect_back()


def _visiting() -> list[Game]:
    """Return the latest game of each series that this browser is a guest or viewer of."""
    latest = select(Game).where(Game.deleted_at.is_(None)).order_by(Game.round.desc()).limit(1)
    games = [
        game for series in my_series() if (game := db.session.scalar(latest.where(Game.series == series)))
    ]
    open_ones = [game for game in games if not game.family.deleted_at and role_at(game)]
    return sorted(open_ones, key=lambda game: game.started_at, reverse=True)


@bp.get("/security")
@needs(Role.STRANGER)
def security() -> str:
    return render_template(
        "family/security.html",
        encrypted=over_https(),
        guest_hours=GUEST_HOURS,
        cookie_days=LIFETIME.days,
        grace_days=GRACE.days,
    )
