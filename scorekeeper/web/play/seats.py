"""The seats of a game under way: people come and go."""

from collections.abc import Callable
from dataclasses import replace

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ...access import Role, current_role, needs
from ...errors import Unconfirmed
from ...games import changes
from ...games.drafts import draft_of
from ...games.seats import TableNames, can_adjust
from ...games.start import likely_players
from ...games.table import Table, editing, load_table
from ...models import Game
from ...rules.events import ChangeEvent, HeadStart, Join, Leave, Reseat, SitOut
from ...rules.problems import Problem, Refused, refuse
from ...rules.ruleset import DECKS, MAX_PLAYERS, PLAYERS_PER_DECK
from ..forms import Form, compare_edits, digests, form_status, is_confirmed, redirect_to, refusals_on
from . import seat_forms as forms

bp = Blueprint("seats", __name__, url_prefix="/games/<game_id>/seats")


@bp.get("")
@needs(Role.GUEST)
def page(game: Game) -> ResponseReturnValue:
    return _render(game, Form())


@bp.post("/dealer")
@needs(Role.GUEST)
def dealer(game: Game) -> ResponseReturnValue:
    return _change(game, forms.DealerForm())


@bp.post("/sit-out")
@needs(Role.GUEST)
def sit_out(game: Game) -> ResponseReturnValue:
    return _change(game, forms.SitOutForm())


@bp.post("/leave")
@needs(Role.GUEST)
def leave(game: Game) -> ResponseReturnValue:
    return _change(game, forms.LeaveForm())


@bp.post("/take-over")
@needs(Role.GUEST)
def take_over(game: Game) -> ResponseReturnValue:
    return _change(game, forms.TakeOverForm())


@bp.post("/adjust")
@needs(Role.GUEST)
def adjust(game: Game) -> ResponseReturnValue:
    return _change(game, forms.AdjustForm())


@bp.post("/head-start")
@needs(Role.GUEST)
def head_start(game: Game) -> ResponseReturnValue:
    return _change(game, forms.HeadStartForm())


@bp.post("/join")
@needs(Role.GUEST)
def join(game: Game) -> ResponseReturnValue:
    form = forms.JoinForm()

    def check(change: ChangeEvent, table: Table) -> ChangeEvent:
        assert isinstance(change, Join)
        state, comes_back = table.state, form.player.data is not None
        chosen = (change.phase, change.completed, change.points) != (None, None, None)
        known = state.standing(change.seat)
        if known and known.left and not comes_back and (chosen or known.missed_points):
            raise Refused(Problem("use_comes_back", seat=known.seat))
        if current_role() < Role.MEMBER:
            # Adding a deck corrects the rules, which guests do not do.
            return replace(change, decks=None)
        one_deck_full = state.rules.decks == 1 and len(state.present) == PLAYERS_PER_DECK
        if one_deck_full and change.decks is None and not comes_back:
            raise refuse("decks_unasked", most=PLAYERS_PER_DECK)
        return change

    return _change(game, form, check)


@bp.post("/reseat")
@needs(Role.GUEST)
def reseat(game: Game) -> ResponseReturnValue:
    form = forms.ReseatForm()
    order, up = form.players.data or [], form.up.data or 0
    if 0 < up < len(order):
        order.insert(up - 1, order.pop(up))
        return _render(game, form, shown=form.shown.data)

    def check(change: ChangeEvent, table: Table) -> ChangeEvent:
        now = {"players": [standing.seat for standing in table.state.present]}
        edited, clashes = compare_edits(form.shown.data, {"players": order}, now)
        if clashes:
            raise Refused(Problem("seats_changed"), Problem("save_again"))
        if not edited:
            return Reseat(seats=tuple(now["players"]))
        return change

    return _change(game, form, check)


@bp.post("/stop-waiting")
@needs(Role.GUEST)
def stop_waiting(game: Game) -> ResponseReturnValue:
    changes.stop_waiting(game)
    return redirect_to("table.page", game_id=game.id)


def _change(
    game: Game,
    form: forms.ChangeForm,
    check: Callable[[ChangeEvent, Table], ChangeEvent] = lambda change, table: change,
) -> ResponseReturnValue:
    """Make the form's change and return to the table, or show the page again with what is wrong."""
    if form.validate():
        with refusals_on(form):
            with editing(game) as table:
                change = check(form.change(table), table)
                questions = _questions_about(change, table)
                rewrites_hands = isinstance(change, HeadStart) and bool(table.state.hands)
                changes.make_change(game, change, confirmed=is_confirmed() or not rewrites_hands)
                if questions and not is_confirmed():
                    raise Unconfirmed(*questions)
            return redirect_to("table.page", game_id=game.id)
    return _render(game, form)


def _questions_about(change: ChangeEvent, table: Table) -> list[Problem]:
    leaves = [Problem("would_leave", seat=change.seat)] if isinstance(change, Leave) else []
    drops = isinstance(change, Leave | SitOut) and change.seat in draft_of(table)
    return leaves + [Problem("would_drop_entry", seat=change.subject)] * drops


def _render(game: Game, form: Form, shown: str = "") -> ResponseReturnValue:
    """Return the page, with the form that was sent filled in as it was."""
    table = load_table(game)
    state, present = table.state, table.state.present
    in_game = {table.players[standing.seat] for standing in state.standings}
    roster = likely_players(game.family) if current_role() is Role.MEMBER else []
    wanted = {seat: place for place, seat in enumerate(form.data.get("players") or ())}
    needs_a_deck = len(present) >= PLAYERS_PER_DECK * state.rules.decks
    html = render_template(
        "play/seats/page.html",
        game=game,
        table=table,
        form=form,
        present=present,
        order=sorted((standing.seat for standing in present), key=lambda seat: wanted.get(seat, 0)),
        shown=shown or digests({"players": [standing.seat for standing in present]}),
        last=max(present, key=lambda standing: standing.rank),
        roster=[player for player in roster if player not in in_game],
        changes=state.changes,
        first_seats=TableNames(table).first_seats,
        can_adjust=can_adjust(state) and state.rules.keep_points,
        room=len(present) < MAX_PLAYERS,
        more_decks=range(state.rules.decks, DECKS.stop) if needs_a_deck else (),
    )
    return html, form_status(form)
