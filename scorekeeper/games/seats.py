"""People come and go, and get bonuses and penalties."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import conflict
from ..families.names import clean_text
from ..families.roster import find_or_add_player
from ..models import Game, Seat
from ..rules.events import ChangeEvent, ChangeKind
from ..rules.hands import POINTS
from ..rules.options import whole_number
from ..rules.problems import Problem, Refused, refuse
from ..rules.ruleset import MIN_PLAYERS
from ..rules.state import GameState, Reason, Standing, Status
from .changes import add_change, correct_rules, pass_on_draft
from .consequences import require_confirmation
from .head_starts import STARTING_TOTALS, TOTALS, HeadStart, head_start_change, head_starts_in, phases_behind
from .start import check_players
from .table import Table, editing

#: A penalty, or below zero a bonus.
ADJUSTMENTS = range(1 - POINTS.stop, POINTS.stop)
MAX_ADJUSTMENT_NOTE = 60


def last_placed(state: GameState) -> Standing:
    """Return the standing at which a late joiner starts unless the table says otherwise."""
    return max(present(state), key=lambda standing: standing.rank)


def present(state: GameState) -> list[Standing]:
    return [standing for standing in state.standings if not standing.left]


def join(
    game: Game,
    name: str,
    *,
    completed: Sequence[int] | None = None,
    total: int | None = None,
    after: int | None = None,
    decks: int | None = None,
    missed: int | None = None,
) -> Table:
    """Seat someone after seat `after`, or last, with these phases behind them.

    What is left out follows the hands, also when those are corrected: a newcomer starts level with the
    last-placed player, and someone who left carries on from their own hands. In ten hands, those that
    they `missed` cost that much in all, or else the highest score of each.
    `decks` corrects the rules in the same step.
    """
    with editing(game) as table:
        state = _in_play(table)
        if decks is not None:
            table = correct_rules(game, replace(state.rules, decks=decks))
            state = table.state
        if after is not None and not state.standing(after):
            raise conflict("not_seated")
        if problems := check_players(len(present(state)) + 1, state.rules):
            raise Refused(*problems)
        seat = _seat_for(table, name)
        if (standing := state.standing(seat)) and not standing.left:
            raise Refused(Problem("already_seated", seat=seat))
        phases = phases_behind(state.rules, None, completed)
        change = ChangeEvent(
            ChangeKind.JOIN,
            seat=seat,
            other=after,
            completed=phases,
            points=0 if total is None else whole_number("total", total, STARTING_TOTALS),
            given=("completed",) * (completed is not None) + ("points",) * (total is not None),
            missed=_missed_cost(state, standing, missed),
        )
        return add_change(table, change)


def sit_out(game: Game, seat: int, points: int | None = None) -> Table:
    """Let a player miss the next hand. Without `points` it is free, or in ten hands its highest score."""
    with editing(game) as table:
        _spare(_in_play(table), seat)
        change = ChangeEvent(ChangeKind.SIT_OUT, seat=seat, given=())
        if points is not None:
            change = replace(change, points=whole_number("points", points, POINTS), given=None)
        highest = points is None and table.state.rules.progress.ranks_by_points
        now = table.state.standing(seat)
        if (
            now
            and now.sitting_out
            and (now.sit_out_points, now.sits_out_for_highest) == (points or 0, highest)
        ):
            return table
        return add_change(table, change)


def leave(game: Game, seat: int) -> Table:
    with editing(game) as table:
        _spare(_in_play(table), seat)
        return add_change(table, ChangeEvent(ChangeKind.LEAVE, seat=seat))


def take_over(game: Game, seat: int, name: str, missed: int | None = None) -> Table:
    """Let `name` carry on with this seat's phases and points, also if its player has left.

    `missed` is as for `join`.
    """
    with editing(game) as table:
        state = _in_play(table)
        if not (taken := state.standing(seat)):
            raise conflict("not_seated")
        if problems := check_players(len(present(state)) + taken.left, state.rules):
            raise Refused(*problems)
        newcomer = _seat_for(table, name)
        if state.standing(newcomer):
            raise Refused(Problem("already_seated", seat=newcomer))
        cost = _missed_cost(state, taken, missed)
        pass_on_draft(game, seat, newcomer)
        return add_change(table, ChangeEvent(ChangeKind.TAKE_OVER, seat=newcomer, other=seat, missed=cost))


def reseat(game: Game, order: Sequence[int]) -> Table:
    with editing(game) as table:
        seats = [standing.seat for standing in present(_in_play(table))]
        if sorted(order) != sorted(seats):
            raise refuse("order_incomplete")
        if list(order) == seats:
            return table
        return add_change(table, ChangeEvent(ChangeKind.RESEAT, seats=tuple(order)))


def set_dealer(game: Game, seat: int) -> Table:
    with editing(game) as table:
        if table.state.deal and seat not in table.state.deal.choices:
            raise conflict("not_seated")
        if seat == table.state.dealer:
            return table
        return add_change(table, ChangeEvent(ChangeKind.DEALER, seat=seat))


def adjust(game: Game, seat: int, points: int, note: str = "") -> Table:
    """Add a penalty to a player's total, or with negative `points` a bonus. `note` says what it is for.

    After the last hand it still counts, and the result is worked out again.
    """
    with editing(game) as table:
        if not can_adjust(table.state):
            raise conflict("game_over")
        if not table.state.standing(seat):
            raise conflict("not_seated")
        if not table.state.rules.keep_points:
            raise refuse("points_not_kept")
        if not whole_number("points", points, ADJUSTMENTS):
            raise refuse("no_points", field="points")
        note = clean_text("note", note, MAX_ADJUSTMENT_NOTE)
        late = table.state.status is not Status.PLAYING
        return add_change(
            table, ChangeEvent(ChangeKind.ADJUST, seat=seat, points=points, note=note, after_end=late)
        )


def can_adjust(state: GameState) -> bool:
    """Return whether the game has a result that points could change, or will have one."""
    return state.status is not Status.ABANDONED and state.reason is not Reason.REMEMBERED


def set_head_start(game: Game, seat: int, start: HeadStart, *, confirmed: bool = True) -> Table:
    """Give a head start to someone who was dealt into the first hand, in place of any that they have."""
    with editing(game) as table:
        state = _in_play(table)
        if not any(each.number == seat and not each.late for each in game.seats):
            raise Refused(Problem("joined_later", seat=seat))
        change, had = head_start_change(state.rules, seat, start), head_starts_in(state).get(seat)
        completed, points = (had.completed, had.points) if had else ((), 0)
        if not state.rules.progress.must_lay:
            if change.completed not in ((), completed):
                raise refuse("one_phase_for_all")
            change = replace(change, completed=completed)
        if (change.completed, change.points) == (completed, points):
            return table
        after = add_change(table, change)
        if state.hands and not confirmed:
            require_confirmation(state, after.state)
        return after


def _missed_cost(state: GameState, standing: Standing | None, missed: int | None) -> int | None:
    if missed is None:
        return None
    if not (standing and standing.left and state.rules.progress.ranks_by_points):
        raise refuse("nothing_missed")
    return whole_number("missed", missed, TOTALS)


def _in_play(table: Table) -> GameState:
    if table.state.status is not Status.PLAYING:
        raise conflict("game_over" if table.state.ended else "seats_fixed")
    return table.state


def _spare(state: GameState, seat: int) -> None:
    """Refuse unless the next hand can be played without this seat."""
    if seat not in [standing.seat for standing in present(state)]:
        raise conflict("not_seated")
    if sum(s.seat != seat and not s.sitting_out for s in present(state)) < MIN_PLAYERS:
        raise refuse("too_few_left", least=MIN_PLAYERS)


def _seat_for(table: Table, name: str) -> int:
    """Return the player's seat number, adding one if need be. It stays theirs for the whole game."""
    game = table.game
    player = find_or_add_player(game.family, name)
    player.retired = False
    seat = next((seat for seat in game.seats if seat.player is player), None)
    if seat is None:
        seat = Seat(number=game.seats[-1].number + 1, player=player, late=True)
        game.seats.append(seat)
    return seat.number
