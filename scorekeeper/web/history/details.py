"""Editing a game's date, place, cup and note."""

from typing import Any

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import format_date
from wtforms import SelectMultipleField
from wtforms.widgets import DateInput, TextArea

from ...access import Role, needs
from ...games import details
from ...games.cups import cups_of, set_cup
from ...history.game_list import places_listed
from ...models import Game
from ...rules.state import Reason
from ...serving.locale import viewer_zone
from ...serving.templating import local_start
from ...wording.translate import _, all_of
from ..fields import TextField
from ..forms import EditForm, all_or_nothing, form_status, redirect_to, refusals_on

bp = Blueprint("details", __name__)


class DetailsForm(EditForm):
    date = TextField(widget=DateInput())
    place = TextField()
    cup = TextField()
    note = TextField(widget=TextArea())
    #: Seat numbers. Offered only for a game known by its totals.
    winner = SelectMultipleField()

    def __init__(self, game: Game) -> None:
        super().__init__(**_stored(game))
        self.seats = {str(seat.number): seat for seat in game.seats}

    def in_words(self, name: str, value: Any) -> str:
        if name == "winner":
            return all_of(self.seats[number].player.name for number in value)
        return str(format_date(details.read_day(value)) if name == "date" else value)

    def winning_seats(self) -> list[int]:
        """Return the ticked seats, with -1 for any that the game does not have."""
        return [int(number) if number in self.seats else -1 for number in self.winner.data or ()]


@bp.route("/games/<game_id>/details", methods=["GET", "POST"])
@needs(Role.MEMBER)
def page(game: Game) -> ResponseReturnValue:
    form = DetailsForm(game)
    if form.is_submitted():
        with all_or_nothing(form, game.family):
            form.merge(**_stored(game))
            with refusals_on(form.date):
                details.set_day(game, details.read_day(form.date.data), viewer_zone())
            with refusals_on(form.place):
                details.set_place(game, form.place.data)
            with refusals_on(form.cup):
                set_cup(game, form.cup.data)
            with refusals_on(form.note):
                details.set_note(game, form.note.data)
            if game.reason == Reason.REMEMBERED:
                with refusals_on(form.winner):
                    details.name_winners(game, form.winning_seats())
        if not form.errors:
            flash(_("Saved."))
            return redirect_to("sheet.page", game_id=game.id, via=request.args.get("via"))
    known = {"cups": cups_of(game.family), "places": places_listed(game.family)}
    return render_template("history/details.html", game=game, form=form, **known), form_status(form)


def _stored(game: Game) -> dict[str, object]:
    stored = {"date": local_start(game).date().isoformat(), "place": game.place, "note": game.note}
    winners = [str(seat.number) for seat in game.seats if seat.won]
    return {**stored, "cup": game.cup_name, "winner": winners if game.reason == Reason.REMEMBERED else []}
