"""The list of a family's games, a game's details, and the bin."""

from itertools import groupby
from typing import Any

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import SelectMultipleField
from wtforms.widgets import DateInput, TextArea

from ...games import details
from ...games.cups import cups_of, set_cup
from ...games.listing import binned_games, delete_game, erase_game, page_of, restore_game
from ...games.names import name_key
from ...games.players import player_by_id, roster
from ...games.record import MAX_STORED_PLACE
from ...history.game_list import games_in, narrowed, places_listed, rules_listed, years_listed
from ...i18n.translate import _, all_of
from ...models import Game, db
from ...rules.problems import N_
from ...rules.state import Reason
from ..access import Role, current_family, needs
from ..forms import EditForm, TextField, all_or_nothing, ask_first, redirect_to, refusals_on, render_form
from ..http.locale import format_date, game_date, game_day, viewer_zone
from .filters import asked_cup, asked_number, asked_scope, asked_text, rules_labels

bp = Blueprint("history", __name__)

PAGE_SIZE = 20
MAX_SEARCH = 100


@bp.get("/history")
@needs(Role.VIEWER)
def page() -> str:
    family, scope = current_family(), asked_scope()
    player_id = asked_number("player", range(1, 10**12))
    if player_id:
        player_by_id(family, player_id)
    place, cup, words = asked_text("place", MAX_STORED_PLACE), asked_cup("cup"), asked_text("q", MAX_SEARCH)
    places = places_listed(family)
    place = next((known for known in places if name_key(known) == name_key(place)), place)
    spellings = places.get(place, [place]) if place else []
    found = narrowed(games_in(family, scope, player_id), spellings, cup, words)
    games, older = page_of(found, PAGE_SIZE, request.args.get("before"))
    chosen: dict[str, object] = {"player": player_id, "year": scope.year, "rules": scope.rules_key}
    chosen |= {"place": place, "cup": cup, "q": words}
    return render_template(
        "history/games.html",
        games=games,
        months=[(month, list(its)) for month, its in groupby(games, _month)],
        older=older,
        chosen={name: value for name, value in chosen.items() if value},
        names={player.id: player.name for player in roster(family, retired=True)},
        years={year: year for year in years_listed(family, viewer_zone())},
        rules=rules_labels(family, rules_listed(family)),
        places={place: place for place in places},
        cups={name: name for name in cups_of(family)},
        has_bin=db.session.scalar(binned_games(family).with_only_columns(Game.id).limit(1)) is not None,
    )


def _month(game: Game) -> str:
    return game_date(game, "LLLL y")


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
def edit_details(game: Game) -> ResponseReturnValue:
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
    return render_form("history/details.html", form, game=game, **known)


def _stored(game: Game) -> dict[str, object]:
    stored = {"date": game_day(game).isoformat(), "place": game.place, "note": game.note}
    winners = [str(seat.number) for seat in game.seats if seat.won]
    return {**stored, "cup": game.cup_name, "winner": winners if game.reason == Reason.REMEMBERED else []}


@bp.get("/history/bin")
@needs(Role.MEMBER)
def bin_page() -> str:
    number = asked_number("page", range(1, 100_000)) or 1
    query = binned_games(current_family()).offset((number - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)
    games = list(db.session.scalars(query))
    following = number + 1 if len(games) > PAGE_SIZE else None
    return render_template("history/bin.html", games=games[:PAGE_SIZE], following=following)


@bp.post("/games/<game_id>/delete")
@needs(Role.MEMBER, deleted=True)
def delete(game: Game) -> ResponseReturnValue:
    delete_game(game)
    flash(_("The game is in the bin."))
    return redirect_to(".bin_page")


@bp.post("/games/<game_id>/restore")
@needs(Role.MEMBER, deleted=True)
def restore(game: Game) -> ResponseReturnValue:
    restore_game(game)
    flash(_("The game is back."))
    return redirect_to("sheet.page", game_id=game.id, via="history")


@bp.post("/games/<game_id>/erase")
@needs(Role.MEMBER, deleted=True)
def erase(game: Game) -> ResponseReturnValue:
    if game.deleted_at:
        ask_first(
            "would_erase_game",
            N_("This game and all its hands will be deleted for good. That cannot be undone."),
        )
    erase_game(game)
    flash(_("The game is deleted for good."))
    return redirect_to(".bin_page")
