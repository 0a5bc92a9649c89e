"""The family's cups: naming one, choosing its games, its standings, and awarding it."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ...games import cups
from ...games.listing import games_of, page_of
from ...history.standings import cup_standings
from ...i18n.history import cup_words
from ...models import Family, Game, Player, db
from ..access import Role, current_family, needs
from ..forms import FlagField, Form, ListField, TextField, redirect_to, refusals_on, render_form
from .filters import asked_cup

bp = Blueprint("cups", __name__, url_prefix="/history/cups")

MAX_CUPS = 100
MAX_GAMES_SHOWN = 10
PAGE_SIZE = 40


class NewCupForm(Form):
    name = TextField()
    #: Choose among the games already played, rather than start one.
    past = FlagField()


class RenameForm(Form):
    new_name = TextField()


class GamesForm(Form):
    #: With those ticked on the pages before.
    game = ListField()
    #: Set by the button that shows older games and adds none yet.
    before = TextField()


class CupView:
    """A cup with its standings, as pages show it."""

    def __init__(self, family: Family, listed: cups.ListedCup) -> None:
        cup = listed.cup
        self.name, self.awarded, self.games = cup.name, cup.awarded, listed.games
        standings = cup_standings(family, cup)
        self.rows = [(db.session.get_one(Player, row.player_id), row) for row in standings]
        self.leaders = [player for player, row in self.rows if row.place == 1]
        self.headline = cup_words([player.name for player in self.leaders], awarded=cup.awarded)


@bp.route("", methods=["GET", "POST"])
@needs(Role.VIEWER)
def page() -> ResponseReturnValue:
    family, form = current_family(), NewCupForm()
    if form.is_submitted():
        with refusals_on(form.name):
            name = cups.require_name(cups.cup_name(family, form.name.data))
            return (
                redirect_to(".games", name=name) if form.past.data else redirect_to("new_game.page", cup=name)
            )
    shown = [CupView(family, cup) for cup in list(cups.cups_of(family).values())[:MAX_CUPS]]
    return render_form("history/cups/page.html", form, cups=shown)


@bp.route("/cup", methods=["GET", "POST"])
@needs(Role.VIEWER)
def cup() -> ResponseReturnValue:
    """Show a cup, and rename it."""
    family = current_family()
    found = cups.require_cup(family, asked_cup())
    form = RenameForm(new_name=found.cup.name)
    if form.is_submitted():
        with refusals_on(form.new_name):
            return redirect_to(".cup", name=cups.rename_cup(family, found.cup.name, form.new_name.data))
    latest = db.session.scalars(cups.games_in_cup(family, found.cup).limit(MAX_GAMES_SHOWN)).all()
    return render_form("history/cups/cup.html", form, cup=CupView(family, found), games=latest)


@bp.route("/games", methods=["GET", "POST"])
@needs(Role.MEMBER)
def games() -> ResponseReturnValue:
    """Offer the games that are in no cup, and put those ticked into this one, which may be new."""
    family, form, name = current_family(), GamesForm(), cups.require_name(asked_cup())
    if form.is_submitted() and not form.before.data:
        with refusals_on(form):
            ids = [game_id for game_id in form.game.data if game_id.isascii() and game_id.isalnum()]
            return redirect_to(".cup", name=cups.add_to_cup(family, name, ids))
    free, older = page_of(games_of(family).where(Game.cup_id.is_(None)), PAGE_SIZE, form.before.data)
    known = name in cups.cups_of(family)
    return render_form("history/cups/games.html", form, name=name, known=known, games=free, older=older)


@bp.post("/award")
@needs(Role.MEMBER)
def award() -> ResponseReturnValue:
    name = asked_cup()
    cups.set_awarded(current_family(), name, True)
    return redirect_to(".cup", name=name)


@bp.post("/reopen")
@needs(Role.MEMBER)
def reopen() -> ResponseReturnValue:
    name = asked_cup()
    cups.set_awarded(current_family(), name, False)
    return redirect_to(".cup", name=name)
