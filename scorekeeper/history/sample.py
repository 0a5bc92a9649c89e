"""Fills a family with made-up games that obey the rules, for the demo and for benchmarks.

A hand is a race. Each player needs some turns to collect their phase and a few more to be rid of the
rest, and the first one done ends it. What the others still hold is drawn from a real deck. No card is
actually played, so the pace is plausible rather than measured.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from random import Random

from ..games.hands import record_hand
from ..games.loading import editing
from ..games.players import find_or_add_player
from ..games.record import GameRecord, timeline_of
from ..games.starting import start_game
from ..games.storing import GameRows, add_games, game_rows
from ..models import Family, Game, db, now
from ..rules.cards import Card, format_cards
from ..rules.deck import cards_left, full_deck
from ..rules.editions import CLASSIC
from ..rules.events import Abandon, Event, HandEvent, Totals
from ..rules.hands import Deal, Result
from ..rules.options import read_rules
from ..rules.phases import GroupKind, Phase
from ..rules.replay import Replay, replay_game
from ..rules.ruleset import Rules
from ..rules.state import GameState
from ..storage.transactions import writing

#: Each one's skill, and how keen they are to play.
PLAYERS = {
    "Ann": (1.12, 1.0),
    "Ben": (0.97, 0.9),
    "Cy": (1.0, 0.8),
    "Dee": (0.9, 0.8),
    "Grandma": (1.2, 0.4),
    "Omar": (1.03, 0.3),
    "Zoë": (0.85, 0.15),
}
_RULES = {
    CLASSIC: 80,
    read_rules({"phases": [1, 2, 3, 4, 5]}): 10,
    read_rules({"progress": "everyone_advances"}): 6,
    read_rules({"progress": "any_order"}): 4,
}
_PLACES = ("", "", "Kitchen table", "Kitchen table", "Grandma's", "The campsite")
_ABANDONED = _TOTALS_ONLY = 0.03
_LONGEST_SPAN = timedelta(days=5 * 365)
#: The share of players whose leftovers were entered as cards rather than as a total.
_BY_CARDS = 0.15
_BATCH = 500


def fill_family(family: Family, count: int, seed: int = 0, *, rules: Rules | None = None) -> None:
    """Add so many ended games of 2 to 6 players, the last of them yesterday. A seed fixes their hands.

    They are a family's usual mix, with some variants, abandoned games and games known only by their
    totals. With `rules`, all are played to the end under those.
    """
    rng = Random(seed)
    gap = min(timedelta(days=6), _LONGEST_SPAN / max(count, 1))
    last = now().replace(hour=18, minute=0, second=0, microsecond=0) - timedelta(days=1)
    with writing(family):
        players = [find_or_add_player(family, name) for name in PLAYERS]
        db.session.flush()
        ids = {name: player.id for name, player in zip(PLAYERS, players, strict=True)}
        starts = [last - gap * earlier for earlier in reversed(range(count))]
        for first in range(0, count, _BATCH):
            add_games(
                family, [_simulated(rng, start, rules) for start in starts[first : first + _BATCH]], ids
            )
        family.history_changed()


def start_sample_game(family: Family, seed: int = 0, hands: int = 6) -> Game:
    """Start a classic game of four, play so many hands of it, and return it."""
    names = list(PLAYERS)[:4]
    game = start_game(family, names, CLASSIC).game
    played, _ = simulate_game(Random(seed), CLASSIC, [PLAYERS[name][0] for name in names], most_hands=hands)
    for hand in played:
        with editing(game) as loaded:
            record_hand(loaded, {seat: result.to_dict() for seat, result in hand.results.items()})
    return game


def _simulated(rng: Random, start: datetime, rules: Rules | None) -> GameRows:
    keenest = sorted(PLAYERS, key=lambda name: rng.expovariate(PLAYERS[name][1]))
    names = keenest[: rng.choice((2, 3, 3, 4, 4, 4, 4, 5, 5, 6))]
    events, state = _play(rng, [PLAYERS[name][0] for name in names], rules)
    record = GameRecord(
        started_at=start,
        ended_at=start + timedelta(minutes=5 * len(events)),
        place=(place := rng.choice(_PLACES)),
        cup=f"Camping {start.year}" if place == _PLACES[-1] else "",
        rules=state.rules,
        players=(*names,),
        timeline=timeline_of(events),
    )
    return game_rows(record, state)


def _play(rng: Random, skills: list[float], fixed: Rules | None) -> tuple[list[Event], GameState]:
    rules = fixed or rng.choices(list(_RULES), list(_RULES.values()))[0]
    hands, state = simulate_game(rng, rules, skills)
    fate = rng.random()
    events: list[Event]
    if fixed or fate >= _ABANDONED + _TOTALS_ONLY:
        return [*hands], state
    if fate < _ABANDONED:
        events = [*hands[:3], Abandon(id=4)]
    else:
        totals = tuple(standing.total for standing in state.standings)
        events = [Totals(id=1, seats=state.winners, totals=totals)]
    return events, replay_game(rules, range(len(skills)), 0, events)


def simulate_game(
    rng: Random, rules: Rules, skills: Sequence[float], *, dealer: int = 0, most_hands: int = 400
) -> tuple[list[HandEvent], GameState]:
    """Return the hands of a made-up game and its last state.

    There is a seat for each skill: 1 is ordinary, and 1.1 collects a phase a tenth faster.
    """
    game, hands = Replay(rules, range(len(skills)), dealer), list[HandEvent]()
    while len(hands) < most_hands and (deal := game.deal()):
        hands.append(HandEvent(len(hands) + 1, _hand(rng, deal, skills), deal.tiebreak))
        game.add(hands[-1])
    return hands, game.state()


def _hand(rng: Random, deal: Deal, skills: Sequence[float]) -> dict[int, Result]:
    rules = deal.rules
    phases = {seat: rng.choice(choices) for seat, choices in deal.choices.items()}
    lays_at = {seat: rng.gammavariate(3, _turns(phase) / 3) / skills[seat] for seat, phase in phases.items()}
    out_at = {
        seat: lays_at[seat] + rng.gammavariate(2, 1 + 0.5 * (rules.hand_size - phase.size))
        for seat, phase in phases.items()
    }
    out = min(out_at, key=out_at.__getitem__)
    if deal.tiebreak:
        return {seat: Result(seat == out, seat == out, 0, phase.number) for seat, phase in phases.items()}

    results, counts = {}, {}
    for seat, phase in phases.items():
        # A phase that takes the whole hand cannot be laid without going out.
        left = cards_left(rules, phase)
        laid = seat == out or (lays_at[seat] < out_at[out] and bool(left))
        counts[seat] = 0 if seat == out else rng.choice(left) if laid else rules.hand_size
    pile = rng.sample(_deck(rules.decks), sum(counts.values()))
    for seat, count in counts.items():
        held, pile, laid = pile[:count], pile[count:], count < rules.hand_size
        if laid:
            # Whoever has laid would have hit a Wild.
            held = [card for card in held if card.natural] or held
        results[seat] = Result(
            out=seat == out,
            laid=laid,
            points=rules.values.total(held),
            phase=rules.order.phase_played(phases[seat], laid=laid),
            cards=format_cards(held) if held and rng.random() < _BY_CARDS else None,
        )
    return results


@lru_cache(maxsize=256)
def _turns(phase: Phase) -> float:
    """Return about how many turns it takes to collect the phase."""
    each = {GroupKind.SET: 0.34, GroupKind.COLORSET: 0.7, GroupKind.COLORRUN: 0.5, GroupKind.RUN: 0.12}
    return 1 + sum(each.get(group.kind, 0.16) * group.size**2 for group in phase.groups)


@lru_cache(maxsize=3)
def _deck(decks: int) -> list[Card]:
    return full_deck(decks)
