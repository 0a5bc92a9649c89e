"""Editing a game's date, place and note."""

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import StringField, TextAreaField

from ...access import Role, needs
from ...games import details
from ...models import Game
from ...rules.state import Reason
from ...serving.locale import viewer_zone
from ...serving.templating import local_start
from ...wording.translate import _
from ..forms import Form, form_status, refusals_on, see
from .saving import all_or_nothing

bp = Blueprint("details", __name__)


class DetailsForm(Form):
    date = StringField(default="")
    place = StringField(default="")
    note = TextAreaField(default="")


@bp.route("/games/<game_id>/details", methods=["GET", "POST"])
@needs(Role.MEMBER)
def page(game: Game) -> ResponseReturnValue:
    form = DetailsForm(date=local_start(game).date().isoformat(), place=game.place, note=game.note)
    winners = [seat.number for seat in game.seats if seat.won]
    if form.is_submitted():
        numbers = {str(seat.number): seat.number for seat in game.seats}
        winners = [numbers.get(value, -1) for value in request.form.getlist("winner")]
        with all_or_nothing(form, game.family):
            with refusals_on(form.date):
                details.set_day(game, details.read_day(form.date.data or ""), viewer_zone())
            with refusals_on(form.place):
                details.set_place(game, form.place.data or "")
            with refusals_on(form.note):
                details.set_note(game, form.note.data or "")
            if game.reason == Reason.REMEMBERED:
                with refusals_on(form):
                    details.name_winners(game, winners)
        if not form.errors:
            flash(_("Saved."))
            return see("sheet.page", game_id=game.id, via=request.args.get("via"))
    return render_template("history/details.html", game=game, form=form, winners=winners), form_status(form)
