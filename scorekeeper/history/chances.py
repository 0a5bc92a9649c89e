"""The chances of winning and the time left, from a seeded simulation of the hands still to play."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from operator import add, eq
from random import Random
from statistics import fmean, median
from typing import NamedTuple

from sqlalchemy import select

from ..games.listing import games_of
from ..games.loading import LoadedGame
from ..games.log import Action
from ..games.stats import counted_hands
from ..models import Family, LogEntry, db, minutes_between
from ..rules.deck import cards_left, full_deck
from ..rules.phases import Phase
from ..rules.ruleset import Rules
from ..rules.state import GameState, Status
from .past_games import Scope, history_of
from .profiles import Attempts, PhaseKey, family_attempts, phase_key

RUNS = 2000
PACE_GAMES = 10
#: The prior counts as this many hands played on each phase.
PRIOR_HANDS = 20
# A run's result is hands * _HAND + points, so the lowest result wins.
_HAND = 1 << 28
#: Of those who lay, the share taken to go out.
_GO_OUT = 0.4

Chances = dict[int, float]
#: The chance of laying each phase of a list in one hand.
Rates = tuple[float, ...]


class _Position(NamedTuple):
    #: Places in the list of phases.
    ahead: tuple[int, ...]
    total: int
    sitting_out: bool = False


def win_chances(loaded: LoadedGame) -> Chances:
    """Return each seat's chance of winning. They add up to 1, unless the game ended with no winner."""
    return chances_now(loaded.state, family_rates(loaded.game.family, loaded.state.rules))


def minutes_left(loaded: LoadedGame) -> int | None:
    """Return about how long the game will go on, to five minutes, once there is a pace to go by."""
    state = loaded.state
    if state.status is not Status.PLAYING or not (pace := _pace(loaded)):
        return None
    rates = family_rates(loaded.game.family, state.rules)
    return max(5, 5 * round(pace * _hands_left(state.rules, rates, tuple(_positions(state).values())) / 5))


def _pace(loaded: LoadedGame) -> float | None:
    """Return the median minutes to a hand, over this game so far and the family's latest ones."""
    game = loaded.game
    saves = select(LogEntry.at).filter_by(game_id=game.id, action=Action.SAVED)
    last_save = db.session.scalar(saves.order_by(LogEntry.id.desc()).limit(1))
    latest = db.session.scalars(
        games_of(game.family).filter_by(status=Status.FINISHED.value).limit(PACE_GAMES)
    )
    played = [(minutes_between(game.started_at, last_save), game.hand_count)]
    played += [(each.minutes, each.hand_count) for each in latest]
    # Under a minute a hand, the scores were being copied from paper.
    paces = [minutes / hands for minutes, hands in played if 0 < hands <= minutes]
    return median(paces) if paces else None


def forget_simulations() -> None:
    """Empty the caches of simulations, as a restart would."""
    for kept in (_race, _hands_left, _runs, _phase_runs, _leftovers):
        kept.cache_clear()


def prior_rate(phase: Phase, rules: Rules) -> float:
    """Return the assumed chance of laying: 75% if it leaves four cards, and 10% less for each card fewer."""
    return min(0.9, 0.35 + 0.1 * (rules.hand_size - phase.size))


def laying_rates(attempts: Mapping[PhaseKey, Attempts], rules: Rules) -> Rates:
    """Return the chance of laying each phase in one hand, from these attempts and the prior."""

    def rate(phase: Phase) -> float:
        seen = attempts.get(phase_key(phase, rules), Attempts())
        drawn = (seen.laid + PRIOR_HANDS * prior_rate(phase, rules)) / (seen.hands + PRIOR_HANDS)
        # Rounded, so that one more game seldom calls for new runs.
        return max(0.05, round(drawn, 2))

    return tuple(map(rate, rules.phases))


def family_rates(family: Family, rules: Rules) -> Rates:
    return laying_rates(family_attempts(history_of(family), Scope()), rules)


def chances_now(state: GameState, rates: Rates) -> Chances:
    nobody = {standing.seat: 0.0 for standing in state.standings}
    if state.status is not Status.PLAYING:
        best = list(state.deal.choices if state.deal else state.winners)
        return nobody | {seat: 1 / len(best) for seat in best}
    return nobody | _chances(state.rules, rates, _positions(state))


def _positions(state: GameState) -> dict[int, _Position]:
    return {
        s.seat: _Position(_ahead(state.rules, s.completed), s.total, s.sitting_out) for s in state.present
    }


