"""Who may sit where: each kind of change is checked against the table as it stands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import singledispatch

from ..errors import Conflict, conflict
from ..models import Seat
from ..rules.deck import check_deal
from ..rules.events import (
    MAX_ADJUSTMENT_NOTE,
    UNKNOWN_PLAYER,
    Adjust,
    ChangeEvent,
    CorrectRules,
    Dealer,
    End,
    HeadStart,
    Join,
    Leave,
    Reseat,
    Share,
    SitOut,
    TakeOver,
)
from ..rules.options import changed_options, read_phase
from ..rules.problems import N_, Problem, Refused, quote, refuse
from ..rules.ruleset import MAX_PLAYERS, MIN_PLAYERS, Rules
from ..rules.state import GameState, Reason, Standing, Status
from .loading import GAME_OVER, NOT_SEATED, LoadedGame, LockedGame
from .names import clean_text
from .players import find_or_add_player

_ALREADY_SEATED = Problem.of("already_seated", N_("%(player)s already has a seat in this game."))


@dataclass(frozen=True)
class GameNames:
    """The names of a stored game's seats, which a newcomer's name adds to."""

    loaded: LockedGame

    @property
    def first_seats(self) -> list[int]:
        return self.loaded.game.first_seats

    def name(self, seat: int) -> str:
        return self.loaded.name(seat)

    def seat(self, name: str, *, new: bool = False) -> int:
        """Return the player's seat number, which stays theirs for the whole game. If `new`, add one."""
        if not new:
            if (number := self.loaded.seat_of(name)) is None:
                raise Refused(UNKNOWN_PLAYER.adding(player=quote(name)))
            return number
        game = self.loaded.game
        player = find_or_add_player(game.family, name)
        player.retired = False
        seat = next((seat for seat in game.seats if seat.player is player), None)
        if seat is None:
            seat = Seat(number=game.seats[-1].number + 1, player=player, late=True)
            game.seats.append(seat)
        return seat.number


def check_player_count(count: int) -> list[Problem]:
    if MIN_PLAYERS <= count <= MAX_PLAYERS:
        return []
    message = N_("A game has %(least)s to %(most)s players, not %(count)s.")
    return [Problem.of("player_count", message, least=MIN_PLAYERS, most=MAX_PLAYERS, count=count)]


def check_players(players: int, rules: Rules) -> list[Problem]:
    return check_player_count(players) or check_deal(players, rules)


def can_adjust(state: GameState) -> bool:
    """Return whether the game has a result that points could change, or will have one."""
    return _has_result(state) and bool(state.rules.scoring.counted(1))


def _has_result(state: GameState) -> bool:
    return state.status is not Status.ABANDONED and state.reason is not Reason.REMEMBERED


def phases_behind(rules: Rules, phase: int | None, completed: Sequence[int] | None) -> tuple[int, ...]:
    """Return the phases that count as completed, given either way. Raises `Refused` if they cannot be."""
    if phase is not None:
        if completed:
            raise refuse(
                "phase_or_completed",
                N_("Give either the phase to start on or the phases that count as completed, not both."),
                field="phase",
            )
        completed = rules.order.phases_before(rules.phases, read_phase(phase, rules))
    behind = tuple(read_phase(number, rules).number for number in dict.fromkeys(completed or ()))
    if len(behind) == len(rules.phases):
        raise refuse(
            "nothing_left_to_play",
            N_("Someone who joins must have at least one of this game's phases left to play."),
        )
    rules.order.check_completed(rules.phases, behind)
    return behind


def checked_head_start(change: HeadStart, rules: Rules) -> HeadStart:
    """Return the head start as it is stored. Raises `Refused`."""
    completed = phases_behind(rules, change.phase, change.completed)
    rules.scoring.check(change.points)
    return replace(change, phase=None, completed=completed)


@singledispatch
def check_change(change: ChangeEvent, loaded: LoadedGame) -> ChangeEvent | None:
    """Return the change as it is stored, or None if things are so already. Raises `Refused`."""
    _require_under_way(loaded.state)
    return change


@check_change.register
def _join(change: Join, loaded: LoadedGame) -> Join:
    state = _in_play(loaded)
    if change.other is not None:
        _standing(state, change.other)
    _require_room(len(state.present) + 1, replace(state.rules, decks=change.decks or state.rules.decks))
    if (standing := state.standing(change.seat)) and not standing.left:
        raise Refused(_ALREADY_SEATED.about(change.seat))
    chosen = change.phase is not None or change.completed is not None
    completed = phases_behind(state.rules, change.phase, change.completed) if chosen else None
    _check_missed(state, standing, change.missed)
    return replace(change, phase=None, completed=completed, decks=None)


