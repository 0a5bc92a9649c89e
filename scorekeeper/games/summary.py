"""What is worked out from a game and kept beside it, so that lists and statistics need not replay it."""

from collections.abc import Iterator
from typing import TypedDict

from ..models import Game, Json, Seat
from ..rules.ruleset import Rules, rules_key
from ..rules.state import GameState, Status
from .stats import dump_stats, player_stats


class GameSummary(TypedDict):
    """The derived columns of a game's row."""

    status: str
    reason: str | None
    hand_count: int
    next_hand: int | None
    rules: Rules
    rules_key: str
    stats: Json | None


def summarise(game: Game, state: GameState) -> None:
    for row, column, value in _derived_columns(game, state):
        setattr(row, column, value)


def is_summarised(game: Game, state: GameState) -> bool:
    """Return whether `summarise` would change nothing."""
    return all(getattr(row, column) == value for row, column, value in _derived_columns(game, state))


def _derived_columns(game: Game, state: GameState) -> Iterator[tuple[Game | Seat, str, object]]:
    yield from ((game, *each) for each in game_summary(state).items())
    for seat in game.seats:
        yield from ((seat, *each) for each in seat_summary(state, seat.number).items())


def game_summary(state: GameState) -> GameSummary:
    return {
        "status": state.status.value,
        "reason": state.reason and state.reason.value,
        "hand_count": sum(hand.counted and not hand.tiebreak for hand in state.hands),
        "next_hand": state.next_hand,
        "rules": state.rules,
        "rules_key": rules_key(state.rules),
        # Only finished games are history, so every hand but the last is saved without this work.
        "stats": dump_stats(player_stats(state)) if state.status is Status.FINISHED else None,
    }


def seat_summary(state: GameState, seat: int) -> dict[str, object]:
    """Return the derived columns of a seat's row."""
    standing = state.standing(seat)
    return {
        "rank": standing.rank if standing else None,
        "total": standing.total if standing else 0,
        "total_known": standing.total_known if standing else True,
        "phases_done": len(standing.completed) if standing else 0,
        "won": seat in state.winners,
    }
