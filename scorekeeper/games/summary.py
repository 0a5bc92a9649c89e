"""What is kept beside a game so that lists and statistics need not replay it."""

from ..models import Game
from ..rules.state import GameState
from .codec import rules_key


def summarise(game: Game, state: GameState) -> None:
    game.status, game.reason = state.status.value, state.reason and state.reason.value
    game.hand_count = sum(hand.counted and not hand.tiebreak for hand in state.hands)
    game.rules, game.rules_key = state.rules.to_dict(), rules_key(state.rules)
    for seat in game.seats:
        standing = state.standing(seat.number)
        seat.rank = standing.rank if standing else None
        seat.total = standing.total if standing else 0
        seat.phases_done = len(standing.completed) if standing else 0
        seat.won = seat.number in state.winners