@check_change.register
def _sit_out(change: SitOut, loaded: LoadedGame) -> SitOut | None:
    state = _in_play(loaded)
    now = _spared(state, change.seat)
    wanted = change.points or 0, state.rules.order.charges_highest(change.points)
    return None if now.sitting_out and (now.sit_out_points, now.sits_out_for_highest) == wanted else change


@check_change.register
def _leave(change: Leave, loaded: LoadedGame) -> Leave:
    _spared(_in_play(loaded), change.seat)
    return change


@check_change.register
def _take_over(change: TakeOver, loaded: LoadedGame) -> TakeOver:
    state = _in_play(loaded)
    taken = _standing(state, change.other)
    _require_room(len(state.present) + taken.left, state.rules)
    if state.standing(change.seat):
        raise Refused(_ALREADY_SEATED.about(change.seat))
    _check_missed(state, taken, change.missed)
    return change


@check_change.register
def _reseat(change: Reseat, loaded: LoadedGame) -> Reseat | None:
    seats = tuple(standing.seat for standing in _in_play(loaded).present)
    if sorted(change.seats) != sorted(seats):
        raise refuse("order_incomplete", N_("Each player needs a place of their own in the new order."))
    return None if change.seats == seats else change


@check_change.register
def _dealer(change: Dealer, loaded: LoadedGame) -> Dealer | None:
    if loaded.state.deal is None:
        raise Conflict(GAME_OVER)
    if change.seat not in loaded.state.deal.choices:
        raise Conflict(NOT_SEATED)
    return None if change.seat == loaded.state.dealer else change


@check_change.register
def _adjust(change: Adjust, loaded: LoadedGame) -> Adjust:
    state = loaded.state
    if not _has_result(state):
        raise Conflict(GAME_OVER)
    _standing(state, change.seat)
    state.rules.scoring.check(change.points)
    if not change.points:
        raise refuse("no_points", N_("A bonus or penalty needs at least one point."), field="points")
    note = clean_text("note", change.note, MAX_ADJUSTMENT_NOTE)
    return replace(change, note=note, after_end=state.status is not Status.PLAYING)


@check_change.register
def _head_start(change: HeadStart, loaded: LoadedGame) -> HeadStart | None:
    state = _in_play(loaded)
    if change.seat not in loaded.game.first_seats:
        _standing(state, change.seat)
        raise refuse(
            "joined_later",
            N_("%(player)s joined after the first deal, so has no head start."),
            seat=change.seat,
        )
    change = checked_head_start(change, state.rules)
    had = state.head_starts.get(change.seat, HeadStart(seat=change.seat))
    change = replace(change, completed=state.rules.order.changed_head_start(had.completed, change.completed))
    return None if (change.completed, change.points) == (had.completed, had.points) else change


@check_change.register
def _correct_rules(change: CorrectRules, loaded: LoadedGame) -> CorrectRules | None:
    state = loaded.state
    if change.rules == state.rules:
        return None
    _require_room(len(state.present), change.rules)
    _require_under_way(state)
    return replace(change, given=changed_options(state.rules, change.rules))


@check_change.register
def _share(change: Share, loaded: LoadedGame) -> Share:
    if loaded.state.status is not Status.TIEBREAK or loaded.state.deal is None:
        raise conflict("no_tie_now", N_("There is no tie to share."))
    return replace(change, seats=tuple(loaded.state.deal.choices))


@check_change.register
def _end(change: End, loaded: LoadedGame) -> End:
    if not loaded.state.hands:
        raise refuse(
            "nothing_to_rank",
            N_("No hand has been played, so there is nothing to rank. Abandon the game instead."),
        )
    _require_under_way(loaded.state)
    return change


def _require_under_way(state: GameState) -> None:
    if state.ended:
        raise Conflict(GAME_OVER)


def _in_play(loaded: LoadedGame) -> GameState:
    _require_under_way(loaded.state)
    if loaded.state.status is Status.TIEBREAK:
        raise conflict("seats_fixed", N_("Seats cannot change during a tie-break."))
    return loaded.state


def _standing(state: GameState, seat: int) -> Standing:
    if standing := state.standing(seat):
        return standing
    raise Conflict(NOT_SEATED)


def _spared(state: GameState, seat: int) -> Standing:
    """Return the seat's standing. Raises `Refused` unless the next hand can be played without it."""
    if (standing := _standing(state, seat)).left:
        raise Conflict(NOT_SEATED)
    if sum(other.seat != seat and not other.sitting_out for other in state.present) < MIN_PLAYERS:
        raise refuse(
            "too_few_left",
            N_("A hand needs at least %(least)s players. End the game early instead."),
            least=MIN_PLAYERS,
        )
    return standing


def _require_room(players: int, rules: Rules) -> None:
    if problems := check_players(players, rules):
        raise Refused(*problems)


def _check_missed(state: GameState, standing: Standing | None, missed: int | None) -> None:
    if missed is not None:
        state.rules.order.check_missed_points(seat_was_left=bool(standing and standing.left))
