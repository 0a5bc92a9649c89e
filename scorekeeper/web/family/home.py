"""Home: a family's games, or for an unknown browser the ways in."""

from flask import Blueprint, render_template, session
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from wtforms.validators import AnyOf

from ...access import Role, needs
from ...access.gate import may_make_family, require_may_make_family, show_family
from ...access.grants import admit_member, my_families, my_series, role_at
from ...families.family import clean_family_name, create_family
from ...games.cups import cup_after
from ...games.listing import UNDER_WAY, games_of
from ...history.crown import champions
from ...models import Game, Player, db
from ...storage.codec import load_rules
from ...wording.catalogues import LANGUAGES
from ..fields import TextField, accepted_by
from ..forms import Form, form_status, redirect_back, redirect_to

bp = Blueprint("home", __name__)

MOST_TO_RESUME = 30
MOST_RECENT = 5


class NewFamilyForm(Form):
    name = TextField(validators=[accepted_by(clean_family_name)])


class LanguageForm(Form):
    language = TextField(validators=[AnyOf(LANGUAGES)])


@bp.get("/")
@needs(Role.STRANGER)
def page() -> ResponseReturnValue:
    family = next(iter(my_families()), None)
    if family is None:
        return welcome()
    if family.deleted_at:
        return redirect_to("family.deleted")
    show_family(family)
    games, reigns = games_of(family), champions(family)
    last = db.session.scalar(games.limit(1))
    return render_template(
        "family/home.html",
        family=family,
        last=last,
        cup=last and cup_after(last),
        champions=[(db.session.get_one(Player, player), reign) for player, reign in reigns.items()],
        rules_of=lambda game: load_rules(game.rules),
        under_way=list(db.session.scalars(games.where(Game.status.in_(UNDER_WAY)).limit(MOST_TO_RESUME))),
        past=list(db.session.scalars(games.where(Game.status.not_in(UNDER_WAY)).limit(MOST_RECENT))),
        visiting=[game for game in _visiting() if game.family_id != family.id],
        link_saved=family.id in session.get("link_saved", ()),
    )


@bp.route("/welcome", methods=["GET", "POST"])
@needs(Role.STRANGER)
def welcome() -> ResponseReturnValue:
    form = NewFamilyForm()
    if form.validate_on_submit():
        require_may_make_family()
        admit_member(create_family(form.name.data))
        return redirect_to("home.page")
    page = render_template("family/welcome.html", form=form, visiting=_visiting(), may_make=may_make_family())
    return page, form_status(form)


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
