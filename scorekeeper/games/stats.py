"""What each player did in one game: the figures that the history, the records and the highlights add up."""

from collections.abc import Iterator
from typing import NamedTuple

from ..models import Json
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
    order = hand.deal.rules.order
    marks = {seat: order.gap_mark(hand.completed[seat], hand.totals[seat]) for seat in step.present}
    best = min(marks.values())
    return {seat: mark - best for seat, mark in marks.items()}


class PlayerGameStats(NamedTuple):
    """Stored as a list, so a change to these fields needs a migration that sets `Game.upgrade_due`."""

    #: None for someone whose seat was taken over: their hands count, the game's result does not.
    rank: int | None
    won: bool
    total: int
    #: Played every hand, with no head start, so their total compares with other games'.
    whole: bool
    hands: int
    points: int
    outs: int
    worst: int
    worst_hand: int
    #: The most hands in a row without laying, and the phase, unless it was theirs to choose.
    stuck: int
    stuck_phase: int | None
    #: The most hands in a row with the phase laid.
    laid_run: int
    #: The widest gap to the leader, as `gaps_to_leader` measures it, and after which hand.
    behind: int
    behind_hand: int
    #: For each phase of the list, the hands played on it and the times it was laid.
    tries: list[int]
    lays: list[int]


def player_stats(state: GameState) -> dict[int, PlayerGameStats]:
    steps = list(counted_hands(state))
    behind = [gaps_to_leader(step) for step in steps]
    seats = [*(s.seat for s in state.standings), *(seat for step in steps for seat in step.results)]
    return {seat: _stats_of(state, seat, steps, behind) for seat in dict.fromkeys(seats)}


def dump_stats(figures: dict[int, PlayerGameStats]) -> Json:
    return {"format": 1, "seats": {str(seat): list(own) for seat, own in figures.items()}}


def load_stats(data: Json) -> dict[int, PlayerGameStats]:
    return {int(seat): PlayerGameStats._make(values) for seat, values in data["seats"].items()}


def _stats_of(
    state: GameState, seat: int, steps: list[CountedHand], behind: list[dict[int, int]]
) -> PlayerGameStats:
    rules, standing = state.rules, state.standing(seat)
    played = [(step.hand.number, step.results[seat]) for step in steps if seat in step.results]
    places: dict[int | None, int] = {phase.number: place for place, phase in enumerate(rules.phases)}
    tries, lays = [0] * len(places), [0] * len(places)
    stuck = laid_run = laid = 0
    stuck_phase = None
    for step in (step for step in steps if seat in step.results):
        result = step.results[seat]
        phase = rules.order.assigned(result.phase)
        if result.phase in places:
            # In any order a miss is on no phase in particular, so its tries would flatter.
            tries[places[result.phase]] += phase is not None
            lays[places[result.phase]] += result.laid
        missed = 0 if result.laid else step.hand.deal.stuck.get(seat, 0) + 1
        laid = laid + 1 if result.laid else 0
        laid_run = max(laid_run, laid)
        if missed > stuck and not rules.order.moves_up(laid=result.laid):
            stuck, stuck_phase = missed, phase
    points = sum(result.points for _, result in played)
    worst, worst_hand = max(((r.points, -number) for number, r in played), default=(0, 0))
    gap, gap_hand = max(
        ((gap[seat], step.hand.number) for step, gap in zip(steps, behind, strict=True) if seat in gap),
        default=(0, 0),
    )
    scored = sum(step.hand.added(seat) for step in steps if seat in step.results)
    earned = sum(seat in step.hand.moved_up for step in steps)
    whole = standing is not None and 0 < len(played) == len(steps)
    return PlayerGameStats(
        rank=standing.rank if standing else None,
        won=seat in state.winners,
        total=standing.total if standing else 0,
        whole=bool(whole and standing and standing.total == scored and len(standing.completed) <= earned),
        hands=len(played),
        points=points,
        outs=sum(result.out for _, result in played),
        worst=worst,
        worst_hand=-worst_hand,
        stuck=stuck,
        stuck_phase=stuck_phase,
        laid_run=laid_run,
        behind=gap,
        behind_hand=gap_hand,
        tries=tries,
        lays=lays,
    )
