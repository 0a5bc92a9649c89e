"""The Seats page, where people come and go. Its forms' fields come from the kinds of change."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, cast

from babel.support import LazyProxy
from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from wtforms import Field, SelectMultipleField
from wtforms.validators import InputRequired

from ...errors import Unconfirmed
from ...games import changes
from ...games.drafts import draft_of
from ...games.loading import LoadedGame, LockedGame, editing, load_game
from ...games.seats import GameNames, can_adjust
from ...games.starting import likely_players
from ...i18n.translate import _, all_of
from ...models import Game
from ...rules import events
from ...rules.deck import DECKS_UNASKED
from ...rules.events import (
    CHANGES,
    SEAT_NUMBERS,
    ChangeEvent,
    HeadStart,
    Join,
    Leave,
    SeatShape,
    SitOut,
    holds_seats,
)
from ...rules.problems import N_, Problem, Refused, refuse
from ...rules.ruleset import DECKS, MAX_PLAYERS, PLAYERS_PER_DECK
from ...rules.shapes import Context, Member, read_json, record_of
from ...rules.state import Status
from ..access import Role, current_role, needs
from ..forms import (
    EditForm,
    FlagField,
    Form,
    NumberField,
    TextField,
    digests,
    is_confirmed,
    optional_number,
    redirect_to,
    refusals_on,
    render_form,
)
from ..http.errors import seat_names


class ChangeForm(Form):
    """A subclass names its kind of change, and has a field for each of that kind's.

    A seat is sent as its number. A newcomer is typed as `name`, or else chosen from the roster as `pick`.
    """

    change_type: ClassVar[type[ChangeEvent]]
    #: Tells the page which of its forms to show filled in again.
    kind: ClassVar[str]

    name = TextField()
    pick = TextField()

    def __init_subclass__(cls) -> None:
        cls.kind = next(kind for kind, each in CHANGES.items() if each is cls.change_type)
        for key, member in record_of(cls.change_type).members.items():
            setattr(cls, key, _field_for(member))

    def values(self, loaded: LoadedGame) -> dict[str, object]:
        """Return what was sent, as the body that the API would take."""
        values = dict[str, object]()
        for key, member in record_of(self.change_type).members.items():
            sent = self[key].data
            if member.shape == SeatShape(new=True) and sent is None:
                values[key] = self.name.data.strip() or self.pick.data
            elif holds_seats(member.shape) and isinstance(sent, list):
                values[key] = [loaded.names.get(seat, "") for seat in sent]
            elif holds_seats(member.shape) and sent is not None:
                values[key] = loaded.names.get(sent, "")
            else:
                values[key] = None if sent == [] else sent
        return values

    def change(self, loaded: LockedGame) -> ChangeEvent:
        """Return the change of a valid form, or raise `Refused`."""
        return read_json(self.change_type, self.values(loaded), "form", Context(names=GameNames(loaded)))


def _field_for(member: Member) -> Field:
    schema = member.shape.schema()
    if schema["type"] == "array":
        return SelectMultipleField(coerce=int, validate_choice=False)
    if holds_seats(member.shape):
        if not member.required or member.shape == SeatShape(new=True):
            return optional_number(N_("Seat"), SEAT_NUMBERS)
        chosen = InputRequired(cast(str, LazyProxy(_, N_("Choose a player."), enable_cache=False)))
        return NumberField(N_("Seat"), [chosen], allowed=SEAT_NUMBERS)
    if schema["type"] == "string":
        return TextField()
    allowed = range(int(str(schema["minimum"])), int(str(schema["maximum"])) + 1)
    if member.required:
        return NumberField(member.label, allowed=allowed)
    return optional_number(member.label, allowed)


class DealerForm(ChangeForm):
    change_type = events.Dealer


class SitOutForm(ChangeForm):
    change_type = events.SitOut


class LeaveForm(ChangeForm):
    change_type = events.Leave


class TakeOverForm(ChangeForm):
    change_type = events.TakeOver


class HeadStartForm(ChangeForm):
    change_type = events.HeadStart


class AdjustForm(ChangeForm):
    change_type = events.Adjust
    bonus = FlagField()

    def values(self, loaded: LoadedGame) -> dict[str, object]:
        size = abs(self.points.data)
        return super().values(loaded) | {"points": -size if self.bonus.data else size}


class JoinForm(ChangeForm):
    """For a newcomer, and with a seat as `player` for someone who comes back."""

    change_type = events.Join
    #: The `completed` that the page showed as level with the last player.
    level = TextField()

    @property
    def chose_completed(self) -> bool:
        return set(self.level.data.split()) != set(map(str, self.completed.data or ()))

    def values(self, loaded: LoadedGame) -> dict[str, object]:
        return super().values(loaded) | {
            "completed": self.completed.data or [] if self.chose_completed else None
        }

    def change(self, loaded: LockedGame) -> ChangeEvent:
        join, state, comes_back = super().change(loaded), loaded.state, self.player.data is not None
        assert isinstance(join, Join)
        chosen = (join.phase, join.completed, join.points) != (None, None, None)
        known = state.standing(join.seat)
        if known and known.left and not comes_back and (chosen or known.missed_points):
            message = N_(
                "%(player)s carries on from their own hands. Tap “Comes back” under their name instead."
            )
            raise refuse("use_comes_back", message, seat=known.seat)
        if current_role() < Role.MEMBER:
            # Adding a deck corrects the rules, which guests do not do.
            return replace(join, decks=None)
        one_deck_full = state.rules.decks == 1 and len(state.present) == PLAYERS_PER_DECK
        if one_deck_full and join.decks is None and not comes_back:
            raise Refused(DECKS_UNASKED.adding(most=PLAYERS_PER_DECK))
        return join


class ReseatForm(ChangeForm, EditForm):
    change_type = events.Reseat
    #: Without a script: the place in `players` that moves up.
    up = optional_number()

    def change(self, loaded: LockedGame) -> ChangeEvent:
        self.merge(players=[standing.seat for standing in loaded.state.present])
        return super().change(loaded)

    def in_words(self, name: str, value: object) -> str:
        return all_of(seat_names()[seat] for seat in cast(list[int], value))


bp = Blueprint("seats", __name__, url_prefix="/games/<game_id>/seats")


@bp.get("")
@needs(Role.GUEST)
def page(game: Game) -> ResponseReturnValue:
    return _render(load_game(game), Form())


def _add_route(form_class: type[ChangeForm]) -> None:
    """Take the form at its kind's address, such as /sit-out."""

    @bp.post("/" + form_class.kind.replace("_", "-"), endpoint=form_class.kind)
    @needs(Role.GUEST)
    def view(game: Game) -> ResponseReturnValue:
        return _change(game, form_class())


