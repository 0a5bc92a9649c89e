"""A game hand by hand, without the hands that add nothing: tie-breaks and those left uncounted."""

from collections.abc import Iterator
from typing import NamedTuple

from ..rules.events import Join, Leave, TakeOver
from ..rules.hands import Result
from ..rules.state import GameState, PlayedHand


class CountedHand(NamedTuple):
    hand: PlayedHand
    #: Of those who were dealt in.
    results: dict[int, Result]
    #: Who was still in the game, whether or not they sat this hand out.
    present: list[int]


def counted_hands(state: GameState) -> Iterator[CountedHand]:
    """Yield each hand that adds to the score, in order."""
    gone: set[int] = set()
    for item in state.timeline:
        if isinstance(item, PlayedHand):
            if item.counted and not item.tiebreak:
                results = {seat: r for seat, r in item.results.items() if seat in item.deal.choices}
                yield CountedHand(item, results, [seat for seat in item.totals if seat not in gone])
        elif item.applied and isinstance(item.change, Leave):
            gone.add(item.change.seat)
        elif item.applied and isinstance(item.change, Join | TakeOver):
            gone.discard(item.change.seat)


def gaps_to_leader(step: CountedHand) -> dict[int, int]:
    """Return how far each player is behind: in phases, or in points where only points decide."""
    hand = step.hand
    by_points = hand.deal.rules.progress.ranks_by_points
    marks = {seat: hand.totals[seat] if by_points else -hand.completed[seat] for seat in step.present}
    best = min(marks.values())
    return {seat: mark - best for seat, mark in marks.items()}
