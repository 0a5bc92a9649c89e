"""The seats of a game under way: people come and go."""

from collections.abc import Callable

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ...access import Role, current_role, needs
from ...errors import Unconfirmed
from ...games import seats, waiting_changes
from ...games.drafts import draft_of
from ...games.head_starts import HeadStart, head_starts_in
from ...games.start import likely_players
from ...games.table import Table, editing, load_table
from ...models import Game
from ...rules.problems import Problem, Refused, refuse
from ...rules.ruleset import DECKS, MAX_PLAYERS, PLAYERS_PER_DECK
from ...rules.state import PlayedChange
from ..fields import TextField
from ..forms import Form, form_status, is_confirmed, redirect_to, refusals_on
from .seat_forms import (
    AdjustForm,
    ComeBackForm,
    HeadStartForm,
    JoinForm,
    ReseatForm,
    SeatForm,
    SitOutForm,
    TakeOverForm,
)

bp = Blueprint("seats", __name__, url_prefix="/games/<game_id>/seats")


@bp.get("")
@needs(Role.GUEST)
def page(game: Game) -> ResponseReturnValue:
    return _render(game, Form())


@bp.post("/dealer")
@needs(Role.GUEST)
def set_dealer(game: Game) -> ResponseReturnValue:
    form = SeatForm()
    return _change(game, form, lambda _: seats.set_dealer(game, form.seat.data))


@bp.post("/sit-out")
@needs(Role.GUEST)
def sit_out(game: Game) -> ResponseReturnValue:
    form = SitOutForm()

    def change(table: Table) -> None:
        if form.seat.data in draft_of(table) and not is_confirmed():
            raise Unconfirmed(Problem("would_drop_entry", seat=form.seat.data))
        seats.sit_out(game, form.seat.data, form.points.data)

    return _change(game, form, change)


@bp.post("/leave")
@needs(Role.GUEST)
def leave(game: Game) -> ResponseReturnValue:
    form = SeatForm()

    def change(table: Table) -> None:
        seat = form.seat.data
        dropped = [Problem("would_drop_entry", seat=seat)] if seat in draft_of(table) else []
        seats.leave(game, seat)
        if not is_confirmed() and (dropped or request.endpoint == "seats.leave"):
            raise Unconfirmed(Problem("would_leave", seat=seat), *dropped)

    return _change(game, form, change)


@bp.post("/come-back")
@needs(Role.GUEST)
def come_back(game: Game) -> ResponseReturnValue:
    form = ComeBackForm()

    def change(table: Table) -> None:
        seats.join(game, table.names.get(form.seat.data) or abort(400), missed=form.missed.data)

    return _change(game, form, change)


@bp.post("/take-over")
@needs(Role.GUEST)
def take_over(game: Game) -> ResponseReturnValue:
    form = TakeOverForm()
    return _change(game, form, lambda _: seats.take_over(game, form.seat.data, form.player, form.missed.data))


@bp.post("/join")
@needs(Role.GUEST)
def join(game: Game) -> ResponseReturnValue:
    form = JoinForm()

    def change(table: Table) -> None:
        rules = table.state.rules
        completed, total, decks = form.phases_behind(rules), form.total.data, form.decks.data
        known = table.state.standing(table.seat_of(form.player))
        if known and known.left and (completed is not None or total is not None or known.missed_points):
            raise Refused(Problem("use_comes_back", seat=known.seat))
        if current_role() < Role.MEMBER:
            # Adding a deck corrects the rules, which guests do not do.
            decks = None
        elif decks is None and rules.decks == 1 and len(seats.present(table.state)) == PLAYERS_PER_DECK:
            raise refuse("decks_unasked", most=PLAYERS_PER_DECK)
        seats.join(game, form.player, completed=completed, total=total, after=form.after.data, decks=decks)

    return _change(game, form, change)


@bp.post("/reseat")
@needs(Role.GUEST)
def reseat(game: Game) -> ResponseReturnValue:
    form = ReseatForm()
    order, up = form.order.data or [], form.up.data or 0
    if 0 < up < len(order):
        order.insert(up - 1, order.pop(up))
        return _render(game, form)

    def change(table: Table) -> None:
        now = [standing.seat for standing in seats.present(table.state)]
        shown, form.shown.data = form.shown.data, " ".join(map(str, now))
        if shown not in ("", form.shown.data) and order != now:
            raise Refused(Problem("seats_changed"), Problem("save_again"))
        seats.reseat(game, order)

    return _change(game, form, change)


@bp.post("/adjust")
@needs(Role.GUEST)
def adjust(game: Game) -> ResponseReturnValue:
    form = AdjustForm()

    def change(_: Table) -> None:
        points = -form.points.data if form.bonus.data else form.points.data
        seats.adjust(game, form.seat.data, points, form.note.data)

    return _change(game, form, change)


@bp.post("/head-start")
@needs(Role.GUEST)
def head_start(game: Game) -> ResponseReturnValue:
    form = HeadStartForm()

    def change(_: Table) -> None:
        start = HeadStart(form.phase.data, form.completed.data or None, form.total.data or 0)
        seats.set_head_start(game, form.seat.data, start, confirmed=is_confirmed())

    return _change(game, form, change)


@bp.post("/stop-waiting")
@needs(Role.GUEST)
def stop_waiting(game: Game) -> ResponseReturnValue:
    return _change(game, Form(), lambda _: waiting_changes.stop_waiting(game))


class KindForm(Form):
    kind = TextField()


@bp.post("")
@needs(Role.GUEST)
def change_by_kind(game: Game) -> ResponseReturnValue:
    """Take the forms of version 1.0, which were all sent here with their `kind`."""
    views = {
        view.__name__: view for view in (sit_out, leave, come_back, take_over, join, reseat, stop_waiting)
    }
    view = (views | {"dealer": set_dealer}).get(KindForm().kind.data) or abort(400)
    return view(game)


def _change(game: Game, form: Form, change: Callable[[Table], object]) -> ResponseReturnValue:
    """Make the change and return to the table, or show the page again with what is wrong."""
    if form.validate():
        with refusals_on(form):
            with editing(game) as table:
                change(table)
            return redirect_to("table.page", game_id=game.id)
    return _render(game, form)


def _render(game: Game, form: Form) -> ResponseReturnValue:
    """Return the page, with the form that was sent filled in as it was."""
    table = load_table(game)
    state, present = table.state, seats.present(table.state)
    in_game = {table.players[standing.seat] for standing in state.standings}
    roster = likely_players(game.family) if current_role() is Role.MEMBER else []
    wanted = {seat: place for place, seat in enumerate(form.data.get("order") or ())}
    needs_a_deck = len(present) >= PLAYERS_PER_DECK * state.rules.decks
    html = render_template(
        "play/seats/page.html",
        game=game,
        table=table,
        form=form,
        present=present,
        order=sorted((standing.seat for standing in present), key=lambda seat: wanted.get(seat, 0)),
        last=seats.last_placed(state),
        roster=[player for player in roster if player not in in_game],
        changes=[item for item in state.timeline if isinstance(item, PlayedChange)],
        head_starts=head_starts_in(state),
        first_seats=[seat.number for seat in game.seats if not seat.late],
        can_adjust=seats.can_adjust(state) and state.rules.keep_points,
        room=len(present) < MAX_PLAYERS,
        more_decks=range(state.rules.decks, DECKS.stop) if needs_a_deck else (),
    )
    return html, form_status(form)