for _form in (DealerForm, SitOutForm, LeaveForm, TakeOverForm, HeadStartForm, AdjustForm, JoinForm):
    _add_route(_form)


@bp.post("/reseat")
@needs(Role.GUEST)
def reseat(game: Game) -> ResponseReturnValue:
    form = ReseatForm()
    order, up = form.players.data or [], form.up.data or 0
    if 0 < up < len(order):
        order.insert(up - 1, order.pop(up))
        return _render(load_game(game), form)
    return _change(game, form)


@bp.post("/stop-waiting")
@needs(Role.GUEST)
def stop_waiting(game: Game) -> ResponseReturnValue:
    with editing(game) as loaded:
        changes.stop_waiting(loaded)
    return redirect_to("table.page", game_id=game.id)


def _change(game: Game, form: ChangeForm) -> ResponseReturnValue:
    """Make the form's change and return to the table, or show the page again with what is wrong."""
    if not form.validate():
        return _render(load_game(game), form)
    with refusals_on(form), editing(game) as loaded:
        change = form.change(loaded)
        if not form.errors:
            questions = list(_questions_about(change, loaded))
            rewrites_hands = isinstance(change, HeadStart) and bool(loaded.state.hands)
            changes.make_change(loaded, change, confirmed=is_confirmed() or not rewrites_hands)
            if questions and not is_confirmed():
                raise Unconfirmed(*questions)
    if form.errors:
        return _render(loaded.after_rollback(), form)
    return redirect_to("table.page", game_id=game.id)


def _questions_about(change: ChangeEvent, loaded: LoadedGame) -> Iterator[Problem]:
    if isinstance(change, Leave):
        message = N_("%(player)s leaves the game, and can come back later.")
        yield Problem.of("would_leave", message, seat=change.seat)
    if isinstance(change, Leave | SitOut) and change.seat in draft_of(loaded):
        message = N_(
            "What is entered for %(player)s in this hand would not count. To keep it, save the hand first."
        )
        yield Problem.of("would_drop_entry", message, seat=change.seat)


def _render(loaded: LoadedGame, form: Form) -> ResponseReturnValue:
    """Return the page, with the form that was sent filled in as it was."""
    game, state, present = loaded.game, loaded.state, loaded.state.present
    in_game = {loaded.players[standing.seat] for standing in state.standings}
    roster = likely_players(game.family) if current_role() is Role.MEMBER else []
    wanted = {seat: place for place, seat in enumerate(form.data.get("players") or ())}
    needs_a_deck = len(present) >= PLAYERS_PER_DECK * state.rules.decks
    return render_form(
        "play/seats/page.html",
        form,
        game=game,
        loaded=loaded,
        present=present,
        order=sorted((standing.seat for standing in present), key=lambda seat: wanted.get(seat, 0)),
        shown=form.data.get("shown") or digests({"players": [standing.seat for standing in present]}),
        last=max(present, key=lambda standing: standing.rank),
        roster=[player for player in roster if player not in in_game],
        changes=state.changes,
        first_seats=game.first_seats,
        can_adjust=can_adjust(state),
        only_join=request.args.get("open") == "join" and state.status is Status.PLAYING,
        room=len(present) < MAX_PLAYERS,
        more_decks=range(state.rules.decks, DECKS.stop) if needs_a_deck else (),
    )