def chances_by_hand(state: GameState, rates: Rates, only: slice = slice(None)) -> list[Chances]:
    """Return the chances after each counted hand, for those in the game then. `only` ends at the last."""
    rules, found = state.rules, list[Chances]()
    laid = _laid_in_order(state)
    for counted in list(counted_hands(state))[only]:
        hand = counted.hand
        positions = {
            seat: _Position(_ahead(rules, laid[seat][: hand.completed[seat]]), hand.totals[seat])
            for seat in counted.present
        }
        found.append(_chances(rules, rates, positions))
    if found and state.status is not Status.ABANDONED:
        # A tie-break, an early end or a change of seats may have come since the last hand.
        now = chances_now(state, rates)
        if state.status is not Status.PLAYING or all(seat in found[-1] for seat in now if now[seat]):
            found[-1] = {seat: now.get(seat, 0.0) for seat in found[-1]}
    return found


def _laid_in_order(state: GameState) -> dict[int, list[int]]:
    """Return each seat's phase numbers in the order they were completed, and then the rest."""
    numbers = [phase.number for phase in state.rules.phases]
    laid = {seat: numbers for hand in state.hands for seat in hand.totals}
    return laid | {s.seat: list(dict.fromkeys([*s.completed, *numbers])) for s in state.standings}


def _ahead(rules: Rules, completed: tuple[int, ...] | list[int]) -> tuple[int, ...]:
    return tuple(place for place, phase in enumerate(rules.phases) if phase.number not in completed)


def _hand_cost(rules: Rules) -> int:
    """Return what taking one more hand weighs in a result: nothing, where all take equally many."""
    return 0 if rules.order.moves_up(laid=False) else _HAND


def _chances(rules: Rules, rates: Rates, positions: Mapping[int, _Position]) -> Chances:
    return dict(zip(positions, _race(rules, rates, tuple(positions.values())), strict=True))


@lru_cache(maxsize=4096)
def _race(rules: Rules, rates: Rates, positions: tuple[_Position, ...]) -> tuple[float, ...]:
    """Return each position's share of the wins. The cache simulates each version of a game only once."""
    by_player = _results(rules, rates, positions)
    best = list(map(min, zip(*by_player, strict=True)))
    wins = Counter[_Position]()
    for position, runs in zip(positions, by_player, strict=True):
        wins[position] += sum(map(eq, runs, best))
    # Players who stand level get the very same figure.
    return tuple(wins[position] / positions.count(position) / wins.total() for position in positions)


@lru_cache(maxsize=256)
def _hands_left(rules: Rules, rates: Rates, positions: tuple[_Position, ...]) -> float:
    """Return the mean number of hands that the winner still needs."""
    if not _hand_cost(rules):
        return len(positions[0].ahead)
    return fmean(round(min(run) / _HAND) for run in zip(*_results(rules, rates, positions), strict=True))


def _results(rules: Rules, rates: Rates, positions: tuple[_Position, ...]) -> list[list[int]]:
    """Return each position's result in each run."""
    by_player = []
    for index, position in enumerate(positions):
        start = position.total + (_hand_cost(rules) if position.sitting_out else 0)
        runs, shift = _runs(rules, rates, position.ahead), index * RUNS // len(positions)
        # Each player meets the same runs in another order, so nobody is dealt better luck.
        by_player.append([start + run for run in runs[shift:] + runs[:shift]])
    return by_player


@lru_cache(maxsize=96)
def _runs(rules: Rules, rates: Rates, ahead: tuple[int, ...]) -> list[int]:
    """Return the hands and points that it took to complete these phases, in each run."""
    if not ahead:
        return [0] * RUNS
    first = _phase_runs(rules, ahead[0], rates[ahead[0]])
    return list(map(add, first, _runs(rules, rates, ahead[1:])))


@lru_cache(maxsize=64)
def _phase_runs(rules: Rules, place: int, rate: float) -> list[int]:
    draw, hand = Random(place).random, _hand_cost(rules)
    moves_up, last_phase = rules.order.moves_up_anyway, place == len(rules.phases) - 1
    missed, laid = _leftovers(rules, None), _leftovers(rules, rules.phases[place])
    runs = []
    for _ in range(RUNS):
        run = stuck = 0
        while draw() >= rate:
            run += hand + rules.added(missed[int(draw() * len(missed))], laid=False, out=False)
            stuck += 1
            if moves_up(stuck=stuck, last_phase=last_phase):
                break
        else:
            out = draw() < _GO_OUT
            run += hand + rules.added(0 if out else laid[int(draw() * len(laid))], laid=True, out=out)
        runs.append(run)
    return runs


@lru_cache(maxsize=256)
def _leftovers(rules: Rules, laid: Phase | None) -> list[int]:
    """Return a sample of the totals that a player may be left with. Whoever has laid has hit their Wilds."""
    rng, counts = Random(0), cards_left(rules, laid) or range(1)
    values = [
        rules.scoring.counted(rules.values.of(card)) for card in full_deck() if card.natural or not laid
    ]
    return [sum(rng.choices(values, k=rng.choice(counts))) for _ in range(200)]
